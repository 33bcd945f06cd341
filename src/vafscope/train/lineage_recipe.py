"""Training the default model, on tumours from the lineage simulator."""

from dataclasses import asdict, dataclass
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
import torch

from vafscope import __version__
from vafscope.files import write_text
from vafscope.predict.model import Model, ModelCard
from vafscope.predict.posterior import split_posteriors
from vafscope.quantities import QUANTITIES
from vafscope.simulate.histograms import simulate_examples
from vafscope.simulate.sets import Examples
from vafscope.train.calibration import Check, calibration_table, check_quantity, check_selection
from vafscope.train.export import export_model
from vafscope.train.loop import Hardware, Plan, fit
from vafscope.train.network import PosteriorNetwork

_CHUNK = 2**18
_TRAINING, _NOVELTY, _CALIBRATION = range(3)
# Share of the training mix that is allowed to look unusual.
_NOVEL_SHARE = 0.002


@dataclass(frozen=True)
class Settings:
    tumours: int
    seed: int = 1
    width: int = 256
    blocks: int = 4
    batch_size: int = 4096
    learning_rate: float = 2e-3


def train_lineage_model(settings: Settings, hardware: Hardware, output: Path) -> list[Check]:
    """Write the model to `output`, and its calibration beside it."""
    torch.manual_seed(settings.seed)
    network = PosteriorNetwork(QUANTITIES, settings.width, settings.blocks).to(hardware.device)
    chunks = ceil(settings.tumours / _CHUNK)
    plan = Plan(
        partial(_examples, settings.seed, _TRAINING, min(settings.tumours, _CHUNK)),
        chunks,
        settings.batch_size,
        partial(warm_then_decay, settings.learning_rate),
        identity=f"{__version__} {settings}",
    )
    checkpoint = output.with_name(output.name + ".checkpoint")
    loss = partial(network.loss, low_precision=hardware.low_precision)
    fit(network, loss, optimisers(network), plan, hardware, checkpoint)

    held_out = min(max(settings.tumours // 10, 2000), 200_000)
    rows = torch.from_numpy(_examples(settings.seed, _NOVELTY, held_out).features)
    network.learn_usual(rows)
    with torch.no_grad():
        novelty_limit = network(rows)[-1].quantile(1 - _NOVEL_SHARE).item()
    card = ModelCard(
        recipe="lineage",
        vafscope_version=__version__,
        seed=settings.seed,
        settings=asdict(settings),
        quantities=list(QUANTITIES),
        novelty_limit=novelty_limit,
    )
    export_model(network, rows[:2], network.output_names, card, output)
    checks = calibrate(Model(output), _examples(settings.seed, _CALIBRATION, held_out))
    write_text(output.with_suffix(".calibration.tsv"), calibration_table(checks))
    checkpoint.unlink()
    return checks


def calibrate(model: Model, examples: Examples) -> list[Check]:
    outputs = model.run(examples.features)
    posteriors = split_posteriors(outputs["posteriors"], model.card.quantities)
    checks = check_selection(1 - outputs["count"][:, 0], examples.counts)
    for quantity, truth in zip(model.card.quantities, examples.truth.T, strict=True):
        checks += check_quantity(quantity, posteriors[quantity.name], truth)
    return checks


def optimisers(network: PosteriorNetwork) -> list[torch.optim.Optimizer]:
    """Muon for the trunk's matrices, which it fits in fewer examples than Adam does, and Adam for the rest."""
    named = dict(network.named_parameters())
    matrices = [named.pop(name) for name in list(named) if name.startswith("trunk") and named[name].ndim == 2]
    return [
        torch.optim.Muon(matrices, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def warm_then_decay(peak: float, done: float) -> float:
    return peak * min(done / 0.02, 1, (1 - done) / 0.8)


def _examples(seed: int, stream: int, size: int, index: int = 0) -> Examples:
    return simulate_examples(np.random.default_rng([seed, stream, index]), size)
