import json
from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def check_sheet(
    sheet: options.SheetOption,
    output: Annotated[Path | None, typer.Option(help="Also write the samples as JSON, for a pipeline.")] = None,
    purity_table: options.PurityTable = None,
    segments: options.CohortSegments = None,
    columns: options.Columns = None,
    group_by: options.GroupBy = None,
    base: options.Base = None,
    allow_urls: Annotated[bool, typer.Option("--allow-urls", help="For a pipeline, which fetches them.")] = False,
) -> None:
    """Report every fault of a sample sheet, without opening the files it lists."""
    from vafscope.cohort.grouping import check_group_column
    from vafscope.files.urls import location_text
    from vafscope.files.writing import protect_inputs, write_text
    from vafscope.read.sheet import read_sheet, sheet_path
    from vafscope.store.sample_list import sample_rows

    protect_inputs([output], [sheet, purity_table, segments])
    reading, start = options.read_options(None, columns), sheet_path(Path(), base) if base else None
    samples, notes = read_sheet(sheet, purity_table, segments, reading, start, group_by=group_by, allow_urls=allow_urls)
    check_group_column([sample.record for sample in samples], group_by)
    if output:
        protect_inputs([output], [path for sample in samples for path in sample.files])
        rows = sample_rows(samples, {"input": sheet, "purity_table": purity_table, "segments": segments})
        write_text(output, json.dumps(rows, default=location_text, indent=1))
    options.tell(f"Note: {note}" for note in notes)
    print(f"{sheet.name}: {len(samples)} samples, no faults.")
