"""Learning the reads' overdispersion and error from the clones found so far."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from vafscope.assay.model import Assay
from vafscope.clones.mixture import Mixture, Model
from vafscope.clones.places import Clones
from vafscope.clones.trials import BAND_CENTRES
from vafscope.support.arrays import Floats, Integers

# In a pure tumour, from the least that the grid of fractions resolves to that of strongly amplified DNA.
DISPERSIONS = np.array([0.0004, 0.0012, 0.003, 0.007, 0.015, 0.03, 0.05, 0.08, 0.13])
# Most libraries are nearly binomial, so each step up is less likely by this much, in log odds.
DISPERSION_PRIOR = -0.7 * np.arange(len(DISPERSIONS))
# The largest that the networks were trained on: those of the default recipe, and the others.
_TRAINED_LEVELS = (DISPERSIONS.searchsorted([0.05, 0.011], side="right") - 1).tolist()
# The VAF of an absent mutation: usually, and from the cleanest sequencing to the noisiest.
_USUAL_ERROR, _ERRORS = 0.001, (2e-4, 1e-2)
# Under this purity only an assay that corrects its errors could have made the calls.
_CLEAN_BELOW = 0.05
# Fewer sites show neither a patient's overdispersion nor its error, and more are not needed.
_LEAST_SITES, _MOST_SITES = 20, 400
# A lower peak is often several neutral lineages, whose differences would pass for noise.
_SURE_FRACTION = 0.5
# Each band starts with this share of the mutations, and the sizes are fitted in this many steps.
_FIRST_BAND, _SIZE_STEPS = 0.02, 15


class ExcessNoise(NamedTuple):
    """The log evidence gained by more overdispersion than a network was trained on."""

    for_default: float
    for_others: float


def first_noise(floor: Assay, purity: float, dispersion: float = DISPERSIONS[0]) -> Assay:
    """Normal cells' reads dilute the noise along with the signal."""
    error = _USUAL_ERROR * min(purity / _CLEAN_BELOW, 1) ** 1.5
    return replace(floor, purity=purity, dispersion=float(dispersion * purity), error=error)


def level_of(assay: Assay) -> int:
    """The nearest of `DISPERSIONS`."""
    return int(np.abs(np.log(DISPERSIONS * assay.purity / assay.dispersion)).argmin())


def learned_noise(model: Model, mixture: Mixture, likeliest: Integers) -> tuple[list[Assay], ExcessNoise]:
    """The overdispersion climbs from that of the search while the evidence grows."""
    count, counts = len(mixture.clones.roots), model.counts
    # The background's sites get fractions that make them count for neither.
    fractions = np.vstack([mixture.clones.roots**2, np.full(counts.biopsies, _SURE_FRACTION / 2)])
    fractions = fractions[likeliest.clip(max=count)]
    assays = _with_errors(model, fractions)
    if counts.biopsies == 1:
        mixture = _with_bands(mixture)
    else:
        sure = fractions.max(axis=1) >= _SURE_FRACTION
        # Where a file omits a site, any fault in its floor would pass for noise too.
        complete = sure & counts.listed.all(axis=1)
        sure = complete if complete.sum() >= _LEAST_SITES else sure
        counts = counts[sure] if sure.sum() >= _LEAST_SITES else counts
        counts = counts[:: -(-len(counts) // _MOST_SITES)]

    def noisier(level: int) -> list[Assay]:
        return [replace(assay, dispersion=float(DISPERSIONS[level] * assay.purity)) for assay in assays]

    @cache
    def evidence(level: int) -> float:
        unchanged = counts.biopsies == 1 and level == first
        trial = model if unchanged else Model(counts, noisier(level), model.kind, model.stated, model.bias)
        parts = trial.of_mixture(mixture)[1]
        fit = trial.log_likelihood(trial.fitted_sizes(mixture.sizes, parts, _SIZE_STEPS), parts)
        return float(fit + DISPERSION_PRIOR[level])

    level = first = level_of(assays[0])
    for step in (1, -1):
        while 0 <= level + step < len(DISPERSIONS) and evidence(level + step) > evidence(level):
            level += step
    beyond = (evidence(level) - evidence(min(level, trained)) for trained in _TRAINED_LEVELS)
    return noisier(level), ExcessNoise(*beyond)


def _with_bands(mixture: Mixture) -> Mixture:
    """In one biopsy, subclonal mutations outside the peaks would pass for noise if nothing could hold them."""
    count, bands = len(mixture.clones.roots), Clones.at(BAND_CENTRES[:, None])
    sizes = np.insert(mixture.sizes, count, np.full(len(BAND_CENTRES), _FIRST_BAND * mixture.sizes.sum()))
    return mixture._replace(clones=Clones.join([mixture.clones, bands]), sizes=sizes)


def _with_errors(model: Model, fractions: Floats) -> list[Assay]:
    """From the sites whose clone is all but absent from a biopsy."""
    counts = model.counts
    empty = (fractions < _ERRORS[1]) & counts.listed & (counts.alt_reads <= 1 + _ERRORS[1] * counts.depth)
    if counts.biopsies == 1 or empty.sum() < _LEAST_SITES:
        return list(model.assays)
    error = float(np.clip(counts.alt_reads[empty].sum() / max(counts.depth[empty].sum(), 1), *_ERRORS))
    return [replace(assay, error=error * assay.error / _USUAL_ERROR) for assay in model.assays]
