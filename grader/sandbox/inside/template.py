"""At the level `sandbox`, this process loads the course's packages and nothing secret, and forks confined workers."""

from __future__ import annotations

import gc
import os
import signal
import socket
import struct
import sys
import tempfile
from collections.abc import Sequence

from grader.sandbox import scratch
from grader.sandbox.inside import caps, file_metadata, imports, worker
from grader.sandbox.inside.files import FileRules
from grader.sandbox.inside.syscalls import SyscallRules
from grader.sandbox.packages import Packages

_REQUEST = struct.Struct("<i")  # This is 0 to ask for a new worker, or the id of one to end.
_KEPT = _REQUESTS, _REPLIES, _HELD = 3, 4, 5


def main(standard_library: Sequence[str], packages: Packages, private: Sequence[str], memory_mb: int) -> None:
    host = socket.socket(fileno=0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # This lets the clean-up below run.
    root = tempfile.mkdtemp(prefix="gradlings-")
    workers: set[int] = set()
    try:
        files, syscalls = FileRules(standard_library, packages, private, root), SyscallRules()
        imports.allow_only(standard_library, packages)
        imports.preload(packages, root)
        gc.freeze()  # A worker's collections then do not copy the pages that it shares.
        # From here on the host's going ends the loop, and a signal could only interrupt the clean-up.
        signal.signal(signal.SIGTERM, lambda *_: None)
        host.send(os.fsencode(root))
        while True:
            request, pipes, _flags, _address = socket.recv_fds(host, _REQUEST.size, 2)
            if not request:
                break
            (pid,) = _REQUEST.unpack(request)
            if pid:
                workers.remove(pid)
                answer = _end(pid, root)
            else:
                answer = os.fork()
                if answer == 0:
                    _become_worker(pipes, root, memory_mb, files, syscalls)
                workers.add(answer)
                for pipe in pipes:
                    os.close(pipe)
            host.send(_REQUEST.pack(answer))
    finally:  # This also runs when the host is killed, since that closes its end of the socket.
        for pid in workers:
            _end(pid, root)
        scratch.remove(root)
    os._exit(0)


def _end(pid: int, root: str) -> int:
    os.kill(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    scratch.remove(os.path.join(root, str(pid)))
    return os.waitstatus_to_exitcode(status)


def _become_worker(pipes: Sequence[int], root: str, memory_mb: int, files: FileRules, syscalls: SyscallRules) -> None:
    try:
        folder = os.path.join(root, str(os.getpid()))
        os.mkdir(folder, 0o700)
        os.chdir(folder)
        mapped_bytes = caps.address_space()
        held = files.enforce(folder)
        # Keep these three and nothing else, above all not the line to the host.
        spares = [os.dup(descriptor) for descriptor in (*pipes, held)]
        for spare, number in zip(spares, _KEPT, strict=True):
            os.dup2(spare, number)
        worker.silence_standard_streams()
        os.closerange(_HELD + 1, max(1024, *spares) + 1)
        caps.apply(memory_mb, mapped_bytes)
        syscalls.enforce()
        file_metadata.ignore_changes_in(folder)
        worker.serve(_REQUESTS, _REPLIES, folder)
    finally:
        os._exit(1)
