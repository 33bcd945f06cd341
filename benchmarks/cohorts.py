"""What must hold in real cohorts and genomes, whose truth about selection is unknown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.accuracy import DATA
from benchmarks.common import MODEL, print_table
from vafscope.adjust.usable import Use
from vafscope.clones.stage import Clustered
from vafscope.core.clones import CLONAL
from vafscope.core.mutations import UNKNOWN
from vafscope.core.result import Result
from vafscope.core.samples import Sample, TumourFacts
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.sheet import read_sheet
from vafscope.run.sample import Settings, infer, read_and_adjust

COHORTS = DATA.parent / "cohorts"
_TCGA = COHORTS / "tcga"
_FAR = 1.5  # the factor by which a measured purity is seldom off


def analysed(sample: Sample) -> Clustered:
    return infer(read_and_adjust(sample, ReadOptions()), Settings(MODEL))


def tcga(with_segments: bool) -> list[Sample]:
    segments = _TCGA / "OV.segments.tsv.gz" if with_segments else None
    samples = read_sheet(_TCGA / "sheet.csv", _TCGA / "absolute_purity.tsv", segments, ReadOptions())[0]
    return [sample for sample in samples if sample.facts.purity and (sample.segments or not with_segments)]


def _doubling_row(name: str, samples: Sequence[Sample], results: Sequence[Result]) -> list[object]:
    doubled = np.array([bool(sample.facts.doublings) for sample in samples])
    calls = np.array([result.call for result in results])
    assessed = calls != "not_assessable"
    moved = [abs(np.log(result.purity.used / result.purity.given)) > np.log(_FAR) for result in results]
    selected = (float(np.mean(calls[assessed & kind] == "selection")) for kind in (doubled, ~doubled))
    shares = (float(np.mean(calls == call)) for call in ("neutral", "inconclusive", "not_assessable"))
    return [name, len(results), *selected, *shares, float(np.mean(moved))]


def _tp53_is_clonal(analyses: Sequence[Clustered]) -> list[bool]:
    clones = np.concatenate([each.clone[each.adjusted.mutations.gene == "TP53"] for each in analyses])
    return (clones[clones != UNKNOWN] == CLONAL).tolist()


def _ovarian_rows(without: dict[str, Clustered], label: str, segmented: dict[str, Clustered]) -> Iterator[list[object]]:
    called = [segmented[name].result for name in segmented if without[name].result.call == "selection"]
    kept = sum(result.prediction is not None and result.prediction.p_selection > 0.5 for result in called)
    yield [f"Calls from {label} that keep p above 0.5 with segments", f"{kept} of {len(called)}"]
    clonal = _tp53_is_clonal([without[name] for name in segmented])
    yield [f"TP53 mutations that are clonal, from {label}", f"{sum(clonal)} of {len(clonal)}"]


def _genome_rows() -> Iterator[list[object]]:
    folder = COHORTS / "colo829"
    variants, segments = (next(folder.glob(pattern)) for pattern in ("*.vcf.gz", "*.cnv.somatic.tsv"))
    colo = analysed(Sample("COLO829", variants, TumourFacts(0.99), segments=segments))
    odd = colo.adjusted.mutations.chrom[colo.adjusted.use == Use.SUSPECTED_COPY_NUMBER_CHANGE]
    yield ["COLO829 with segments", colo.result.call, f"left out: {', '.join(dict.fromkeys(odd)) or 'no region'}"]
    relapse = analysed(Sample("R2", COHORTS / "leukaemia/SJETV010_R2.tsv.gz")).result
    yield ["SJETV010_R2 without a purity", relapse.call, f"purity {relapse.purity.used:.2f}"]


def run() -> None:
    print_table(["Genome", "Call", ""], _genome_rows())
    samples = tcga(with_segments=False)
    inputs = {
        "purity and ploidy": samples,
        "purity alone": [replace(sample, facts=TumourFacts(sample.facts.purity)) for sample in samples],
    }
    analyses = {label: {sample.name: analysed(sample) for sample in given} for label, given in inputs.items()}
    header = ["TCGA, given", "Tumours", "selection if doubled", "selection if not", "neutral", "inconclusive"]
    rows = (
        _doubling_row(label, samples, [each.result for each in found.values()]) for label, found in analyses.items()
    )
    print_table([*header, "not_assessable", f"Purity moved by {_FAR}"], rows)

    segmented = {sample.name: analysed(sample) for sample in tcga(with_segments=True)}
    ovarian = [row for label, found in analyses.items() for row in _ovarian_rows(found, label, segmented)]
    clonal = _tp53_is_clonal(list(segmented.values()))
    print_table(
        ["OV", ""], [*ovarian, ["TP53 mutations that are clonal, with segments", f"{sum(clonal)} of {len(clonal)}"]]
    )
