"""The autosomes of any species, from the files, the FASTA or the option."""

import gzip
import json

import numpy as np
import pandas as pd
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vafscope as api
from tests.support import read_tsv, run_rows, run_stages, vafscope, vcf_text, write
from vafscope.core.mutations import Mutations, texts
from vafscope.core.samples import SampleNames
from vafscope.featurize.tallies import tally
from vafscope.filter.features import read_call_set
from vafscope.filter.labels import label
from vafscope.filter.sources import read_truth
from vafscope.genome.assembly import HUMAN, shown_assembly, stated_assembly
from vafscope.genome.builds import BUILDS
from vafscope.genome.chromosomes import chromosome_name
from vafscope.read.alignments import count_reads
from vafscope.read.fasta import open_contexts
from vafscope.store.mutation_table import read_adjusted, read_adjusted_record

OTHERS = [
    "chrX",
    "chrY",
    "chrM",
    "chrUn_JH373233",
    "chr6_cox_hap2",
    "GL000207.1",
    "hs37d5",
    "chrEBV",
    "HPV16",
    "Z",
    "W",
]


def numbered(count):
    return [f"chr{number}" for number in range(1, count + 1)]


DOG = [*numbered(38), "chrX"]


def sizes(names, size=40_000_123):
    return {chromosome_name(name): size for name in names}


def table(names, each=3, **columns):
    chrom, pos = np.repeat(names, each), np.tile(np.arange(1, each + 1) * 100_003, len(names))
    return pd.DataFrame({"chrom": chrom, "pos": pos, "ref": "A", "alt": "C", "alt_reads": 40, "depth": 100} | columns)


def vcf(path, names, declared=(), length=",length=40000123"):
    records = [f"{row.chrom} {row.pos} . A C . PASS . GT:AD 0/0:50,0 0/1:60,40" for row in table(names).itertuples()]
    return write(path, vcf_text(*records, header=[f"##contig=<ID={name}{length}>" for name in declared]))


def fasta(path, names):
    return write(path, "".join(f">{name}\n{('G' if name == 'chrX' else 'A') * 99}\n" for name in names))


def used(mutations):
    return set(mutations.chrom[mutations.use == "used"])


@pytest.mark.parametrize(
    "autosomes",
    [
        *(numbered(count) for count in (19, 22, 23, 24, 25, 29, 38)),
        ["2L", "2R", "3L", "3R", "4"],
        ["I", "II", "III", "IV", "V"],
        ["A1", "A2", "B2", "F1"],
        ["chr1", "chr2A", "chr2B", *numbered(22)[2:]],
    ],
    ids=lambda names: names[-1] + f"_of_{len(names)}",
)
def test_a_header_gives_the_autosomes(tmp_path, autosomes):
    names = [*autosomes, *OTHERS]
    analysis = api.analyse(vcf(tmp_path / "calls", names, names), 0.8)
    assert analysis.result.assembly.autosomes == tuple(map(chromosome_name, autosomes))
    assert used(analysis.mutations) == set(autosomes)


@given(st.integers(1, 90), st.data())
def test_a_declared_genome_holds_whichever_chromosomes_have_calls(count, data):
    declared = data.draw(st.permutations([*numbered(count), *OTHERS]))
    called = data.draw(st.lists(st.sampled_from([*declared, str(count + 1), str(count + 2)])))
    assembly = shown_assembly([sizes(declared)], [sizes(called, 500_000)])
    assert assembly == stated_assembly(count)
    assert [assembly.name(str(count + step)) for step in range(3)] == [str(count), "X", "Y"]


@pytest.mark.parametrize(
    ("declared", "reached"),
    [
        ({}, sizes(numbered(24))),
        ({}, sizes(numbered(24)) | {"25": 16_000}),
        (sizes(numbered(24), 0), {}),
        (sizes(numbered(22)) | {"23": BUILDS["GRCh38"]["X"]}, {}),
        ({name: BUILDS["GRCh37"][name] for name in ("1", "2", "X")}, {}),
        (sizes(["1", "2", "X"]), sizes(numbered(23))),
    ],
)
def test_what_stays_human(declared, reached):
    assert shown_assembly([declared], [reached]) == HUMAN


@pytest.mark.parametrize(
    ("in_calls", "in_segments"), [("23", "X"), ("chrX", "23"), ("23", "23"), ("NC_000023.11", "X")]
)
def test_a_human_x_may_be_numbered_in_either_file(in_calls, in_segments):
    segments = {"chrom": ["1", in_segments], "start": 1, "end": 10**7, "major_cn": 1, "minor_cn": [1, 0]}
    analysis = api.analyse(table(["1", in_calls]), 0.8, segments, sex="male")
    on_x = analysis.mutations.iloc[-1]
    assert (on_x.chrom, on_x.use, on_x.total_cn, on_x.normal_cn) == (in_calls, "not on an autosome", 1, 1)
    assert any("--autosomes" in note for note in analysis.result.notes) == (in_calls == "23")


def test_a_mouses_segments_may_number_x(tmp_path):
    calls = vcf(tmp_path / "calls", ["chr19", "chrX"], [*numbered(19), "chrX"])
    segments = {"chrom": [19, 20], "start": 1, "end": 10**7, "major_cn": [1, 3], "minor_cn": [1, 0]}
    assert api.analyse(calls, 0.8, segments).mutations.total_cn.tolist() == [2] * 3 + [3] * 3


@pytest.mark.parametrize("told_by", ["header", "bare header", "fasta", "count", "names"])
def test_a_dogs_panel_by_both_routes(tmp_path, told_by):
    called = ["chr1", "chr23", "chr24", "chrX"]
    length = "" if told_by == "bare header" else ",length=40000123"
    calls = vcf(tmp_path / "calls", called, DOG if "header" in told_by else (), length)
    options = {
        "fasta": ["--fasta", fasta(tmp_path / "dog.fa", DOG)],
        "count": ["--autosomes", 38],
        "names": ["--autosomes", ",".join(DOG[:-1])],
    }.get(told_by, [])
    run_rows(tmp_path, [{"sample": "s", "vcf": calls, "purity": 0.8, "sex": "male"}], *options)
    run_stages(tmp_path, calls, "--purity=0.8", "--sex=male", "--sample=s", *options)
    assert vafscope("report", tmp_path / "result.json", "--outdir", tmp_path / "staged").code == 0
    for folder in (tmp_path / "out/samples/s", tmp_path / "staged/samples/s"):
        rows = read_tsv(folder / "mutations.tsv.gz")
        assert [row["normal_cn"] for row in rows] == ["2"] * 9 + ["1"] * 3
        assert [row["use"] for row in rows] == ["used"] * 9 + ["not on an autosome"] * 3
        exported = gzip.decompress((folder / "clones.vcf.gz").read_bytes()).decode().splitlines()
        assert [line.split()[0] for line in exported if line[0] != "#"] == np.repeat(called, 3).tolist()
        assert len(read_tsv(folder / "pyclone_vi.tsv")) == 9
        assert ">24</text>" in (folder / "report.html").read_text()


def test_segments_or_a_cohorts_other_samples_show_the_species():
    segments = {"chrom": DOG, "start": 1, "end": 10**7, "major_cn": 1, "minor_cn": 1}
    assert used(api.analyse(table(["chr23"]), 0.8, segments).mutations) == {"chr23"}
    cohort = pd.concat([table(["chr23"], sample="a"), table(["chr31"], sample="b")])
    assert used(api.analyse(cohort, 0.8, sample="a").mutations) == {"chr23"}
    assert api.analyse_cohort(table(["chr23"], sample="a"), autosomes=38).summary.n_mutations.tolist() == [3]


def test_unknown_names_ask_for_the_option():
    names = ["NC_000067.7", "NC_000068.8"]
    assert any("--autosomes" in note for note in api.analyse(table(names), 0.8).result.notes)
    assert used(api.analyse(table(names), 0.8, autosomes=names).mutations) == set(names)


@pytest.mark.parametrize("autosomes", ["dog", "", 0, 100, "1,2,X", "1,,2"])
def test_a_faulty_option_is_refused(autosomes):
    with pytest.raises(api.InputError, match="autosomes must be"):
        api.analyse(table(["1"]), 0.8, autosomes=autosomes)


def test_the_network_sees_every_chromosome(tmp_path):
    calls = table(DOG[:-1], 40, alt_reads=np.random.default_rng(1).binomial(100, 0.4, 38 * 40))
    run_stages(tmp_path, write(tmp_path / "calls", calls.to_csv(index=False)), "--purity=0.8")
    adjusted = read_adjusted(tmp_path / "adjusted.tsv", read_adjusted_record(tmp_path / "adjusted.tsv"))
    assert tally(adjusted, 0.8).by_chromosome.sum() == 38 * 40


@pytest.mark.parametrize(("names", "sites"), [((DOG, DOG[:30]), 39 * 3), ((["1", "23"], ["chr1", "chrX"]), 6)])
def test_a_patients_biopsies_match(tmp_path, names, sites):
    files = [write(tmp_path / name, table(own).to_csv(index=False)) for name, own in zip("ab", names, strict=True)]
    run_rows(tmp_path, [{"sample": file.name, "vcf": file, "purity": 0.8, "patient": "P"} for file in files])
    assert len(read_tsv(tmp_path / "out/patients/P/mutations.tsv.gz")) == sites


def test_a_result_that_records_no_assembly_is_human(tmp_path):
    run_stages(tmp_path, vcf(tmp_path / "calls", ["1", "23"]), "--purity=0.8", "--sample=s")
    result = json.loads((tmp_path / "result.json").read_text())
    del result["source"]["assembly"]
    assert vafscope("report", write(tmp_path / "result.json", json.dumps(result)), "--outdir", tmp_path / "o").code == 0
    page = (tmp_path / "o/samples/s/report.html").read_text()
    assert ">X</text>" in page and ">23</text>" not in page


@pytest.mark.parametrize(("autosomes", "chrom", "normal_cn"), [(38, "23", 2), (22, "X", 1)])
def test_structural_calls(tmp_path, autosomes, chrom, normal_cn):
    record = "23 500000 d N <DEL> . PASS SVTYPE=DEL;END=900000 PR:SR 40,0:40,0 30,20:30,20"
    junctions = write(tmp_path / "sv", vcf_text(record, header=["##source=GenerateSVCandidates"]))
    analysis = api.analyse(table(["1"]), 0.8, structural=junctions, sex="male", autosomes=autosomes)
    assert [(call.chrom, call.normal_cn) for call in analysis.result.structural.calls] == [(chrom, normal_cn)]


@pytest.mark.parametrize(("contigs", "on_x"), [(DOG, False), ([*numbered(22), "chrX"], True)])
def test_a_reference_says_for_itself_whether_23_is_x(tmp_path, contigs, on_x):
    assert open_contexts(fasta(tmp_path / "genome.fa", contigs))("23", 50) == ("GGG" if on_x else "AAA")
    header = pysam.AlignmentHeader.from_references(contigs, [99] * len(contigs))
    with pysam.AlignmentFile(bam := str(tmp_path / "reads.bam"), "wb", header=header) as reads:
        reads.write(pysam.AlignedSegment.fromstring("r\t0\tchrX\t50\t60\t1M\t*\t0\t0\tC\tI", header))
    pysam.index(bam)
    site = {"chrom": texts(["23"]), "pos": np.array([50]), "ref": texts(["A"]), "alt": texts(["C"])}
    counts = count_reads(tmp_path / "reads.bam", None, Mutations.build(np.zeros(1), np.zeros(1), **site))
    assert counts.ravel().tolist() == [on_x, on_x]


@pytest.mark.parametrize(("other", "is_true"), [("chr22", True), ("chr38", False)])
def test_the_filters_labels(tmp_path, other, is_true):
    calls = read_call_set(vcf(tmp_path / "calls", ["chr23", other]), SampleNames(), keep_sites=True)
    _, true = label(calls, read_truth(vcf(tmp_path / "truth", ["chrX", other])))
    assert true.tolist() == [is_true] * 3 + [True] * 3
