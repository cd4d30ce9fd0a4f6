"""Runs the real nbgrader and Otter, from the environment that `make test-other-graders` makes.

Each grades a folder that has a folder for each student, and returns each student's score for each question.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from benchmarks.timing import ROOT

Marks = dict[str, dict[str, float]]

BIN = Path(os.environ.get("OTHER_GRADERS", ROOT / ".venv-others")).absolute() / "bin"

_NBGRADER_MARKS = """
import json, sys
from nbgrader.api import Gradebook

with Gradebook("sqlite:///gradebook.db") as book:
    found = {
        one.student_id: {grade.name: grade.score for grade in one.notebooks[0].grades if grade.cell_type == "code"}
        for one in book.assignment_submissions("hw")
    }
json.dump(found, sys.stdout)
"""
# One process for many notebooks is Otter's quickest way: `otter run` starts anew for each, and `otter grade` in Docker.
_OTTER_MARKS = """
import json, pathlib, sys
from otter.api import grade_submission

found = {}
for path in map(pathlib.Path, sys.argv[2:]):
    results = grade_submission(str(path), sys.argv[1], quiet=True)
    found[path.parent.name] = {name: results.get_score(name) for name in results.test_files}
json.dump(found, sys.stdout)
"""


class Nbgrader:
    def __init__(self, source: Path, folder: Path) -> None:
        self.folder = folder / "course"
        shutil.copytree(source.parent, self.folder / "source/hw")
        _run(self.folder, "nbgrader", "generate_assignment", "hw")
        self.students_version = nbformat.read(self.folder / "release/hw" / source.name, 4)

    def marks(self, notebooks: Sequence[Path], jobs: int) -> Marks:
        """nbgrader grades one notebook at a time, so each job gets a copy of the course and a share of the class."""

        def share(job: int) -> Marks:
            course = shutil.copytree(self.folder, self.folder.with_name(f"job-{job}"))
            for path in notebooks[job::jobs]:
                shutil.copytree(path.parent, course / "submitted" / path.parent.name / "hw")
            _run(course, "nbgrader", "autograde", "hw")
            return dict(json.loads(_run(course, "python", "-c", _NBGRADER_MARKS)))

        with ThreadPoolExecutor(jobs) as threads:
            return {student: own for some in threads.map(share, range(jobs)) for student, own in some.items()}


class Otter:
    def __init__(self, source: Path, folder: Path) -> None:
        self.folder = folder
        _run(source.parent, "otter", "assign", "--no-run-tests", "--no-pdfs", source.name, folder)
        self.students_version = nbformat.read(folder / "student" / source.name, 4)

    def marks(self, notebooks: Sequence[Path], jobs: int) -> Marks:
        (autograder,) = self.folder.glob("autograder/*.zip")

        def share(job: int) -> Marks:
            return dict(json.loads(_run(self.folder, "python", "-c", _OTTER_MARKS, autograder, *notebooks[job::jobs])))

        with ThreadPoolExecutor(jobs) as threads:
            return {student: own for some in threads.map(share, range(jobs)) for student, own in some.items()}


TOOLS: dict[str, type[Nbgrader | Otter]] = {"nbgrader": Nbgrader, "otter": Otter}


def _run(folder: Path, program: str, *args: str | Path) -> str:
    """Their kernels get one thread for BLAS, as ours do, which is quicker when every core has a job."""
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    done = subprocess.run([BIN / program, *args], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
