"""Which of a file's samples is the tumour, and which its matched normal."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vafscope.core.samples import SampleNames
from vafscope.files.rows import MISSING
from vafscope.read.callers import NORMAL_MARKS, TUMOUR_MARKS, Layout
from vafscope.read.sample_names import NAME_THE_TUMOUR, Labels, find_tumour, listing, several_tumours
from vafscope.read.vcf_counts import read_counts
from vafscope.read.vcf_text import Vcf, open_vcf
from vafscope.support.arrays import Integers
from vafscope.support.errors import InputError

# One read can be an error.
_MIN_READS = 2
# A column supports a variant far better than another at this many times the VAF. Tumour cells in a normal give less.
_FAR_BETTER = 4
# An unnamed tumour must hold this many times more such variants, and a named one is doubted at the second figure.
_CLEAR_TUMOUR, _CLEAR_SWAP = 3, 2
# Somatic callers let few germline variants through, while two biopsies share far more than this.
_MAX_SHARED_WITH_NORMAL = 0.15


class Columns(NamedTuple):
    tumour: int | None
    normal: int | None
    normal_is_named: bool = False  # by the user or the header, and not merely the other column


def declared_columns(vcf: Vcf, names: SampleNames) -> Columns:
    """The tumour's and the normal's columns, as far as the user and the header say."""
    samples = vcf.samples
    if not samples:
        return Columns(None, None)
    tumours = marked_tumours(vcf)
    normals = _marked(vcf, NORMAL_MARKS, ("normal",))
    if given := _given_normal(vcf, names, tumours, normals):
        normals = [given]
    tumour = find_tumour(Labels(samples), names, vcf.file) or _after_unknown_patient(names.sample, names, samples)
    if names.tumour is None and tumour in normals:  # a sample can be named like its normal by chance
        tumour = None
    if tumour is None and len(tumours) > 1:
        raise several_tumours(vcf.file, tumours)
    candidates = tumours or [name for name in samples if name not in normals]
    if tumour is None and len(candidates) == 1:
        tumour = candidates[0]
    normal = next(iter(normals), None)
    if len(samples) == 2 and tumour and len(tumours) < 2 and not given:
        normal = next((name for name in samples if name != tumour), None)
    elif tumour in normals:
        raise InputError(f"{vcf.file}: '{tumour}' is named as the normal. {NAME_THE_TUMOUR}")
    return Columns(
        samples.index(tumour) if tumour else None, samples.index(normal) if normal else None, normal in normals
    )


def tumour_and_normal(
    vcf: Vcf, path: Path, names: SampleNames, layouts: Sequence[Layout]
) -> tuple[int | None, int | None]:
    """Where nothing names the tumour, the file is read once more for the column with the variant reads."""
    tumour, normal, _ = declared_columns(vcf, names)
    if tumour is not None or not vcf.samples:
        return tumour, normal
    if len(vcf.samples) > 2:
        raise several_tumours(vcf.file, vcf.samples)
    by_column = [[read_counts(records, column, layouts) for column in (0, 1)] for records in open_vcf(path).batches]
    return columns_from_reads(vcf, dict(enumerate(np.concatenate(by_column, axis=2))), None, None)


def marked_tumours(vcf: Vcf) -> list[str]:
    return _marked(vcf, TUMOUR_MARKS, ("tumor", "tumour"))


def header_names_a_normal(header: str) -> bool:
    """This holds also after the normal's column has been cut away."""
    found = (name.strip().lower() for mark in NORMAL_MARKS for name in re.findall(mark, header, re.MULTILINE))
    return any(name not in MISSING for name in found)


def looks_like_a_normal(counts: Integers, tumour_counts: Integers) -> bool:
    """Whether a column lacks most of the tumour's somatic calls. Another tumour of the patient shares its trunk."""
    covered = (counts[1] > 0) & (tumour_counts[0] >= _MIN_READS)
    vaf, tumour_vaf = (alt / np.maximum(depth, 1) for alt, depth in (counts, tumour_counts))
    shared = covered & (counts[0] >= _MIN_READS) & (_FAR_BETTER * vaf >= tumour_vaf)
    return bool(covered.any() and shared.sum() <= _MAX_SHARED_WITH_NORMAL * covered.sum())


def _given_normal(vcf: Vcf, names: SampleNames, tumours: Sequence[str], normals: Sequence[str]) -> str | None:
    """The column that the user named. Many callers head it NORMAL whatever its name, and then the header decides."""
    if not names.normal:
        return None
    normal = SampleNames(sample=names.normal, patient=names.patient)
    found = Labels(vcf.samples).find(normal) or _after_unknown_patient(names.normal, names, vcf.samples)
    if found in tumours:
        raise InputError(f"{vcf.file}: the header says that '{found}' is a tumour. Correct the `normal` column.")
    if found is None and not normals and len(vcf.samples) > max(len(tumours), 2):
        raise InputError(f"{vcf.file}: no sample is named '{names.normal}'. The file has {listing(vcf.samples)}.")
    return found


def _after_unknown_patient(name: str | None, names: SampleNames, samples: Sequence[str]) -> str | None:
    """sarek heads the columns `patient_sample`. Without the patient's name, that serves if they share one."""
    if not name or names.patient:
        return None
    matches = [sample for sample in samples if sample.casefold().endswith(f"_{name.casefold()}")]
    if len(matches) != 1:
        return None
    prefix = matches[0][: -len(name)]
    return matches[0] if all(sample.startswith(prefix) for sample in samples) else None


def columns_from_reads(
    vcf: Vcf, counts: dict[int, Integers], tumour: int | None, normal: int | None
) -> tuple[int, int | None]:
    """Choose the tumour by its variant reads if nothing named it, and check the pair against the reads."""
    if tumour is None:
        if len(counts) == 2:
            first, second = counts
            for one, other in ((first, second), (second, first)):
                if _private(counts[one], counts[other]) > _CLEAR_TUMOUR * _private(counts[other], counts[one]):
                    return one, other
        raise several_tumours(vcf.file, vcf.samples)
    if normal is not None and _private(counts[normal], counts[tumour]) > _CLEAR_SWAP * _private(
        counts[tumour], counts[normal]
    ):
        raise InputError(
            f"{vcf.file}: the variant reads are in '{vcf.samples[normal]}' and not in '{vcf.samples[tumour]}', "
            f"so tumour and normal look swapped. {NAME_THE_TUMOUR}"
        )
    return tumour, normal


def _private(counts: Integers, others: Integers) -> int:
    """How many variants the first column supports far better than the second."""
    vaf, other_vaf = (alt / np.maximum(depth, 1) for alt, depth in (counts, others))
    return int(np.sum((counts[0] >= _MIN_READS) & (vaf > _FAR_BETTER * other_vaf)))


def _marked(vcf: Vcf, marks: Sequence[str], fixed_names: Sequence[str]) -> list[str]:
    for mark in marks:
        found = {name.strip() for name in re.findall(mark, vcf.opening, re.MULTILINE)}
        if names := [name for name in vcf.samples if name in found]:
            return names
    return [name for name in vcf.samples if name.lower() in fixed_names]
