"""The cell fractions and clones of structural calls, against what was planted."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from benchmarks.common import print_table
from benchmarks.filter_data import source_files
from benchmarks.made_sources import made_sources
from vafscope import analyse
from vafscope.filter.labels import BREAKPOINT_SLACK
from vafscope.filter.sources import SourceFiles, read_truth
from vafscope.read.junctions import Junction
from vafscope.read.vcf_text import info_value

TWO_CLONES = (0.7, 0.25)


def small_variants(fractions: Sequence[float], depth: int = 200) -> pd.DataFrame:
    """A pure diploid tumour with a clear peak for each subclone."""
    rng = np.random.default_rng(1)
    tail = 1 / rng.uniform(1 / 0.5, 1 / 0.04, 600)
    cells = np.concatenate([np.repeat([1, *fractions], 1200), tail])
    return pd.DataFrame({"alt_reads": rng.binomial(depth, cells / 2), "depth": depth})


def true_calls(source: SourceFiles, subclones: Sequence[float] = ()) -> pd.DataFrame:
    """The rows of structural.tsv that match a planted junction, with the haplotypes that carry it."""
    analysis = analyse(small_variants(subclones), 1, structural=source.vcf, ploidy=2, fixed_purity=True)
    sites = read_truth(source.truth)
    planted = pd.DataFrame(map(Junction.of, sites)).assign(copies=[int(info_value(s.info, "COPIES")) for s in sites])
    pairs = analysis.structural.dropna(subset="cell_fraction").merge(planted, on="type", suffixes=("", "_planted"))
    distance = np.maximum((pairs.pos - pairs.pos_planted).abs(), (pairs.other_pos - pairs.other_pos_planted).abs())
    return pairs[distance <= 2 * BREAKPOINT_SLACK].drop_duplicates("id")


def median_rows() -> Iterator[list[object]]:
    for source in source_files("lumpy"):
        calls = true_calls(source).query("type in ('DEL', 'INV')")
        one_copy = calls.query("copies == 1")
        yield [source.proportion, len(calls), calls.cell_fraction.median(), one_copy.cell_fraction.median()]


def _clone_rows() -> Iterator[list[object]]:
    delly = [source for source in made_sources(60, TWO_CLONES, seed=13) if "delly" in source.vcf.name]
    for source in delly:
        calls = true_calls(source, TWO_CLONES).query("copies == 1")
        covered = (calls.cell_fraction_lo <= source.proportion) & (source.proportion <= calls.cell_fraction_hi)
        right = calls.clone == f"subclone{TWO_CLONES.index(source.proportion) + 1}"
        yield [source.proportion, len(calls), calls.cell_fraction.median(), covered.mean(), right.mean()]


def run() -> None:
    print_table(["LUMPY: proportion", "True deletions and inversions", "Median", "On one haplotype"], median_rows())
    print_table(["Delly: proportion", "Junctions", "Median", "89% coverage", "Right clone"], _clone_rows())
