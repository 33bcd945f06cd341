from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def featurize(
    adjusted: Annotated[Path, typer.Argument(help="The output of purity-adjust.")],
    output: Annotated[Path, typer.Option(help="Features as JSON, for predict.")],
    model: Annotated[str | None, typer.Option(help="Only what this model reads.  [default: what any does]")] = None,
    keep_going: options.KeepGoing = False,
) -> None:
    """Turn corrected VAFs into the histogram that a model reads."""
    from vafscope.files.writing import protect_inputs
    from vafscope.run.stage_files import featurize_file

    protect_inputs([output], [adjusted])
    featurize_file(adjusted, model, output, keep_going)
