"""The paper's curves: accuracy by depth, overdispersion, death rate and purity error, on tumours grown cell by cell."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy import statistic_auroc
from benchmarks.common import adjusted, judged, print_table, subclone_count
from vafscope.featurize.tume import lowest_vaf
from vafscope.run.sample import Settings
from vafscope.simulate.calls import TrueMutations, sequence_tumour
from vafscope.simulate.cell_design import grow_cells_to_design
from vafscope.simulate.cells import Process
from vafscope.simulate.design import Design
from vafscope.simulate.pareto import pareto_partner
from vafscope.simulate.sequencing import Sequencing

_USUAL = Sequencing(150, 1.0, depth_spread=0, dispersion=0.003, min_alt_reads=2, min_vaf=0.02)
CONDITIONS = {
    "depth": (50, 75, 100, 150, 200, 250),
    "overdispersion": (0, 0.003, 0.01, 0.03),
    "death ratio": (0.25, 0.5, 0.75),
    "purity error": (-0.25, -0.1, 0.1, 0.25),
}


def _row(factor: str, value: float, pairs: int) -> list[object]:
    rng, changes = np.random.default_rng(71), {"depth": {"depth": value}, "overdispersion": {"dispersion": value}}
    sequencing = replace(
        _USUAL, **changes.get(factor, {"depth": 200, "purity": 0.75} if factor == "purity error" else {})
    )
    process = Process(death_rate=float(np.log(2) * value * (factor == "death ratio")))
    stated = sequencing.purity * (1 + value * (factor == "purity error"))
    counts, samples = [], []
    for _ in range(pairs):
        selected, truth = grow_cells_to_design(rng, Design(), process)
        seen = selected.cell_fraction >= 2 * lowest_vaf(sequencing.depth)
        selected = TrueMutations(selected.cell_fraction[seen], selected.clone[seen])
        for mutations, count in ((selected, len(truth.vafs)), (pareto_partner(rng, selected, sequencing.depth)[0], 0)):
            counts.append(count)
            samples.append(adjusted(sequence_tumour(rng, mutations, sequencing).mutations, stated))
    true, cells = np.array(counts), [f"{factor} {value:g}"]
    for name in ("lineage", "tume"):
        results = [judged(sample, Settings(name)) for sample in samples]
        found = np.array([subclone_count(result) or 0 for result in results])
        called = found > 0 if name == "tume" else np.array([result.call == "selection" for result in results])
        auroc = roc_auc_score(true > 0, [r.prediction.p_selection if r.prediction else 0.5 for r in results])
        cells += [f"{share:.2f}" for share in (np.mean(found == true), called[true == 0].mean(), auroc)]
    return [*cells, f"{max(statistic_auroc(results, (true > 0).tolist()).values()):.2f}"]


def _rows(pairs: int) -> Iterator[list[object]]:
    return (_row(factor, value, pairs) for factor, values in CONDITIONS.items() for value in values)


def run(pairs: int = 75) -> None:
    measures = [
        f"{name}: {measure}" for name in ("lineage", "tume") for measure in ("right count", "false selection", "AUROC")
    ]
    print_table([f"{pairs} pairs each", *measures, "Best statistic: AUROC"], _rows(pairs))
