"""Counting reads in BAM and CRAM files."""

import json

import numpy as np
import pandas as pd
import pysam
import pytest

from benchmarks.patients import samtools_counts, write_reads
from tests.support import program, read_tsv, run_rows, write
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.read.alignments import count_reads
from vafscope.support.errors import InputError


@pytest.fixture(scope="module")
def reads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reads")
    return folder, write_reads(folder, 40, 40)


def test_counts_equal_those_of_samtools(reads):
    program("samtools")
    assert np.array_equal(count_reads(reads[0] / "reads.bam", None, reads[1], threads=3), samtools_counts(*reads))


def test_a_cram_file_gives_the_same_counts_and_needs_its_reference(reads):
    folder, sites = reads
    cram, fasta = folder / "reads.cram", folder / "reference.fa"
    pysam.view("-C", "-T", str(fasta), "-o", str(cram), str(folder / "reads.bam"), catch_stdout=False)
    with pytest.raises(InputError, match="has no index"):
        count_reads(cram, fasta, sites)
    pysam.index(str(cram))
    assert np.array_equal(count_reads(cram, fasta, sites), count_reads(folder / "reads.bam", None, sites))
    with pytest.raises(InputError, match="--fasta"):
        count_reads(cram, None, sites)


def test_indels_and_longer_changes_as_a_vcf_and_a_maf_write_them(tmp_path):
    header = pysam.AlignmentHeader.from_references(["chr2"], [1000])
    alignments = [
        ("8M", "ACGTACGT"),
        ("4M2D2M", "ACGTGT"),
        ("1S4M1I4M", "TACGTGACGT"),
        ("8M", "ACTTACGT"),
        ("4M", "ACGT"),
    ]
    with pysam.AlignmentFile(path := str(tmp_path / "r.bam"), "wb", header=header) as file:
        for name, (cigar, bases) in enumerate(alignments):
            file.write(
                pysam.AlignedSegment.fromstring(f"{name}\t0\tchr2\t11\t60\t{cigar}\t*\t0\t0\t{bases}\t*", header)
            )
    pysam.index(path)
    changes = {
        (14, "TAC", "T"): (1, 4),
        (15, "AC", "-"): (1, 4),
        (14, "T", "TG"): (1, 4),
        (14, "-", "G"): (1, 4),
        (12, "CG", "CT"): (1, 5),
        (15, "A", "G"): (0, 3),
        (12, "CGT", "AA"): (UNKNOWN, UNKNOWN),
    }
    pos, ref, alt = zip(*changes, strict=True)
    unread = np.zeros(len(pos), int)
    sites = Mutations.build(
        unread, unread, chrom=texts(["2"] * len(pos)), pos=np.array(pos), ref=texts(ref), alt=texts(alt)
    )
    assert list(map(tuple, count_reads(tmp_path / "r.bam", None, sites).T.tolist())) == list(changes.values())


@pytest.mark.parametrize("bam", ["reads.bam", "reference.fa", "missing.bam"])
def test_a_sheets_bam_fills_in_the_sites_that_a_biopsy_omits(tmp_path, reads, bam):
    folder, sites = reads
    table = pd.DataFrame({name: getattr(sites, name) for name in ("chrom", "pos", "ref", "alt")}).assign(
        alt_reads=40, depth=100
    )
    files = [write(tmp_path / name, part.to_csv(index=False)) for name, part in (("a", table), ("b", table[:25]))]
    rows = [{"sample": file.name, "vcf": file, "purity": 0.8, "patient": "P"} for file in files]
    done, summary = run_rows(tmp_path, [rows[0], rows[1] | {"bam": folder / bam}])
    record = json.loads((tmp_path / "out/patients/P/patient.json").read_text())
    if bam != "reads.bam":
        assert (done.code, summary["b"]["call"] != "failed") == (1, True)
        assert bam in record["fault"] and "patient 'P' failed" in done.err
        return
    assert [each["counted"] for each in record["biopsies"]] == [0, 15]
    counted = [int(row["b_alt_reads"]) for row in read_tsv(tmp_path / "out/patients/P/mutations.tsv.gz")[25:]]
    assert counted == count_reads(folder / bam, None, sites)[0, 25:].tolist()
