import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options
from vafscope.errors import InputError


def train(
    output: Annotated[Path, typer.Option(help="The model file. Its calibration and checkpoint go beside it.")],
    tumours: Annotated[int, typer.Option(min=1000, help="How many tumours to simulate and learn from.")] = 60_000_000,
    device: Annotated[str, typer.Option(help="cpu, cuda, or auto for a GPU where there is one.")] = "auto",
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
) -> None:
    """Train a model. If interrupted, the same command resumes it."""
    if not all(map(find_spec, ("torch", "onnx", "onnxscript"))):
        raise InputError("Training needs PyTorch. Install vafscope with its `train` extra: pip install '.[train]'")
    from vafscope.train.lineage_recipe import Settings, train_lineage_model
    from vafscope.train.loop import Hardware

    checks = train_lineage_model(Settings(tumours, seed), Hardware.choose(device, options.cores(jobs)), output)
    print(
        f"Wrote {output}. {sum(check.holds for check in checks)} of {len(checks)} calibration checks hold.",
        file=sys.stderr,
    )
