"""Shares out the work on a large class over the processor's cores."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from grader.errors import GraderFault
from grader.language import _

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_FEWEST_FOR_A_PROCESS = 60  # Fewer take less time than starting one does.
_MOST_PROCESSES, _CHUNK = 8, 10
_work: tuple[Callable[[Any], Any], Sequence[Any]]  # A fork finds this as it was, so it need not be pickled.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def mapped(
    function: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int = _MOST_PROCESSES
) -> Iterator[Iterator[_Result]]:
    """Starts the work, and gives its results in order. Only Linux can fork safely, so elsewhere this is `map`."""
    global _work
    count = min(cores(), len(items) // _FEWEST_FOR_A_PROCESS, jobs, _MOST_PROCESSES)
    if count < 2 or sys.platform != "linux":
        yield map(function, items)
        return
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    _work = function, items
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _end_with_parent)
    try:
        yield pool.map(_do, range(len(items)), chunksize=_CHUNK)
    except BrokenProcessPool as error:
        raise GraderFault(_("The grading process stopped unexpectedly.")) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _do(index: int) -> Any:
    function, items = _work
    return function(items[index])


def _end_with_parent() -> None:
    """A process that outlived a killed command would keep its lock on the folder."""
    import multiprocessing
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
