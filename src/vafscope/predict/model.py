"""Model files: an ONNX graph, with a card in its metadata that says what it is and how it was made."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any, Literal

import onnxruntime
from pydantic import BaseModel, ValidationError

from vafscope.arrays import Floats
from vafscope.errors import InputError
from vafscope.quantities import Quantity

CARD_KEY = "vafscope"
SHIPPED = Path(__file__).parent.parent / "models"
_MAX_BYTES = 200_000_000


class ModelCard(BaseModel):
    format_version: Literal[1] = 1
    recipe: Literal["lineage"]
    vafscope_version: str
    seed: int
    settings: dict[str, Any]
    quantities: list[Quantity]
    novelty_limit: float


class Model:
    """A trained network, run on one thread so that every route gives the same numbers."""

    def __init__(self, path: Path) -> None:
        remedy = "Give a file that `vafscope train` wrote, or the name of a shipped model."
        if not path.is_file():
            raise InputError(f"{path}: no such model. {remedy}")
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path.name}: too large to be a model (over {_MAX_BYTES // 10**6} MB). {remedy}")
        self.content = path.read_bytes()
        self.name = path.stem if path.parent == SHIPPED else "custom"
        self.checksum = hashlib.sha256(self.content).hexdigest()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(self.content, options, providers=["CPUExecutionProvider"])
            card = self._session.get_modelmeta().custom_metadata_map[CARD_KEY]
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise InputError(f"{path.name}: damaged, or not a vafscope evolution model. {remedy}") from error
        try:
            self.card = ModelCard.model_validate_json(card)
        except ValidationError as error:
            raise InputError(f"{path.name}: this model needs a newer vafscope, or is damaged. {remedy}") from error

    def run(self, rows: Floats) -> dict[str, Floats]:
        names = [output.name for output in self._session.get_outputs()]
        return dict(zip(names, self._session.run(None, {"features": rows}), strict=True))


def model_path(name: str) -> Path:
    """The file of a shipped model, or else `name` as a path."""
    shipped = {path.stem: path for path in SHIPPED.glob("*.onnx")}
    return shipped.get(name, Path(name))


@cache
def load_model(name: str = "default") -> Model:
    return Model(model_path(name))
