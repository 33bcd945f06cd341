"""The spectra of a sample's or a patient's clones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.result import Interval
from vafscope.core.spectra import CHANNELS, CLASSES, Catalogue
from vafscope.signatures.contexts import ContextSource, channels, classes
from vafscope.signatures.fit import difference_p_value, fit_signatures
from vafscope.support.arrays import Integers

# Fewer mutations are neither compared nor fitted.
LEAST_TO_COMPARE, LEAST_TO_FIT = 10, 50
# Spectra are said to differ under this p-value. Several clones are tested, so it is under the usual 0.05.
DIFFERS = 0.02
# Channels are given if this share of the changes has one. With another build's reference, a quarter would.
_LEAST_WITH_CONTEXT = 0.8
_SEED = 1


class CloneSpectrum(NamedTuple):
    clone: str
    classes: Integers
    channels: Integers | None
    p_value: float | None  # of a difference from the trunk
    signatures: dict[str, Interval]  # the largest share first

    @property
    def differs(self) -> bool | None:
        return None if self.p_value is None else self.p_value < DIFFERS


class Spectra(NamedTuple):
    clones: list[CloneSpectrum]  # those with a single-base change
    note: str | None = None


def clone_spectra(
    mutations: Mutations,
    clone: Integers,
    names: Sequence[str],
    reference: ContextSource | None,
    catalogue: Catalogue | None,
) -> Spectra:
    """`clone` indexes `names`, of which the first is the trunk, or is `UNKNOWN`."""
    change = classes(mutations)
    counted = (change != UNKNOWN) & (clone != UNKNOWN) & (mutations.alt_reads > 0)
    change, clone = change[counted], clone[counted]
    by_class = _counts(clone, change, len(names), len(CLASSES))
    by_channel, note = None, None
    if reference or (mutations.context != "").any():
        channel = channels(mutations[counted], reference)
        known = channel != UNKNOWN
        if known.sum() >= _LEAST_WITH_CONTEXT * len(known):
            by_channel = _counts(clone[known], channel[known], len(names), len(CHANNELS))
        else:
            note = f"Only {known.mean():.0%} of the mutations fit their context. Check the genome build."
    elif catalogue:
        note = "Signatures need each mutation's context, which the file lacks. Give --fasta."

    rng, finest, found = np.random.default_rng(_SEED), by_class if by_channel is None else by_channel, []
    for index in np.flatnonzero(by_class.any(axis=1)).tolist():
        comparable = index and min(finest[index].sum(), finest[0].sum()) >= LEAST_TO_COMPARE
        p_value = difference_p_value(finest[index], finest[0], rng) if comparable else None
        own = None if by_channel is None else by_channel[index]
        found.append(CloneSpectrum(names[index], by_class[index], own, p_value, _signatures(own, catalogue, rng)))
    return Spectra(found, note)


def _counts(clone: Integers, kind: Integers, clones: int, kinds: int) -> Integers:
    return np.bincount(clone * kinds + kind, minlength=clones * kinds).reshape(clones, kinds)


def _signatures(counts: Integers | None, catalogue: Catalogue | None, rng: np.random.Generator) -> dict[str, Interval]:
    if counts is None or catalogue is None or counts.sum() < LEAST_TO_FIT:
        return {}
    shares = {
        catalogue.names[at]: ends.round(3) for at, ends in fit_signatures(counts, catalogue.profiles, rng).items()
    }
    return {name: Interval(value=value, lo=lo, hi=hi) for name, (value, lo, hi) in shares.items()}
