"""The files that students see in the handout of a source notebook."""

from __future__ import annotations

from pathlib import Path

from grader.practice.notebooks import document
from grader.practice.stubs import MAX_FILE_MB
from grader.publishing.rendering import render
from grader.source_notebooks import student_version
from grader.source_notebooks.model import Assignment, is_script
from grader.storage.disk import read_bytes


def files_of(assignment: Assignment, as_notebook: bool) -> dict[str, bytes]:
    """The first is the one that students work in."""
    public = student_version.public(assignment)
    cells = student_version.cells_to_hand_out(public)
    if as_notebook or not is_script(public.path):
        name = Path(public.path.name).with_suffix(".ipynb").name
        own = document.dump(document.new_notebook(list(map(student_version.as_json, cells))))
    else:
        name, has_marks = public.path.name, b"# %%" in read_bytes(public.path, MAX_FILE_MB)
        own = student_version.as_script(cells, has_marks).encode()
    checker = render("checker", questions=public.questions) if student_version.needs_checker(public) else {}
    return {name: own, **{file: read_bytes(path, MAX_FILE_MB) for file, path in public.files.items()}, **checker}
