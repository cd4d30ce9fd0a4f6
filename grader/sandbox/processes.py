"""Starts and ends worker processes, at the best level of isolation that the machine offers.

This imports no NumPy, so that a template can be loading its own while the host does.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from typing import IO, Literal, NamedTuple

from grader.errors import GraderFault
from grader.language import _, listed
from grader.sandbox import limits

Level = Literal["sandbox", "process"]

_STARTUP_SECONDS = 120
_NUMBER = struct.Struct("<i")
_BOOTSTRAP = """
import gc, sys
gc.disable()
library = sys.path[:]
sys.path += {folders!r}
from grader.sandbox.inside.{module} import main
main(library, {packages!r}, {private!r}, {memory_mb}, **{options!r})
"""


class Process(NamedTuple):
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: str
    end: Callable[[], int]  # kills it if need be, and gives its exit code, or minus its signal


class _Setup(NamedTuple):
    packages: tuple[str, ...] = ("numpy", "scipy")  # the built-in courses', so that theirs can start early
    memory_mb: int = limits.MEMORY_MB

    def command(self, module: str, needs: Sequence[str] = (), **options: bool) -> list[str]:
        # Not the host's own sys.path: that may hold the student's folder.
        folders = list(dict.fromkeys(_installed(["grader", "numpy", *needs]).values()))
        packages = _installed(self.packages)
        private = [*folders, *packages.values(), *_installed(["reference"]).values()]
        bootstrap = _BOOTSTRAP.format(
            folders=folders,
            module=module,
            packages=packages,
            private=private,
            memory_mb=self.memory_mb,
            options=options,
        )
        return [sys.executable, "-I", "-S", "-X", "utf8", "-c", bootstrap]

    def template(self) -> _Template:
        return _Template(self.command("template", ("py_landlock", "pyseccomp")))


class Sandbox:
    """The source of workers. Close it, and none is left."""

    def __init__(self, level: Level = "sandbox") -> None:
        self.level: Level = level if sys.platform == "linux" else "process"
        self._setup = _Setup()
        self._template = self._setup.template() if self.level == "sandbox" else None

    def allow(self, packages: Sequence[str], memory_mb: int) -> None:
        setup = _Setup(tuple(dict.fromkeys(["numpy", *packages])), memory_mb)
        if absent := set(setup.packages) - set(_installed(setup.packages)):
            message = _("The course allows {packages}, which is not installed. Right answers might fail without it.")
            raise GraderFault(message.format(packages=listed(sorted(absent))))
        if setup != self._setup:
            self.close()
            self._setup = setup
            self._template = setup.template() if self.level == "sandbox" else None

    def settled_level(self) -> Level:
        """Waits until it is known whether the kernel can confine."""
        if self._template and not self._template.is_confining():
            self.close()
            self.level = "process"
        return self.level

    def start(self, is_guarded: bool = True) -> Process:
        """Only the probe goes without the guard of the level `process`."""
        self.settled_level()
        try:
            return self._template.fork() if self._template else self._spawn(is_guarded)
        except (OSError, struct.error) as error:
            raise GraderFault(_("Could not start a process for the code: {error}").format(error=error)) from error

    def close(self) -> None:
        if self._template:
            self._template.close()
            self._template = None

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _spawn(self, is_guarded: bool) -> Process:
        scratch = tempfile.mkdtemp(prefix="gradlings-")
        child = subprocess.Popen(
            self._setup.command("standalone", is_guarded=is_guarded),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=scratch,
            env=_environment(),
            start_new_session=True,
        )

        def end() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)  # with anything that it started
            child.kill()
            code = child.wait()
            with contextlib.suppress(RecursionError):
                shutil.rmtree(scratch, ignore_errors=True)
            return code

        assert child.stdin and child.stdout
        return Process(child.pid, child.stdin, child.stdout, scratch, end)


class _Template:
    """The host's end of inside/template.py."""

    def __init__(self, command: list[str]) -> None:
        self._line, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._line.settimeout(_STARTUP_SECONDS)
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env=_environment(),
                start_new_session=True,  # Ctrl-C is for the host, which then ends the rest in order
            )
        self._root: str | None = None

    def is_confining(self) -> bool:
        """A template exits without a word where Landlock or seccomp is missing."""
        if self._root is None:
            try:
                self._root = os.fsdecode(self._line.recv(4096))
            except TimeoutError as error:
                raise GraderFault(_("The sandbox did not start in time.")) from error
        return bool(self._root)

    def fork(self) -> Process:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            pid = self._ask(0, [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        scratch = os.path.join(self._root or "", str(pid))
        return Process(pid, open(requests, "wb"), open(replies, "rb"), scratch, lambda: self._end(pid))

    def _end(self, pid: int) -> int:
        try:
            return self._ask(pid)
        except (OSError, struct.error) as error:
            raise GraderFault(_("The sandbox stopped unexpectedly.")) from error

    def _ask(self, number: int, pipes: Sequence[int] = ()) -> int:
        socket.send_fds(self._line, [_NUMBER.pack(number)], pipes)
        return int(_NUMBER.unpack(self._line.recv(_NUMBER.size))[0])

    def close(self) -> None:
        self._line.close()
        if self._root is None:
            self._process.terminate()  # it has no workers yet, so do not wait for NumPy to load
        self._process.wait()


def _installed(packages: Iterable[str]) -> dict[str, str]:
    """The folder that each package is in, found without importing it."""
    folders = {}
    for name in packages:
        spec = find_spec(name)
        if spec and spec.origin:
            path = os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin
            folders[name] = os.path.dirname(path)
    return folders


def _environment() -> dict[str, str]:
    """What Python needs in order to start, and none of the host's secrets."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    thread_counts = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
    one_thread = dict.fromkeys(thread_counts, "1")
    return kept | one_thread | {"MALLOC_ARENA_MAX": "1", "TMPDIR": tempfile.gettempdir()}
