"""One sample, from its files through every stage. A failed record passes through each stage unchanged."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pydantic

from vafscope.adjust.stage import Adjusted, adjust
from vafscope.adjust.structural import with_junction_copies
from vafscope.clones import stage as cluster_stage
from vafscope.clones.stage import Clustered
from vafscope.core.assumptions import Assumptions
from vafscope.core.options import ClusteringMethod
from vafscope.core.result import STRUCTURAL_FAULT, Provenance, Result, Structural
from vafscope.core.samples import Sample
from vafscope.featurize import stage as featurize_stage
from vafscope.genome.builds import GenomeExtent
from vafscope.predict import stage as predict_stage
from vafscope.predict.recipes import open_model
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.purity_files import read_purity
from vafscope.read.sample_names import is_other_name
from vafscope.read.segments import read_segments
from vafscope.read.species import with_assembly
from vafscope.read.structural import read_structural
from vafscope.read.variants import read_variants
from vafscope.run.failures import attempt, logged


@dataclass(frozen=True)
class Settings:
    model: str = "default"
    assumptions: Assumptions = field(default_factory=Assumptions)
    seed: int = 1
    clustering: ClusteringMethod | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)


def read_and_adjust(sample: Sample, options: ReadOptions) -> Adjusted:
    """What the sheet states comes first, then the purity file, the variant file and the segments."""
    record, facts, names = sample.record, sample.facts, sample.names
    labels: dict[str, str | None] = {}
    with logged("reading", sample.name):
        if sample.purity_file:
            stated = read_purity(sample.purity_file, names)
            facts = facts.completed_by(stated.facts)
            record.notes += stated.notes
            labels[sample.purity_file.name] = stated.sample
        calls = read_variants(sample.variants, names, options)
        facts = facts.completed_by(calls.facts)
        labels[sample.variants.name] = calls.source.tumour
        segments = read_segments(sample.segments, names) if sample.segments else None
        if segments:
            facts = facts.completed_by(segments.facts)
            labels[segments.file] = segments.sample
        calls = with_assembly(calls, segments, options)
    record.other_names = {file: label for file, label in labels.items() if label and is_other_name(label, names)}
    record.provenance = Provenance(libraries={"python": sys.version.split()[0]}).adding(
        np,
        pydantic,
        accept_filters=list(options.accept_filters),
        columns=dict(options.columns),
        fixed_purity=options.fixed_purity,
    )
    with logged("purity-adjust", sample.name):
        adjusted = adjust(record, calls, facts, segments, options.fixed_purity)
    if path := sample.structural:
        genome = GenomeExtent.of(calls.contig_lengths, *calls.mutations.chromosomes, calls.mutations.pos)

        def junctions() -> Structural:
            found = read_structural(path, names, options, genome)
            return with_junction_copies(found, adjusted.mutations, segments, adjusted.result.karyotype)

        # The verdict does not rest on these calls, so it outlives a fault in them.
        structural = attempt(junctions, lambda reason: Structural(file=path.name, fault=reason))
        adjusted.result.structural = structural
        adjusted.result.notes += [f"{STRUCTURAL_FAULT} {structural.fault}"] if structural.fault else structural.notes
    return adjusted


def featurized(adjusted: Adjusted, recipes: Iterable[str] = featurize_stage.FEATURIZERS) -> Result:
    if adjusted.result.call == "failed":
        return adjusted.result.model_copy(update={"stage": "featurize"})
    with logged("featurize", adjusted.result.sample):
        return featurize_stage.featurize(adjusted, recipes)


def predicted(features: Result, settings: Settings) -> Result:
    if features.call == "failed":
        return features.model_copy(update={"stage": "predict"})
    with logged("predict", features.sample):
        return predict_stage.predict(features, open_model(settings.model), settings.assumptions, settings.seed)


def clustered(adjusted: Adjusted, prediction: Result, method: ClusteringMethod | None) -> Clustered:
    if prediction.call == "failed":
        return Clustered.failed(prediction, str(prediction.reason))
    with logged("cluster", prediction.sample):
        return cluster_stage.cluster(adjusted, prediction, method)


def infer(adjusted: Adjusted, settings: Settings) -> Clustered:
    features = featurized(adjusted, [open_model(settings.model).card.recipe])
    return clustered(adjusted, predicted(features, settings), settings.clustering)
