"""Writing a network as a model file."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch

from vafscope.files import write_bytes
from vafscope.predict.model import CARD_KEY, ModelCard


def export_model(
    network: torch.nn.Module, example: torch.Tensor, outputs: Sequence[str], card: ModelCard, path: Path
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            (example,),
            input_names=["features"],
            output_names=outputs,
            dynamic_shapes=({0: torch.export.Dim.DYNAMIC},),
            opset_version=18,
            dynamo=True,
            optimize=False,  # keeps the weights' names, by which they are loaded for further training
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter records stack traces, which hold the paths of the machine that trained.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    del graph.value_info[:]
    onnx.helper.set_model_props(model, {CARD_KEY: card.model_dump_json()})
    write_bytes(path, model.SerializeToString())
