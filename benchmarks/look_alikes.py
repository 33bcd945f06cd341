"""What passes for a subclone, and the subclones that are hardest to find. Tumours are sequenced read by read."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.common import analyse, print_table, subclone_count
from benchmarks.robustness import draw_design, draw_sequencing
from vafscope.core.mutations import Mutations, texts
from vafscope.core.result import Result
from vafscope.simulate.calls import CHROMOSOMES, LENGTHS, Genome, draw_reads, sequence_tumour
from vafscope.simulate.design import Design, grow_to_design
from vafscope.simulate.prior import log_uniform
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Floats

Trial = Callable[[np.random.Generator], Result]
_FORMALIN, _OXIDATION = ("CT", "GA"), ("CA", "GT")
_ANY_CHANGE = tuple(ref + alt for ref in "ACGT" for alt in "ACGT" if ref != alt)
# Of another person's variants, a third are homozygous, and nearly all are in gnomAD. Few somatic mutations are.
_HOMOZYGOUS_SHARE, _KNOWN_FOREIGN, _KNOWN_SOMATIC = 1 / 3, 0.9, 0.005


def _calls(rng: np.random.Generator, design: Design, sequencing: Sequencing, genome: Genome | None = None) -> Mutations:
    return sequence_tumour(rng, grow_to_design(rng, design)[0], sequencing, genome).mutations


def _false_calls(rng: np.random.Generator, vaf: Floats, changes: tuple[str, ...], sequencing: Sequencing) -> Mutations:
    alt_reads, depth = draw_reads(rng, vaf, sequencing.depth, sequencing)
    chrom = rng.choice(len(LENGTHS), len(vaf), p=LENGTHS / LENGTHS.sum())
    ref, alt = map(texts, zip(*rng.choice(changes, len(vaf)).tolist(), strict=True))
    place = {"chrom": CHROMOSOMES[chrom], "pos": rng.integers(1, LENGTHS[chrom])}
    calls = Mutations.build(alt_reads, depth, ref=ref, alt=alt, **place)
    return calls[rng.random(len(vaf)) < sequencing.assay.call_chance(alt_reads, depth)]


def doubled(rng: np.random.Generator, losses: bool, purity: bool, ploidy: bool) -> Result:
    minor = rng.choice([2, 1, 0], 22, p=[0.55, 0.3, 0.15]) if losses else np.full(22, 2)
    genome = Genome(np.full(22, 2), minor, before_gain=float(log_uniform(rng, 0.3, 3)))
    sequencing = draw_sequencing(rng)
    calls = _calls(rng, draw_design(rng, 0), sequencing, genome)
    stated = float(np.average(2 + minor, weights=LENGTHS)) if ploidy else None
    return analyse(calls, sequencing.purity if purity else None, ploidy=stated)


def damaged(rng: np.random.Generator, changes: tuple[str, ...]) -> Result:
    design, sequencing = draw_design(rng, 0), draw_sequencing(rng)
    assert design.clonal_mutations
    size = int(design.clonal_mutations * log_uniform(rng, 0.3, 3))
    damage = _false_calls(rng, rng.uniform(0.05, 0.14) * rng.lognormal(0, 0.15, size), changes, sequencing)
    return analyse(Mutations.join([_calls(rng, design, sequencing), damage]), sequencing.purity)


def contaminated(rng: np.random.Generator) -> Result:
    design, sequencing, share = draw_design(rng, 0), draw_sequencing(rng), rng.uniform(0.05, 0.2)
    assert design.clonal_mutations
    copies = 1 + (rng.random(int(design.clonal_mutations * log_uniform(rng, 0.3, 3))) < _HOMOZYGOUS_SHARE)
    parts = {
        _KNOWN_SOMATIC: _calls(rng, design, sequencing),
        _KNOWN_FOREIGN: _false_calls(rng, share * copies / 2, _ANY_CHANGE, sequencing),
    }
    marked = [replace(calls, in_population=rng.random(len(calls)) < known) for known, calls in parts.items()]
    return analyse(Mutations.join(marked), sequencing.purity)


def _said(present: bool, fact: str) -> str:
    return fact if present else f"no {fact}"


LOOK_ALIKES: dict[str, Trial] = {
    **{
        f"doubled, {_said(losses, 'losses')}, {_said(purity, 'purity')}, {_said(ploidy, 'ploidy')}": partial(
            doubled, losses=losses, purity=purity, ploidy=ploidy
        )
        for losses in (False, True)
        for purity in (True, False)
        for ploidy in (True, False)
    },
    "formalin": partial(damaged, changes=_FORMALIN),
    "oxidation": partial(damaged, changes=_OXIDATION),
    "5 to 20% foreign DNA": contaminated,
}


def small_subclone(rng: np.random.Generator) -> bool:
    """About 1,500 mutations in 10% of the cells, at 500x."""
    rate = rng.uniform(60, 90)
    design = Design(None, (0.1,), (1500 / (2 * np.log(2) * rate),), rate, int(rng.uniform(200, 5000)))
    result = analyse(_calls(rng, design, Sequencing(500, 1.0, min_vaf=0.01)), 1.0)
    subclones = result.prediction.subclones if result.prediction else []
    return result.call == "selection" and any(abs(2 * each.vaf.value - 0.1) < 0.03 for each in subclones)


def three_subclones(rng: np.random.Generator) -> bool:
    design = Design(None, (0.7, 0.45, 0.2), (6, 11, 16), rng.uniform(30, 100), int(rng.uniform(200, 5000)))
    result = analyse(_calls(rng, design, Sequencing(300, 1.0, min_vaf=0.02)), 1.0)
    return result.call == "selection" and subclone_count(result) == 3


def overdispersed(rng: np.random.Generator) -> bool:
    count = int(rng.choice(3, p=[0.4, 0.45, 0.15]))
    sequencing = replace(draw_sequencing(rng), dispersion=0.03)
    return subclone_count(analyse(_calls(rng, draw_design(rng, count), sequencing), sequencing.purity)) == count


HARD_CASES = {
    "A subclone of 1,500 mutations in 10% of cells, at 500x, is called": small_subclone,
    "Three nested subclones at 300x are called": three_subclones,
    "The count is right at an overdispersion of 0.03": overdispersed,
}


def _look_alike_rows(tumours: int) -> Iterator[list[object]]:
    for index, (name, trial) in enumerate(LOOK_ALIKES.items()):
        rng = np.random.default_rng([61, index])
        calls = Counter(trial(rng).call for _ in range(tumours))
        yield [name, *(calls[call] / tumours for call in ("selection", "neutral", "inconclusive", "not_assessable"))]


def _kept_without_ploidy(tumours: int) -> Iterator[list[object]]:
    rng, pairs = np.random.default_rng(62), []
    for _ in range(tumours):
        sequencing = draw_sequencing(rng)
        calls = _calls(rng, draw_design(rng, None), sequencing)
        pairs.append([analyse(calls, sequencing.purity, ploidy=ploidy).call for ploidy in (2, None)])
    for call in ("selection", "neutral"):
        without = [second for first, second in pairs if first == call]
        yield [call, len(without), without.count(call) / len(without)]


def run(tumours: int = 300) -> None:
    header = [f"Look-alike ({tumours} neutral tumours each)", "selection", "neutral", "inconclusive", "not_assessable"]
    print_table(header, _look_alike_rows(tumours))
    print_table(["Call with ploidy 2", "Diploid tumours", "Kept without a ploidy"], _kept_without_ploidy(2 * tumours))
    rng = np.random.default_rng(63)
    found = ([name, float(np.mean([trial(rng) for _ in range(tumours)]))] for name, trial in HARD_CASES.items())
    print_table([f"Hard case ({tumours} tumours each)", "Share"], found)
