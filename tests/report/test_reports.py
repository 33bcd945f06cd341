"""Pages in a real browser, and the exports."""

import itertools
import json
import subprocess

import numpy as np
import pandas as pd
import pypdfium2
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support import (
    ROOT,
    TEST_DATA,
    program,
    read_tsv,
    require,
    run_rows,
    simulated,
    summary,
    vafscope,
    vcf_text,
    write,
    write_sheet,
)
from vafscope import analyse
from vafscope.cohort.stage import cohort_answers
from vafscope.core.samples import folder_name
from vafscope.files import tsv
from vafscope.report.cohort_charts import cohort_charts
from vafscope.report.pages import cohort_page
from vafscope.report.svg import Chart
from vafscope.store.figures import write_figure
from vafscope.store.results import read_result

NAMES = [
    "<img src=x onerror=alert(1)>",
    "</script>",
    'it\'s "x" & y',
    "=1+1",
    "../../up",
    "Zoë 2",
    "{{7*7}}",
    "a#b?c%20",
]


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    files = [
        TEST_DATA / name
        for name in ("neutral.vcf.gz", "one_subclone.vcf.gz", "two_subclones.vcf.gz", "too_poor.vcf.gz")
    ]
    rows = [{"sample": name, "vcf": files[at % 4], "patient": NAMES[at // 4 * 4]} for at, name in enumerate(NAMES)]
    rows[7]["vcf"] = write(folder / "few.csv", "alt_reads,depth\n5,20\n")
    sheet = write_sheet(folder / "sheet.csv", [*rows, {"sample": "broken", "vcf": "<b>none</b>", "patient": NAMES[0]}])
    assert vafscope("run", "--input", sheet, "--outdir", folder / "a/b", "--figures", "svg", "--jobs", 1).code == 1
    return folder / "a/b"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=quiet)


@pytest.fixture
def page(browser):
    """A page that must ask for nothing but the reports themselves, and log no error."""
    page, faults = browser.new_page(), []
    page.on("request", lambda request: request.url.endswith("report.html") or faults.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda detail: faults.append(detail))
    yield page
    page.close()
    assert faults == []


def visible(page, column):
    return page.locator(f"#samples tbody tr:visible td:nth-child({column})").all_inner_texts()


def test_every_link_leads_to_a_page_that_shows_the_name_as_text(page, cohort):
    page.goto((cohort / "report.html").as_uri())
    links = page.eval_on_selector_all("#samples a", "links => links.map(link => [link.textContent, link.href])")
    assert {name for name, _ in links} == {*NAMES, "broken"}
    for name, address in links:
        page.goto(address)
        assert page.inner_text("h1").removeprefix("Patient ") == name
        assert page.locator("img").count() == 0


def test_sorting_and_search(page, cohort):
    page.goto((cohort / "report.html").as_uri())
    for direction in (1, -1):
        page.locator("#samples th button").last.click()
        *counts, missing = visible(page, 14)
        numbers = [int(count.replace(",", "")) for count in counts]
        assert (numbers, missing) == (sorted(numbers)[::direction], "\N{EN DASH}")
    page.fill("#search", "zoË selection")
    assert visible(page, 1) == ["Zoë 2"]
    assert page.locator(".gallery figure:not([hidden]) a").all_text_contents() == ["Zoë 2"]
    page.fill("#search", "not_assessable")
    assert visible(page, 1) == [NAMES[7]]
    page.fill("#search", "")
    assert len(visible(page, 1)) == 9


def test_after_back_the_rows_follow_the_search_box(page, cohort):
    page.goto((cohort / "report.html").as_uri())
    page.fill("#search", "zoë")
    page.locator("#samples a").first.click()
    page.go_back()
    assert page.input_value("#search") == "zoë"
    page.wait_for_function("document.querySelectorAll('#samples tbody tr').length == 1", timeout=2000)


LABEL_FAULTS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
    const frame = svg.getBoundingClientRect(), scale = frame.width / svg.viewBox.baseVal.width;
    const labels = [...svg.querySelectorAll("text")].filter((text) => text.textContent);
    const boxes = labels.map((text) => text.getBoundingClientRect());
    const slanted = (text) => text.parentNode.getAttribute("transform")?.includes("-45");
    return labels.flatMap((text, at) => {
        const box = boxes[at], name = `${svg.ariaLabel}: ${text.textContent}`;
        const cut = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom) > 2;
        const over = !slanted(text) && boxes.slice(0, at).some((other, before) => !slanted(labels[before])
            && Math.min(box.right - other.left, other.right - box.left) > 1
            && Math.min(box.bottom - other.top, other.bottom - box.top) > 3);
        const small = scale * text.getAttribute("font-size") < 9;
        return [cut && `cut ${name}`, over && `overlaps ${name}`, small && `small ${name}`].filter(Boolean);
    });
})"""
NARROW_CELLS = """() => [...document.querySelectorAll("td")]
    .filter((cell) => cell.innerText.length > 12 && cell.clientWidth < 70 || cell.scrollWidth > cell.clientWidth + 1)
    .map((cell) => cell.innerText)"""


@pytest.fixture(scope="module")
def large_patient(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patient")
    options = ("--kind=patients", "--biopsies=30", "--clones=20", "--mutation-rate=0", "--name=a long name")
    assert vafscope("simulate", *options, "--output", folder).code == 0
    rows = [row | {"time": f"2020-01-{day + 1}"} for day, row in enumerate(read_tsv(folder / "samplesheet.tsv"))]
    assert run_rows(folder, rows)[0].code == 0
    return folder / "out/patients/a long name"


@pytest.mark.parametrize("width", [390, 1200])
def test_no_label_is_cut_overlaps_or_is_too_small_and_no_page_is_wider_than_the_screen(
    page, cohort, demo, large_patient, width
):
    page.set_viewport_size({"width": width, "height": 800})
    for folder in (cohort, demo, *(demo / "samples").iterdir(), large_patient):
        page.goto((folder / "report.html").as_uri())
        page.add_style_tag(content=".gallery figure { content-visibility: visible }")
        assert page.evaluate(LABEL_FAULTS) == [], folder
        assert page.evaluate(NARROW_CELLS) == [], folder
        assert page.evaluate("document.documentElement.scrollWidth") <= width, folder


def test_the_screen_has_a_dark_theme_and_paper_does_not(page, demo):
    page.goto((demo / "samples/neutral/report.html").as_uri())
    colours = "[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector('svg [fill=\"#222222\"]')).fill]"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colours) == ["rgb(23, 25, 28)", "rgb(228, 230, 233)"]
    page.emulate_media(media="print")
    assert page.evaluate(colours) == ["rgb(255, 255, 255)", "rgb(34, 34, 34)"]


def page_of_many(demo, path, size):
    result = read_result(demo / "samples/two_subclones/result.json", "cluster")
    results = [result.model_copy(update={"sample": f"TCGA-AB-{number:04}-01A-01W-0486-08"}) for number in range(size)]
    answers = cohort_answers(results)
    return write(path, cohort_page(results, answers, [], cohort_charts(results, answers), ()))


def test_in_print_every_page_of_the_table_has_its_headers_and_every_row_is_there(page, demo, tmp_path):
    page.goto(page_of_many(demo, tmp_path / "report.html", 310).as_uri())
    page.add_style_tag(content=".gallery { display: none }")
    texts = [each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(page.pdf())]
    with_rows = [text for text in texts if "TCGA" in text]
    assert len(with_rows) > 3 and all("P(selection)" in text for text in with_rows)
    assert "0309" in with_rows[-1]


def test_a_tall_tail_is_marked_with_its_height_and_assumed_copy_number_is_not_drawn():
    calls = simulated(1, 200, subclones=0, mutation_rate=60, clonal_mutations=300).mutations
    analysis = analyse(
        pd.DataFrame({name: getattr(calls, name) for name in ("chrom", "pos", "alt_reads", "depth")}), 0.8
    )
    assert all(words in analysis.plot()._repr_svg_() for words in ("cut off: the tallest bar has", "Whole fit"))
    assert "Total copies" not in analysis.plot("genome")._repr_svg_()


@pytest.mark.parametrize(
    ("depth", "rate", "clonal", "words"),
    [(25, 60, 1500, "Twice the depth would show"), (80, 0.1, 30, "A whole genome in place of an exome")],
)
def test_a_page_without_a_verdict_says_what_would_settle_it(tmp_path, depth, rate, clonal, words):
    calls = simulated(1, depth, subclones=0, mutation_rate=rate, clonal_mutations=clonal).mutations
    analysis = analyse({"alt_reads": calls.alt_reads, "depth": calls.depth}, 0.8)
    analysis.save_report(tmp_path / "page.html")
    text = (tmp_path / "page.html").read_text()
    assert analysis.call == "inconclusive" and 'href="../' not in text
    assert all(part in text for part in (words, "segments would rule out", "A second biopsy"))


def test_figures_save_as_png_and_as_pdf_with_their_font(tmp_path):
    chart = Chart("names", (300, 100), (0, 1), (0, 1))
    chart.text(150, 50, "Łódź Москва 肝")
    for suffix in ("pdf", "png"):
        write_figure(tmp_path / f"figure.{suffix}", chart)
    assert pypdfium2.PdfDocument(tmp_path / "figure.pdf")[0].get_textpage().get_text_range() == "Łódź Москва [U+809D]"
    assert b"/FontFile2" in (tmp_path / "figure.pdf").read_bytes()
    picture = np.array(Image.open(tmp_path / "figure.png"))
    assert picture.shape[:2] == (300, 900) and picture.min() < 60


def test_the_page_for_10000_samples_is_under_10_mb_and_lays_out_few_rows(page, demo, tmp_path):
    path = page_of_many(demo, tmp_path / "report.html", 10_000)
    assert path.stat().st_size < 10e6
    page.goto(path.as_uri())
    for _ in range(2):
        page.locator("#samples th button").first.click()
    assert (visible(page, 1)[0][8:12], page.inner_text("#shown")) == ("9999", "300 of 10000 shown")
    page.fill("#search", "ab-7777")
    assert visible(page, 1) == ["TCGA-AB-7777-01A-01W-0486-08"]


def test_names_stay_text_in_tables_and_inside_the_folder(cohort):
    assert list(summary(cohort)) == [*(name.replace("=1", "'=1") for name in NAMES), "broken"]
    assert {path.name for path in cohort.parent.parent.iterdir()} == {"a", "few.csv", "sheet.csv"}
    written = {str(path.relative_to(cohort)) for path in cohort.parent.rglob("*") if path.is_file()}
    assert written - set((cohort / "pipeline_info/outputs.txt").read_text().splitlines()) == {
        "pipeline_info/outputs.txt"
    }
    assert read_tsv(cohort / "samples/=1+1/pyclone_vi.tsv")[0]["sample_id"] == "'=1+1"


@given(st.text(min_size=1))
def test_any_name_gets_a_plain_folder_and_a_harmless_cell(name):
    folder = folder_name(name)
    assert "/" not in folder and not folder.startswith(".") and len(folder.encode()) < 255
    assert tsv.text_cell(name).lstrip('" ')[:1] not in ("=", "+", "@") or name.lstrip(" ").startswith('"')


def test_names_that_look_alike_once_coded_or_cut_get_different_folders():
    short = ["".join(parts) for size in range(1, 5) for parts in itertools.product("./%2EF- ", repeat=size)]
    names = [*short, *(f"{'a' * 200}{end}" for end in "bc"), *(f"{'/' * 70}{end}" for end in "bc")]
    assert len(set(map(folder_name, names))) == len(names)


def test_the_sample_page_has_every_part(demo):
    text = (demo / "samples/two_subclones/report.html").read_text()
    checksum = json.loads((demo / "samples/two_subclones/result.json").read_text())["prediction"]["model_checksum"]
    parts = (
        "Two subclones are",
        "could have been detected",
        "survives",
        "Records read",
        "Along the genome",
        "over time",
    )
    assert all(part in text for part in (*parts, "doi:10.1371", checksum))


def test_protein_changes_are_listed_by_clone_and_marked(tmp_path):
    mutations = simulated(1, subclones=0).mutations
    effects = [
        "missense_variant|MODERATE|TP53|||||||p.Arg175His",
        "stop_gained|HIGH|<i>KRAS",
        "intron_variant|MODIFIER|NF1",
    ]
    infos = dict(
        zip(np.argsort(-mutations.alt_reads).tolist(), (f"ANN=C|{effect}" for effect in effects), strict=False)
    )
    columns = enumerate(zip(mutations.chrom, mutations.pos, mutations.alt_reads, mutations.depth, strict=True))
    lines = [
        f"{chrom} {pos} . A C . PASS {infos.get(row, '.')} AD 30,0 {depth - alt},{alt}"
        for row, (chrom, pos, alt, depth) in columns
    ]
    vcf = write(
        tmp_path / "v", vcf_text(*lines, header=['##INFO=<ID=ANN,Number=.,Type=String,Description="Functional">'])
    )
    sheet, genes = (
        write_sheet(tmp_path / "s", [{"sample": "s", "vcf": vcf}]),
        write(tmp_path / "g", "Name,Gene Symbol\nNF1,tp53\n"),
    )
    assert vafscope("run", "--input", sheet, "--outdir", tmp_path, "--genes", genes).code == 0
    listed = (tmp_path / "samples/s/report.html").read_text().partition("Protein-changing")[2]
    assert all(part in listed for part in ("Clonal <small>(2)", "★ TP53", "p.Arg175His", "<td>&lt;i&gt;KRAS"))
    assert "NF1" not in listed


def test_the_annotated_vcf_is_indexed_and_agrees_with_the_table(demo):
    rows = [row for row in read_tsv(demo / "samples/two_subclones/mutations.tsv.gz") if row["chrom"] == "chr7"]
    found = list(pysam.VariantFile(demo / "samples/two_subclones/clones.vcf.gz").fetch("chr7"))
    assert [(record.pos, record.info["CLONE"]) for record in found] == [(int(row["pos"]), row["clone"]) for row in rows]
    assert [record.info["CELL_FRACTION"] for record in found] == pytest.approx(
        [float(row["cell_fraction"]) for row in rows]
    )


def test_pyclone_input_has_the_counts(demo):
    ours, theirs = (read_tsv(demo / "samples/neutral" / name) for name in ("mutations.tsv.gz", "pyclone_vi.tsv"))
    assert len({row["mutation_id"] for row in theirs}) == len(ours)
    assert int(theirs[0]["ref_counts"]) + int(theirs[0]["alt_counts"]) == int(ours[0]["depth"])
    assert [theirs[0][key] for key in ("normal_cn", "major_cn", "minor_cn")] == ["2", "1", "1"]


def test_the_real_multiqc_reads_our_content(cohort, tmp_path):
    multiqc = ROOT / ".tools/multiqc/bin/multiqc"
    require(multiqc.exists(), "MultiQC, which `make test` installs")
    subprocess.run(
        [multiqc, "--no-version-check", "--no-ai", "--strict", "--outdir", tmp_path, cohort / "multiqc"], check=True
    )
    (table,) = (tmp_path / "multiqc_data").glob("multiqc_vafscope*.txt")
    assert sorted(row["call"] for row in read_tsv(table)) == sorted(row["call"] for row in summary(cohort).values())
    assert "<img src=x" not in (tmp_path / "multiqc_report.html").read_text()
