from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import filter_options, options


def tlsub_filter(
    vcf: Annotated[Path, typer.Argument(help="Raw or filtered calls, as VCF or BCF.")],
    output: Annotated[Path, typer.Option(help="The same records with our verdict; bgzip if it ends in .gz.")],
    sources: filter_options.Sources = None,
    pairs: filter_options.SourcePairs = None,
    model: Annotated[
        list[str] | None, typer.Option(help="mutect2, lumpy, freebayes, or a file from `train --sources`; repeatable.")
    ] = None,
    method: filter_options.Method = None,
    threshold: filter_options.Threshold = 0.5,
    overrule: filter_options.Overrule = None,
    tumour: options.Tumour = None,
    sample: Annotated[str | None, typer.Option(help="The sample's name, in case the file uses it.")] = None,
    patient: options.Patient = None,
    normal: options.Normal = None,
    sv_vcf: Annotated[Path | None, typer.Option(help="The same sample's structural calls.")] = None,
    sv_output: Annotated[Path | None, typer.Option(help="Where those go.")] = None,
    keep_going: options.KeepGoing = False,
    seed: options.Seed = 1,
) -> None:
    """Give each call its probability of being true, and flag the false ones."""
    if not (sources or pairs or model):
        raise typer.BadParameter("give --sources or --model")
    if (sv_vcf is None) != (sv_output is None):
        raise typer.BadParameter("--sv-vcf and --sv-output go together")
    from vafscope.core.samples import SampleNames
    from vafscope.files.writing import protect_inputs
    from vafscope.filter.stage import Filtering, gather_filters
    from vafscope.run.filtering import filter_files

    labelled = filter_options.source_files(sources, pairs)
    protect_inputs([output, sv_output], [vcf, sv_vcf, sources, *filter_options.filter_inputs(model or (), labelled)])
    flags = filter_options.overruled_flags(overrule)
    filtering = Filtering(gather_filters(model or (), labelled, method, seed), threshold, flags)
    files = [(vcf, output), *([(sv_vcf, sv_output)] if sv_vcf and sv_output else [])]
    options.tell(filter_files(filtering, files, SampleNames(tumour, sample, patient, normal), keep_going))
