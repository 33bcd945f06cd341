"""The biopsies' structural calls, matched with each other and placed on the patient's tree."""

from collections.abc import Sequence

import numpy as np

from vafscope.assay.junctions import JunctionReads
from vafscope.clones.joint import JointFit
from vafscope.clones.junctions import clone_shares, in_a_tail
from vafscope.core.patient import SharedJunction
from vafscope.core.result import Result, StructuralCall
from vafscope.genome.chromosomes import chromosome_name, chromosome_order

# Calls of one junction differ by up to this at each end, where no read crosses it.
_SAME_PLACE = 100
# Each junction's call in each biopsy that has one.
_Calls = dict[int, StructuralCall]


def shared_junctions(results: Sequence[Result], fit: JointFit) -> list[SharedJunction]:
    """A biopsy with structural calls that lacks a junction has too few of its reads. One without any says nothing."""
    junctions = _matched(results)
    if not junctions:
        return []
    clones = len(fit.fractions)
    in_clones, in_tails = np.ones((len(junctions), clones)), np.ones((len(junctions), 1))
    for biopsy, purity in enumerate(fit.purities.tolist()):
        rows = [row for row, calls in enumerate(junctions) if biopsy in calls]
        if not rows:
            continue
        own = [junctions[row][biopsy] for row in rows]
        reads, loads = JunctionReads.of(own, purity, fit.assays[biopsy].dispersion), fit.fractions[:, biopsy]
        chances = np.tile(reads.chance_of_no_call(loads), (len(junctions), 1))
        chances[rows] = reads.likelihood(loads)
        chances[rows, 0] = reads.by_multiplicity().sum(axis=1)
        in_clones *= chances
        # A neutral lineage is absent from most biopsies.
        in_tails[rows, 0] *= in_a_tail(reads) / len(results)
        # Kept within the range of a float, over any number of biopsies.
        highest = np.maximum(in_clones.max(axis=1, keepdims=True), in_tails)
        in_clones, in_tails = in_clones / highest, in_tails / highest
    sizes = np.bincount(fit.clone % (clones + 1), minlength=clones + 1) * 1.0
    posterior = np.hstack([in_clones, in_tails * len(results)]) * clone_shares(sizes)
    posterior /= posterior.sum(axis=1, keepdims=True)
    names = [*(str(clone + 1) for clone in range(clones)), "tail"]
    return [
        SharedJunction(
            **next(iter(calls.values())).model_dump(include={"type", "chrom", "pos", "other_chrom", "other_pos"}),
            clone=names[chances.argmax()],
            p_clone=round(float(chances.max()), 4),
            cell_fractions=[_fraction(calls.get(biopsy)) for biopsy in range(len(results))],
        )
        for calls, chances in zip(junctions, posterior, strict=True)
    ]


def _fraction(call: StructuralCall | None) -> float | None:
    return call.cell_fraction.value if call and call.cell_fraction else None


def _matched(results: Sequence[Result]) -> list[_Calls]:
    """In genome order."""
    listed = [
        (_kind(call), call.pos, biopsy, call)
        for biopsy, result in enumerate(results)
        for call in (result.structural.calls if result.structural else [])
        if call.cell_fraction
    ]
    junctions: list[_Calls] = []
    near: list[tuple[object, StructuralCall, _Calls]] = []
    for kind, pos, biopsy, call in sorted(listed, key=lambda entry: entry[:3]):
        near = [entry for entry in near if entry[0] == kind and pos - entry[1].pos <= _SAME_PLACE]
        same = (calls for _, first, calls in near if abs((first.other_pos or 0) - (call.other_pos or 0)) <= _SAME_PLACE)
        if (calls := next((calls for calls in same if biopsy not in calls), None)) is None:
            junctions.append(calls := {})
            near.append((kind, call, calls))
        calls[biopsy] = call
    return sorted(junctions, key=lambda calls: min((_kind(call)[0], call.pos) for call in calls.values()))


def _kind(call: StructuralCall) -> tuple[tuple[int, str], str, str]:
    return chromosome_order(chromosome_name(call.chrom)), chromosome_name(call.other_chrom or ""), call.type
