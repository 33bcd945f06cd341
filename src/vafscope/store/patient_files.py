"""The files of a patient's folder."""

from collections.abc import Collection, Sequence
from pathlib import Path

from vafscope.core.patient import Patient
from vafscope.core.result import Result
from vafscope.files.reading import text_blocks
from vafscope.files.writing import write_text
from vafscope.patient.stage import Joined
from vafscope.report import patient_tables
from vafscope.report.patient_charts import patient_charts
from vafscope.report.patient_page import patient_page
from vafscope.report.structural import junction_lines
from vafscope.signatures.stage import Spectra
from vafscope.store import layout
from vafscope.store.figures import write_figures
from vafscope.store.migrations import migrated_patient
from vafscope.store.results import parse_record
from vafscope.store.spectrum_files import write_spectra


def write_patient(
    folder: Path,
    joined: Joined,
    results: Sequence[Result],
    spectra: Spectra,
    genes: Collection[str],
    figures: Sequence[str],
) -> None:
    record, charts = joined.record, patient_charts(joined, spectra, genes)
    write_spectra(folder, spectra)
    write_figures(folder, charts, figures)
    if record.clones:
        write_text(folder / layout.CLONES, patient_tables.clone_lines(record))
        write_text(folder / layout.TREE, patient_tables.newick(record))
        write_text(folder / layout.MUTATIONS, patient_tables.mutation_lines(joined))
    if record.junctions:
        write_text(folder / layout.STRUCTURAL, junction_lines(record))
    write_text(folder / layout.FOLLOWED, patient_tables.change_lines(record))
    write_text(folder / layout.PYCLONE, patient_tables.pyclone_lines(joined))
    write_text(folder / layout.PAGE, patient_page(joined, results, charts, spectra, genes, linked=True))
    write_text(folder / layout.PATIENT, record.model_dump_json() + "\n")


def read_patient(path: Path) -> Patient:
    return migrated_patient(parse_record(Patient, path, "".join(text_blocks(path)), "patient"))
