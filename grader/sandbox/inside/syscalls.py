"""Tells seccomp which system calls a worker may make. All others fail with PermissionError."""

from __future__ import annotations

import ctypes
import errno
import fcntl
import os
import signal
import stat
import tempfile

import pyseccomp as seccomp

# Nothing here opens a socket, starts or signals a process, lifts a cap, or alters a file's metadata.
_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek _llseek close dup dup2 dup3 ftruncate
    stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64 access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir unlink unlinkat rmdir rename renameat renameat2
    brk mmap mmap2 munmap mremap mprotect madvise mbind
    futex futex_time64 set_robust_list rseq set_tid_address sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack restart_syscall
    clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage
    nanosleep clock_nanosleep select pselect6 poll ppoll pause
    getpid getppid gettid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo exit exit_group
"""
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 1, 22, 2
_INSTRUCTION_BYTES = 8


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class SyscallRules:
    """These are compiled once in the template, since libseccomp would otherwise compile them in every worker."""

    def __init__(self) -> None:
        with tempfile.TemporaryFile() as file:
            _rules().export_bpf(file)
            file.seek(0)
            self.instructions = file.read()
        self.prctl = ctypes.CDLL(None, use_errno=True).prctl

    def enforce(self) -> None:
        program = _Program(len(self.instructions) // _INSTRUCTION_BYTES, self.instructions)
        for arguments in (
            (_PR_SET_PDEATHSIG, signal.SIGKILL, 0),  # A worker never outlives its template.
            (_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program)),
        ):
            if self.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0))):
                raise OSError(ctypes.get_errno(), "prctl failed")


def _rules() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EACCES))

    def add(name: str, *conditions: seccomp.Arg, action: int = seccomp.ALLOW) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # Each architecture lacks a few.
            rules.add_rule(action, name, *conditions)

    for name in _ALLOWED.split():
        add(name)
    # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty any file that may be read.
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # The host could neither measure nor empty a folder that is closed to its owner.
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        add(name, seccomp.Arg(mode, seccomp.MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC):
        add("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # A scratch folder is thrown away, and waiting for the disk would stop the worker's clock.
    for name in ("fsync", "fdatasync", "msync"):
        add(name, action=seccomp.ERRNO(0))
    # No other process shares that folder, so SQLite and gdbm are told that they have their locks, and none is taken.
    add("flock", action=seccomp.ERRNO(0))
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        add("fcntl", seccomp.Arg(1, seccomp.EQ, command), action=seccomp.ERRNO(0))
    add("umask", action=seccomp.ERRNO(0))  # dbm asks for it. It stays as it is, for the sake of the rule on mkdir.
    add("listxattr", action=seccomp.ERRNO(errno.ENOTSUP))  # shutil then copies a file without these attributes.
    add("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    add("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))  # Its flags cannot be inspected. libc then uses clone.
    return rules
