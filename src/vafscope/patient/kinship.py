"""Which of a patient's biopsies can be of one tumour."""

from collections.abc import Sequence

import numpy as np

from vafscope.genome.builds import BUILDS, GenomeExtent
from vafscope.patient.biopsy import Biopsy
from vafscope.patient.matching import Matched
from vafscope.support.arrays import Floats

# A mutation counts as shared if it is in this share of the cells of both biopsies, by its own reads.
_MOST_CELLS, _LEAST_READS = 0.4, 3
# Unrelated tumours share a hotspot or a few artefacts at most: less than this share of the smaller one's clonal calls.
_LEAST_SHARED = 0.01


def related(biopsies: Sequence[Biopsy], matched: Matched, purities: Floats) -> tuple[list[int], list[str]]:
    """The largest group of biopsies that share a trunk, and why each other one is left out."""
    counts = matched.counts
    common = (np.nan_to_num(counts.observed_fractions(purities)) >= _MOST_CELLS) & (counts.alt_reads >= _LEAST_READS)
    shared = common.T.astype(np.float32) @ common.astype(np.float32)
    own = shared.diagonal()
    linked = (shared > _LEAST_SHARED * np.minimum(own, own[:, None])) | np.eye(len(own), dtype=bool)
    for _ in range(len(own).bit_length()):
        linked = linked @ linked
    group = np.flatnonzero(linked[linked.sum(axis=1).argmax()]).tolist()
    others = [biopsy for column, biopsy in enumerate(biopsies) if column not in group]
    return group, [_why_apart(biopsy, [biopsies[column] for column in group]) for biopsy in others]


def _why_apart(biopsy: Biopsy, group: Sequence[Biopsy]) -> str:
    whom = f"'{group[0].name}'" if len(group) == 1 else "the other biopsies"
    extent = _extent(biopsy)
    if conflict := next(filter(None, (extent.conflict(_extent(other)) for other in group)), None):
        return (
            f"'{biopsy.name}' is on another genome build than {whom} ({conflict}), so it is left out. "
            "Lift its calls over, or call all biopsies against one reference."
        )
    if biopsy.mutations.known_by_id.all() != group[0].mutations.known_by_id.all():
        return (
            f"'{biopsy.name}' and {whom} do not name their mutations alike, by position or by id, so it is left out. "
            "Give all of them the same columns."
        )
    return (
        f"'{biopsy.name}' shares no trunk with {whom}, so it is left out. It may be swapped, an independent tumour, "
        "on another genome build, or nearly free of tumour cells."
    )


def _extent(biopsy: Biopsy) -> GenomeExtent:
    source, mutations = biopsy.result.source, biopsy.mutations
    lengths = BUILDS.get(source.build or "", {}) if source else {}
    return GenomeExtent.of(lengths, *mutations.chromosomes, mutations.pos)
