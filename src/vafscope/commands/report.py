from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def report(
    results: Annotated[list[Path], typer.Argument(help="Each sample's result.json, in the order wanted.")],
    outdir: options.Outdir,
    mutations: Annotated[
        list[Path] | None,
        typer.Option(help="Each sample's table from cluster, in the same order.  [default: beside its result]"),
    ] = None,
) -> None:
    """Write summary.tsv and the HTML reports from finished samples."""
    from vafscope.finished import report_finished

    report_finished(results, mutations, outdir)
