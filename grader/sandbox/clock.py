"""Measures how much of its time a worker has used, whatever else the machine is doing.

That is the processor time of all its threads, and the time in which all of them slept or were blocked. Waiting for a
processor or a disk, or being stopped, is the machine's doing and does not count.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from threading import Thread

POLL_SECONDS = 0.05
_ABLE_TO_GO_ON = (b"R", b"D", b"T", b"t")  # These mean runnable, waiting for a disk, and stopped.


class Clock(ABC):
    """Read it every POLL_SECONDS, since sleep is found by sampling."""

    def __init__(self) -> None:
        self._processor_at_start = self._processor_seconds()
        self._read_at = time.monotonic()
        self._worked = self._slept = 0.0

    def seconds_used(self) -> float:
        before, self._read_at = self._read_at, time.monotonic()
        # After a long gap the host was held up itself, and one sample says little about all that time.
        interval = min(self._read_at - before, 2 * POLL_SECONDS)
        worked = max(self._processor_seconds() - self._processor_at_start - self._worked, 0)
        self._worked += worked
        self._slept += self._seconds_asleep(interval, worked)
        return self._worked + self._slept

    @abstractmethod
    def _processor_seconds(self) -> float: ...

    @abstractmethod
    def _seconds_asleep(self, interval: float, worked: float) -> float: ...


class ThreadStateClock(Clock):
    """Linux tells what each thread is waiting for."""

    def __init__(self, pids: Sequence[int], exchange: Thread) -> None:
        self._workers = [f"/proc/{pid}" for pid in pids]
        self._exchange = f"/proc/self/task/{exchange.native_id}"
        super().__init__()

    def _processor_seconds(self) -> float:
        # The user's and the system's ticks include those of threads that have ended.
        return sum(int(ticks) for one in self._workers for ticks in _status(one)[11:13]) / os.sysconf("SC_CLK_TCK")

    def _seconds_asleep(self, interval: float, worked: float) -> float:
        threads = [f"{one}/task/{thread}" for one in self._workers for thread in os.listdir(f"{one}/task")]
        # While the host is behind with sending or reading, the worker has no choice but to wait.
        for thread in (*threads, self._exchange):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if _status(thread)[0] in _ABLE_TO_GO_ON:
                    return 0.0
        return interval


class SpareProcessorClock(Clock):
    """Other systems do not tell. But a worker that leaves a processor idle has nothing to run."""

    def __init__(self, pids: Sequence[int]) -> None:
        import psutil  # Linux does without it.

        self._psutil, self._pids = psutil, pids
        self._idle = psutil.cpu_times().idle
        super().__init__()

    def _processor_seconds(self) -> float:
        with contextlib.suppress(self._psutil.Error):
            times = [self._psutil.Process(pid).cpu_times() for pid in self._pids]
            return sum(one.user + one.system for one in times)
        return 0.0

    def _seconds_asleep(self, interval: float, worked: float) -> float:
        before, self._idle = self._idle, self._psutil.cpu_times().idle
        with contextlib.suppress(self._psutil.Error):
            if any(self._psutil.Process(pid).status() == self._psutil.STATUS_STOPPED for pid in self._pids):
                return 0.0
        return max(min(interval - worked, self._idle - before), 0)


def start(pids: Sequence[int], exchange: Thread) -> Clock:
    """`exchange` is the host's thread that talks to these workers, which take turns and share one time."""
    return ThreadStateClock(pids, exchange) if sys.platform == "linux" else SpareProcessorClock(pids)


def _status(folder: str) -> list[bytes]:
    """Returns the fields that follow the name, which may hold any character."""
    with open(f"{folder}/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].split()
