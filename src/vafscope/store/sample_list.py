"""Samples for other programs: as a sheet, and as the JSON that the pipeline reads."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from vafscope.core.samples import Sample
from vafscope.files.tsv import guarded
from vafscope.read.sheet import sheet_path


def sheet_text(samples: Sequence[Sample]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["sample", "vcf", "purity", "segments", "patient", "tumour"])
    for sample in samples:
        cells = (sample.name, sample.variants, sample.purity_file, sample.segments, sample.patient, sample.tumour)
        writer.writerow([guarded(str(cell or "")) for cell in cells])
    return text.getvalue()


def sample_rows(samples: Sequence[Sample], given: Mapping[str, Path | None]) -> list[dict[str, object]]:
    """`given` has the files that options named. A pipeline stages those, so `given_as` tells it which they were."""
    option_of = {sheet_path(Path(), str(path)): option for option, path in given.items() if path}
    rows: list[dict[str, object]] = []
    for sample in samples:
        files = {
            "vcf": sample.variants,
            "segments": sample.segments,
            "sv_vcf": sample.structural,
            "purity_file": sample.purity_file,
            "bam": sample.alignments,
            "targets": sample.targets,
        }
        # As text, since a pipeline's JSON parser may round a number.
        facts = {name: None if value is None else str(value) for name, value in sample.facts._asdict().items()}
        names = {"sample": sample.name, "patient": sample.patient, "tumour": sample.tumour, "normal": sample.normal}
        given_as = {column: option_of[path] for column, path in files.items() if path in option_of}
        rest = {
            "group": sample.group,
            "time": sample.time,
            "carried": sample.carried,
            "notes": sample.notes,
            "given_as": given_as,
        }
        rows.append({**names, **files, **facts, **rest})
    return rows
