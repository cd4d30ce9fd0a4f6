"""Starts and ends worker processes, at the best level of isolation that the machine offers.

This imports no NumPy, so that a template can be loading its own while the host does.
"""

from __future__ import annotations

import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import IO, Literal, NamedTuple

from grader.errors import GraderFault
from grader.language import _
from grader.sandbox import limits, scratch
from grader.sandbox.packages import ALWAYS_INSTALLED, Packages, locate, resolve

Level = Literal["sandbox", "process"]
Errand = Callable[[], object]

_STARTUP_SECONDS = 120
_SPARES = 2  # Right code needs one for the hidden cases, and one for the public ones.
_NUMBER = struct.Struct("<i")
# On Windows a venv's python.exe only starts the real one, which would be neither measured nor waited for.
_PYTHON: str = vars(sys)["_base_executable"] if sys.platform == "win32" else sys.executable
_WITHOUT_CONSOLE = getattr(subprocess, "DETACHED_PROCESS", 0)  # Windows sends Ctrl-C to all that share a console.
_WINDOWS_CRASHES = range(0xC000_0000, 0xD000_0000)
_BOOTSTRAP = """
import gc, os, sys
gc.disable()
os.environ.update({settings!r})
library = sys.path[:]
sys.path += {folders!r}
from grader.sandbox.inside.{module} import main
from grader.sandbox.packages import Location, Packages
for name in {servers!r}:
    __import__(name)
main(library, {packages!r}, {private!r}, {memory_mb}, **{options!r})
"""
# The time of all threads counts, and idle ones spin. So each library gets one thread, on any machine.
_SETTINGS = {
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's n_jobs then starts no process.
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",  # A worker cannot read them, and listing them takes most of a second.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": "1",
    "USER": "student",  # getpass would otherwise read the list of users.
    "VECLIB_MAXIMUM_THREADS": "1",
}
# NumPy sorts ties, and partitions, in another way for each set of vector instructions. This name matches none of them.
_PORTABLE = {"NPY_ENABLE_CPU_FEATURES": "NONE"}


class Process(NamedTuple):
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: str
    end: Callable[[], int]  # This kills it if need be, and gives its exit code, or minus its signal.


class _Setup(NamedTuple):
    packages: Packages
    is_portable: bool
    memory_mb: int = limits.MEMORY_MB
    servers: tuple[str, ...] = ()  # A job may hand a worker over to one of these modules of ours.

    def command(self, module: str, needs: Sequence[str] = (), **options: bool) -> list[str]:
        # The host's own sys.path will not do, since it may hold the student's folder.
        folders = _homes("grader", "numpy", *needs)
        private = [*folders, *self.packages.homes, *_homes("reference")]
        bootstrap = _BOOTSTRAP.format(
            folders=folders,
            settings=_PORTABLE if self.is_portable else {},
            module=module,
            packages=self.packages,
            private=private,
            memory_mb=self.memory_mb,
            servers=self.servers,
            options=options,
        )
        return [_PYTHON, "-I", "-S", "-X", "utf8", "-c", bootstrap]

    def template(self) -> _Template:
        return _Template(self.command("template", ("py_landlock", "pyseccomp")))


class Sandbox:
    """Starts workers. Close it, and none is left."""

    def __init__(self, level: Level = "sandbox", is_portable: bool = True) -> None:
        """Without `is_portable` NumPy is faster on large arrays, but some results depend on the processor."""
        self.level: Level = level if sys.platform == "linux" else "process"
        self.on_waiting: Callable[[], None] = lambda: None  # It is called while workers run, and may raise to end that.
        self.errands: list[Errand] = []  # The host does one of these during each job, instead of waiting.
        self._spares: list[Process] = []
        # The built-in courses can start at once with these packages.
        self._setup = _Setup(resolve(ALWAYS_INSTALLED), is_portable)
        self._template = self._setup.template() if self.level == "sandbox" else None

    @property
    def memory_mb(self) -> int:
        return self._setup.memory_mb

    @property
    def packages(self) -> Packages:
        return self._setup.packages

    def allow(self, packages: Sequence[str], memory_mb: int) -> None:
        self.set_up(resolve(packages), memory_mb)

    def set_up(self, packages: Packages, memory_mb: int, servers: tuple[str, ...] = ()) -> None:
        setup = self._setup._replace(packages=packages, memory_mb=memory_mb, servers=servers)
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
        if self._spares and is_guarded:
            return self._spares.pop(0)
        try:
            return self._template.fork() if self._template else self._spawn(is_guarded)
        except (OSError, struct.error) as error:
            raise GraderFault(_("Could not start a process for the code: {error}").format(error=error)) from error

    def start_spares(self) -> None:
        """With no template, a worker takes as long to start as NumPy to load. These do that while a student thinks."""
        with contextlib.suppress(OSError):  # `start` reports it.
            while self.settled_level() == "process" and len(self._spares) < _SPARES:
                self._spares.append(self._spawn(is_guarded=True))

    def close(self) -> None:
        while self._spares:
            spare = self._spares.pop()
            spare.end()
            spare.requests.close()
            spare.replies.close()
        if self._template:
            self._template.close()
            self._template = None

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _spawn(self, is_guarded: bool) -> Process:
        folder = tempfile.mkdtemp(prefix="gradlings-")
        child = subprocess.Popen(
            self._setup.command("standalone", is_guarded=is_guarded),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=_environment(),
            start_new_session=True,
            creationflags=_WITHOUT_CONSOLE,
        )

        def end() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)  # This ends anything that it started too.
            child.kill()
            code = child.wait()
            scratch.remove(folder)
            return -signal.SIGSEGV if code in _WINDOWS_CRASHES else code

        assert child.stdin and child.stdout
        return Process(child.pid, child.stdin, child.stdout, folder, end)


class _Template:
    """This is the host's end of inside/template.py."""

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
                start_new_session=True,  # Ctrl-C is for the host, which then ends the rest in order.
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
        folder = os.path.join(self._root or "", str(pid))
        return Process(pid, open(requests, "wb"), open(replies, "rb"), folder, lambda: self._end(pid))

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
            self._process.terminate()  # It has no workers yet, so do not wait for its packages to load.
        self._process.wait()


def _homes(*names: str) -> list[str]:
    """Returns the folders that these packages are installed in."""
    return Packages({module: place for name in names for module, place in locate(name).items()}, [], []).homes


def _environment() -> dict[str, str]:
    """Returns what Python and the packages need in order to start, and none of the host's secrets."""
    # Windows finds libraries through PATH. Without it, conda's NumPy crashes at its first matrix product.
    needed = ("SYSTEMROOT", "WINDIR", "PATH") if sys.platform == "win32" else ("LD_LIBRARY_PATH",)
    kept = {name: os.environ[name] for name in needed if name in os.environ}
    return kept | _SETTINGS | {"TMPDIR": tempfile.gettempdir()}
