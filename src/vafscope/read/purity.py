"""Tables of purities by sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vafscope.core.samples import Sample, TumourFacts
from vafscope.files.remembered import remembered
from vafscope.files.rows import MISSING, Rows
from vafscope.files.table import Table, column_key, describe_opening, find_table
from vafscope.read.facts import FACT_KEYS, PURITY_KEYS, facts_beside, is_purity_value, parse_purity, purity_cells
from vafscope.read.sample_column import GROUP_KEYS, NORMAL_KEYS, PATIENT_KEYS, SAMPLE_KEYS, row_labels
from vafscope.read.sample_names import Labels, qualified_labels
from vafscope.support.errors import InputError

# Besides the usual ones: the names in TCGA's ABSOLUTE and ASCAT tables, and short headings.
_NAME_KEYS = (*SAMPLE_KEYS, "array", "name", "barcodetumour", "id", "barcode", "tumour", "tumor")
# facets-suite fits twice, and its second, finer run takes the first one's purity as its start.
_RUN_TYPE, _SECOND_RUN = "runtype", "hisens"


@dataclass(frozen=True)
class PurityTable:
    file: str
    rows: Rows
    purities: list[str]  # as written
    labels: Labels  # every name that the table gives each sample
    rows_of: dict[str, list[int]]

    @property
    def has_one_sample(self) -> bool:
        return all(len(rows) == len(self.rows) for rows in self.rows_of.values())

    def facts(self, label: str) -> TumourFacts:
        rows = self.rows_of[label]
        if _RUN_TYPE in self.rows:
            rows = [row for row in rows if self.rows.cells[_RUN_TYPE][row].lower() != _SECOND_RUN] or rows
        purities = set()
        for row in rows:
            try:
                purities.add(parse_purity(self.purities[row]))
            except ValueError as error:
                raise InputError(f"{self.file}, line {self.rows.lines[row]}: {error}.") from error
        if len(purities) > 1:
            raise InputError(f"{self.file}: '{label}' has several purities. Keep one.")
        return facts_beside(purities.pop(), {key: cells[rows[0]] for key, cells in self.rows.cells.items()})

    def text(self, label: str, keys: Sequence[str]) -> str | None:
        cells = (self.rows.cells[key][self.rows_of[label][0]] for key in keys if key in self.rows)
        return next((cell for cell in cells if cell.lower() not in MISSING), None)


def name_keys(table: Table) -> list[str]:
    """The columns that name the samples. Without a usual one, it is the first column or the patient's."""
    usual = [key for key in _NAME_KEYS if key in table.keys]
    return usual or _first_text_column(table) or [key for key in PATIENT_KEYS if key in table.keys][:1]


@remembered
def read_purity_table(path: Path) -> PurityTable:
    table = find_table(path, lambda keys: keys & set(PURITY_KEYS))
    keys = name_keys(table) if table else []
    if not table or not keys:
        raise InputError(f"{path.name}: a purity table needs the columns sample and purity. {describe_opening(path)}")
    patient_key = table.first_of(*PATIENT_KEYS)
    others = [key for key in table.keys if table.keys.count(key) == 1]
    rows = table.read([*FACT_KEYS, *GROUP_KEYS, *NORMAL_KEYS, *keys, patient_key, _RUN_TYPE, *others])
    rows_of: dict[str, dict[int, None]] = {}
    patient_of: dict[str, str] = {}
    for key in keys:
        labels, patients = qualified_labels(*row_labels(rows, key, patient_key))
        patient_of |= patients
        for row, label in enumerate(labels):
            rows_of.setdefault(label, {})[row] = None
    rows_of.pop("", None)
    purities = purity_cells(table, rows, table.first_of(*PURITY_KEYS))
    listed = {label: list(found) for label, found in rows_of.items()}
    return PurityTable(path.name, rows, purities, Labels(listed, patient_of), listed)


def with_table_purity(sample: Sample, path: Path, group_by: str | None = None) -> Sample:
    """The sample, with what the cohort's table adds to it. This is the one way from such a table to a sample.

    Of the table's other columns, only `group_by` is carried along.
    """
    table = read_purity_table(path)
    label = table.labels.find(sample.names, own_file=False)
    if label:
        sample = _described(sample, table, label, group_by)
    has_own = sample.facts.purity is not None or sample.purity_file is not None
    try:
        listed = table.facts(label) if label else TumourFacts()
    except InputError:
        # As its purity file, the table gives the same error again, and then fails this sample alone.
        return sample if has_own else replace(sample, purity_file=path)
    if sample.purity_file:
        return sample
    sample = replace(sample, facts=sample.facts.completed_by(listed))
    if sample.facts.purity is None:
        lack = "gives no purity for" if label else "does not list"
        return replace(sample, notes=(*sample.notes, f"The purity table {lack} this sample."))
    return sample


def _described(sample: Sample, table: PurityTable, label: str, group_by: str | None) -> Sample:
    carried = dict(sample.carried)
    in_sheet = group_by and column_key(group_by) in map(column_key, carried)
    if group_by and not in_sheet and (value := table.text(label, [column_key(group_by)])):
        carried[group_by] = value
    return replace(
        sample,
        group=sample.group or table.text(label, GROUP_KEYS),
        normal=sample.normal or table.text(label, NORMAL_KEYS),
        patient=sample.patient or table.text(label, PATIENT_KEYS),
        time=sample.time or table.text(label, ["time"]),
        carried=carried,
    )


def _first_text_column(table: Table) -> list[str]:
    """A table with a row per sample starts with their names, under whatever heading."""
    key = table.keys[0]
    if key in FACT_KEYS:
        return []
    names = table.read([key]).cells[key]
    return [key] if len(set(names)) == len(names) > 1 and not all(map(is_purity_value, names)) else []
