"""`grade class` against one pytest process for each submission, and how it grows with ten times the students."""

from __future__ import annotations

import argparse
import contextlib
import copy
import csv
import os
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.grading import PLAIN_TESTS, PYTEST
from benchmarks.students import Student, honest_class
from benchmarks.timing import GRADE, as_installed, peak_megabytes, show
from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.grading.hidden_run import calls_of

_SAMPLE = 60


class Timing(NamedTuple):
    until_marks: float
    until_end: float
    megabytes: float  # This is the peak of all processes together, with shared pages counted once.


def pytest_rate(folder: Path, students: Sequence[Student]) -> float:
    """It runs on every core, and explains nothing."""
    folders = [folder / f"pytest-{number}" for number in range(len(students))]
    for one, written in zip(folders, students, strict=True):
        one.mkdir()
        (one / "answer.py").write_text(written.code)
        (one / "test_answer.py").write_text(PLAIN_TESTS)
    started = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        codes = set(
            threads.map(lambda one: subprocess.call([*PYTEST, "--tb=no"], cwd=one, stdout=subprocess.DEVNULL), folders)
        )
    assert codes == {0, 1}
    return len(folders) / (time.perf_counter() - started)


def own_code_rate(students: Sequence[Student]) -> float:
    """No grader with these cases can be faster: this only calls the functions, in this process, and judges nothing."""
    exercises = select(load_course("basics"), "core")
    calls = [(exercise.id, call) for exercise in exercises for call in calls_of(exercise, "benchmark")[1]]
    started = time.thread_time()
    for written in students:
        functions: dict[str, Any] = {}
        exec(written.code, functions)
        for name, call in calls:
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                functions[name](*map(copy.copy, call.args))
    return len(students) * (os.cpu_count() or 1) / (time.thread_time() - started)


def grade_class(folder: Path, students: Sequence[Student], flags: Sequence[str]) -> Timing:
    source, output = folder / f"{len(students)}.zip", folder / f"results-{len(students)}"
    with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, written in enumerate(students):
            archive.writestr(f"student{number}_{10_000 + number}_{900_000 + number}_answer.py", written.code)
    started = time.time()
    megabytes = peak_megabytes([GRADE, "class", str(source), "--output", str(output), "--only", "core", *flags], 0.5)
    ended = time.time()
    with open(output / "gradebook.csv", encoding="utf-8-sig") as file:
        full_marks = {int(row["id"]) - 10_000 for row in csv.DictReader(file) if row["score"] == "60"}
    assert full_marks == {number for number, written in enumerate(students) if written.kind == "right"}
    return Timing((output / "gradebook.csv").stat().st_mtime - started, ended - started, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `grade class`.")
    parser.add_argument("--size", type=int, default=500, help="the number of students")
    parser.add_argument("--quick", action="store_true", help="leave out the class of ten times that size")
    options, flags = parser.parse_known_args()
    as_installed()
    size = options.size
    students = honest_class(size if options.quick else 10 * size)
    with tempfile.TemporaryDirectory() as name:
        baseline = pytest_rate(Path(name), students[:_SAMPLE])
        print(f"pytest: {baseline:.1f} submissions a second")
        print(f"the limit that their own code sets: {own_code_rate(students[:_SAMPLE]) / baseline:.1f}x pytest's rate")
        timing = grade_class(Path(name), students[:size], flags)
        for what, seconds, target in (("marks", timing.until_marks, 20), ("explanations", timing.until_end, 8)):
            ratio = size / seconds / baseline
            verdict = "met" if ratio >= target else "MISSED"
            print(f"{what} of {size}: {seconds:.1f} s, {ratio:.1f}x pytest's rate (target {target}x, {verdict})")
        if not options.quick:
            large = grade_class(Path(name), students, flags)
            show(f"{len(students)} ({large.until_end:.0f} s) / {size}", large.until_end / timing.until_end, 11)
            show(f"peak memory at {len(students)}", large.megabytes, 500, " MB")


if __name__ == "__main__":
    main()
