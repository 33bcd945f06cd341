"""The groups that a sample's mutations are assigned to, and why a clone is there."""

from typing import Literal

MAX_CLONES = 60
# Each of these has its own column of probabilities. The subclones are those that the summary states.
CLONES = ("tail", "subclone1", "subclone2", "subclone3", "clonal")
TAIL, CLONAL = 0, len(CLONES) - 1
SUBCLONES = tuple(range(TAIL + 1, CLONAL))
# Every other peak follows, the highest first.
CLONE_NAMES = (*CLONES, *(f"peak{rank}" for rank in range(1, MAX_CLONES + 1)))

Origin = Literal["trunk", "selection", "drift", "artefact", "open"]
# Peaks of these origins are kept, but no conclusion rests on them.
DISCLAIMED = ("drift", "artefact")
