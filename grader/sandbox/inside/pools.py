"""Gives pools of processes threads in their place, since a worker can start no process and has no shared memory."""

from __future__ import annotations

import functools
import queue
import threading
from typing import Any

_THREADS = 4  # The default is one for each processor, which may be more than a worker is allowed.


@functools.cache
def install() -> None:
    import concurrent.futures  # These are slow to import, and seldom wanted.
    import multiprocessing.pool

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(self, max_workers: Any = None, mp_context: Any = None, *args: Any, **options: Any) -> None:
            options.pop("max_tasks_per_child", None)
            super().__init__(_THREADS, "", *args, **options)

    def pool(processes: Any = None, initializer: Any = None, initargs: Any = (), *args: Any, **options: Any) -> Any:
        return multiprocessing.pool.ThreadPool(_THREADS, initializer, initargs)

    replacements: dict[str, Any] = {"Pool": pool, "Lock": threading.Lock, "SimpleQueue": queue.SimpleQueue}
    for name, replacement in replacements.items():
        setattr(multiprocessing.context.BaseContext, name, staticmethod(replacement))
        setattr(multiprocessing, name, replacement)
    # Even a pool of threads would wait on a pipe.
    for owner, name, function in (
        (multiprocessing.pool.ThreadPool, "_get_sentinels", list),
        (multiprocessing.pool.Pool, "_wait_for_updates", lambda sentinels, notifier: notifier.get()),
    ):
        setattr(owner, name, staticmethod(function))
    vars(concurrent.futures)["ProcessPoolExecutor"] = Executor
