"""The models that come with vafscope."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


def model_path(name: str) -> Path:
    """The file of a shipped evolution model, or else `name` as a path."""
    return _shipped("onnx").get(name) or Path(name)


def filter_model_path(name: str) -> Path:
    return _shipped("npz").get(name.lower()) or Path(name)


@cache
def _shipped(ending: str) -> dict[str, Path]:
    return {path.stem: path for path in FOLDER.glob(f"*.{ending}")}
