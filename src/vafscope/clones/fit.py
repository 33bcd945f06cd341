"""The fit: purities, noise and clones. A sample is a patient with one biopsy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vafscope.assay.bias import Bias
from vafscope.assay.counts import Counts
from vafscope.assay.model import Assay
from vafscope.clones.mixture import Mixture, Model
from vafscope.clones.noise import DISPERSIONS, ExcessNoise, learned_noise, level_of
from vafscope.clones.places import Clones
from vafscope.clones.priors import Stated
from vafscope.clones.search import search
from vafscope.clones.starts import Start
from vafscope.core.quantities import SPREADS_TO_THE_END
from vafscope.support.arrays import Floats

# A patient's purities and noise are first learned from this many sites at most.
_FIRST_SITES = 1500
# Its larger clones are then thinned, to about this many sites in all, while the smaller ones are sought.
_LATER_SITES = 8000
# No model of the reads is exact, so one biopsy's peaks are judged as if it had fewer mutations than this.
_MOST_EVIDENCE = 8000
# The first search finds most clones, and a later one needs only this many rounds.
_LATER_ROUNDS = 3
# Even where clones overlap wholly, a fraction's error is at most the inverse of this times that of its reads alone.
_LEAST_CERTAINTY = 0.1
# Reference bias moves a whole peak by about this share, however many mutations it has.
PURITY_SYSTEMATIC = 0.012
# The search is repeated if the overdispersion changes, or once the trunk has moved this far in its root.
_MOVED = 0.03


@dataclass(frozen=True)
class Fitted:
    model: Model
    mixture: Mixture
    excess_noise: ExcessNoise

    @property
    def dispersion(self) -> float:
        """Of the reads, were the biopsies pure."""
        assay = self.model.assays[0]
        return float(DISPERSIONS[level_of(assay)])

    @cached_property
    def posterior(self) -> Floats:
        """By part and site."""
        return self.model.posterior(self.mixture)


def fit_clones(counts: Counts, stated: Sequence[Stated], starts: Sequence[Start]) -> Fitted:
    """Every site has variant reads somewhere. One biopsy's model is of its pooled sites."""
    reads = np.sort(counts.alt_reads.sum(axis=1))
    bias = Bias.for_reads(float(reads[3 * len(reads) // 4]))
    if counts.biopsies == 1:
        groups = counts.pooled()[0]
        some = counts = replace(groups, weight=groups.weight / (1 + len(counts) / _MOST_EVIDENCE))
    else:
        some = counts[:: -(-len(counts) // _FIRST_SITES)] if len(counts) > _FIRST_SITES else counts

    tried = []
    for start in starts:
        model = Model(some, start.assays, start.kind, stated, bias)
        mixture = search(model, _first_mixture(model, start.peaks))
        tried.append((model.evidence(mixture) + start.log_prior, model, mixture))
    _, model, mixture = max(tried, key=lambda each: each[0])

    moved = np.abs(mixture.clones.roots[0] - 1).max() > _MOVED
    model, mixture = _recentred(model, mixture, some)
    assays, excess_noise = learned_noise(model, mixture, model.posterior(mixture).argmax(axis=0))
    if some is not counts:
        some = _thinned(counts, *_recentred(model, mixture, counts, assays))
    elif not moved and level_of(assays[0]) == level_of(model.assays[0]):
        return Fitted(model, mixture, excess_noise)
    model, mixture = _recentred(model, mixture, some, assays)
    model, mixture = _recentred(model, search(model, mixture, _LATER_ROUNDS), counts)
    return Fitted(model, model.step(mixture) if len(some) < len(counts) else mixture, excess_noise)


def root_errors(clones: Clones, posterior: Floats, weight: Floats) -> Floats:
    """By clone and biopsy. Mutations that could be another clone's say less than their reads suggest."""
    certainty = np.square(posterior) @ weight / (posterior @ weight + 1e-9)
    return clones.spreads / certainty[:, None].clip(min=_LEAST_CERTAINTY)


def purity_ends(model: Model, trunk: Floats, errors: Floats, systematic: float = PURITY_SYSTEMATIC) -> Floats:
    """Each biopsy's purity and its interval, from the trunk's root and the relative error of that."""
    margin = SPREADS_TO_THE_END * np.hypot(errors, systematic / 2) * [not own.fixed for own in model.stated]
    return np.array([model.purities_at(trunk * np.exp(side * margin)) for side in (0, -1, 1)]).T


def _first_mixture(model: Model, peaks: Floats) -> Mixture:
    roots = np.sqrt(np.vstack([np.ones(len(model.assays)), peaks.clip(max=1)]))
    others = len(peaks) + len(model.background)
    return Mixture(Clones.at(roots), model.mutations / 2 * np.append(1, np.full(others, 1 / others)))


def _recentred(
    model: Model, mixture: Mixture, counts: Counts, noise: Sequence[Assay] | None = None
) -> tuple[Model, Mixture]:
    """For these sites, at the purities that put the trunk in all cells."""
    trunk = mixture.clones.roots[0]
    pairs = zip(noise or model.assays, model.purities_at(trunk), strict=True)
    moved = Model(
        counts, [replace(assay, purity=purity) for assay, purity in pairs], model.kind, model.stated, model.bias
    )
    clones = mixture.clones._replace(roots=mixture.clones.roots / trunk)
    return moved, moved.step(mixture._replace(clones=clones, sizes=mixture.sizes * moved.mutations / model.mutations))


def _thinned(counts: Counts, model: Model, mixture: Mixture) -> Counts:
    """Keeping each site by its parts' posterior leaves a mixture of the same parts, in other sizes."""
    ascending = np.sort(mixture.sizes)
    room = (_LATER_SITES - ascending.cumsum() + ascending) / np.arange(len(ascending), 0, -1)
    most = room[np.argmax(room < ascending)] if len(counts) > _LATER_SITES else np.inf
    chance = np.minimum(most / mixture.sizes, 1) @ model.posterior(mixture)
    return counts[np.diff(np.floor(chance.cumsum(dtype=float) + 0.5), prepend=0) > 0]
