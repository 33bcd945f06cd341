"""The purity-adjust stage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vafscope.adjust.copy_number import assume_diploid, with_copy_number
from vafscope.adjust.purity import MIN_MUTATIONS_FOR_A_PEAK, peak_purity
from vafscope.adjust.regions import odd_regions
from vafscope.adjust.sex import inferred_sex, with_sex_chromosomes
from vafscope.adjust.usable import Use, classify, count_unused
from vafscope.core.count_groups import CountGroups
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.result import Karyotype, Purity, Result
from vafscope.core.samples import TumourFacts
from vafscope.core.segments import Segments
from vafscope.core.vaf_scale import vaf_scale
from vafscope.genome.builds import GenomeExtent
from vafscope.read.calls import Calls
from vafscope.support.arrays import Floats, Integers

# When more of the mutations than this are left out as odd, what remains cannot be taken for the normal state.
_MAX_ODD_SHARE = 0.6
# A mutation lies on a clonal peak within this many standard deviations of read noise, and this share of the peak's VAF.
_PEAK_SPREADS, _PEAK_SLACK = 2.5, 0.04


@dataclass(frozen=True)
class Adjusted:
    """A sample's mutations with their copy number and `Use`, and its record so far."""

    result: Result
    mutations: Mutations
    use: Integers

    @classmethod
    def empty(cls, result: Result) -> "Adjusted":
        return cls(result, Mutations.join([]), np.zeros(0, np.int8))

    @cached_property
    def groups(self) -> CountGroups:
        """The mutations that inference uses."""
        return CountGroups.of(self.mutations, self.use == Use.USED)[0]


def adjust(
    record: Result, calls: Calls, facts: TumourFacts, segments: Segments | None, fixed_purity: bool = False
) -> Adjusted:
    """Give each mutation its copy numbers, choose those that inference uses, and check the purity against their peak.

    `record` says whose the calls are, and `facts` holds what was stated of the tumour. Raises InputError if the
    segments do not fit the calls.
    """
    source, notes = calls.source.model_copy(), [*record.notes, *calls.source.notes]
    if len(builds := GenomeExtent(calls.contig_lengths).builds) == 1:
        source.build = builds.pop()
    given = segments is not None or bool((calls.mutations.total_cn != UNKNOWN).any())
    mutations = _with_tumour_copies(calls, segments, given, notes)
    use = classify(mutations)
    fixed = facts.purity if fixed_purity else None
    if fixed_purity and fixed is None:
        notes.append("No purity was given that could be fixed, so it was fitted.")
    purity = fixed or _checked_purity(mutations, use, facts.purity)
    if purity is not None and (regions := _leave_out_odd_regions(mutations, use, purity)):
        purity = fixed or _checked_purity(mutations, use, facts.purity)
        notes.append(
            "These regions were left out of the verdict, because their VAFs differ from the rest of the genome, as "
            f"an unreported copy-number change makes them: {', '.join(regions)}."
        )
        odd, kept = np.sum(use == Use.SUSPECTED_COPY_NUMBER_CHANGE), np.sum(use == Use.USED)
        if odd > _MAX_ODD_SHARE * (odd + kept) and not source.doubt:
            source.doubt = (
                "VAFs differ from region to region over most of the genome. Give segments that fit this sample."
            )

    karyotype = _karyotype(mutations, facts, purity, given, notes)
    mutations = with_sex_chromosomes(mutations, karyotype.sex, assume_tumour=not given)
    found = {"notes": notes, "source": source, "unused": count_unused(use), "karyotype": karyotype}
    return Adjusted(
        record.model_copy(update=found | {"purity": Purity.of(facts.purity, purity, fixed is not None)}), mutations, use
    )


def _with_tumour_copies(calls: Calls, segments: Segments | None, given: bool, notes: list[str]) -> Mutations:
    mutations = calls.mutations
    if segments is not None:
        mutations = with_copy_number(mutations, calls.contig_lengths, segments)
        placed = np.mean(mutations.total_cn != UNKNOWN)
        notes += [
            *segments.notes,
            f"Copy number was read as {segments.format}, and covers {placed:.0%} of the mutations.",
        ]
    elif not given:
        mutations = assume_diploid(mutations)
        notes.append("No copy number was given. The verdict assumes 1+1, and the cell fractions allow for changes.")
    if mutations.on("").all():
        notes.append("The mutations have no chromosomes, so a peak could not be tested for spread over the genome.")
    return mutations


def _karyotype(
    mutations: Mutations, facts: TumourFacts, purity: float | None, given: bool, notes: list[str]
) -> Karyotype:
    sex = facts.sex
    if sex is None and (mutations.on("X", "Y") & (mutations.normal_cn == UNKNOWN)).any():
        sex = inferred_sex(mutations, purity)
        if sex:
            notes.append(f"No sex was given. The mutations on X and Y show it as {sex}.")
        elif mutations.on("X").any():
            notes.append("No sex was given and the data do not show it, so the cell fractions on X allow for either.")
    inferred = facts.sex is None and sex is not None
    return Karyotype(
        ploidy=facts.ploidy, doublings=facts.doublings, copy_number_given=given, sex=sex, sex_inferred=inferred
    )


def _checked_purity(mutations: Mutations, use: Integers, given: float | None) -> float | None:
    groups = CountGroups.of(mutations, use == Use.USED)[0]
    return round(peak_purity(groups, given), 6) if groups.size.sum() >= MIN_MUTATIONS_FOR_A_PEAK else given


def _leave_out_odd_regions(mutations: Mutations, use: Integers, purity: float) -> list[str]:
    """Mark their mutations in `use`, and return their names."""
    tested = np.flatnonzero((use == Use.USED) & ~mutations.on(""))
    if len(tested) < MIN_MUTATIONS_FOR_A_PEAK:
        return []
    names, chromosome = mutations.chromosomes
    total = mutations.total_cn[tested]
    depth = mutations.depth[tested] * vaf_scale(purity, total)
    vaf: Floats = mutations.alt_reads[tested] / depth
    if ((major := mutations.major_cn[tested]) > 1).any():
        vaf = _with_one_clonal_peak(vaf, depth, major)
    odd, regions = odd_regions(chromosome[tested], mutations.pos[tested], vaf, float(np.median(depth)))
    use[tested[odd]] = Use.SUSPECTED_COPY_NUMBER_CHANGE
    return [f"chr{names[c]}" + (f":{start // 10**6}-{end // 10**6} Mb" if end else "") for c, start, end in regions]


def _with_one_clonal_peak(vaf: Floats, effective_depth: Floats, major: Integers) -> Floats:
    """Regions rightly differ in their mix of one- and two-copy mutations, by when each was gained.

    So all that lies on a peak which the copy number allows is put in one place, and only misplaced peaks show.
    """
    peak = np.where(major > 1, np.rint(2 * vaf).clip(1, 2), 1) / 2
    on_peak = np.abs(vaf - peak) < _PEAK_SPREADS * np.sqrt(peak / effective_depth) + _PEAK_SLACK * peak
    return np.where(on_peak, 0.5, vaf)
