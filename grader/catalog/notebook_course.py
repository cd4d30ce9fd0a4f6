"""Makes a course of an instructor's nbgrader or Otter notebook."""

from __future__ import annotations

from pathlib import Path

from grader.authoring import Chapter, Course
from grader.cells.packages import imported_by
from grader.source_notebooks.model import Question
from grader.source_notebooks.reading import read_assignment


def notebook_course(path: Path) -> Course[Question]:
    assignment = read_assignment(path)
    name = assignment.path.stem
    # A module that students write is a chapter too, so that it is looked for beside their notebook.
    chapters = [Chapter(assignment.path.name, name, assignment.questions)]
    for file in sorted(assignment.student_files):
        chapters.append(Chapter(file, file, []))
    return Course(
        name=name,
        chapters=chapters,
        folder=path.parent,
        packages=list(dict.fromkeys(["numpy", *(module.partition(".")[0] for module in imported_by(assignment))])),
        given=assignment.files,
        assignment=assignment,
    )
