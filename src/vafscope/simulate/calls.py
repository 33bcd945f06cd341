"""Sequencing a simulated tumour read by read, to give calls like a caller's with their truth."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vafscope.core.clones import CLONAL, CLONES, TAIL
from vafscope.core.mutations import Mutations, texts
from vafscope.core.vaf_scale import vaf_scale
from vafscope.simulate.lineages import grow_branches
from vafscope.simulate.prior import Tumours
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Floats, Integers, Texts
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_RECORDS

# GRCh38 autosomes, rounded down to megabases.
_MEGABASES = "248 242 198 190 181 170 159 145 138 133 135 133 114 107 101 90 83 80 58 64 46 50"
CHROMOSOMES = texts([f"chr{number}" for number in range(1, 23)])
LENGTHS = np.array(_MEGABASES.split(), int) * 10**6
_GERMLINE = len(CLONES)
_ORIGINS = texts([*CLONES, "germline"])
_BASES = texts(list("ACGT"))
LOWEST_FRACTION = 0.004


class TrueMutations(NamedTuple):
    cell_fraction: Floats
    clone: Integers  # an index into `CLONES`


@dataclass(frozen=True)
class Genome:
    """Clonal copy number by autosome, and the germline variants that leak into the calls."""

    major: Integers = field(default_factory=lambda: np.ones(22, int))
    minor: Integers = field(default_factory=lambda: np.ones(22, int))
    before_gain: float = 1.0  # clonal mutations on every copy of a gained allele, per one-copy clonal mutation
    germline_share: float = 0.0


@dataclass(frozen=True)
class SimulatedCalls:
    mutations: Mutations  # with the true copy number
    origin: Texts
    cell_fraction: Floats
    multiplicity: Integers


def check_mutation_count(expected: float) -> None:
    if expected > MAX_RECORDS:
        raise InputError(f"This tumour would have over {MAX_RECORDS:,} mutations. Lower the mutation rate.")


def lineage_mutations(rng: np.random.Generator, tumour: Tumours, subclones: Integers) -> TrueMutations:
    """Grow the first tumour of a batch. `subclones` are the clones that count as such, largest first."""
    fraction, divisions, kind = grow_branches(rng, tumour.growth, LOWEST_FRACTION).T
    expected = np.append(divisions * tumour.mutation_rate[0], tumour.clonal_mutations[0])
    check_mutation_count(expected.sum())
    # The path to a clone that does not count as a subclone is clonal if it swept, and tail if it stayed small.
    by_kind = np.array([TAIL, *np.where(tumour.growth.fraction[0] > 0.5, CLONAL, TAIL)])
    by_kind[1 + subclones] = np.arange(len(subclones)) + 1
    mutations = rng.poisson(expected)
    clone = np.append(by_kind[kind.astype(int)], CLONAL)
    return TrueMutations(np.append(fraction, 1.0).repeat(mutations), clone.repeat(mutations))


def draw_reads(rng: np.random.Generator, vaf: Floats, mean_depth: Floats | float, sequencing: Sequencing) -> Integers:
    """Rows of variant reads and depth."""
    spread = max(sequencing.depth_spread**2 - 1 / sequencing.depth, 1e-9)
    depth = rng.poisson(mean_depth * rng.gamma(1 / spread, spread, len(vaf))).clip(min=1)
    return np.array([sequencing.assay.draw(rng, vaf, depth), depth])


def sequence_tumour(
    rng: np.random.Generator, truth: TrueMutations, sequencing: Sequencing, genome: Genome | None = None
) -> SimulatedCalls:
    """`sequencing.depth` is that of a diploid region. Calls come in genome order."""
    genome = genome or Genome()
    total = genome.major + genome.minor

    def scatter(weights: Floats | Integers, size: int) -> Integers:
        return rng.choice(len(weights), size, p=weights / weights.sum()) if size else np.zeros(0, int)

    gained = LENGTHS * total * (genome.major > 1)
    early = round(genome.before_gain * np.sum(truth.clone == CLONAL) * gained.sum() / (LENGTHS * total).sum())
    early_chrom = scatter(gained, early)
    chrom = np.append(scatter(LENGTHS * total, len(truth.clone)), early_chrom)
    multiplicity = np.append(np.ones(len(truth.clone), int), genome.major[early_chrom])
    fraction, origin = np.append(truth.cell_fraction, np.ones(early)), np.append(truth.clone, np.full(early, CLONAL))

    scale = vaf_scale(sequencing.purity, total)
    mean_depth = sequencing.depth * sequencing.purity / scale
    reads = draw_reads(rng, fraction * multiplicity * scale[chrom] / 2, mean_depth[chrom], sequencing)
    called = rng.random(len(chrom)) < sequencing.assay.call_chance(reads[0], reads[1])
    leak_chrom = scatter(LENGTHS, round(genome.germline_share * called.sum()))
    leak_reads = draw_reads(rng, np.full(len(leak_chrom), 0.5), mean_depth[leak_chrom], sequencing)

    chrom = np.append(chrom[called], leak_chrom)
    pos = rng.integers(1, LENGTHS[chrom])
    order = np.lexsort((pos, chrom))

    def with_leaks(somatic: np.ndarray, leaked: float) -> np.ndarray:
        return np.append(somatic[called], np.full(len(leak_chrom), leaked))[order]

    ref = rng.integers(0, 4, len(chrom))
    alt_reads, depth = np.hstack([reads[:, called], leak_reads])[:, order]
    chrom = chrom[order]
    mutations = Mutations.build(
        alt_reads,
        depth,
        chrom=CHROMOSOMES[chrom],
        pos=pos[order],
        ref=_BASES[ref],
        alt=_BASES[(ref + rng.integers(1, 4, len(chrom))) % 4],
        total_cn=total[chrom].astype(np.int16),
        minor_cn=genome.minor[chrom].astype(np.int16),
    )
    origins = _ORIGINS[with_leaks(origin, _GERMLINE)]
    return SimulatedCalls(mutations, origins, with_leaks(fraction, 1.0), with_leaks(multiplicity, 1))
