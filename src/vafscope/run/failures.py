"""The one rule for a sample that fails: it gets a record with the reason, and the other samples go on."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import TypeVar

from vafscope.support.errors import OutputError, failure_reason

Outcome = TypeVar("Outcome")
_log = logging.getLogger(__name__)


class Shortage(Enum):
    """What a lack of memory does. Unlike other failures, it may not recur when a pipeline retries with more."""

    RECORD = auto()
    RAISE = auto()
    ASSUME = auto()  # the work is known to lack memory, and is recorded so without another try


_shortage = [Shortage.RECORD]


@contextmanager
def on_shortage(rule: Shortage) -> Iterator[None]:
    _shortage.append(rule)
    try:
        yield
    finally:
        _shortage.pop()


def killed_reason() -> str:
    if _shortage[-1] is Shortage.RAISE:
        raise MemoryError
    return "Its process was killed twice, most likely for memory. Give the run more."


def attempt(work: Callable[[], Outcome], on_failure: Callable[[str], Outcome], keep_going: bool = True) -> Outcome:
    """With `keep_going`, any error but one in writing the outputs is turned into a reason for `on_failure`."""
    try:
        if _shortage[-1] is Shortage.ASSUME:
            raise MemoryError
        return work()
    except OutputError:
        raise
    except Exception as error:
        if not keep_going or (isinstance(error, MemoryError) and _shortage[-1] is Shortage.RAISE):
            raise
        _log.debug("failed", exc_info=True)
        reason = failure_reason(error)
    # Outside the handler, so that the failed work's memory is free again.
    return on_failure(reason)


@contextmanager
def logged(step: str, name: str) -> Iterator[None]:
    _log.debug("%s: %s starts", name, step)
    start = time.perf_counter()
    yield
    _log.debug("%s: %s took %.3f s", name, step, time.perf_counter() - start)
