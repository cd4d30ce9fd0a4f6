"""The host's view of one worker: give it a job, hold it to its limits, and believe nothing that it says."""

from __future__ import annotations

import builtins
import contextlib
import os
import pickle
import shutil
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

from grader.errors import GraderFault
from grader.language import _
from grader.sandbox import clock, limits, scratch, wire
from grader.sandbox.messages import (
    CallResult,
    Frame,
    HelperCall,
    Job,
    LineCount,
    Lookup,
    Position,
    Raised,
    Run,
    Stop,
    StopReason,
    Watched,
)
from grader.sandbox.processes import Errand, Sandbox

_EXIT_SECONDS = 0.05
_NAME_CHARACTERS = 80


class Worker:
    def __init__(self, sandbox: Sandbox, is_guarded: bool = True) -> None:
        self._process = sandbox.start(is_guarded)
        self._on_waiting = sandbox.on_waiting
        self.seconds_used = 0.0  # Exchanges that end before the first look at the clock count for nothing.
        self._exit_code: int | None = None
        # Ctrl-C in an errand's import ends the host at once, and then only a template can remove the scratch folder.
        self._errands = sandbox.errands if sandbox.level == "sandbox" else []
        self._given_sizes: list[float] = []
        self._reached: list[Position] = []  # A worker that is loading a file announces each statement.
        self._seconds_at: defaultdict[Position, float] = defaultdict(float)
        try:
            wire.read(self._process.replies)  # sent once it is confined, and before any student code runs
        except (EOFError, wire.Garbled) as error:
            self.close()
            raise GraderFault(_("The process for running the code did not start.")) from error
        self._max_bytes = self._max_bytes_in_job = self._own_bytes() + sandbox.memory_mb * 2**20

    @property
    def alive(self) -> bool:
        return self._exit_code is None

    def give(self, files: Mapping[str, Path]) -> None:
        """Copies a course's given files into the scratch folder. Call it before any student code runs there."""
        for name, source in files.items():
            copy = Path(self._process.scratch, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, copy)
            for part in (Path(name), *Path(name).parents[:-1]):  # The worker may be another user.
                Path(self._process.scratch, part).chmod(0o755)
        if files:
            self._given_sizes = list(scratch.sizes(self._process.scratch))

    def rewritten(self, files: Mapping[str, Path]) -> set[str]:
        """Returns those of the given files that the worker has written to since."""
        times = {Path(self._process.scratch, name): source.stat().st_mtime for name, source in files.items()}
        changed = [copy for copy, given in times.items() if copy.exists() and copy.stat().st_mtime != given]
        return {copy.relative_to(self._process.scratch).as_posix() for copy in changed}

    def run(self, job: Job, seconds: float) -> Run:
        """A run that stops short ends the worker. If the machine was what held it up, that is a GraderFault."""
        request = pickle.dumps(job)
        outcomes: list[CallResult] = []
        self._reached, self._seconds_at = [], defaultdict(float)
        self._max_bytes_in_job = self._own_bytes() + job.memory_mb * 2**20 if job.memory_mb else self._max_bytes
        is_timed = any(call.watch == "loading" for call in job.calls)  # An errand would hide some of that time.
        errand = self._errands.pop(0) if self._errands and not is_timed else None
        stop = self.exchange(lambda: self._read_outcomes(self.send(request), job, outcomes), seconds, errand=errand)
        return Run(outcomes[:], stop, self._timeline())

    def send(self, request: bytes) -> IO[bytes]:
        """Sends a pickle, and returns the pipe of replies. Both may block, so this is for the `talk` of an exchange."""
        self._process.requests.write(request)
        self._process.requests.flush()
        return self._process.replies

    def exchange(
        self,
        talk: Callable[[], Stop | None],
        seconds: float,
        partners: Sequence[Worker] = (),
        errand: Errand | None = None,
    ) -> Stop | None:
        """Holds the worker to its limits while `talk` runs. Its partners share its time, and end if it is stopped."""
        self._on_waiting()
        stops: list[Stop] = []
        # Blocking pipes in a thread work on every system, which select() and signals do not.
        exchange = threading.Thread(target=_talk, args=(talk, stops), daemon=True)
        exchange.start()
        if errand:  # The clock starts after it, so it never takes from the student's time.
            with contextlib.suppress(Exception):  # It fails again where its result is needed.
                errand()
        exceeded = self._supervise(exchange, seconds, partners)
        if not exceeded and not stops:
            return None
        stop = Stop(exceeded) if exceeded else stops[0]
        if stop.reason == "exit":
            time.sleep(_EXIT_SECONDS)  # its pipe closes a moment before it has an exit code of its own
        for partner in partners:
            partner._end()
        code = self._stop(exchange)
        if stop.reason == "exit":
            stop = Stop("exit", code) if code >= 0 else Stop("signal", -code)
        return stop

    def _timeline(self) -> dict[Position, float]:
        latest_first = dict.fromkeys(self._reached[::-1])
        return {position: self._seconds_at[position] for position in reversed(latest_first)}

    def close(self) -> None:
        self._end()
        for pipe in (self._process.requests, self._process.replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _stop(self, exchange: threading.Thread) -> int:
        code = self._end()
        exchange.join(1)
        if not exchange.is_alive():
            self.close()
        return code

    def _end(self) -> int:
        if self._exit_code is None:
            self._exit_code = -1
            self._exit_code = self._process.end()
        return self._exit_code

    def _read_outcomes(self, replies: IO[bytes], job: Job, outcomes: list[CallResult]) -> Stop | None:
        received = 0
        while len(outcomes) < len(job.calls):
            call = job.calls[len(outcomes)]
            reply, size = wire.read(replies)
            received += size
            if received > limits.REPLY_BYTES:
                raise wire.Garbled
            match reply:
                case {"at": (str(path), int(index))} if call.watch == "loading":
                    self._reached.append((path, index))
                    continue
                case {"stuck": frames}:
                    return Stop("time", frames=_frames(frames))
            outcome = _outcome(reply)
            if outcome.raised and outcome.raised.kind == "MemoryError" and not call.patch:
                return Stop("memory", frames=outcome.raised.frames)
            outcomes.append(outcome)
        return None

    def _supervise(self, exchange: threading.Thread, seconds: float, partners: Sequence[Worker]) -> StopReason | None:
        exchange.join(min(clock.POLL_SECONDS, seconds))
        if not exchange.is_alive():  # as most jobs are by now, which spares them the reading of /proc
            return None
        used, spent = clock.start([one._process.pid for one in (self, *partners)], exchange), 0.0
        deadline = time.monotonic() + max(seconds * limits.BUSY_FACTOR, limits.BUSY_SECONDS)
        while True:
            exchange.join(min(clock.POLL_SECONDS, seconds))
            if not exchange.is_alive():
                return None
            self._on_waiting()
            before, spent = spent, used.seconds_used()
            self.seconds_used += spent - before
            if self._reached:
                self._seconds_at[self._reached[-1]] += spent - before
            if spent > seconds:
                return "time"
            if time.monotonic() > deadline:
                self._stop(exchange)
                raise GraderFault(_("The machine was too busy to give the code its time. Grade it again."))
            if self._own_bytes() > min(self._max_bytes, self._max_bytes_in_job):
                return "memory"
            if self._scratch_is_full():
                return "files"
            with contextlib.suppress(OSError):
                if os.stat(f"/proc/{self._process.pid}/task").st_nlink - 2 > limits.THREADS:
                    return "threads"

    def _own_bytes(self) -> int:
        """Measures the worker's memory. On Linux the kernel caps it too, and psutil would be slow to import."""
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                _size, resident, of_files = Path(f"/proc/{self._process.pid}/statm").read_bytes().split()[:3]
                return (int(resident) - int(of_files)) * os.sysconf("SC_PAGE_SIZE")
        else:
            import psutil

            with contextlib.suppress(psutil.Error):
                return psutil.Process(self._process.pid).memory_info().rss
        return 0

    def _scratch_is_full(self) -> bool:
        max_files, max_bytes = (
            limits.SCRATCH_FILES + len(self._given_sizes),
            limits.SCRATCH_BYTES + sum(self._given_sizes),
        )
        sizes = list(islice(scratch.sizes(self._process.scratch), max_files + 1))
        return len(sizes) > max_files or sum(sizes) > max_bytes


def _talk(talk: Callable[[], Stop | None], stops: list[Stop]) -> None:
    try:
        if stop := talk():
            stops.append(stop)
    except (EOFError, OSError, ValueError):
        stops.append(Stop("exit"))
    except wire.Garbled:
        stops.append(Stop("garbled"))


def _outcome(reply: Any) -> CallResult:
    match reply:
        case [value, raised, dict(changed), str(output), watched] if all(type(key) is int for key in changed):
            output = checked_text(output, limits.OUTPUT_CHARACTERS)
            return CallResult(value, checked_raised(raised), changed, output, _watched(watched))
    raise wire.Garbled


def checked_text(text: str, length: int) -> str:
    """Returns the start of a text for a report, without halves of surrogate pairs, which no file would take."""
    return text[:length].encode(errors="replace").decode()


def _watched(reply: Any) -> Watched:
    match reply:
        case [int() | None as steps, int() | None as peak_bytes, [*lines], [*calls], trace, numbers, [*lookups]]:
            counts, helper_calls = list(_line_counts(lines)), list(_helper_calls(calls))
            return Watched(steps, peak_bytes, counts, helper_calls, trace, numbers, list(_lookups(lookups)))
    return Watched()


def _lookups(entries: list[Any]) -> Iterator[Lookup]:
    for entry in entries:
        match entry:
            case [int(site), bool(is_library), bool(is_loading)]:
                yield Lookup(site, is_library, is_loading)


def _line_counts(entries: list[Any]) -> Iterator[LineCount]:
    for entry in entries:
        match entry:
            case [str(path), int(line), int(times)]:
                yield LineCount(path, line, times)


def _helper_calls(entries: list[Any]) -> Iterator[HelperCall]:
    """An entry that was too large to send whole is left out."""
    for entry in entries:
        match entry:
            case [str(name), [*args], result]:
                yield HelperCall(checked_text(name, _NAME_CHARACTERS), args, result)


def checked_raised(reply: Any) -> Raised | None:
    match reply:
        case None:
            return None
        case [str(kind), str(message), frames]:
            builtin = getattr(builtins, kind, None)
            is_builtin = isinstance(builtin, type) and issubclass(builtin, BaseException)
            return Raised(
                kind if is_builtin else "Exception", checked_text(message, limits.ERROR_CHARACTERS), _frames(frames)
            )
    raise wire.Garbled


def _frames(reply: Any) -> tuple[Frame, ...]:
    if not isinstance(reply, list | tuple):
        raise wire.Garbled
    return tuple(map(_frame, reply[-10:]))


def _frame(reply: Any) -> Frame:
    match reply:
        case [str(path), int(line), str(function)] if abs(line) < 2**63:
            return Frame(path, line, checked_text(function, _NAME_CHARACTERS))
    raise wire.Garbled
