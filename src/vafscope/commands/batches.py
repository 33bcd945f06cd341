"""`--batch FILE` runs a script once for each list of arguments in a JSON file, and starts Python only once."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from vafscope.run.failures import Shortage, on_shortage
from vafscope.support.errors import InputError, failure_reason
from vafscope.support.workers import in_workers

# As if it had been killed, so that a scheduler's rule for retrying holds.
_OUT_OF_MEMORY = 137
Invoke = Callable[[Sequence[str]], None]


def run_batch(invoke: Invoke, arguments: Sequence[str]) -> None:
    """`arguments` are the file, and those to add to each run.

    The pipeline's file is an object, since a lack of memory must not be recorded for good. If it names `set_aside`,
    the runs that lacked memory are listed there, for a second try. Otherwise the first such run ends the batch.
    """
    try:
        content = json.loads(Path(arguments[0]).read_bytes())
        runs = [[*map(str, run), *arguments[1:]] for run in (content["runs"] if isinstance(content, dict) else content)]
    except (LookupError, OSError, TypeError, ValueError) as error:
        raise InputError("--batch needs a JSON file that holds a list of lists of arguments.") from error
    if not isinstance(content, dict):
        for run in runs:
            invoke(run)
    elif listing := content.get("set_aside"):
        _setting_aside(invoke, runs, Path(listing))
    elif not all(_had_memory(invoke, run) for run in runs):
        print(f"Error: {failure_reason(MemoryError())}", file=sys.stderr)
        sys.exit(_OUT_OF_MEMORY)


def _setting_aside(invoke: Invoke, runs: list[list[str]], listing: Path) -> None:
    """The runs take place in a child, so that this process outlives the one that is killed."""
    finished = in_workers(partial(_had_memory, invoke), runs, 1, lambda _: False)
    short = [index for index, had_memory in enumerate(finished) if not had_memory]
    with on_shortage(Shortage.ASSUME):
        for index in short:
            invoke(runs[index])
    if short:
        listing.write_text("".join(f"{index}\n" for index in short))


def _had_memory(invoke: Invoke, run: Sequence[str]) -> bool:
    try:
        with on_shortage(Shortage.RAISE):
            invoke(run)
    except MemoryError:
        return False
    return True
