"""Find selected subclones in tumours from somatic variant calls."""

from typing import TYPE_CHECKING

from vafscope.errors import InputError

if TYPE_CHECKING:
    from vafscope.api import Analysis, Figure, analyse

__version__ = "0.1.0"
__all__ = ["Analysis", "Figure", "InputError", "__version__", "analyse"]


def __getattr__(name: str) -> object:
    """The API is loaded on first use, so that commands start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'vafscope' has no attribute '{name}'")
    from vafscope import api

    return getattr(api, name)
