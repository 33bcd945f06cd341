"""The `vafscope` command, and the entry point of the scripts in `bin/`."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from vafscope import __version__
from vafscope.errors import InputError

COMMANDS = ("run", "check-sheet", "purity-adjust", "featurize", "predict", "cluster", "report", "simulate", "train")


def main(command: str | None = None, arguments: Sequence[str] | None = None) -> None:
    """Run `vafscope`, or one of its commands as a program of its own."""
    # The matrices are small, so threads would only overstep a task's cores and vary the last digits.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)
    for name in [command] if command else COMMANDS:
        app.command(name, no_args_is_help=True)(_function(name))
    if command is None:
        app.callback()(_vafscope)
    try:
        app(arguments, prog_name=command or "vafscope")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


def _function(command: str) -> Callable[..., None]:
    name = command.replace("-", "_")
    return getattr(import_module(f"vafscope.commands.{name}"), name)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vafscope {__version__}")
        raise typer.Exit


def _vafscope(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find selected subclones in tumours from somatic variant calls."""
