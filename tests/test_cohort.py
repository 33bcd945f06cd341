"""`vafscope run`: sheets, purity tables, and samples that fail."""

import gzip
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import TEST_DATA, summary, vafscope, vcf_text, write, write_sheet
from vafscope.errors import InputError
from vafscope.read.sheet import read_sheet
from vafscope.read.table import find_table

GOOD = TEST_DATA / "one_subclone.vcf.gz"


def bad_files(folder):
    """Sheet rows that must fail, each with words that its reason must hold."""
    plain = gzip.decompress(GOOD.read_bytes())
    contents = {
        "empty": (b"", "is empty"),
        "header_only": (vcf_text(), "no records"),
        "cut_gzip": (GOOD.read_bytes()[:20_000], "truncated"),
        "cut_text": (plain[: plain.index(b"\t", 50_000)], "truncated"),
        "cut_header": (plain[:200], "truncated"),
        "fasta": (">chr1\nACGT\n", "not a VCF"),
        "picture": (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8 text"),
    }
    rows = [
        ({"sample": name, "vcf": write(folder / name, text).name}, cause) for name, (text, cause) in contents.items()
    ]
    return [
        *rows,
        ({"sample": "missing", "vcf": "missing.vcf"}, "no such file"),
        ({"sample": "no_segments", "vcf": GOOD, "segments": "missing.tsv"}, "no such file"),
        ({"sample": "no_purity_file", "vcf": GOOD, "purity": "missing.txt"}, "no such file"),
        ({"sample": "wrong_segments", "vcf": GOOD, "segments": "fasta"}, "fasta"),
    ]


def test_bad_files_fail_their_samples_while_the_others_finish(tmp_path):
    bad = bad_files(tmp_path)
    sheet = write_sheet(tmp_path / "s.csv", [*(row for row, _ in bad), {"sample": "007", "vcf": GOOD, "purity": 0.8}])
    outcome = vafscope("run", "--input", sheet, "--outdir", tmp_path / "out", "--jobs", 2)
    rows = summary(tmp_path / "out")
    assert outcome.code == 1
    assert rows["007"]["call"] == "selection"
    for row, cause in bad:
        assert rows[row["sample"]]["call"] == "failed"
        assert cause in rows[row["sample"]]["reason"]
        assert rows[row["sample"]]["reason"] in outcome.err


def test_all_faults_of_a_sheet_come_together_before_any_work(tmp_path):
    sheet = write(tmp_path / "s.csv", "sample,vcf,purity,segmnts\na,a.vcf,88\na,,0.5\n,b.vcf,high\nc,c.vcf,0\n")
    outcome = vafscope("run", "--input", sheet, "--outdir", tmp_path / "out")
    assert outcome.code == 1
    for fault in (
        "write 0.88",
        "also on line 2",
        "vcf column is empty",
        "no name",
        "not a number",
        "above 0",
        "segmnts",
    ):
        assert fault in outcome.err
    assert not (tmp_path / "out").exists()


def test_purity_comes_from_the_sheet_then_the_table_then_the_fit(tmp_path):
    sheet = write(tmp_path / "s.csv", f"sample,vcf,purity\na,{GOOD},0.8\nb,{GOOD},\nc,{GOOD},NA\n")
    table = write(tmp_path / "p.tsv", "sample\tpurity\na\t0.1\nb\t75%\n")
    assert vafscope("run", "--input", sheet, "--purity-table", table, "--outdir", tmp_path / "out").code == 0
    rows = summary(tmp_path / "out").values()
    assert [row["purity_given"] for row in rows] == ["0.8", "0.75", "NA"]
    assert [float(row["purity_used"]) for row in rows] == pytest.approx([0.8] * 3, abs=0.02)


@pytest.mark.parametrize(
    "text",
    [
        "Sample\tVCF\tPurity\n007\ta b.vcf\t0.8\n",
        "sample;vcf;purity\r\n007;a b.vcf;0,8\r\n;;\r\n",
        "\ufeffMy cohort,,\n\n sample , vcf , purity \n\n007 , a b.vcf , 80 %",
        '"sample" "vcf" "purity"\n"1" "007" "a b.vcf" 0.8\n',
        'sep=,\rpurity,tumour_id,vcf,sample,\r"0,8","x, y",a b.vcf,007,\r',
    ],
)
def test_sheets_as_people_save_them(tmp_path, text):
    (sample,) = read_sheet(write(tmp_path / "sheet", text))
    assert (sample.name, sample.variants, sample.purity) == ("007", tmp_path / "a b.vcf", 0.8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,vcf,purity\na,a.vcf,0,8\n", "4 fields where the header has 3"),
        ("sample,vcf,purity,Purity\na,a.vcf,0.8,0.7\n", "more than one column"),
        ("sample,vcf\n", "no rows"),
        ("name,file\na,b\n", "needs the columns sample and vcf"),
        ("sample,vcf\na,b\n".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_sheet(write(tmp_path / "sheet", text))


def test_a_sheet_is_not_overwritten_by_the_summary(tmp_path):
    sheet = write(tmp_path / "summary.tsv", f"sample\tvcf\na\t{GOOD}\n")
    assert "also an input" in vafscope("run", "--input", sheet, "--outdir", tmp_path).err
    assert sheet.read_text().startswith("sample\tvcf\n")


@given(
    st.lists(st.sampled_from(["1,2", " 3 ,4", "", ",", '"5",6', "a,b", "# note", "7,"]), max_size=12),
    st.integers(4, 40),
)
def test_a_table_reads_alike_wherever_its_blocks_end(tmp_path_factory, lines, block):
    path = write(tmp_path_factory.mktemp("table") / "t", "\n".join(["title", "a,b", *lines]))
    rows = [(at, line.replace('"', "").split(",")) for at, line in enumerate(lines, 3) if set(line) & set("1357")]
    with mock.patch("vafscope.read.text._BLOCK", block):
        chunks = list(find_table(path, {"a", "b"}.issubset).chunks(["a", "b"], 100))
    found = [row for chunk in chunks for row in zip(chunk.lines, chunk.cells["a"], chunk.cells["b"], strict=True)]
    assert found == [(at, a.strip(), b) for at, (a, b) in rows]
