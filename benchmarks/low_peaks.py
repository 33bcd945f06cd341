"""Whether a low peak's height and size tell a clone from a neutral lineage. `clones.origins` takes its rule here."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.common import print_table
from benchmarks.patients import fitted, joint_counts
from benchmarks.spatial import TAIL, UNSCORED, spatial_patient
from vafscope.clones.origins import mutations_per_branch
from vafscope.simulate.patients import PatientDesign, SimulatedPatient, simulate_patient
from vafscope.simulate.sequencing import Sequencing

_HIGHEST = 0.62


def _patient(rng: np.random.Generator, spatial: bool) -> tuple[SimulatedPatient, float]:
    biopsies, purity = int(rng.integers(2, 8)), rng.uniform(0.5, 0.95)
    sequencing = Sequencing(float(rng.choice([60, 100, 200])), purity, min_vaf=0.05)
    if spatial:
        return spatial_patient(rng, biopsies, sequencing), purity
    return simulate_patient(rng, PatientDesign(biopsies), sequencing), purity


def _peaks(patient: SimulatedPatient, purity: float) -> Iterator[tuple[float, float, bool, float]]:
    """Each low peak's height, its size in branches, whether it is a clone, and its share of the clones' mutations."""
    fit = fitted(patient, np.full(len(patient.biopsies), purity))
    per_branch = mutations_per_branch(joint_counts(patient), fit.assays)
    sizes = np.bincount(patient.clone[patient.clone >= 0], minlength=len(patient.parents))
    for peak, highest in enumerate(fit.fractions.max(axis=1)):
        members = patient.clone[fit.clone == peak]
        if per_branch and highest < _HIGHEST and len(members):
            held = np.bincount(members[members >= 0], minlength=len(sizes))
            tail, unscored = np.sum(members == TAIL), np.sum(members == UNSCORED)
            real = (held > sizes / 2).any() or held.sum() >= max(tail, unscored)
            if real or tail >= unscored:
                yield highest, len(members) / per_branch, real, held.sum() / sizes.sum()


def run(patients: int = 200) -> None:
    rng = np.random.default_rng(74)
    rows = [(kind, *peak) for kind in (0, 1) for _ in range(patients) for peak in _peaks(*_patient(rng, bool(kind)))]
    spatial, highest, branches, real, share = np.array(rows).T
    features, real = np.log([highest, branches]).T, real > 0
    fit = LogisticRegression(C=100).fit(features, real)
    chance, (by_height, by_size) = fit.predict_proba(features)[:, 1], fit.coef_[0]

    def row(least: float) -> Iterator[object]:
        branches_at_full = np.exp((np.log(least / (1 - least)) - fit.intercept_[0]) / by_size)
        yield f"{least}: {branches_at_full:.2f} / f^{by_height / by_size:.2f}"
        for own in (spatial == 0, spatial == 1):
            kept, dropped = own & (chance > least), own & (chance <= least)
            yield " / ".join(f"{part.sum() / patients:.3f}" for part in (real[dropped], ~real[kept], share[dropped]))

    header = ["Least chance: rule", "Clones missed / false / mutations lost, a patient", "The same on a lattice"]
    print_table(header, (list(row(least)) for least in (0.5, 0.35, 0.15, 0.05)))
