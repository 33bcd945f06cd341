"""The part of the genome that a biopsy's assay covers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.support.arrays import Flags, Integers
from vafscope.support.errors import InputError

# Half of an exome's calls can lie beside its targets, but targets of another build hold only a few percent by chance.
_LEAST_COVERED = 0.1
# Fewer calls than this may all lie beside the right targets.
_CALLS_TO_JUDGE = 5


@dataclass(frozen=True)
class Territory:
    file: str
    # By chromosome as written: a row of starts from 0 and one of ends past the last base, each sorted on its own.
    bounds: Mapping[str, Integers]

    def covers(self, mutations: Mutations) -> Flags:
        """A mutation without a place cannot be shown to lie outside, so it counts as covered."""
        (names, index), covered = mutations.chromosomes, ~_placed(mutations)
        for written, (starts, ends) in self.bounds.items():
            if (name := mutations.assembly.name(written)) in names:
                rows = np.flatnonzero(index == names.index(name))
                # More intervals have begun than ended, however they overlap.
                covered[rows] |= starts.searchsorted(mutations.pos[rows]) > ends.searchsorted(mutations.pos[rows])
        return covered

    def check_against(self, mutations: Mutations, sample: str) -> None:
        """Raises InputError unless these can be the targets of the biopsy that has the `mutations`."""
        if not (placed := _placed(mutations)).any():
            raise InputError(f"{self.file}: the mutations of '{sample}' have no positions to place in these targets.")
        covered = self.covers(mutations)[placed & (mutations.alt_reads > 0)]
        if len(covered) >= _CALLS_TO_JUDGE and covered.mean() < _LEAST_COVERED:
            raise InputError(
                f"{self.file}: these targets cover only {covered.sum():,} of the {len(covered):,} calls of '{sample}', "
                "so they are of another genome build or another assay. Give the biopsy's own targets, or none."
            )


def _placed(mutations: Mutations) -> Flags:
    return (mutations.pos != UNKNOWN) & ~mutations.on("")
