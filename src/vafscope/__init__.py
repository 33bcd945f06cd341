"""Find selected subclones in tumours from somatic variant calls."""

from importlib import import_module
from typing import TYPE_CHECKING

from vafscope.support.errors import InputError
from vafscope.support.version import __version__

if TYPE_CHECKING:
    from vafscope.api.cohort import CohortAnalysis, analyse_cohort
    from vafscope.api.filtering import filter_calls
    from vafscope.api.patient import PatientAnalysis, analyse_patient
    from vafscope.api.sample import Analysis, analyse
    from vafscope.api.values import Figure

__all__ = [
    "Analysis",
    "CohortAnalysis",
    "Figure",
    "InputError",
    "PatientAnalysis",
    "__version__",
    "analyse",
    "analyse_cohort",
    "analyse_patient",
    "filter_calls",
]


def __getattr__(name: str) -> object:
    """The API is loaded on first use, so that commands start quickly."""
    for part in ("values", "sample", "patient", "cohort", "filtering") if name in __all__ else ():
        if hasattr(module := import_module(f"vafscope.api.{part}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'vafscope' has no attribute '{name}'")
