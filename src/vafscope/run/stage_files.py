"""One stage from file to file, as the pipeline and Galaxy run it. With `keep_going`, a failure is recorded."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from vafscope.adjust.stage import Adjusted
from vafscope.clones.stage import Clustered
from vafscope.core.options import ClusteringMethod
from vafscope.core.result import Result
from vafscope.core.samples import Sample
from vafscope.featurize.stage import FEATURIZERS
from vafscope.files.writing import write_text
from vafscope.predict.recipes import open_model
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.purity import with_table_purity
from vafscope.report.clone_table import sample_clone_lines
from vafscope.run import sample as stages
from vafscope.run.failures import attempt
from vafscope.run.sample import Settings
from vafscope.store.mutation_table import read_adjusted, read_adjusted_record, write_adjusted, write_mutations
from vafscope.store.packed import pack_clustered
from vafscope.store.results import read_result, write_result
from vafscope.support.errors import InputError


class ClusterOutputs(NamedTuple):
    mutations: Path
    result: Path | None
    clones: Path | None
    packed: Path | None


def adjust_file(
    sample: Sample, purity_table: Path | None, options: ReadOptions, output: Path, keep_going: bool
) -> Result:
    def work() -> Result:
        complete = with_table_purity(sample, purity_table) if purity_table else sample
        return write(stages.read_and_adjust(complete, options))

    def write(adjusted: Adjusted) -> Result:
        write_adjusted(output, adjusted)
        return adjusted.result

    return attempt(
        work, lambda reason: write(Adjusted.empty(sample.record.failed("purity-adjust", reason))), keep_going
    )


def featurize_file(adjusted: Path, model: str | None, output: Path, keep_going: bool) -> Result:
    record = read_adjusted_record(adjusted)
    recipes = [open_model(model).card.recipe] if model else list(FEATURIZERS)
    result = attempt(
        lambda: stages.featurized(read_adjusted(adjusted, record), recipes),
        partial(record.failed, "featurize"),
        keep_going,
    )
    write_result(output, result)
    return result


def predict_file(features: Path, settings: Settings, output: Path, keep_going: bool) -> Result:
    record = read_result(features, "featurize")
    open_model(settings.model)  # a faulty model is no one sample's fault
    result = attempt(partial(stages.predicted, record, settings), partial(record.failed, "predict"), keep_going)
    write_result(output, result)
    return result


def cluster_file(
    adjusted: Path,
    prediction: Path,
    method: ClusteringMethod | None,
    outputs: ClusterOutputs,
    keep_going: bool,
) -> Result:
    first, record = read_adjusted_record(adjusted), read_result(prediction, "predict")
    compared = ("sample",) if record.call == "failed" else ("sample", "source", "unused")
    if any(getattr(first, part) != getattr(record, part) for part in compared):
        raise InputError(f"{prediction.name}: not made from {adjusted.name}. Give the two files of one sample.")

    def work() -> Result:
        mutations = Adjusted.empty(first) if record.call == "failed" else read_adjusted(adjusted, first)
        return write(stages.clustered(mutations, record, method))

    def write(clustered: Clustered) -> Result:
        write_mutations(outputs.mutations, clustered)
        if outputs.packed:
            pack_clustered(outputs.packed, clustered)
        if outputs.clones:
            write_text(outputs.clones, sample_clone_lines(clustered.result))
        if outputs.result:
            write_result(outputs.result, clustered.result)
        return clustered.result

    return attempt(work, lambda reason: write(Clustered.failed(record, reason)), keep_going)
