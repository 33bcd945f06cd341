"""Sharing work among processes, so that one that dies costs only its own item."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from vafscope.support.progress import track

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
# A worker is given its function once, since that can hold a whole cohort's names.
_work: list[Callable[[Any], Any]] = []


def map_in_workers(
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    jobs: int,
    description: str,
    on_death: Callable[[Item], Outcome],
) -> list[Outcome]:
    if min(jobs, len(items)) <= 1:
        return list(track(map(work, items), description, len(items))) if items else []
    return list(track(in_workers(work, items, jobs, on_death), description, len(items)))


def in_workers(
    work: Callable[[Item], Outcome], items: Sequence[Item], jobs: int, on_death: Callable[[Item], Outcome]
) -> Iterator[Outcome]:
    """In other processes even with one job."""
    done = 0
    alone = False
    while done < len(items):
        # After a death, the next item runs alone, which shows whether it was the cause.
        batch = items[done : done + 1] if alone else items[done:]
        pool = ProcessPoolExecutor(min(jobs, len(batch)), initializer=_start_worker, initargs=(work,))
        try:
            for outcome in pool.map(_do_work, batch):
                yield outcome
                done += 1
            alone = False
        except BrokenProcessPool:
            if alone:
                yield on_death(items[done])
                done += 1
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)


def _do_work(item: Any) -> Any:
    return _work[0](item)


def _start_worker(work: Callable[[Any], Any]) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
