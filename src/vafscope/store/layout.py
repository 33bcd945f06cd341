"""The names of the files in an output folder."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from vafscope.core.clones import SUBCLONES
from vafscope.core.samples import folder_name
from vafscope.support.limits import MAX_PLOTTED_BIOPSIES

RESULT, MUTATIONS, PAGE, SUMMARY = "result.json", "mutations.tsv.gz", "report.html", "summary.tsv"
CLONES_VCF, PYCLONE, FOLLOWED = "clones.vcf.gz", "pyclone_vi.tsv", "clones_followed.tsv"
PATIENT, CLONES, TREE = "patient.json", "clones.tsv", "tree.nwk"
STRUCTURAL = "structural.tsv"
FILTERED, FILTERED_STRUCTURAL = "filtered.vcf.gz", "filtered.sv.vcf.gz"
COHORT, COMPARISONS, GENES = "cohort.tsv", "comparisons.tsv", "genes.tsv"
SBS6, SBS96, SIGNATURES = "spectra.SBS6.tsv", "spectra.SBS96.tsv", "signatures.tsv"
MULTIQC = "multiqc/vafscope_mqc.json"
MANIFEST = "pipeline_info/outputs.txt"
VERSIONS = "pipeline_info/software_versions.yml"

_SPECTRA = (SBS6, SBS96, SIGNATURES)
_COHORT_FILES = (SUMMARY, PAGE, COHORT, COMPARISONS, GENES, MUTATIONS, MULTIQC, VERSIONS)
_SAMPLE_FILES = (RESULT, MUTATIONS, PAGE, CLONES_VCF, f"{CLONES_VCF}.tbi", CLONES, PYCLONE, STRUCTURAL, *_SPECTRA)
_FILTERED_FILES = (FILTERED, FILTERED_STRUCTURAL)
_PATIENT_FILES = (PAGE, FOLLOWED, PYCLONE, PATIENT, CLONES, TREE, MUTATIONS, STRUCTURAL, *_SPECTRA)
_PATIENT_FIGURES = ("tree", "map", "fish", "spectra")
_COHORT_FIGURES = ("share_selected", "subclone_size", "fitness", "mutation_rate")
_SAMPLE_FIGURES = (
    *("histogram", "genome", "structural", "mutation_rate", "power", "clones", "spectra"),
    *(f"subclone{rank}_{name}" for rank in SUBCLONES for name in ("cell_fraction", "fitness", "emergence")),
)


def sample_folder(name: str) -> str:
    return f"samples/{folder_name(name)}"


def patient_folder(name: str) -> str:
    return f"patients/{folder_name(name)}"


def figure_files(figures: Iterable[str], formats: Sequence[str]) -> list[str]:
    return [f"figures/{figure}.{suffix}" for figure in figures for suffix in formats]


def owner_of(name: str) -> str:
    """The folder of the sample or patient that a file belongs to, or empty text for the cohort's."""
    parts = name.split("/")
    return "/".join(parts[:2]) if parts[0] in ("samples", "patients") and len(parts) > 2 else ""


def is_in_layout(name: str) -> bool:
    """Whether vafscope could have written a file of this name. No other is ever removed, whatever a manifest says."""
    owner = owner_of(name)
    inner = name.removeprefix(f"{owner}/") if owner else name
    known = inner in (*_COHORT_FILES, *_SAMPLE_FILES, *_FILTERED_FILES, *_PATIENT_FILES)
    return (
        (known or bool(re.fullmatch(r"figures/\w+\.(svg|pdf|png)", inner)))
        and not owner.endswith(("/", "/.", "/.."))
        and "\0" not in name
    )


def planned_files(samples: Sequence[tuple[str, str | None]], filtered: bool, formats: Sequence[str]) -> list[str]:
    """Every file that a run on these samples, each with its patient, may write."""
    planned = [*_COHORT_FILES, *figure_files(_COHORT_FIGURES, formats)]
    own = [*_SAMPLE_FILES, *(_FILTERED_FILES if filtered else ()), *figure_files(_SAMPLE_FIGURES, formats)]
    for folder in (sample_folder(name) for name, _ in samples):
        planned += [f"{folder}/{name}" for name in own]
    for patient, biopsies in with_several_biopsies(patient for _, patient in samples).items():
        pairs = [f"pair{number + 1}" for number in range(math.comb(min(biopsies, MAX_PLOTTED_BIOPSIES), 2))]
        planned += [
            f"{patient_folder(patient)}/{name}"
            for name in (*_PATIENT_FILES, *figure_files([*_PATIENT_FIGURES, *pairs], formats))
        ]
    return planned


def with_several_biopsies(patients: Iterable[str | None]) -> dict[str, int]:
    return {patient: count for patient, count in Counter(patients).items() if patient and count > 1}
