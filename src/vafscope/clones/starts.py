"""The purities and kinds of genome from which the search starts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.bias import Bias
from vafscope.assay.counts import Copies, Counts
from vafscope.assay.floor import with_floors
from vafscope.assay.karyotypes import GENOME_KINDS, QUIET, GenomeKind
from vafscope.assay.model import Assay
from vafscope.clones.noise import DISPERSION_PRIOR, DISPERSIONS, first_noise
from vafscope.clones.priors import LOWEST_PURITY, Stated
from vafscope.clones.table import Readings, full_vafs
from vafscope.clones.trials import SHAPES, Trials, weighed
from vafscope.support.arrays import Floats

# Purities are tried at this spacing in their logarithm, from and to these factors on the VAFs near the top.
SPACING, _REACH, _NEAR_THE_TOP = 0.07, (0.5, 12.0), 0.85
# That spacing suits this many mutations. More would punish a trunk for lying between two trials.
_MOST_EVIDENCE = 300
# A start is tried if its log evidence is within this of the best, up to this many.
_WITHIN_REACH, _MOST_STARTS = 5.0, 3
# A kind of genome that is less likely beforehand is not tried.
_LEAST_PRIOR = 2e-3
# In one biopsy a subclone hides beside the trunk, and is easier to remove than to find. So these come first.
_FIRST_PEAKS, _SAME_START = np.array([0.7, 0.4, 0.17]), 0.12
# The levels of overdispersion that are scanned: a usual one, and that of amplified DNA.
_USUAL_NOISE, _HIGH_NOISE = 1, 5
# A site may be truncal if it is in this share of the cells of every biopsy that measured it.
_WIDESPREAD = 0.3


class Start(NamedTuple):
    assays: list[Assay]
    kind: GenomeKind
    log_prior: float
    peaks: Floats  # the fractions of the first clones (rows) beside the trunk


class Scan(NamedTuple):
    """One biopsy's log posterior, by kind of genome (rows) and purity."""

    stated: Stated
    kinds: list[GenomeKind]
    kind_priors: Floats  # their logarithms
    purities: Floats
    log_posterior: Floats
    tempered: bool  # it weighs fewer mutations than there are, so only a search can choose among its modes

    def modes(self) -> list[tuple[int, int]]:
        """The rows and columns of the likeliest purities that are apart."""
        best = self.log_posterior.max(axis=0)
        padded = np.pad(best, 1, constant_values=-np.inf)
        peaks = (best > padded[:-2]) & (best >= padded[2:]) & (best > best.max() - _WITHIN_REACH)
        columns = sorted(np.flatnonzero(peaks).tolist(), key=lambda column: -best[column])[
            : _MOST_STARTS if self.tempered else 1
        ]
        return [(int(self.log_posterior[:, column].argmax()), column) for column in columns]


def scan(counts: Counts, floor: Assay, stated: Stated, level: int = _USUAL_NOISE) -> Scan:
    """At this level of `DISPERSIONS`."""
    bias = Bias.for_reads(0)
    groups = counts.pooled()[0]
    weight = groups.weight * min(_MOST_EVIDENCE / len(counts), 1)
    purities = _purities(groups, stated)
    assay = first_noise(floor, float(np.median(purities)), DISPERSIONS[level])
    if (counts.copies == Copies.ASSUMED).any():
        possible = np.flatnonzero(stated.kinds > _LEAST_PRIOR)
        kinds, priors = [GENOME_KINDS[kind] for kind in possible], np.log(stated.kinds[possible])
    else:
        kinds, priors = [QUIET], np.zeros(1)
    chances = _chances(groups, Trials(assay, kinds[0], purities, bias), kinds)
    evidence = weighed(chances, weight)[0].reshape(len(kinds), -1)
    log_posterior = evidence + priors[:, None] + stated.log_prior(purities, SPACING)
    return Scan(stated, kinds, priors, purities, log_posterior, len(counts) > _MOST_EVIDENCE)


def _chances(groups: Counts, trials: Trials, kinds: Sequence[GenomeKind]) -> Floats:
    """By kind and purity together, part and site.

    A reading matters only through its VAF in all cells, so each site is tabulated once along that.
    """
    readings = [Readings.of(groups, kind) for kind in kinds]
    places = [np.log(full_vafs(groups, each, trials.purities[:, None])) / SPACING for each in readings]
    first, last = int(min(each.min() for each in places)) - 1, int(max(each.max() for each in places)) + 1
    vafs = np.exp(np.arange(first, last + 1, dtype=np.float32) * np.float32(SPACING))[:, None]
    table = (SHAPES @ trials.at_vafs(groups, np.arange(len(groups)), vafs)).swapaxes(1, 2).reshape(-1, len(SHAPES))
    found = []
    for own, place in zip(readings, places, strict=True):
        past, below = np.modf(place - first)
        rows, past = below.astype(np.intp) * len(groups) + own.site, past[..., None]
        chances = table.take(rows, axis=0) * (1 - past) + table.take(rows + len(groups), axis=0) * past
        chances *= trials.reading_priors(own, len(SHAPES)).T
        found.append(np.add.reduceat(chances, own.first, axis=1).swapaxes(1, 2) / trials.called(groups, own, SHAPES))
    return np.concatenate(found)


def _purities(groups: Counts, stated: Stated) -> Floats:
    if stated.fixed and stated.purity:
        return np.array([stated.purity])
    vafs = np.sort(groups.vaf[:, 0].repeat(np.ceil(groups.weight).astype(int)))
    top = vafs[int(_NEAR_THE_TOP * len(vafs))]
    centre = stated.purity or 1.0
    lowest = max(min(top * _REACH[0], centre), LOWEST_PURITY)
    highest = min(max(top * _REACH[1], centre * 1.5), 1) if stated.purity else min(top * _REACH[1], 1)
    steps = np.arange(np.floor(np.log(lowest / centre) / SPACING), np.log(highest / centre) / SPACING + 1)
    return np.unique((centre * np.exp(steps * SPACING)).clip(max=1))


def starts_of(counts: Counts, found: Scan, floor: Assay, peaks: Floats) -> list[Start]:
    """For one biopsy. A wide peak passes for several narrow ones, so a large sample is also tried as a noisy one."""

    def start(scanned: Scan, row: int, column: int, level: int) -> Start:
        assay = first_noise(floor, float(scanned.purities[column]), DISPERSIONS[level])
        return Start([assay], scanned.kinds[row], scanned.kind_priors[row] + DISPERSION_PRIOR[level], peaks)

    starts = [start(found, *mode, 0) for mode in found.modes()]
    if found.tempered:
        noisy = scan(counts, floor, found.stated, _HIGH_NOISE)
        if noisy.log_posterior.max() > found.log_posterior.max():
            starts.append(start(noisy, *noisy.modes()[0], _HIGH_NOISE))
    return starts


def first_peaks(expected: Floats, large: bool) -> Floats:
    """For one biopsy, as a column: the expected fractions, and in a large one the usual ones that are not near any."""
    far = np.abs(_FIRST_PEAKS[:, None] - expected).min(axis=1, initial=1) > _SAME_START
    return np.append(expected, _FIRST_PEAKS[far & large])[:, None]


def joint_starts(counts: Counts, stated: Sequence[Stated], guesses: Floats) -> list[Start]:
    """For a patient: the purities that the sites in all biopsies show, and the stated ones if they differ."""
    floors = with_floors(counts)
    fractions = np.nan_to_num(counts.observed_fractions(guesses), nan=1)
    widespread = np.where(counts.listed, fractions, counts.covered < 0.5).min(axis=1) > _WIDESPREAD
    purities, kinds = np.empty(len(floors)), []
    for biopsy, floor in enumerate(floors):
        seen = counts.alt_reads[:, biopsy] > 0
        own = counts.of_biopsies([biopsy])[seen & widespread if (seen & widespread).any() else seen]
        found = scan(own, floor, stated[biopsy])
        row, column = found.modes()[0]
        purities[biopsy] = found.purities[column]
        kinds.append(found.kinds[row])
    given = np.array([own.purity or purity for own, purity in zip(stated, purities, strict=True)])
    kind = max(kinds, key=kinds.count)
    starts = [Start(list(map(first_noise, floors, purities.tolist())), kind, 0.0, np.zeros((0, len(floors))))]
    if np.abs(np.log(given / purities)).max() > SPACING:
        # If the stated purities are right, what looked like the trunk is a clone under a small one.
        starts.append(Start(list(map(first_noise, floors, given.tolist())), kind, 0.0, (purities / given)[None]))
    return starts
