"""Mutations from any variant file, told apart by content."""

from pathlib import Path

from vafscope.errors import InputError
from vafscope.read.calls import Calls
from vafscope.read.count_table import is_count_table, read_count_table
from vafscope.read.table import describe_opening, find_table
from vafscope.read.tumour_column import Wanted
from vafscope.read.vcf import read_vcf
from vafscope.read.vcf_text import is_vcf


def read_variants(path: Path, wanted: Wanted, ignore_filters: bool = False) -> Calls:
    if is_vcf(path):
        return read_vcf(path, wanted, ignore_filters)
    table = find_table(path, is_count_table)
    if table is None:
        raise InputError(
            f"{path.name}: not a VCF, a BCF, or a table with the columns alt_reads and depth. {describe_opening(path)}"
        )
    return read_count_table(table, wanted)
