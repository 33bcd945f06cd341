import subprocess

import numpy as np
import pysam
from hypothesis import given
from hypothesis import strategies as st

from tests.support import program, read_tsv, vcf_text
from vafscope.files.tabix import Places, write_indexed_vcf

# Near the borders of bins, and anywhere.
POSITIONS = st.builds(lambda n, off: n * 2**23 + off, st.integers(1, 3), st.integers(-9, 9)) | st.integers(1, 2**28)
SITES = st.lists(st.tuples(st.integers(0, 2), POSITIONS, st.integers(1, 12)), min_size=1).map(sorted)


@given(SITES, POSITIONS, st.sampled_from([1, 20, 2**24]), st.sampled_from([1, 25_000, 70_000]))
def test_htslib_finds_exactly_the_records_of_a_region(tmp_path_factory, sites, start, width, padding):
    path = tmp_path_factory.mktemp("tabix") / "calls.vcf.gz"
    contig, pos, length = np.array(sites).T
    numbers, index = np.unique(contig, return_inverse=True)
    records = [f"c{c}\t{p}\t.\t{'A' * n}\tC\t.\t.\t{'x' * padding}\n" for c, p, n in sites]
    write_indexed_vcf(path, vcf_text(samples=()), [records], Places([f"c{n}" for n in numbers], index, pos, length))
    with pysam.TabixFile(str(path)) as indexed:
        for number in numbers:
            overlapping = (contig == number) & (pos - 1 < start + width) & (pos - 1 + length > start)
            found = [f"{line}\n" for line in indexed.fetch(f"c{number}", start, start + width)]
            assert found == [records[row] for row in np.flatnonzero(overlapping)]


def test_bcftools_counts_and_queries_a_samples_file(demo):
    vcf, mutations = (demo / "samples/neutral" / name for name in ("clones.vcf.gz", "mutations.tsv.gz"))
    assert int(subprocess.check_output([program("bcftools"), "index", "--nrecords", vcf])) == len(read_tsv(mutations))
    on_second = subprocess.check_output(["bcftools", "view", "--no-header", "--regions", "chr2", vcf])
    assert on_second.count(b"\n") == sum(row["chrom"] == "chr2" for row in read_tsv(mutations))
