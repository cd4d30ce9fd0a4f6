"""`grade class` against nbgrader and Otter, on a class of notebooks, each on every core.

Three students in ten get several questions wrong. No two answers stand on the same lines, so no work is done once for
two students. The other tools' times leave out making the students' version, and writing any feedback.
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
            cell | {"source": "#\n" * number + cell.source} if _is_answer(cell, blank) else cell
            for cell in notebook.cells
        ]
        save(notebook | {"cells": cells}, path)
    return paths


def _is_answer(cell: Any, blank: Any) -> bool:
    return all(cell.source != given.source for given in blank.cells)


def grade_class(source: Path, folder: Path, output: Path) -> tuple[float, float, dict[str, float]]:
    """Returns the seconds until the marks are written and until the end, and each student's total."""
    command = [GRADE, "class", str(folder), "--course", str(source), "--output", str(output)]
    started, until_marks = time.perf_counter(), 0.0
    environment = {**os.environ, "LANGUAGE": "en", "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment) as run:
        for line in run.stdout or ():
            if line.startswith(b"Marks are written"):
                until_marks = time.perf_counter() - started
    until_end = time.perf_counter() - started
    assert run.returncode == 0 and until_marks
    with open(output / "gradebook.csv", encoding="utf-8-sig") as file:
        return until_marks, until_end, {row["id"]: float(row["score"]) for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--assignment", choices=["classifier", "tables", "python"], default="classifier")
    options = parser.parse_args()
    as_installed()
    theirs, marked, explained = [], [], []
    for name, make_tool in TOOLS.items():
        with tempfile.TemporaryDirectory() as temporary:
            assignment, folder = Assignment(options.assignment, name), Path(temporary)
            source = assignment.write(folder / "source")
            tool = make_tool(source, folder / "tool")
            notebooks = hand_in(assignment, tool.students_version, options.students, folder / "class")
            started = time.perf_counter()
            marks = tool.marks(notebooks, jobs=min(os.cpu_count() or 1, options.students))
            theirs.append(time.perf_counter() - started)
            until_marks, until_end, totals = grade_class(source, folder / "class", folder / "marks")
            assert totals == {student: sum(own.values()) for student, own in marks.items()}
            marked.append(until_marks)
            explained.append(until_end)
            print(f"{name}: {theirs[-1]:.1f} s. Ours: {until_marks:.1f} s, and {until_end:.1f} s with explanations")
    for what, ours in {"until the marks are written": marked, "with every explanation": explained}.items():
        ratio = min(theirs) / max(ours)
        verdict = "met" if ratio >= _TARGET else "MISSED"
        print(f"the faster tool / our slower run, {what}: {ratio:.1f}x (target {_TARGET}x, {verdict})")


if __name__ == "__main__":
    main()
