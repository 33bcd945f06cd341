from pathlib import Path
from typing import Annotated

import typer


def featurize(
    adjusted: Annotated[Path, typer.Argument(help="The output of purity-adjust.")],
    output: Annotated[Path, typer.Option(help="Features as JSON, for predict.")],
) -> None:
    """Turn corrected VAFs into the histogram that a model reads."""
    from vafscope.featurize import featurize
    from vafscope.files import protect_inputs
    from vafscope.stage_files import read_adjusted, write_result

    protect_inputs([output], [adjusted])
    write_result(output, featurize(read_adjusted(adjusted)))
