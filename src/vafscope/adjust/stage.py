"""The purity-adjust stage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vafscope import __version__
from vafscope.adjust.purity import peak_purity
from vafscope.adjust.usable import Use, assume_diploid, classify, count_unused
from vafscope.arrays import Integers
from vafscope.mutations import UNKNOWN, Mutations
from vafscope.read_groups import ReadGroups
from vafscope.result import Purity, Result, Source
from vafscope.segments import Segments, with_copy_number

_MIN_MUTATIONS_FOR_A_PEAK = 30


@dataclass(frozen=True)
class Adjusted:
    """A sample's mutations with their copy number and `Use`, and its record so far."""

    result: Result
    mutations: Mutations
    use: Integers

    @cached_property
    def groups(self) -> ReadGroups:
        """The mutations that inference uses."""
        return ReadGroups.of(self.mutations, self.use == Use.USED)[0]


def adjust(
    sample: str,
    patient: str | None,
    mutations: Mutations,
    source: Source,
    purity: float | None,
    segments: Segments | None,
) -> Adjusted:
    notes = list(source.notes)
    if segments is not None:
        mutations = with_copy_number(mutations, segments)
        notes += segments.notes
    elif (mutations.total_cn == UNKNOWN).all():
        mutations = assume_diploid(mutations)
        notes.append("No copy number was given, so the autosomes were taken as 1+1.")
    use = classify(mutations)
    groups = ReadGroups.of(mutations, use == Use.USED)[0]
    used = round(peak_purity(groups, purity), 6) if groups.size.sum() >= _MIN_MUTATIONS_FOR_A_PEAK else purity
    result = Result(
        vafscope_version=__version__,
        sample=sample,
        patient=patient,
        notes=notes,
        source=source,
        unused=count_unused(use),
        purity=Purity.of(purity, used),
    )
    return Adjusted(result, mutations, use)


def failed(sample: str, patient: str | None, reason: str, purity: float | None = None) -> Adjusted:
    """A sample that could not be read. Later stages pass it on unchanged."""
    result = Result(
        vafscope_version=__version__,
        sample=sample,
        patient=patient,
        call="failed",
        reason=reason,
        purity=None if purity is None else Purity.of(purity, None),
    )
    nothing = Mutations.join([])
    return Adjusted(result, nothing, np.zeros(0, np.int8))
