"""Which of a file's samples is the tumour, and which its matched normal."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from vafscope.arrays import Integers
from vafscope.errors import InputError
from vafscope.read.callers import NORMAL_MARKS, TUMOUR_MARKS
from vafscope.read.vcf_text import Vcf

_REMEDY = "Name the tumour with --tumour, or in the sample sheet's `tumour` column."


@dataclass(frozen=True)
class Wanted:
    """The tumour to read: by its name in the file, or else by the sample's name if the file uses that."""

    tumour: str | None = None
    sample: str | None = None

    def match(self, names: Collection[str]) -> str | None:
        """The sample's entry in a file of purities or segments, which may use either name."""
        return next(filter(None, (same_sample(name, names) for name in (self.sample, self.tumour) if name)), None)

    def among(self, names: Sequence[str], file: str) -> str | None:
        if self.tumour is None:
            return same_sample(self.sample, names) if self.sample else None
        if self.tumour not in names:
            raise InputError(f"{file}: no sample is named '{self.tumour}'. The file has {listing(names)}.")
        return self.tumour


def same_sample(sample: str, names: Collection[str]) -> str | None:
    """The one name that stands for `sample`, allowing for what pipelines and TCGA barcodes add to it."""
    if sample in names:
        return sample
    decorated = re.compile(rf"(.+_)?{re.escape(sample)}(_vs_.+|\.tumou?r|\.bam)?", re.IGNORECASE)
    matches = [name for name in names if decorated.fullmatch(name)]
    if sample.startswith("TCGA-"):
        matches += [name for name in names if len(name) >= 12 and (name.startswith(sample) or sample.startswith(name))]
    return matches[0] if len(set(matches)) == 1 else None


def listing(names: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:most]) or "none"
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")


def several_tumours(file: str, names: Sequence[str]) -> InputError:
    return InputError(f"{file}: cannot tell which of {listing(names)} is the tumour. {_REMEDY}")


def declared_columns(vcf: Vcf, wanted: Wanted) -> tuple[int | None, int | None]:
    """The tumour's and the normal's columns, as far as the user and the header say."""
    names = vcf.samples
    if not names:
        return None, None
    tumours = _marked(vcf, TUMOUR_MARKS, ("tumor", "tumour"))
    normals = _marked(vcf, NORMAL_MARKS, ("normal",))
    tumour = wanted.among(names, vcf.file)
    if wanted.tumour is None and tumour in normals:  # a sample can be named like its normal by chance
        tumour = None
    if tumour is None and len(tumours) > 1:
        raise several_tumours(vcf.file, tumours)
    candidates = tumours or [name for name in names if name not in normals]
    if tumour is None and len(candidates) == 1:
        tumour = candidates[0]
    if len(names) == 2 and tumour and len(tumours) < 2:
        normals = [name for name in names if name != tumour]
    elif tumour in normals:
        raise InputError(f"{vcf.file}: the header says that '{tumour}' is the normal. {_REMEDY}")
    return (names.index(tumour) if tumour else None), (names.index(normals[0]) if normals else None)


def columns_from_reads(
    vcf: Vcf, counts: dict[int, Integers], tumour: int | None, normal: int | None
) -> tuple[int, int | None]:
    """Choose the tumour by its variant reads if nothing named it, and check the pair against the reads."""
    if tumour is None:
        if len(counts) == 2:
            first, second = counts
            for one, other in ((first, second), (second, first)):
                if _private(counts[one], counts[other]) > 3 * _private(counts[other], counts[one]):
                    return one, other
        raise several_tumours(vcf.file, vcf.samples)
    if normal is not None and _private(counts[normal], counts[tumour]) > 2 * _private(counts[tumour], counts[normal]):
        raise InputError(
            f"{vcf.file}: the variant reads are in '{vcf.samples[normal]}' and not in '{vcf.samples[tumour]}', "
            f"so tumour and normal look swapped. {_REMEDY}"
        )
    return tumour, normal


def _private(counts: Integers, others: Integers) -> int:
    """How many variants the first column supports far better than the second."""
    vaf, other_vaf = (alt / np.maximum(depth, 1) for alt, depth in (counts, others))
    return int(np.sum((counts[0] >= 2) & (vaf > 4 * other_vaf)))


def _marked(vcf: Vcf, marks: Sequence[str], fixed_names: Sequence[str]) -> list[str]:
    for mark in marks:
        found = {name.strip() for name in re.findall(mark, vcf.opening, re.MULTILINE)}
        if names := [name for name in vcf.samples if name in found]:
            return names
    return [name for name in vcf.samples if name.lower() in fixed_names]
