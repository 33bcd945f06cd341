"""Files as real tools wrote them, against the values expected of each."""

import gzip

import numpy as np
import pysam
import pysam.bcftools
import pytest

from tests.support import ROOT, read_tsv, shared, vafscope, write
from vafscope.core.mutations import UNKNOWN
from vafscope.core.samples import SampleNames
from vafscope.genome.assembly import HUMAN
from vafscope.read.purity import read_purity_table
from vafscope.read.purity_files import read_purity
from vafscope.read.segments import read_segments
from vafscope.read.variants import read_variants
from vafscope.support.errors import InputError


def expected(kind, wanted=bool):
    """Each row as a test case. Without the table, one case that skips or, in CI, fails."""
    path = ROOT.parent / f"shared/data/formats/expected_{kind}.tsv"
    rows = list(filter(wanted, read_tsv(path))) if path.exists() else [{"file": path.name}]
    return pytest.mark.parametrize("row", rows, ids=[row["file"] for row in rows])


def number(text):
    return 0 if text == "NA" else int(text)


@expected("small_variants")
def test_small_variants(row, tmp_path):
    path, outcome = shared(f"formats/small_variants/{row['file']}"), row["expected_outcome"]
    named = "must be named" in outcome or "barcode(s)" in row["sample_columns"]
    options = ["--tumour", row["tumour_column"]] if named else []
    options += ["--ignore-filters"] if "ignore filters" in outcome else []
    done = vafscope("extract", path, "--output", tmp_path / "out.tsv", *options)
    if outcome.startswith("nothing usable"):
        assert done.code == 1
        assert "no records" in done.err or "is usable" in done.err
        assert not (tmp_path / "out.tsv").exists()
        return
    assert done.code == 0, done.err
    assert "Warning" in done.err or "warn" not in outcome
    assert f"of {row['records']} records" in done.err
    assert row["tumour_column"] == "NA" or f"tumour '{row['tumour_column']}'" in done.err
    found = read_tsv(tmp_path / "out.tsv")
    if row["file"] == "muse_tiers.vcf" and row["pass_rule"] == "FILTER is PASS":
        # We judge this policy wrong: PASS alone drops most low-VAF calls, and so the tail. The file's other row is
        # ours. This row's figures are checked on the PASS records among those that we keep.
        passing = {tuple(line.split("\t")[:2]) for line in path.read_text().splitlines() if "\tPASS\t" in line}
        found = [record for record in found if (record["chrom"], record["pos"]) in passing]
    snvs = [r for r in found if len(r["ref"]) == len(r["alt"]) == 1 and "-" not in (r["ref"], r["alt"])]
    others = [record for record in found if record not in snvs]
    assert len(snvs) == number(row["n_snv"]) - number(row["n_snv_without_counts"])
    assert len(others) == number(row["n_other_biallelic"]) - number(row["n_other_without_counts"])
    for kind, records in (("snv", snvs), ("other", others)):
        assert sum(int(record["alt_reads"]) for record in records) == number(row[f"{kind}_alt_sum"])
        assert sum(int(record["depth"]) for record in records) == number(row[f"{kind}_depth_sum"])
    if snvs:
        parts = ("chrom", "pos", "ref_base", "alt_base", "alt_reads", "depth")
        assert list(snvs[0].values()) == [row[f"first_snv_{part}"] for part in parts]


@pytest.mark.parametrize(
    ("file", "tumour"), [("freebayes_paired.vcf", "NA12891"), ("mutect1_tumour_first.vcf", "SomaticSample")]
)
def test_an_unmarked_tumour_is_found_by_its_reads(file, tumour):
    assert read_variants(shared(f"formats/small_variants/{file}"), SampleNames()).source.tumour == tumour


@pytest.mark.parametrize("file", ["sage_multisample.vcf.gz", "platypus_germline_trio.vcf", "maf_gdc.maf"])
def test_one_of_several_tumours_is_never_guessed(file):
    with pytest.raises(InputError, match="--tumour"):
        read_variants(shared(f"formats/small_variants/{file}"), SampleNames())


@expected("small_variants", lambda row: row["expected_outcome"].startswith(("read", "tumour")))
def test_only_raw_or_unpaired_calls_are_doubted(row):
    path = shared(f"formats/small_variants/{row['file']}")
    tumour = None if row["tumour_column"] == "NA" else row["tumour_column"]
    doubted = ("tumour_only", "unfiltered", "somaticsniper", "caveman_mnv", "freebayes", "platypus", "deepsomatic")
    assert bool(read_variants(path, SampleNames(tumour)).source.doubt) == any(word in path.name for word in doubted)


@expected("copy_number")
def test_copy_number(row):
    path = shared(f"formats/copy_number/{row['file']}")
    if row["allele_specific"] == "no copy number":
        with pytest.raises(InputError, match=r"cnvkit\.py call"):
            read_segments(path, SampleNames())
        return
    segments = read_segments(path, SampleNames(sample=row["sample"]))
    lengths = segments.end - segments.start + 1
    assert (len(lengths), lengths.sum()) == (int(row["segments"]), int(row["bases_covered"]))
    alleles = row["allele_specific"] == "yes"
    assert np.sum((segments.minor if alleles else segments.total) == UNKNOWN) == int(row["segments_without_call"])
    diploid = (segments.total == 2) & (segments.minor == (1 if alleles else UNKNOWN))
    assert lengths[diploid].sum() == int(row["bases_if_clonality_ignored"])
    diploid &= ~segments.subclonal
    autosomal = np.array([HUMAN.name(name).isdecimal() for name in segments.chrom])
    assert (diploid.sum(), lengths[diploid].sum()) == (int(row["diploid_segments"]), int(row["diploid_bases"]))
    assert lengths[diploid & autosomal].sum() == int(row["diploid_bases_autosomes"])
    first = [segments.chrom[0], segments.start[0], segments.end[0], segments.total[0], segments.minor[0]]
    parts = ("chrom", "start_1based", "end", "total", "minor")
    assert [str(value).replace("-1", "NA") for value in first] == [row[f"first_{part}"] for part in parts]
    assert ("total copy number only" in " ".join(segments.notes)) != alleles
    assert "warn" not in row["notes"] or "Check the copy-number fit" in " ".join(segments.notes)


@expected("purity")
def test_purity(row):
    path = shared(f"formats/purity/{row['file']}")
    if row["first_purity"] == "NA":
        with pytest.raises(InputError, match="gives no purity"):
            read_purity(path, SampleNames(sample="any"))
        return
    many = int(row["n_samples"]) > 1
    (purity, *_), _, notes = read_purity(path, SampleNames(sample=row["first_sample"] if many else "any"))
    assert purity == pytest.approx(float(row["first_purity"]))
    assert bool(notes) == ("warn" in row["notes"])
    if many:
        table = read_purity_table(path)
        assert len(table.purities) == int(row["n_samples"])
        assert sum(float(text or 0) for text in table.purities) == pytest.approx(float(row["sum_of_purities"]))
        with pytest.raises(InputError, match="but not 'absent'"):
            read_purity(path, SampleNames(sample="absent"))
    if row["first_sample_without_purity"] != "NA":
        with pytest.raises(InputError, match="gives no purity"):
            read_purity(path, SampleNames(sample=row["first_sample_without_purity"]))


@pytest.mark.parametrize("file", ["mutect2_sarek.vcf.gz", "strelka2_snvs.vcf.gz", "merged_callers_vep.vcf.gz"])
def test_plain_gzip_bgzip_and_bcf_read_alike(file, tmp_path):
    path = shared(f"formats/small_variants/{file}")
    text = gzip.decompress(path.read_bytes())
    pysam.bcftools.view("-Ob", "-o", str(tmp_path / "bcf.dat"), str(path), catch_stdout=False)
    forms = [write(tmp_path / name, data) for name, data in (("a.gz", text), ("b.vcf", gzip.compress(text)))]
    forms += [write(tmp_path / "crlf", text.replace(b"\n", b"\r\n")), tmp_path / "bcf.dat", path]
    tables = []
    for form in forms:
        assert vafscope("extract", form, "--output", tmp_path / "out").code == 0
        tables.append((tmp_path / "out").read_text())
    assert len(set(tables)) == 1


@pytest.mark.parametrize(
    ("file", "tumour", "change"),
    [
        ("merged_callers_vep.vcf.gz", None, ("SRARP", "p.Gly100Trp")),
        ("maf_gdc.maf", "TCGA-94-7557-01A-11D-2122-08", ("TARDBP", "p.F226L")),
    ],
)
def test_protein_changes_are_read(file, tumour, change):
    mutations = read_variants(shared(f"formats/small_variants/{file}"), SampleNames(tumour)).mutations
    assert change in zip(mutations.gene, mutations.protein_change, strict=True)
    assert 0 < sum(mutations.gene != "") < len(mutations)


@pytest.mark.parametrize("file", ["mutect2_sarek.vcf.gz", "mutect2_tumour_first.vcf", "sage_purple_colo829.vcf.gz"])
def test_our_counts_are_those_that_htslib_parses(file):
    path = shared(f"formats/small_variants/{file}")
    calls = read_variants(path, SampleNames())
    records = [record for record in pysam.VariantFile(path) if "PASS" in record.filter]
    theirs = [(record.pos, *record.samples[calls.source.tumour]["AD"]) for record in records]
    ours = calls.mutations
    assert list(zip(ours.pos, ours.depth - ours.alt_reads, ours.alt_reads, strict=True)) == theirs
