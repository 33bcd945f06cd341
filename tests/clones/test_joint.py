"""The joint fit and the tree, on simulated patients and against plain twins."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from benchmarks.patients import counterparts, fitted, joint_counts
from vafscope.assay.bias import Bias
from vafscope.assay.counts import Counts
from vafscope.assay.karyotypes import QUIET
from vafscope.assay.model import Assay
from vafscope.clones.joint import fit_jointly
from vafscope.clones.mixture import Mixture, Model
from vafscope.clones.places import Clones
from vafscope.clones.priors import Stated
from vafscope.clones.trees import best_tree, clones_that_fit, refit_fractions
from vafscope.core.mutations import Mutations
from vafscope.core.patient import TAIL
from vafscope.simulate.patients import PatientDesign, simulate_patient
from vafscope.simulate.sequencing import Sequencing


def diploid(fractions, sizes, depth=200, purity=0.8, seed=1):
    rng = np.random.default_rng(seed)
    vaf = np.repeat(fractions, sizes, axis=0) * purity / 2
    depths = rng.poisson(depth, vaf.shape)
    return Counts.of(rng.binomial(depths, vaf.clip(min=0.001)), depths)


def fit_of(counts, purity=0.8, fixed=False):
    sites = Mutations.build(counts.alt_reads[:, 0], counts.depth[:, 0])
    return fit_jointly(
        sites, counts, [Stated(purity, fixed)] * counts.biopsies, np.full(counts.biopsies, purity or 0.5)
    )


def test_tabulated_chances_equal_a_twin_that_takes_one_site_at_a_time():
    counts, assay = diploid([[0.8, 0.9]], 12), Assay(0.8, 0.001, 0.001, min_vaf=0)
    bias = Bias.for_reads(150)
    model, clones = Model(counts, [assay] * 2, QUIET, [Stated(0.8)] * 2, bias), np.array([[0.93, 0.98], [0.67, 0.73]])
    mixture = Mixture(Clones.at(np.ones((1, 2))), np.ones(1))
    shares = bias.core + (bias.shoulder - bias.core) * mixture.habits.shoulder

    def plain(site, fractions):
        reads = (counts.alt_reads[site], counts.depth[site])
        return shares @ [
            assay.likelihood(*reads, 0.4 * fractions * factor, np.zeros(2)).prod() for factor in bias.factors
        ]

    found = np.log(model.chances(np.sqrt(clones), np.zeros(2, bool), mixture).by_site)
    assert found[0] - found[1] == pytest.approx(
        [np.log(plain(n, clones[0]) / plain(n, clones[1])) for n in range(12)], abs=0.1
    )


@pytest.mark.parametrize("design", [PatientDesign(4), PatientDesign(4, called_apart=True)], ids=["joint", "apart"])
def test_large_clones_are_found_and_tails_are_no_clones(design):
    rng, large, found, in_clones = np.random.default_rng(2), 0, 0, []
    for _ in range(8):
        patient = simulate_patient(rng, design, Sequencing(120, 0.7, min_vaf=0.04))
        fit = fitted(patient, np.full(4, 0.7))
        true_of, claimed = counterparts(patient, fit), np.flatnonzero(np.isin(fit.origins, ("trunk", "open")))
        assert len(set(claimed) - set(true_of)) <= 1
        in_clones += np.isin(fit.clone[patient.clone == TAIL], claimed).tolist()
        assert np.abs(fit.fractions[list(true_of)] - patient.fractions[list(true_of.values())]).mean() < 0.02
        wanted = set(np.flatnonzero(patient.fractions.max(axis=1) > 0.55))
        large, found = large + len(wanted), found + len(wanted & set(true_of.values()))
    assert found >= 0.85 * large and np.mean(in_clones) < 0.1


def test_wrong_purities_are_checked_against_the_trunk_unless_fixed():
    counts = diploid([[1, 1], [0.6, 0]], [200, 50])
    fit = fit_of(counts, 0.68)
    assert fit.purities == pytest.approx(0.8, abs=0.02)
    assert fit.fractions == pytest.approx(np.array([[1, 1], [0.6, 0]]), abs=0.03)
    assert fit_of(counts, 0.68, fixed=True).purities == pytest.approx(0.68)


def test_a_few_mutations_in_ten_biopsies_fix_a_tree():
    fractions = np.array([[1] * 10, [0.9] * 5 + [0] * 5, [0] * 5 + [0.8] * 5, [0.7, 0.6] + [0] * 8])
    fit = fit_of(diploid(fractions, [3, 2, 2, 2], 300))
    assert (fit.clone.tolist(), fit.tree.parents.tolist()) == ([0, 0, 0, 1, 1, 2, 2, 3, 3], [-1, 0, 0, 1])


@pytest.mark.filterwarnings("error")
def test_the_most_biopsies_that_are_allowed_keep_their_clones():
    first = np.random.default_rng(6).uniform(0.1, 0.9, 200)
    fit = fit_of(diploid([np.ones(200), first, 0.9 - first], [60, 30, 30], 100))
    assert np.bincount(fit.clone).tolist() == [60, 30, 30]
    assert np.abs(fit.fractions[fit.clone[60]] - first).mean() < 0.03


def test_a_short_list_has_no_tail_in_one_biopsy_alone():
    fractions = np.array([[1] * 10, [0] * 5 + [1] * 5, [0.25] + [0] * 9])
    fit = fit_of(diploid(fractions, [7, 14, 4], 250))
    assert fit.clone.tolist() == [0] * 7 + [1] * 14 + [2] * 4


def test_mutations_lost_with_an_allele_stay_in_the_trunk():
    counts = diploid([[1, 1, 1], [1, 1, 0], [0, 0.5, 0]], [200, 12, 40])
    counts.total_cn[200:224, 2], counts.minor_cn[200:224, 2] = 1, 0
    fit = fit_of(counts)
    assert (len(fit.fractions), fit.clone[200:212].tolist()) == (2, [0] * 12)
    assert fit.lost[200:212].all() and fit.lost.sum() <= 13


def test_mutations_on_two_copies_are_no_clone():
    counts = diploid([[1, 1], [10 / 9, 10 / 9], [5 / 9, 5 / 9]], [100, 60, 60])
    counts.total_cn[100:], counts.minor_cn[100:] = 4, 2
    assert len(fit_of(counts).fractions) == 1


def test_a_sites_bias_in_every_biopsy_does_not_part_the_trunk():
    bias = np.random.default_rng(3).normal(1, 0.04, (1000, 1))
    assert len(fit_of(diploid(bias * np.ones(3), 1, 2000)).fractions) == 1


def test_a_peak_that_fits_no_tree_is_not_a_clone():
    fractions = np.array([[1, 1, 1, 1], [0.55] * 4, [1, 1, 0, 0], [0, 0, 1, 1]], float)
    assert clones_that_fit(fractions, np.full((4, 4), 0.01), np.array([900, 300, 100, 100])).tolist() == [0, 2, 3]


def test_supports_are_shared_among_the_trees_that_the_sum_rule_allows():
    fractions = np.array([[1, 1], [0.6, 0.2], [0.2, 0.55], [0.1, 0.05], [0.03, 0.11]])
    allowed = []
    for parents in product([0], *(range(clone) for clone in (2, 3, 4))):
        room = fractions.copy()
        np.subtract.at(room, list(parents), fractions[1:])
        allowed += [parents] * bool((room > 0).all())
    plain = [np.bincount(column, minlength=5) / len(allowed) for column in np.transpose(allowed)]
    assert best_tree(fractions, np.full((5, 2), 0.001)).support[1:] == pytest.approx(np.array(plain), abs=0.02)


@given(st.integers(0, 2**32 - 1))
def test_refitted_fractions_are_the_nearest_that_obey_the_sum_rule(seed):
    rng = np.random.default_rng(seed)
    parents = np.array([-1, *(rng.integers(clone) for clone in range(1, 5))])
    fractions, spreads = np.append(1, rng.uniform(0.3, 0.6, 4)), rng.uniform(0.03, 0.05, 5)
    rules = np.eye(5) - (parents == np.arange(5)[:, None])
    found = refit_fractions(fractions[:, None], spreads[:, None], parents)[:, 0]
    plain = optimize.minimize(
        lambda free: np.sum(((free - fractions[1:]) / spreads[1:]) ** 2) / 100,
        fractions[1:] / 4,
        constraints={"type": "ineq", "fun": lambda free: rules @ np.append(1, free)},
    )
    assert (rules @ found >= -1e-9).all()
    assert found[1:] == pytest.approx(plain.x, abs=0.01)


def test_the_order_of_the_biopsies_does_not_change_the_clones():
    counts = joint_counts(simulate_patient(np.random.default_rng(4), PatientDesign(3, 4, 0), Sequencing(200, 0.8)))
    assert fit_of(counts.of_biopsies([2, 0, 1])).fractions == pytest.approx(
        fit_of(counts).fractions[:, [2, 0, 1]], abs=0.01
    )


def test_a_site_that_is_halved_in_every_biopsy_is_no_clone():
    clone = np.array([0.8, 0.1, 0.4, 0.2])
    fit = fit_of(diploid([[1] * 4, clone, clone / 2], [60, 40, 2], depth=2000))
    assert fit.clone.tolist() == [0] * 60 + [1] * 42


def test_a_large_clone_inside_one_biopsys_tail_is_found():
    tail = 0.1 / np.random.default_rng(3).uniform(0.2, 1, 300)
    fractions = [[1, 1], [0.25, 0], *([each, 0] for each in tail[:100]), *([0, each] for each in tail[100:])]
    counts = diploid(fractions, [500, 350, *[1] * 300], depth=100)
    fit = fit_of(counts[counts.vaf.max(axis=1) >= 0.04])
    assert fit.fractions[np.equal(fit.origins, "open")].tolist() == [pytest.approx([0.25, 0], abs=0.03)]


def test_a_deep_series_without_purities_keeps_a_vanishing_clone_out_of_the_trunk():
    fractions = np.array([[1] * 5, [0.85, 0.83, 0.15, 0.002, 0.002], [0, 0.01, 0.73, 0.99, 1]]).repeat(7, axis=0)
    purities, bias = np.array([0.93, 0.95, 0.65, 0.88, 0.93]), np.random.default_rng(5).lognormal(0, 0.06, (21, 1))
    fit = fit_of(diploid(fractions * bias * purities, 1, 65_000, 1), None)
    assert np.bincount(fit.clone).tolist() == [7] * 3 and (fit.clone[:7] == 0).all()
    assert fit.purities == pytest.approx(purities, abs=0.05)
    assert fit.tree.parents.tolist() == [-1, 0, 0]


@given(st.integers(0, 2**32 - 1), st.integers(1, 30), st.integers(2, 5), st.sampled_from([3, 100, 100_000]))
def test_any_patient_gets_a_tree_that_obeys_the_sum_rule(seed, sites, biopsies, depth):
    rng = np.random.default_rng(seed)
    depths = rng.integers(1, depth + 1, (sites, biopsies))
    reads = rng.binomial(depths, rng.random(depths.shape) ** 2).clip(min=np.eye(sites, biopsies, dtype=int))
    reads[0] = reads[0].clip(min=1)
    listed = (reads > 0) | (seed % 2 == 0)
    total = rng.integers(1, 6, depths.shape)
    counts = Counts.of(reads, np.where(listed, depths, -1), total, rng.integers(0, total // 2 + 1))
    fit = fit_of(counts[reads.any(axis=1)], None)
    claimed = np.flatnonzero(np.isin(fit.origins, ("trunk", "open")))
    assert np.isfinite(fit.spreads).all() and (fit.tree.parents < np.arange(len(fit.origins))).all()
    for clone in claimed:
        children = claimed[fit.tree.parents[claimed] == clone]
        assert (fit.fractions[children].sum(axis=0) <= fit.fractions[clone] + 1e-6).all()
