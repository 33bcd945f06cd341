"""The training loop: resumable, on any device, over chunks of examples made on demand."""

import pickle
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.utils.data import DataLoader, Dataset

from vafscope.errors import InputError
from vafscope.files import atomic
from vafscope.progress import track

Chunk = Sequence[np.ndarray]


@dataclass(frozen=True)
class Hardware:
    device: str = "cpu"
    threads: int = 1
    workers: int = 0  # processes that simulate while the network trains

    @classmethod
    def choose(cls, device: str, cores: int) -> "Hardware":
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        if device != "cpu" and not (re.fullmatch(r"cuda(:\d+)?", device) and torch.cuda.is_available()):
            raise InputError(f"--device {device}: PyTorch finds no such device. Use cpu.")
        # On a CPU, simulating takes half as long as learning. A GPU waits for the simulators.
        workers = cores - 1 if device != "cpu" else (cores + 1) // 3
        return cls(device, cores - workers, workers)

    @property
    def low_precision(self) -> bool:
        """bfloat16 is twice as fast where the processor has it, and far slower where it is emulated."""
        if self.device.startswith("cuda"):
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return self.device == "cpu" and torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True)
class Plan:
    """What to train on. Chunk i must depend on i alone, so that a resumed run equals an unbroken one."""

    chunk: Callable[[int], Chunk]
    chunks: int
    batch_size: int
    learning_rate: Callable[[float], float]  # by the share of training done
    identity: str  # the settings, which a checkpoint must share


class _Chunks(Dataset[Chunk]):
    def __init__(self, plan: Plan, first: int) -> None:
        self.make, self.first, self.size = plan.chunk, first, plan.chunks - first

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Chunk:
        with threadpool_limits(1, "blas"):
            return list(self.make(self.first + index))


def fit(
    network: torch.nn.Module,
    loss: Callable[..., torch.Tensor],
    optimisers: Sequence[torch.optim.Optimizer],
    plan: Plan,
    hardware: Hardware,
    checkpoint: Path,
) -> None:
    """Train `network` in place, saving to `checkpoint` after every chunk and starting from it if it exists."""
    torch.set_num_threads(hardware.threads)
    parts: list[Any] = [network, *optimisers]
    done = _resume(checkpoint, parts, plan.identity) if checkpoint.exists() else 0
    loader = DataLoader(_Chunks(plan, done), batch_size=None, num_workers=hardware.workers)
    network.train()
    for index, chunk in enumerate(track(loader, "Training", plan.chunks, done), done):
        batches = list(zip(*(part.to(hardware.device).split(plan.batch_size) for part in chunk), strict=True))
        for step, batch in enumerate(batches):
            network.zero_grad()
            loss(*batch).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            for optimiser in optimisers:
                for group in optimiser.param_groups:
                    group["lr"] = plan.learning_rate((index + (step + 0.5) / len(batches)) / plan.chunks)
                optimiser.step()
        with atomic(checkpoint) as partial, partial.open("wb") as handle:
            torch.save({"identity": plan.identity, "done": index + 1, "parts": [p.state_dict() for p in parts]}, handle)
    network.cpu().eval()


def _resume(checkpoint: Path, parts: list[Any], identity: str) -> int:
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        same = saved["identity"] == identity
    except (OSError, RuntimeError, EOFError, KeyError, TypeError, pickle.UnpicklingError) as error:
        raise InputError(f"{checkpoint}: not a readable checkpoint. Delete it to start again.") from error
    if not same:
        raise InputError(f"{checkpoint}: left by a run with other settings. Repeat those, or delete it to start again.")
    for part, state in zip(parts, saved["parts"], strict=True):
        part.load_state_dict(state)
    return saved["done"]
