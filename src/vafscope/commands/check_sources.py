import json
from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def check_sources(
    sheet: Annotated[Path, typer.Argument(help="Sheet with the columns vcf and truth.")],
    output: Annotated[Path, typer.Option(help="The sources as JSON.")],
    base: options.Base = None,
) -> None:
    """List the filter's sources for a pipeline, without opening their files."""
    from vafscope.files.urls import location_text
    from vafscope.files.writing import protect_inputs, write_text
    from vafscope.filter.sources import read_sources_sheet
    from vafscope.read.sheet import sheet_path

    sources = read_sources_sheet(sheet, sheet_path(Path(), base) if base else None)
    protect_inputs([output], [sheet, *(path for source in sources for path in source.files)])
    write_text(output, json.dumps([vars(source) for source in sources], default=location_text, indent=1))
