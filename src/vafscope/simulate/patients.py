"""Simulated patients: a tree of clones, spread unevenly over biopsies that each have a neutral tail."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vafscope.core.assumptions import Assumptions
from vafscope.core.mutations import Mutations, texts
from vafscope.core.patient import NO_PARENT, TAIL
from vafscope.simulate.calls import CHROMOSOMES, LENGTHS, check_mutation_count, draw_reads
from vafscope.simulate.lineages import grow_branches
from vafscope.simulate.prior import draw_tumours, log_uniform
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Flags, Floats, Integers

# A clone is found in this share of the biopsies, and makes up at least the second share of its own cells in one.
_SPREAD, _LEAST_SHARE = 0.3, 0.15
# Tail lineages are followed down to this share of a biopsy.
_SMALLEST_LINEAGE = 0.02
# The divisions that part a clone from its parent.
_DIVISIONS = (4, 25)
_READ_ERROR = 5e-4
# In an aneuploid patient: the states of the chromosomes, the trunk's mutations that predate a gain, and the chance that
# a clone loses an allele of one chromosome.
_STATES = {(1, 1): 0.5, (2, 1): 0.2, (2, 0): 0.1, (2, 2): 0.1, (1, 0): 0.05, (3, 1): 0.05}
_BEFORE_GAIN, _LOSS_CHANCE = 0.6, 0.6


@dataclass(frozen=True)
class PatientDesign:
    biopsies: int = 3
    clones: int | None = None  # with the trunk
    mutation_rate: float | None = None  # per daughter cell; 0 gives no tails
    clonal_mutations: int | None = None
    called_apart: bool = False
    aneuploid: bool = False


class SimulatedPatient(NamedTuple):
    sites: Mutations  # in genome order, without reads
    biopsies: list[Mutations]
    listed: Flags  # by site and biopsy
    clone: Integers  # of each site, or `TAIL`
    parents: Integers
    fractions: Floats  # by clone and biopsy


def simulate_patient(rng: np.random.Generator, design: PatientDesign, sequencing: Sequencing) -> SimulatedPatient:
    count = design.clones or int(rng.integers(2, 4 + design.biopsies))
    parents = np.array([NO_PARENT, *(rng.integers(clone) for clone in range(1, count))])
    descends = np.eye(count, dtype=bool)
    for child in range(1, count):
        descends[child] |= descends[parents[child]]
    own_shares = _own_shares(rng, count, design.biopsies)
    fractions = descends.T @ own_shares

    rate = rng.uniform(4, 20) if design.mutation_rate is None else design.mutation_rate
    sizes = np.rint(log_uniform(rng, *_DIVISIONS, count) * rate if rate else log_uniform(rng, 3, 200, count)).astype(
        int
    )
    sizes[0] = rng.integers(100, 1000) if design.clonal_mutations is None else design.clonal_mutations
    check_mutation_count(sizes.sum() + rate * design.biopsies / _SMALLEST_LINEAGE)
    tails = _tails(rng, own_shares, rate)
    clone = np.append(np.arange(count).repeat(sizes), np.full(len(tails), TAIL))
    chrom = rng.choice(len(LENGTHS), len(clone), p=LENGTHS / LENGTHS.sum())
    carrying = np.vstack([fractions.repeat(sizes, axis=0), tails])

    states = np.array(list(_STATES))[rng.choice(len(_STATES), len(LENGTHS), p=list(_STATES.values()))]
    major, minor = (states if design.aneuploid else np.ones_like(states))[chrom].T
    copies = np.where((clone == 0) & (rng.random(len(clone)) < _BEFORE_GAIN), major, 1)
    mean_minor = np.tile(minor[:, None] * 1.0, design.biopsies)
    for loser, lost in zip(range(1, count), rng.permutation(len(LENGTHS)), strict=False):
        if design.aneuploid and rng.random() < _LOSS_CHANCE:
            here = (chrom == lost) & (minor == 1)
            mean_minor[here] -= fractions[loser]
            inherited = (clone != TAIL) & (clone != loser) & descends[loser, clone] & (copies == 1)
            carrying[here & inherited & (rng.random(len(clone)) < 0.5)] -= fractions[loser]

    purity, mean_total = sequencing.purity, major[:, None] + mean_minor
    all_copies = purity * mean_total + 2 * (1 - purity)
    vaf = (purity * copies[:, None] * carrying / all_copies).clip(_READ_ERROR, 1 - _READ_ERROR)
    reads = draw_reads(rng, vaf.ravel(), sequencing.depth * all_copies.ravel() / 2, sequencing).reshape(2, *vaf.shape)
    called = rng.random(vaf.shape) < sequencing.assay.call_chance(*reads)

    pos = rng.integers(1, LENGTHS[chrom])
    rows = np.unique(chrom << 32 | pos, return_index=True)[1]
    rows = rows[called[rows].any(axis=1)]
    ref = rng.integers(0, 4, len(rows))
    bases, unread = texts(list("ACGT")), np.zeros(len(rows), int)
    alleles = {"ref": bases[ref], "alt": bases[(ref + rng.integers(1, 4, len(rows))) % 4]}
    sites = Mutations.build(unread, unread, chrom=CHROMOSOMES[chrom[rows]], pos=pos[rows], **alleles)
    listed = called[rows] | (not design.called_apart)
    reported = np.rint(mean_minor[rows]).astype(np.int16).T
    biopsies = [
        replace(sites, alt_reads=alt_reads, depth=depth, minor_cn=own, total_cn=own + major[rows].astype(np.int16))[
            shown
        ]
        for alt_reads, depth, own, shown in zip(reads[0, rows].T, reads[1, rows].T, reported, listed.T, strict=True)
    ]
    return SimulatedPatient(sites, biopsies, listed, clone[rows], parents, fractions)


def _own_shares(rng: np.random.Generator, count: int, biopsies: int) -> Floats:
    """The cells of each clone (rows) that are in none of its descendants."""
    present = rng.random((count, biopsies)) < _SPREAD
    present[rng.integers(count, size=biopsies), np.arange(biopsies)] = True
    weights = rng.exponential(size=present.shape) * present
    home = np.arange(1, count), rng.integers(biopsies, size=count - 1)
    weights[home] = np.maximum(weights[home], 3 * _LEAST_SHARE * weights.sum(axis=0)[home[1]])
    return np.asarray(weights / weights.sum(axis=0))


def _tails(rng: np.random.Generator, own_shares: Floats, rate: float) -> Floats:
    """A row of cell fractions for each neutral mutation. Each clone's cells in each biopsy have their own genealogy."""
    biopsies = own_shares.shape[1]
    tails, growth = [np.zeros((0, biopsies))], draw_tumours(rng, 1, "none").growth
    # The chance that a lineage reaches each other biopsy.
    mixing = rng.random() ** 2
    growth = growth._replace(death_ratio=np.full_like(growth.death_ratio, Assumptions().death_ratio))
    for clone, biopsy in np.argwhere(own_shares > 4 * _SMALLEST_LINEAGE).tolist() if rate else ():
        share = own_shares[clone, biopsy]
        fraction, divisions, _ = grow_branches(rng, growth, _SMALLEST_LINEAGE / share).T
        shape = (len(fraction), biopsies)
        lineages = fraction[:, None] * own_shares[clone] * rng.random(shape) * (rng.random(shape) < mixing)
        lineages[:, biopsy] = fraction * share
        # A lineage in most of its clone's cells would be a clone of its own.
        tails.append(lineages.repeat(rng.poisson(rate * divisions) * (fraction < 0.5), axis=0))
    return np.vstack(tails)
