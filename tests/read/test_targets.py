"""BED files of a biopsy's territory, from the sheet to the patient's matched sites."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vafscope as api
from tests.support import run_rows, vafscope, write
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.genome.assembly import HUMAN, stated_assembly
from vafscope.patient.biopsy import Biopsy
from vafscope.patient.matching import match
from vafscope.read.targets import read_targets
from vafscope.support.errors import InputError

BED = "chr1\t9\t12\nchrX\t0\t1\n"
GENOME = pd.DataFrame(
    {"chrom": "chr1", "pos": np.arange(1, 41) * 1000, "ref": "A", "alt": "C", "alt_reads": 40, "depth": 100}
)
# The panel lists the first 20 sites. Its targets hold the first 15, and 5 that it does not list.
PANEL, PANEL_BED = GENOME[:20], "1\t0\t15000\n1\t20999\t25000\n"


def sites(*places, assembly=HUMAN):
    chrom, pos = zip(*places, strict=True)
    return Mutations.build(
        np.ones(len(pos)), np.ones(len(pos)), chrom=texts(chrom), pos=np.array(pos), assembly=assembly
    )


@pytest.mark.parametrize(
    "text",
    [
        BED,
        gzip.compress(BED.encode(), mtime=0),
        BED.encode("utf-16"),
        BED.replace("\t", "  ").replace("\n", "\r\n"),
        'browser position chr1:1-100\ntrack name="Panel v2" visibility=2\n# 2 targets\n\n' + BED,
        "Chromosome\tStart\tEnd\n" + BED,
        "23\t0\t1\tA gene\t0\t+\ntrack name=more\n1\t10\t12\n1 9\t11",
    ],
)
def test_the_forms_of_a_bed_file(tmp_path, text):
    probes = sites(("1", 9), ("1", 10), ("chr1", 12), ("1", 13), ("X", 1), ("X", 2), ("2", 10), ("", UNKNOWN))
    assert read_targets(write(tmp_path / "t", text)).covers(probes).tolist() == [0, 1, 1, 0, 1, 0, 0, 1]


@given(st.lists(st.tuples(st.sampled_from(["1", "chr1", "2"]), st.integers(0, 30), st.integers(0, 9)), min_size=1))
def test_intervals_may_overlap_in_any_order(tmp_path_factory, intervals):
    text = "".join(f"{chrom}\t{start}\t{start + length}\n" for chrom, start, length in intervals)
    bases = {(chrom[-1], start + 1 + step) for chrom, start, length in intervals for step in range(length)}
    places = [(chrom, pos) for chrom in "123" for pos in range(1, 42)]
    territory = read_targets(write(tmp_path_factory.mktemp("bed") / "t", text))
    assert territory.covers(sites(*places)).tolist() == [place in bases for place in places]


def test_a_dogs_chr23_is_not_x_and_a_shared_file_is_parsed_once(tmp_path):
    territory = read_targets(path := write(tmp_path / "t", "chr23\t0\t9\n"))
    assert territory.covers(sites(("23", 5), ("X", 5), assembly=stated_assembly(38))).tolist() == [True, False]
    assert read_targets(path) is territory


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no intervals"),
        ("track name=a\nchrom\tstart\tend\n", "no intervals"),
        ("chr1,9,12\n", "between tabs or spaces"),
        (BED + "chr2\t5\n", "line 3: a BED file needs"),
        (BED + "chr2\t5\t4\n", "line 3: a BED file needs"),
        (BED + "\t4\t5\n", "line 3: a BED file needs"),
        ("chr2:4-5\n" + BED, "line 1: a BED file needs"),
        ("chr2\t-4\t5\n" + BED, "line 1: '-4' in column 'start'"),
        ("#CHROM\tPOS\tID\nchr2\t5\t.\n", "line 2: a BED file needs"),
        ("@HD\tVN:1.6\nchr1\t10\t12\t+\ta\n", "interval list"),
    ],
)
def test_faults_name_their_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_targets(write(tmp_path / "t", text))


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("vafscope.read.targets.MAX_ROWS", 10)
    with pytest.raises(InputError, match="limit of 10 lines"):
        read_targets(write(tmp_path / "t", BED * 1000))


@pytest.fixture(scope="module")
def biopsies():
    return [api.analyse(table, 0.8, sample=name) for name, table in (("genome", GENOME), ("panel", PANEL))]


def test_a_site_is_outside_only_without_reads_and_targets(tmp_path, biopsies):
    def counter(omitted):
        return np.array([0 * omitted.pos, np.where(omitted.pos > 35_000, 7, 0)])

    both, targets = (
        [Biopsy.of(each._clustered) for each in biopsies],
        {"panel": read_targets(write(tmp_path / "t", PANEL_BED))},
    )
    swapped = match(both, [None, None], targets).of_biopsies(np.array([1, 0])).counts
    assert np.argwhere((swapped.covered == 0) & ~swapped.listed).tolist() == [[site, 0] for site in range(25, 40)]
    assert match(both, [None, counter], targets).counts.depth[35:, 1].tolist() == [7] * 5
    assert match(both, [None, None], {}).counts.covered[:, 1].all()


def test_the_api(tmp_path, biopsies):
    counts = api.analyse_patient(biopsies, targets={"panel": write(tmp_path / "t", PANEL_BED)})._joined.matched.counts
    assert np.sum((counts.covered == 0) & ~counts.listed) == 15
    with pytest.raises(InputError, match="`targets`"):
        api.analyse_patient(biopsies, targets={"nobody": tmp_path / "t"})


def panel_rows(folder, targets):
    files = [write(folder / name, table.to_csv(index=False)) for name, table in (("genome", GENOME), ("panel", PANEL))]
    rows = [{"sample": file.name, "vcf": file, "purity": 0.8, "patient": "P"} for file in files]
    return [rows[0], rows[1] | {"targets": targets}]


@pytest.mark.parametrize(
    ("text", "fault"),
    [(PANEL_BED, ""), ("1\t0\t1000\n", "cover only 1 of the 20 calls of 'panel'"), (None, "no such file")],
)
def test_wrong_targets_fail_the_patient_and_no_sample(tmp_path, text, fault):
    bed = write(tmp_path / "t.bed", text) if text else tmp_path / "t.bed"
    done, summary = run_rows(tmp_path, panel_rows(tmp_path, bed.name))
    assert (done.code, summary["panel"]["call"] != "failed") == (bool(fault), True)
    results = sorted(tmp_path.glob("out/samples/*/result.json"))
    vafscope("patient", *results, "--targets", f"panel={bed}", "--outdir", tmp_path / "alone")
    by_sheet, alone = (
        json.loads((tmp_path / route / "patients/P/patient.json").read_text()) for route in ("out", "alone")
    )
    assert by_sheet == alone and fault in (alone["fault"] or "")
    unknown = vafscope("patient", *results, "--targets", f"nobody={bed}", "--outdir", tmp_path / "alone")
    assert "--targets names 'nobody'" in unknown.err


def test_targets_are_never_overwritten(tmp_path):
    bed = write(tmp_path / "out/cohort.tsv", PANEL_BED)
    done, _ = run_rows(tmp_path, panel_rows(tmp_path, bed), "--overwrite")
    assert (done.code, bed.read_text()) == (1, PANEL_BED) and "cohort.tsv" in done.err
