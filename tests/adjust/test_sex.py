"""Sex is taken as given, inferred where the data show it, and otherwise left open."""

import numpy as np
import pytest

from benchmarks.common import adjusted
from tests.support import simulated
from vafscope import analyse
from vafscope.core.mutations import Mutations, texts
from vafscope.run.sample import Settings, infer


def with_x(count, depth, vaf, chrom="chrX"):
    rng = np.random.default_rng(3)
    depths = rng.poisson(depth, count)
    on_x = Mutations.build(rng.binomial(depths, vaf), depths, chrom=texts([chrom] * count), pos=np.arange(count))
    return Mutations.join([simulated(3, purity=0.5, subclones=0).mutations, on_x])


@pytest.mark.parametrize(
    ("mutations", "sex"),
    [
        ((60, 75, 0.5), "male"),
        ((60, 150, 0.25), "female"),
        ((8, 75, 0.5, "chrY"), "male"),
        ((3, 75, 0.1), None),
        ((3, 150, 0.25), None),
        ((60, 150, 0.5), None),
    ],
)
def test_sex_is_inferred_only_where_the_data_show_it(mutations, sex):
    clustered = infer(adjusted(with_x(*mutations), 0.5), Settings())
    on_x = clustered.assignment.take(clustered.group[-mutations[0] :])
    assert clustered.result.karyotype.sex == sex
    assert np.isfinite(on_x.cell_fraction).all()
    assert not sex or on_x.observed_fraction.mean() == pytest.approx(1, abs=0.1)
    assert "No sex was given" in " ".join(clustered.result.notes)


@pytest.mark.parametrize(("sex", "copies"), [("XY", 1), ("Female", 2)])
def test_a_given_sex_sets_the_copies_of_x(sex, copies):
    mutations = with_x(3, 100, 0.25)
    table = {name: getattr(mutations, name) for name in ("chrom", "pos", "alt_reads", "depth")}
    found = analyse(table, 0.5, sex=sex).mutations
    assert found[found.chrom == "chrX"][["total_cn", "normal_cn"]].to_numpy().tolist() == [[copies] * 2] * 3
