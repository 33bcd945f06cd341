"""Patients grown cell by cell on a lattice, whose neutral lineages are lumpy and shared between biopsies."""

from dataclasses import replace

import numpy as np

from vafscope.core.mutations import Mutations
from vafscope.simulate.calls import draw_reads
from vafscope.simulate.patients import SimulatedPatient
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Floats, Integers
from vafscope.support.jit import compiled

TAIL, UNSCORED = -1, -2
_SIDE, _CELLS, _BIOPSY_SIDE, _RING = 260, 36_000, 42, 68
_DEATH_RATE = 0.15
# A driver makes a clone if it reaches this share of a biopsy. Its own mutations are this near to it everywhere.
_VISIBLE, _SAME = 0.2, 0.03


@compiled
def _grow(seed: int, driver_sizes: Integers, gains: Floats) -> tuple[Integers, Integers, Integers]:
    """A dividing cell pushes others along a line. Returns the lattice, each cell's mother and the drivers' cells."""
    np.random.seed(seed)
    lattice, mother = np.full((_SIDE, _SIDE), -1), np.full(5 * _CELLS, -1)
    fitness, founders = np.ones(len(mother)), np.full(len(gains), -1)
    lattice[_SIDE // 2, _SIDE // 2], born, alive, drivers, fittest = 0, 1, 1, 0, 1.0
    while alive < _CELLS and born + 2 < len(mother):
        reach = min(int(np.sqrt(alive)) + 3, _SIDE // 2)
        x, y = np.random.randint(_SIDE // 2 - reach, _SIDE // 2 + reach, 2)
        cell, event = lattice[x, y], np.random.random() * (fittest + _DEATH_RATE)
        if cell < 0 or event > fitness[cell] + _DEATH_RATE:
            continue
        if event < _DEATH_RATE:
            if alive > 4:
                lattice[x, y], alive = -1, alive - 1
            continue
        mother[born : born + 2], fitness[born : born + 2] = cell, fitness[cell]
        if drivers < len(gains) and alive >= driver_sizes[drivers]:
            founders[drivers], fitness[born] = born, fitness[cell] * gains[drivers]
            drivers, fittest = drivers + 1, max(fittest, fitness[born])
        lattice[x, y], pushed, angle = born, born + 1, 2 * np.pi * np.random.random()
        born, alive, step = born + 2, alive + 1, np.array([np.cos(angle), np.sin(angle)])
        step /= np.abs(step).max()
        for distance in range(1, _SIDE):
            at_x, at_y = round(x + distance * step[0]), round(y + distance * step[1])
            if pushed < 0 or not (0 <= at_x < _SIDE and 0 <= at_y < _SIDE):
                break
            pushed, lattice[at_x, at_y] = lattice[at_x, at_y], pushed
    return lattice, mother[:born], founders


@compiled
def _with_descendants(counts: Floats, mother: Integers) -> Floats:
    for cell in range(len(mother) - 1, 0, -1):
        counts[mother[cell]] += counts[cell]
    return counts


def _line(cell: int, mother: Integers) -> list[int]:
    line = [cell]
    while mother[line[-1]] >= 0:
        line.append(int(mother[line[-1]]))
    return line


def spatial_patient(rng: np.random.Generator, biopsies: int, sequencing: Sequencing) -> SimulatedPatient:
    """Neutral lineages in over half of a biopsy, and a driver's ancestors that are not its own, are `UNSCORED`."""
    sizes = np.sort(np.exp(rng.uniform(np.log(8), np.log(200), rng.integers(2, 8)))).astype(int)
    lattice, mother, founders = _grow(int(rng.integers(2**31)), sizes, rng.uniform(1.2, 1.7, len(sizes)))
    counts = np.zeros((len(mother), biopsies))
    for biopsy, angle in enumerate(2 * np.pi * (np.arange(biopsies) + rng.random()) / biopsies):
        x, y = (round((_SIDE - _BIOPSY_SIDE) / 2 + _RING * side(angle)) for side in (np.cos, np.sin))
        cells = lattice[x : x + _BIOPSY_SIDE, y : y + _BIOPSY_SIDE]
        counts[cells[cells >= 0], biopsy] = 1
    fractions = _with_descendants(counts, mother) / counts[0]

    label, clones, parents = np.where(fractions.max(axis=1) >= 0.5, UNSCORED, TAIL), list[int](), []
    for founder in [0, *founders[founders >= 0].tolist()]:
        line = _line(founder, mother)
        above = [clone for clone, cell in enumerate(clones) if cell in line]
        gap = np.max(fractions[clones[above[-1]]] - fractions[founder]) if above else 1
        if min(fractions[founder].max(), gap) >= _VISIBLE:
            label[[cell for cell in line if label[cell] == TAIL]] = UNSCORED
            near = np.flatnonzero(np.abs(fractions - fractions[founder]).max(axis=1) <= _SAME)
            label[[cell for cell in near if cell in line or founder in _line(cell, mother)]] = len(clones)
            clones.append(founder)
            parents.append(above[-1] if above else -1)

    mutations = rng.poisson(rng.uniform(4, 25), len(mother)) * (fractions.max(axis=1) > 0.02)
    mutations[0] += rng.integers(100, 1000)
    cell = np.arange(len(mother)).repeat(mutations)
    vaf = (fractions[cell] * sequencing.purity / 2).clip(5e-4)
    reads = draw_reads(rng, vaf.ravel(), np.full(vaf.size, sequencing.depth), sequencing).reshape(2, *vaf.shape)
    called = (rng.random(vaf.shape) < sequencing.assay.call_chance(*reads)).any(axis=1)
    alt_reads, depth = reads[:, called]
    sites = Mutations.build(alt_reads[:, 0], depth[:, 0])
    diploid = {"total_cn": np.full(len(sites), 2), "minor_cn": np.ones(len(sites), int)}
    calls = [replace(sites, alt_reads=alt_reads[:, b], depth=depth[:, b], **diploid) for b in range(biopsies)]
    listed = np.ones(alt_reads.shape, bool)
    return SimulatedPatient(sites, calls, listed, label[cell[called]], np.array(parents), fractions[clones])
