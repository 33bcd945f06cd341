"""The copy number at each structural call."""

from dataclasses import replace

import numpy as np

from vafscope.adjust.copy_number import in_segments
from vafscope.adjust.sex import with_sex_chromosomes
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.result import Karyotype, Structural, StructuralCall
from vafscope.core.segments import Segments
from vafscope.genome.assembly import Assembly
from vafscope.genome.chromosomes import chromosome_name

# Segments place a change only roughly, so copy number is read this far to either side of a breakpoint.
_FLANK = 10_000


def with_junction_copies(
    structural: Structural, mutations: Mutations, segments: Segments | None, karyotype: Karyotype
) -> Structural:
    """A junction's reads come from the side that has more copies, since the junction is what adds them.

    A tandem duplication is counted against the side with fewer, which has only the reference's.
    """
    assembly = mutations.assembly
    calls = [_with_x_and_y_named(call, assembly) for call in structural.calls]
    if not calls:
        return structural
    chrom = texts([name for call in calls for name in (call.chrom, call.other_chrom or call.chrom)])
    breakpoints = np.array([(call.pos, call.other_pos or call.pos) for call in calls])
    pos = np.add.outer(breakpoints, [-_FLANK, _FLANK])
    unread = np.zeros(pos.size, int)
    flanks = Mutations.build(unread, unread, chrom=chrom.repeat(2), pos=pos.ravel().clip(min=1), assembly=assembly)
    flanks = _with_copies(flanks, mutations, segments, karyotype)
    total, normal, major = (
        np.where(column == UNKNOWN, np.nan, column).reshape(-1, 2, 2)
        for column in (
            flanks.total_cn,
            flanks.normal_cn,
            np.where(flanks.minor_cn == UNKNOWN, flanks.total_cn, flanks.major_cn),
        )
    )
    duplicates = np.array([call.type == "DUP" for call in calls])
    at_ends = np.fmax.reduce(total, axis=2)
    at_ends[duplicates] = np.fmin.reduce(total[duplicates], axis=2)
    # Where one end's copy number is unknown, the other's serves for both.
    at_ends = np.where(np.isnan(at_ends), at_ends[:, ::-1], at_ends)
    most_copies = np.fmin.reduce(np.fmax.reduce(major, axis=2), axis=1)
    numbers = np.column_stack([at_ends.mean(axis=1), normal.mean(axis=(1, 2)), most_copies]).tolist()
    placed = []
    for call, (total_cn, normal_cn, major_cn) in zip(calls, numbers, strict=True):
        if total_cn > 0 and normal_cn > 0:
            known = {"total_cn": total_cn, "normal_cn": normal_cn, "major_cn": max(int(major_cn), 1)}
            placed.append(call.model_copy(update=known))
        else:
            placed.append(call.model_copy(update={"use": "no copy number"}) if call.use == "used" else call)
    return structural.model_copy(update={"calls": placed})


def _with_x_and_y_named(call: StructuralCall, assembly: Assembly) -> StructuralCall:
    """So that a patient's junctions match by name, whether or not a file numbers X and Y."""
    ends = {"chrom": call.chrom, "other_chrom": call.other_chrom or ""}
    named = {end: assembly.name(name) for end, name in ends.items() if assembly.name(name) != chromosome_name(name)}
    return call.model_copy(update=named) if named else call


def _with_copies(flanks: Mutations, mutations: Mutations, segments: Segments | None, karyotype: Karyotype) -> Mutations:
    if segments:
        flanks = in_segments(flanks, segments)[0]
    elif karyotype.copy_number_given:
        flanks = _as_the_nearest(flanks, mutations)
    else:
        total = np.where(flanks.on("X", "Y", "MT"), UNKNOWN, 2)
        flanks = replace(flanks, total_cn=total, minor_cn=np.minimum(total, 1))
    return with_sex_chromosomes(flanks, karyotype.sex, assume_tumour=not karyotype.copy_number_given)


def _as_the_nearest(flanks: Mutations, mutations: Mutations) -> Mutations:
    """For a table of mutations that has their copy numbers."""
    total, minor = flanks.total_cn.copy(), flanks.minor_cn.copy()
    for name in flanks.chromosomes[0]:
        known = mutations[mutations.on(name) & (mutations.total_cn != UNKNOWN) & (mutations.pos != UNKNOWN)]
        if len(known):
            known, here = known[known.pos.argsort()], flanks.on(name)
            nearest = ((known.pos[1:] + known.pos[:-1]) / 2).searchsorted(flanks.pos[here])
            total[here], minor[here] = known.total_cn[nearest], known.minor_cn[nearest]
    return replace(flanks, total_cn=total, minor_cn=minor)
