"""Each mutation's class of change and its channel, on the strand of the pyrimidine."""

from collections.abc import Callable

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.spectra import CHANNELS, CLASSES
from vafscope.support.arrays import Integers, Texts

# Gives the three bases around a chromosome's 1-based position.
ContextSource = Callable[[str, int], str]
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


def _both_strands(changes: dict[tuple[str, str], int]) -> dict[tuple[str, str], int]:
    flipped = {(old[::-1].translate(_COMPLEMENT), new.translate(_COMPLEMENT)): at for (old, new), at in changes.items()}
    return changes | flipped


_CLASS_OF = _both_strands({(name[0], name[2]): at for at, name in enumerate(CLASSES)})
_CHANNEL_OF = _both_strands({(name[0] + name[2] + name[6], name[4]): at for at, name in enumerate(CHANNELS)})


def classes(mutations: Mutations) -> Integers:
    return _numbered(mutations.ref, mutations.alt, _CLASS_OF)


def channels(mutations: Mutations, reference: ContextSource | None) -> Integers:
    """From the file's own contexts, or else the reference. `UNKNOWN` where the middle base is not the mutation's."""
    contexts = mutations.context
    if reference:
        known = zip(contexts.tolist(), mutations.chrom.tolist(), mutations.pos.tolist(), strict=True)
        contexts = texts([context or reference(chrom, pos) for context, chrom, pos in known])
    channel = _numbered(contexts, mutations.alt, _CHANNEL_OF)
    same_class = channel // 4 % len(CLASSES) == classes(mutations)
    return np.where(same_class, channel, UNKNOWN)


def _numbered(old: Texts, new: Texts, numbers: dict[tuple[str, str], int]) -> Integers:
    if not any(old.tolist()):
        return np.full(len(old), UNKNOWN)
    pairs = list(zip(old.tolist(), new.tolist(), strict=True))
    known = {pair: numbers.get((pair[0].upper(), pair[1].upper()), UNKNOWN) for pair in set(pairs)}
    return np.fromiter(map(known.__getitem__, pairs), int, len(pairs))
