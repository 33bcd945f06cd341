"""The `vafscope` command, and the entry point of the scripts in `bin/`."""

import atexit
import gc
import inspect
import logging
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from vafscope.support.errors import failure_reason
from vafscope.support.version import __version__

_log = logging.getLogger("vafscope")
COMMANDS = (
    "run",
    "samplesheet",
    "check-sheet",
    "extract",
    "purity-adjust",
    "featurize",
    "predict",
    "cluster",
    "patient",
    "report",
    "publish",
    "tlsub-filter",
    "evaluate-filter",
    "label",
    "check-sources",
    "plant-variants",
    "simulate",
    "train",
    "select-model",
)


def _show_log(wanted: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(message)s" if wanted else None))
    _log.handlers = [handler]
    _log.setLevel(logging.DEBUG if wanted else logging.WARNING)


def _start_debugging(wanted: bool) -> bool:
    if wanted:
        _show_log(True)
        _log.debug("vafscope %s, Python %s: %s", __version__, sys.version.split()[0], " ".join(sys.argv[1:]))
    return wanted


Debug = Annotated[
    bool,
    typer.Option(
        "--debug", envvar="VAFSCOPE_DEBUG", callback=_start_debugging, help="Log each step, and show tracebacks."
    ),
]


def main(command: str | None = None, arguments: Sequence[str] | None = None) -> None:
    """Run `vafscope`, or one of its commands as a program of its own."""
    # The matrices are small, so threads would only overstep a task's cores and vary the last digits.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    # Readers make millions of small lists, none in a cycle, and the default would scan them again and again.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    program = command or "vafscope"
    # Building every command's options would take longer than some commands do.
    if command is None and arguments and arguments[0] in COMMANDS:
        command = arguments.pop(0)
        program += f" {command}"
    _show_log(False)
    try:
        if arguments == ["--version"]:
            print(f"vafscope {__version__}")
        elif command and arguments[:1] == ["--batch"]:
            from vafscope.commands.batches import run_batch

            run_batch(partial(_invoke, command, program), arguments[1:])
        else:
            _invoke(command, program, arguments)
    except Exception as error:
        _log.debug("stopped", exc_info=True)
        print(f"Error: {failure_reason(error)}", file=sys.stderr)
        sys.exit(1)


def _skip_last_collection() -> None:
    """At its exit Python searches every loaded library for cycles. PyTorch's would report leaks without that."""
    if "torch" not in sys.modules:
        gc.freeze()


def _invoke(command: str | None, program: str, arguments: Sequence[str]) -> None:
    try:
        _parser(command)(list(arguments), prog_name=program)
    except SystemExit as finished:
        if finished.code:
            raise


@cache
def _parser(command: str | None) -> Callable[..., object]:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)
    for name in [command] if command else COMMANDS:
        app.command(name, no_args_is_help=True)(_function(name))
    if command is None:
        app.callback()(_vafscope)
    return typer.main.get_command(app)


def _function(command: str) -> Callable[..., None]:
    """The command's function, with the option that all of them share."""
    name = command.replace("-", "_")
    function = getattr(import_module(f"vafscope.commands.{name}"), name)

    @wraps(function)
    def with_debug(debug: bool, **arguments: Any) -> None:
        function(**arguments)

    signature = inspect.signature(function)
    option = inspect.Parameter("debug", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=Debug)
    vars(with_debug)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), option])
    with_debug.__annotations__ = function.__annotations__ | {"debug": Debug}
    return with_debug


def _vafscope(debug: Debug = False) -> None:
    """Find selected subclones in tumours from somatic variant calls. --version shows the version."""
