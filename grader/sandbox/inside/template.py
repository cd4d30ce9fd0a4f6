"""Level `sandbox`: a process that has loaded NumPy and nothing secret, and forks confined workers."""

from __future__ import annotations

import gc
import os
import shutil
import signal
import socket
import struct
import sys
import tempfile
from collections.abc import Mapping, Sequence

from grader.sandbox.inside import caps, imports, worker
from grader.sandbox.inside.files import FileRules
from grader.sandbox.inside.syscalls import SyscallRules

_REQUEST = struct.Struct("<i")  # 0 for a new worker, or the one to end
_REQUESTS, _REPLIES = 3, 4


def main(standard_library: Sequence[str], packages: Mapping[str, str], private: Sequence[str], memory_mb: int) -> None:
    host = socket.socket(fileno=0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the clean-up below runs
    root = tempfile.mkdtemp(prefix="gradlings-")
    workers: set[int] = set()
    try:
        files, syscalls = FileRules(standard_library, packages, private, root), SyscallRules()
        imports.allow_only(standard_library, packages)
        gc.freeze()  # so that a worker's collections do not copy the pages that it shares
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
    finally:  # also when the host was killed, since that closes its end of the socket
        for pid in workers:
            _end(pid, root)
        shutil.rmtree(root, ignore_errors=True)
    os._exit(0)


def _end(pid: int, root: str) -> int:
    os.kill(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    shutil.rmtree(os.path.join(root, str(pid)), ignore_errors=True)
    return os.waitstatus_to_exitcode(status)


def _become_worker(pipes: Sequence[int], root: str, memory_mb: int, files: FileRules, syscalls: SyscallRules) -> None:
    try:
        scratch = os.path.join(root, str(os.getpid()))
        os.mkdir(scratch, 0o700)
        os.chdir(scratch)
        mapped_bytes = caps.address_space()
        files.enforce(scratch)
        # Keep the two pipes and nothing else, above all not the line to the host.
        spare = [os.dup(pipe) for pipe in pipes]
        os.dup2(spare[0], _REQUESTS)
        os.dup2(spare[1], _REPLIES)
        worker.silence_standard_streams()
        os.closerange(_REPLIES + 1, 1024)
        caps.apply(memory_mb, mapped_bytes)
        syscalls.enforce()
        worker.serve(_REQUESTS, _REPLIES, scratch)
    finally:
        os._exit(1)
