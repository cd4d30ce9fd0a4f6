"""`grade class` against nbgrader and Otter, on a class of notebooks, each on every core.

Three students in ten get three or four questions wrong, and no two notebooks have the same code. The other tools'
times leave out making the students' version, and writing any feedback.
"""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.assignment_files import Assignment, save
from benchmarks.other_graders import TOOLS
from benchmarks.timing import GRADE, as_installed

_TARGET = 10


def hand_in(assignment: Assignment, blank: Any, count: int, folder: Path) -> list[Path]:
    notebooks = assignment.submissions(blank)
    right = [notebooks.pop("right"), notebooks.pop("other_style")]
    wrong = [notebook for name, notebook in notebooks.items() if name != "untouched"]
    paths = [folder / f"student{number}" / assignment.file for number in range(count)]
    for number, path in enumerate(paths):
        choices = wrong if number % 10 in (1, 4, 7) else right
        notebook = choices[number // 2 % len(choices)]
        cells = [
            cell | {"source": f"{cell.source}\n_ = {number}"} if _is_answer(cell, blank) else cell
            for cell in notebook.cells
        ]
        save(notebook | {"cells": cells}, path)
    return paths


def _is_answer(cell: Any, blank: Any) -> bool:
    return all(cell.source != given.source for given in blank.cells)


def grade_class(source: Path, folder: Path, output: Path, *flags: str) -> tuple[float, dict[str, float]]:
    """Returns the seconds, and each student's total."""
    started = time.perf_counter()
    command = [GRADE, "class", str(folder), "--course", str(source), "--output", str(output), *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    with open(output / "gradebook.csv", encoding="utf-8-sig") as file:
        return seconds, {row["id"]: float(row["score"]) for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--assignment", choices=["classifier", "tables", "python"], default="classifier")
    options = parser.parse_args()
    as_installed()
    theirs, ours = [], {"with explanations": [0.0], "with --no-find-lines": [0.0]}
    for name, make_tool in TOOLS.items():
        with tempfile.TemporaryDirectory() as temporary:
            assignment, folder = Assignment(options.assignment, name), Path(temporary)
            source = assignment.write(folder / "source")
            tool = make_tool(source, folder / "tool")
            notebooks = hand_in(assignment, tool.students_version, options.students, folder / "class")
            started = time.perf_counter()
            marks = tool.marks(notebooks, jobs=min(os.cpu_count() or 1, options.students))
            theirs.append(time.perf_counter() - started)
            print(f"{name}: {theirs[-1]:.1f} s for {options.students} notebooks")
            for (way, times), flags in zip(ours.items(), ([], ["--no-find-lines"]), strict=True):
                seconds, totals = grade_class(source, folder / "class", folder / way, *flags)
                assert totals == {student: sum(own.values()) for student, own in marks.items()}
                times.append(seconds)
                print(f"    grade class {way}: {seconds:.1f} s")
    for way, times in ours.items():
        ratio = min(theirs) / max(times)
        verdict = "met" if ratio >= _TARGET else "MISSED"
        print(f"the faster tool / our slower run, {way}: {ratio:.1f}x (target {_TARGET}x, {verdict})")


if __name__ == "__main__":
    main()
