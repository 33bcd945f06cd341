"""A sample's clones.tsv."""

from collections.abc import Iterator

from vafscope.core.result import Result
from vafscope.files import tsv
from vafscope.report.summary import interval_columns

_COLUMNS = ("clone", "origin", "mutations", *interval_columns("cell_fraction", None), "expected_mutations")


def sample_clone_lines(result: Result) -> Iterator[str]:
    rows = [
        [
            each.name,
            each.origin,
            each.mutations,
            *interval_columns("", each.cell_fraction).values(),
            each.expected_mutations,
        ]
        for each in result.clones
    ]
    return tsv.row_lines(_COLUMNS, rows)
