from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from vafscope.adjust.stage import adjust
from vafscope.core.clones import CLONAL
from vafscope.core.quantities import GENOME_QUANTITIES, MAX_SUBCLONES
from vafscope.core.result import Source
from vafscope.core.samples import Sample, TumourFacts
from vafscope.core.vaf_scale import vaf_scale
from vafscope.featurize.genome import GENOME_CONTEXT, GENOME_INPUTS, context_values, genome_rows, sample_rows
from vafscope.read.calls import Calls
from vafscope.simulate.calls import Genome, sequence_tumour
from vafscope.simulate.design import Design, grow_to_design
from vafscope.simulate.karyotypes import ARM_SHARES, ArmStates
from vafscope.simulate.sequencing import Sequencing
from vafscope.training_sets.assay import Library
from vafscope.training_sets.false_calls import FalseCalls
from vafscope.training_sets.genome import GENOME_TRUTH, GenomeSetup, draw_tallies, expected_calls, simulate_genomes
from vafscope.training_sets.spectra import on_grid


def parts(row):
    ends = np.cumsum([len(edges) - 1 for edges in GENOME_INPUTS.histograms.values()])
    return dict(zip(GENOME_INPUTS.histograms, np.split(row, ends), strict=False))


@pytest.mark.parametrize(("purity", "depth", "copies"), [(1.0, 150, 1), (0.6, 80, 1), (0.7, 200, 2)])
def test_a_row_made_from_histograms_equals_one_made_read_by_read(purity, depth, copies):
    """The last case is a doubled genome without segments."""
    rng = np.random.default_rng(3)
    truth = grow_to_design(rng, Design(None, (0.5,), (8,), 400, 20_000))[0]
    sequencing = Sequencing(depth, purity, depth_spread=0.22, min_vaf=0.04)
    genome = Genome(np.full(22, copies), np.full(22, copies), before_gain=1)
    calls = sequence_tumour(rng, truth, sequencing, genome).mutations
    unknown = np.full(len(calls), -1, np.int16)
    source = Source(file="", caller="", records=len(calls))
    read = Calls(replace(calls, total_cn=unknown, minor_cn=unknown), source)
    by_reads = sample_rows(adjust(Sample("", Path()).record, read, TumourFacts(purity), None, fixed_purity=True), ())[0]

    # The training sets count the mutations that two copies would gather, and early ones on either allele.
    clonal, subclonal = np.sum(truth.clone == CLONAL), truth.cell_fraction[truth.clone != CLONAL]
    fractions, sizes = np.unique(subclonal, return_counts=True)
    spectrum = (sizes @ on_grid(fractions))[None] / copies
    late, early = clonal / copies, clonal * (copies > 1)
    factor = np.array([vaf_scale(purity, 2 * copies) / purity])
    arms = ArmStates(np.full((1, 2), copies * 1.0), factor, np.zeros(len(ARM_SHARES), int), 2.0, 0.0, copies > 1, 2)
    setup = GenomeSetup(Library(sequencing, exome=False), arms, segments=False, rough=False)
    no, yes, nothing = np.zeros(1, bool), np.ones(1, bool), np.zeros_like(spectrum)
    false_calls = FalseCalls(nothing, nothing, nothing, no)
    expected = expected_calls(
        setup, spectrum, np.array([late + early]), np.array([early / (late + early)]), false_calls
    )
    tallies = draw_tallies(rng, setup, expected, no, yes)
    stated = tallies._replace(stated_peak=np.array([0.5]), purity_fixed=yes, has_population=no)
    by_histograms = genome_rows(stated).features[0]

    one, other = parts(by_reads), parts(by_histograms)
    # Nine depths stand for all, which moves the steep edge at the floor a little.
    assert other["all"].sum() == pytest.approx(one["all"].sum(), rel=0.03)
    assert np.abs(np.cumsum(one["all"] - other["all"])).max() < 0.03 * one["all"].sum()
    for mark in ("low_depth", "high_depth"):
        assert other[mark].sum() / other["all"].sum() == pytest.approx(one[mark].sum() / one["all"].sum(), abs=0.03)
    assert np.abs([one["chromosome_excess"], other["chromosome_excess"]]).max() < 40
    for name in GENOME_CONTEXT:
        assert context_values(by_histograms, name) == pytest.approx(context_values(by_reads, name), abs=0.07), name


def test_examples_are_finite_seeded_and_hold_the_truth_of_their_count():
    examples, again = (simulate_genomes(np.random.default_rng(1), 3000) for _ in range(2))
    assert np.array_equal(examples.features, again.features)
    assert np.isfinite(examples.features).all()
    assert set(examples.counts) == set(range(MAX_SUBCLONES + 1))
    smallest, largest = (context_values(examples.features, f"{end}_subclone") for end in ("smallest", "largest"))
    for name in (quantity.name for quantity in GENOME_QUANTITIES if quantity.name.startswith("vaf_")):
        fraction = 2 * examples.truth[:, GENOME_TRUTH.index(name)]
        known = ~np.isnan(fraction)
        assert np.array_equal(known, examples.counts == int(name[-1]))
        assert ((fraction >= smallest - 1e-6) & (fraction <= largest + 1e-6))[known].all()
