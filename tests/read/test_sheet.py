"""Sample sheets."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import CASES, read_tsv, run_rows, summary, vafscope, write
from vafscope.read.genes import read_genes
from vafscope.read.sheet import read_sheet
from vafscope.support.errors import InputError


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
    (sample,) = read_sheet(write(tmp_path / "sheet", text)).samples
    assert (sample.name, sample.variants, sample.facts.purity) == ("007", tmp_path / "a b.vcf", 0.8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,vcf,purity\na,a.vcf,0,8\n", "4 fields where the header has 3"),
        ("sample,vcf,purity,Purity\na,a.vcf,0.8,0.7\n", "more than one column"),
        ("sample,vcf\n", "no rows"),
        ("name,file\na,b\n", "needs the columns sample and vcf"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "CSV UTF-8"),
        ('sample,vcf,note\na,a.vcf,"x\nb,b.vcf,y\n', "line 2: a quote"),
        ('sample,vcf,note\na,a.vcf,"x\nb,b.vcf,y"\nc,c.vcf,z\n', "line 2: a quote"),
        ("sample,vcf\na,https://127.0.0.1/a.vcf\n", "is a URL"),
        ("sample,vcf,cnv,segments_file\na,a.vcf,b,c\n", "could each be 'segments'"),
        ("sample,vcf,ABSOLUTE purity\na,a.vcf,0.5\n", "did you mean 'purity'"),
        ("sample,vcf,sex,ploidy\na,a.vcf,1,40\n", "ploidy '40' must be(.|\n)*sex '1' must be"),
        ("sample,vcf,patient\na,a.vcf,P\na,b.vcf,P\n", "also on line 2"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_sheet(write(tmp_path / "sheet", text))


@pytest.mark.parametrize(
    ("heading", "cell", "found"),
    [
        *(
            (name, "s.tsv", lambda sample: sample.segments.name)
            for name in ("segments_file", "CNV", "cna", "Copy number")
        ),
        *((name, "P", lambda sample: sample.patient) for name in ("subject", "Case ID", "donor_id")),
        ("normal_sample", "N", lambda sample: sample.normal),
        ("cancer_type", "OV", lambda sample: sample.group),
        ("Gender", "female", lambda sample: sample.facts.sex),
        ("stage", "IIb", lambda sample: sample.carried["stage"]),
    ],
)
def test_a_column_that_plainly_means_one_of_ours_is_understood(tmp_path, heading, cell, found):
    assert found(read_sheet(write(tmp_path / "s", f"sample,vcf,{heading}\na,a.vcf,{cell}\n")).samples[0]) == cell


def test_other_columns_are_named_and_carried_as_text(tmp_path):
    row = {"sample": "a", "vcf": CASES / "four_snvs.vcf", "Stage": "=1+1", "call": "mine", "group": "OV", "sex": "XX"}
    done, rows = run_rows(tmp_path, [row])
    assert "'Stage', 'call'" in done.err
    assert [rows["a"][name] for name in ("Stage", "sheet_call", "call", "group", "sex")] == [
        "'=1+1",
        "mine",
        "not_assessable",
        "OV",
        "female",
    ]


def test_comments_and_totals_are_not_samples_and_a_cell_may_hold_a_line_break(tmp_path):
    text = 'sample,vcf,purity,note\na,a.vcf,0.5,"two\nlines"\n#b,b.vcf,0.7,\nTotal,t.vcf,0.2,\nMean,,0.6,\n'
    samples, notes = read_sheet(write(tmp_path / "s", text))
    assert [sample.name for sample in samples] == ["a", "Total"]
    assert "line 4, 6" in " ".join(notes)


LETTERS = "abcXYZ019 _-()éèüößñçåøÅÉ"


@given(
    st.lists(st.text(LETTERS, min_size=1, max_size=12), min_size=1, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_names_survive_each_encoding_that_excel_saves(tmp_path_factory, names, encoding):
    names = [f"s{number}{name}x" for number, name in enumerate(names)]
    text = "sample;vcf\r\n" + "".join(f"{name};/data/{name}.vcf.gz\r\n" for name in names)
    sheet = write(tmp_path_factory.mktemp("sheet") / "s", text.encode(encoding))
    assert [sample.name for sample in read_sheet(sheet).samples] == names


def test_small_inputs_may_be_pipes(tmp_path):
    command = (
        f'{sys.executable} -m vafscope run --outdir out --input <(printf "sample,vcf\\na,%s\\nb,%s\\n" "$1" "$1") '
        "--purity-table <(printf 'sample,purity\\na,0.6\\n') --genes <(echo TP53) --jobs 2 "
        "--segments <(printf 'sample,chrom,start,end,major,minor\\nb,3,1,9000,2,1\\n')"
    )
    subprocess.run(["bash", "-c", command, "-", CASES / "four_snvs.vcf"], cwd=tmp_path, check=True)
    assert summary(tmp_path / "out")["a"]["purity_given"] == "0.6"
    assert [row["total_cn"] for row in read_tsv(tmp_path / "out/samples/b/mutations.tsv.gz")] == ["NA", "NA", "3", "NA"]


def test_a_sample_name_that_two_patients_share_is_prefixed(tmp_path):
    assert vafscope("run", "--input", CASES / "tumourevo_same_sample_name.csv", "--outdir", tmp_path).code == 0
    assert list(summary(tmp_path)) == ["PA_BIOPSY7", "PB_BIOPSY7"]


@pytest.mark.parametrize(
    "text",
    [
        "Gene\nTP53\nkras\n",
        "Driver genes\nTP53\nKRAS\n",
        "My genes, 2024\n\nTP53, KRAS",
        "Tier;Symbol\n1;TP53\n2;KRAS\n",
    ],
)
def test_a_gene_list_may_have_a_heading(tmp_path, text):
    genes = read_genes(write(tmp_path / "g", text))
    assert {"TP53", "KRAS"} <= genes
    assert not genes & {"GENE", "SYMBOL", "1"}


def test_a_purity_table_gives_patients_times_and_the_column_to_group_by(tmp_path):
    sheet = write(tmp_path / "sheet.csv", "sample,vcf,patient\na,a.vcf,\nb,b.vcf,P1\n")
    table = write(
        tmp_path / "table.csv", "sample,purity,Patient,time,Arm,other\na,0.5,P1,0,drug,x\nb,0.6,P1,30,placebo,y\n"
    )
    samples = read_sheet(sheet, table, group_by="arm").samples
    assert [(s.patient, s.time, s.carried) for s in samples] == [
        ("P1", "0", {"arm": "drug"}),
        ("P1", "30", {"arm": "placebo"}),
    ]
