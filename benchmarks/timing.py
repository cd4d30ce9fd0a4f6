"""What the timing scripts share."""

from __future__ import annotations

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
GRADE = shutil.which("grade", path=Path(sys.executable).parent) or "grade"
IMPORT_NUMPY = [sys.executable, "-c", "import numpy"]


def as_installed() -> None:
    """pip compiles a package when it installs it, which a checkout has not had."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for package in ("grader", "reference"):
        compileall.compile_dir(ROOT / package, quiet=1)


def median_seconds(
    commands: Mapping[str, Sequence[str]], rounds: int, cwd: Path = ROOT, remove: Sequence[str] = ()
) -> dict[str, float]:
    """The commands take turns, so that a busy moment slows them all alike. The first round only warms the disk.

    The folders in `remove` are deleted before each round.
    """
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _round in range(rounds + 1):
        for folder in remove:
            shutil.rmtree(cwd / folder, ignore_errors=True)
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def peak_megabytes(command: Sequence[str], pause: float) -> float:
    """Runs the command, and adds up the memory of all its processes after each pause."""
    run, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while run.poll() is None:
        peak = max(peak, _memory(run))
        psutil.wait_procs([run], timeout=pause)
    return peak / 2**20


def _memory(run: psutil.Process) -> int:
    try:
        return sum(process.memory_full_info().pss for process in (run, *run.children(recursive=True)))
    except psutil.Error:  # a worker ended meanwhile
        return 0


def show(what: str, value: float, target: float, unit: str = "x") -> None:
    print(f"{what}: {value:.2f}{unit} (target {target:g}{unit}, {'met' if value <= target else 'MISSED'})")
