from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def cluster(
    adjusted: Annotated[Path, typer.Argument(help="The output of purity-adjust.")],
    prediction: Annotated[Path, typer.Argument(help="The output of predict.")],
    output: Annotated[Path, typer.Option(help="Table of mutations with their clones and cell fractions.")],
    result: Annotated[Path | None, typer.Option(help="The finished result as JSON, for report.")] = None,
    clones: Annotated[Path | None, typer.Option(help="Table of the clones, with their origins.")] = None,
    packed: Annotated[Path | None, typer.Option(help="The mutations as arrays, for report.", hidden=True)] = None,
    clustering: options.Clustering = None,
    keep_going: options.KeepGoing = False,
) -> None:
    """Fit the purity and the clones, give each mutation its cell fraction, and make the call."""
    from vafscope.files.writing import protect_inputs
    from vafscope.run.stage_files import ClusterOutputs, cluster_file

    outputs = ClusterOutputs(output, result, clones, packed)
    protect_inputs(outputs, [adjusted, prediction])
    finished = cluster_file(adjusted, prediction, clustering, outputs, keep_going)
    options.tell([f"{finished.call}: {finished.reason}"])
