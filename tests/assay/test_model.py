"""The model of the reads, against scipy's distributions and its own draws."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from vafscope.assay.bias import Bias
from vafscope.assay.counts import Copies, Counts
from vafscope.assay.karyotypes import BEFORE_THE_GAIN, GENOME_KINDS, Options, options
from vafscope.assay.model import Assay


def probabilities(assay, depth, vaf):
    """Of every count of variant reads."""
    reads = np.arange(depth + 1.0)
    relative = assay.likelihood(reads, np.full(depth + 1, float(depth)), np.array([vaf]), np.zeros(1))
    return relative * stats.binom.pmf(reads, depth, reads / depth)


@pytest.mark.parametrize("dispersion", [0, 0.003, 0.02])
@pytest.mark.parametrize(("depth", "vaf"), [(40, 0.4), (150, 0.1), (600, 0.25)])
def test_the_likelihood_is_that_of_the_draws(depth, vaf, dispersion):
    assay = Assay(dispersion=dispersion)
    drawn = assay.draw(np.random.default_rng(1), np.full(200_000, vaf), np.full(200_000, depth))
    seen = np.bincount(drawn, minlength=depth + 1).cumsum() / len(drawn)
    assert probabilities(assay, depth, vaf).cumsum() == pytest.approx(seen, abs=0.025)


@given(st.integers(20, 400), st.floats(0.004, 0.9), st.sampled_from([0, 0.003, 0.03]), st.integers(2, 12))
def test_the_chance_of_a_call_is_the_likelihoods_sum_above_the_floor(depth, vaf, dispersion, needed):
    """If it were less, a clone under the floor would gain by being there."""
    assay = Assay(dispersion=dispersion, min_alt_reads=needed, min_vaf=0)
    summed = probabilities(assay, depth, vaf)[needed:].sum()
    assert assay.detection(np.array([vaf]), np.array([float(depth)])) == pytest.approx(summed, rel=0.1, abs=0.004)


@given(st.sampled_from(list(Copies)), st.integers(1, 30), st.data(), st.sampled_from(GENOME_KINDS))
def test_a_sites_options_are_a_distribution(copies, total, data, kind):
    found = Options.of(options(copies, total, data.draw(st.integers(-1, total // 2)), 2, kind))
    shares = (
        found.state_share
        * found.loss_share
        * ((1 - BEFORE_THE_GAIN) * (found.rank == 0) + BEFORE_THE_GAIN * found.gained_share)
    )
    assert shares.sum() == pytest.approx(1)
    assert ((found.multiplicity <= found.major) & (found.major <= found.total)).all()


@pytest.mark.parametrize("reads", [0, 200, 100_000])
def test_most_sites_have_no_bias(reads):
    bias = Bias.for_reads(reads)
    assert (bias.core.sum(), bias.shoulder.sum()) == pytest.approx((1, 1))
    assert bias.core @ np.log(bias.factors) == pytest.approx(0, abs=1e-4)
    assert bias.shoulder @ np.log(bias.factors) < -0.1


@given(st.integers(0, 2**32 - 1))
def test_pooling_keeps_every_read_whatever_the_order(seed):
    rng = np.random.default_rng(seed)
    depth = rng.integers(1, 300, (200, 1))
    counts = Counts.of(rng.integers(1, depth + 1), depth, rng.integers(2, 4, (200, 1)))
    groups, shuffled = counts.pooled()[0], counts[rng.permutation(200)].pooled()[0]
    assert groups.weight @ groups.alt_reads == pytest.approx(counts.alt_reads.sum(), rel=1e-5)
    assert (groups.alt_reads == shuffled.alt_reads).all() and (groups.total_cn == shuffled.total_cn).all()
