"""Hands out and exports a source notebook with the real command."""

import json
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from grader.publishing import notebook_handout
from grader.source_notebooks.reading import read_assignment
from tests.source_notebooks.samples import ANSWERS, SOURCES, answered, block, cell, code, question, save, write_source


def scores(done):
    return {one["id"]: (one["status"], one["score"]) for one in json.loads(done.stdout)["exercises"]}


def secrets_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".whl"]
    texts = {path.name: path.read_text() for path in files if path.name != ".written.json"}
    return [name for name, text in texts.items() if any(word in text for word in ("SECRET", "(777", " 777", "math.pi"))]


@pytest.mark.parametrize("name", SOURCES)
def test_the_students_file_gives_nothing_away(name, tmp_path):
    files = notebook_handout.files_of(read_assignment(write_source(tmp_path / "source", name)), as_notebook=False)
    (tmp_path / "out").mkdir()
    for file, data in files.items():
        (tmp_path / "out" / file).write_bytes(data)
    assert secrets_in(tmp_path / "out") == [] and files["base.txt"] == b"5"
    if name.endswith(".ipynb"):
        nbformat.validate(json.loads(files[name]))
        assert b'"shown.png"' in files[name]


def test_a_student_works_in_a_handout_and_the_source_grades_it(grade, tmp_path):
    source, handout = write_source(tmp_path, "otter.ipynb"), tmp_path / "handout"
    assert "since all their tests are hidden: second" in grade("handout", "--course", source).stderr
    assert secrets_in(handout) == []
    cells = answered(json.loads((handout / source.name).read_text())["cells"])
    next(cell for cell in cells if cell["source"] == ANSWERS[1])["source"] = "result = 0"
    notebook = nbformat.from_dict({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": handout}}).execute()
    right, wrong = ("".join(one.text for one in cell.outputs) for cell in notebook.cells if cell.get("outputs"))
    assert right == "double: 1 of 1 public tests passed.\n"
    assert "result == 10\nIt should show\n    True\nbut showed\n    False\nfirst: 0 of 1" in wrong

    nbformat.write(notebook, handout / source.name)
    own = {"double": ("passed", 1), "first": ("failed", 0), "why": ("needs_marking", 0)}
    assert scores(grade("--format", "json", cwd=handout)) == own
    marked = scores(grade("run", handout, "--course", source, "--format", "json"))
    assert marked == own | {"double": ("passed", 2), "second": ("passed", 0.5)}
    assert "3 points, marked by hand" in grade("list", cwd=handout).stdout
    refused = grade("hint", cwd=handout)
    assert refused.returncode == 2 and "does not work with" in refused.stderr


@pytest.mark.slow
def test_an_export_grades_without_the_source_and_a_public_one_hides_it(grade, tmp_path):
    source = write_source(tmp_path / "source", "nbgrader.ipynb")
    blank = notebook_handout.files_of(read_assignment(source), as_notebook=True)[source.name]
    save(tmp_path / "mine.ipynb", answered(json.loads(blank)["cells"]))
    assert "autograder points to 3.5." in grade("export", "gradescope", "--course", source).stdout
    assert grade("export", "github", "--course", source).returncode == 0
    assert secrets_in(tmp_path / "github") == []
    source.parent.rename(tmp_path / "gone")
    zipfile.ZipFile(tmp_path / "gradescope/autograder.zip").extractall(tmp_path / "box")
    assert "source/course/assignment.json" in (tmp_path / "box/run_autograder").read_text()
    for course, score in (
        ("box/course/assignment.json", 3.5),
        ("github/.github/gradlings/course/public-tests.json", 3),
    ):
        assert json.loads(grade("run", "mine.ipynb", "--course", course, "--format", "json").stdout)["score"] == score


@pytest.mark.slow
def test_a_module_that_students_write_is_never_the_instructors(grade, tmp_path):
    settings = cell("raw", "# ASSIGNMENT CONFIG\nstudent_files: [work.py]")
    test = block("TESTS", code("import work\nwork.f()", "1"))
    source = save(tmp_path / "source/hw.ipynb", [settings, code("x = 1"), *question("name: q", *test)])
    source.with_name("work.py").write_text("def f(): return 1")
    assert "work.py" not in notebook_handout.files_of(read_assignment(source), as_notebook=True)
    mine = save(tmp_path / "mine/hw.ipynb", [code("x = 1")])
    assert scores(grade("run", mine, "--course", source, "--format", "json"))["q"][1] == 0
    mine.with_name("work.py").write_text("def f(): return 2 - 1")
    assert scores(grade("run", mine, "--course", source, "--format", "json"))["q"][1] == 1


def test_a_workspace_cannot_bring_a_source_of_its_own(grade, tmp_path):
    write_source(tmp_path / ".gradlings", "nbgrader.ipynb")
    (tmp_path / ".gradlings/workspace.json").write_text('{"format": 2, "course": ".gradlings/nbgrader.ipynb"}')
    assert "may not hold its own source notebook" in grade().stderr
