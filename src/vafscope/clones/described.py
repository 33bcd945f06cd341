"""A biopsy's fit as the records that its result holds: its clones with their origins, and its histogram."""

from dataclasses import dataclass

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.assay.counts import Counts
from vafscope.clones.biopsy import BiopsyFit
from vafscope.clones.histogram import correctable, expected_histograms, misfit, observed_histogram
from vafscope.clones.origins import artefact_explains, drift_explains, labelled, mutations_per_branch
from vafscope.core.clones import CLONE_NAMES
from vafscope.core.histogram import FIT_EDGES
from vafscope.core.mutations import Mutations
from vafscope.core.result import Fit, Interval, SampleClone, Thresholds
from vafscope.support.arrays import Floats, Integers

# A peak with this share of its mutations in regions whose VAFs differ from the rest is unreported copy number.
_IN_ODD_REGIONS = 0.9


@dataclass(frozen=True)
class Described:
    """Its parts are the trunk, each peak and the tail."""

    fit: BiopsyFit
    names: Integers  # of the parts, as indexes into `CLONE_NAMES`
    counts: Counts  # of the somatic mutations
    posterior: Floats  # by somatic mutation and part
    likeliest: Integers  # each one's index into `CLONE_NAMES`

    @property
    def sizes(self) -> Floats:
        return self.posterior.sum(axis=0, dtype=float)

    @property
    def _held(self) -> list[int]:
        return np.bincount(self.likeliest, minlength=len(CLONE_NAMES)).tolist()

    def clones(self, sites: Mutations, use: Integers) -> list[SampleClone]:
        fractions, posterior, sizes = np.vstack([np.ones(3), self.fit.peaks]), self.posterior[:, :-1], self.sizes[:-1]
        artefact = artefact_explains(fractions[:, :1] * self.fit.purity[0] / 2, posterior, sites)
        artefact |= (use == Use.SUSPECTED_COPY_NUMBER_CHANGE) @ posterior > _IN_ODD_REGIONS * sizes
        per_branch = mutations_per_branch(self.counts, self.fit.fitted.model.assays)
        origins, held = labelled(artefact, drift_explains(fractions[:, :1], sizes, per_branch)), self._held
        return [
            SampleClone(
                name=CLONE_NAMES[name],
                origin=origins[part],
                mutations=held[name],
                expected_mutations=round(float(sizes[part]), 1),
                only_possible=bool(part and self.fit.added[part - 1]),
                cell_fraction=Interval.of(fractions[part]),
            )
            for part, name in enumerate(self.names[:-1].tolist())
        ]

    def histogram(self, groups: Counts, method: str, thresholds: Thresholds | None) -> Fit:
        """`groups` are the mutations, pooled."""
        observed = observed_histogram(groups, self.fit.purity[0])
        expected = expected_histograms(self.fit, self.posterior[correctable(self.counts)].sum(axis=0, dtype=float))
        curves, held = dict(sorted(zip(self.names.tolist(), expected.round(2).tolist(), strict=True))), self._held
        noise = self.fit.fitted.excess_noise
        return Fit(
            edges=FIT_EDGES.round(6).tolist(),
            observed=observed.round(2).tolist(),
            components={CLONE_NAMES[name]: curve for name, curve in curves.items()},
            mutations={CLONE_NAMES[name]: held[name] for name in curves},
            misfit=round(misfit(observed, expected.sum(axis=0)), 4),
            method=method,
            dispersion=self.fit.fitted.dispersion,
            excess_noise=round(
                noise.for_default if thresholds and thresholds.rule == "states" else noise.for_others, 2
            ),
        )
