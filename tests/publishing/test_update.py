"""`grade update`, on the handout that 0.1.0 made and on handouts of today."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from grader.practice import workspace
from grader.problems.coverage import topics_covered
from grader.problems.formulas import load_formulas
from grader.problems.loading import load_bank

RELEASED = Path(__file__).parent.parent / "releases" / "0.1.0"
RIGHT = "return W - lr * dW  # mine"
KILL = """
replace = os.replace
def dying(source, target):
    if str(target).endswith("workspace.json"):
        os._exit(9)
    replace(source, target)
os.replace = dying
"""


@pytest.fixture(scope="module")
def next_week(command, tmp_path_factory):
    """It asks for one more exercise of a chapter that the student has, and for a new chapter."""
    folder = tmp_path_factory.mktemp("week")
    (folder / "course" / "exercises").mkdir(parents=True)
    (folder / "course" / "course.toml").write_text('name = "hw2"\nexercises = ["fit_line", "hinge_loss"]')
    (folder / "course" / "exercises" / "data.txt").write_text("new")
    arguments = ["handout", "course", "--output", "hw2.zip", "--notebooks"]
    subprocess.run([command, *arguments], cwd=folder, check=True, capture_output=True)
    return folder / "hw2.zip"


@pytest.fixture
def work(tmp_path):
    folder = shutil.copytree(RELEASED / "handout", tmp_path / "work")
    path = folder / "optimization.py"
    path.write_text(path.read_text().replace("raise NotImplementedError", RIGHT))
    (folder / "data.txt").write_text("mine")
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".sqlite"}


def statuses(grade, folder):
    return {e["id"]: e["status"] for e in json.loads(grade("--format", "json", cwd=folder).stdout)["exercises"]}


def test_next_weeks_handout_joins_the_work_even_after_a_kill(grade, work, next_week, at_start):
    before, lines = statuses(grade, work), (work / "optimization.py").read_text().splitlines()
    assert grade("update", next_week, cwd=work, env=at_start(KILL)).returncode == 9
    assert statuses(grade, work) == before
    assert "New exercises: fit_line, hinge_loss" in grade("update", next_week, cwd=work).stdout
    assert statuses(grade, work) == before | {"fit_line": "todo", "hinge_loss": "todo"}
    assert before["gd_step"] == "passed" and len(before) > 1
    merged = (work / "optimization.py").read_text()
    assert set(lines[lines.index("import numpy as np") :]) <= set(merged.splitlines())
    assert merged.count("def fit_line") == 1
    assert [(work / name).read_text() for name in ("data.txt", ".gradlings/new/data.txt")] == ["mine", "new"]
    once = contents(work)
    assert "has that handout already" in grade("update", next_week, cwd=work).stdout
    assert contents(work) == once
    moved = work.rename(work.with_name("moved"))
    grade("reset", "gd_step", cwd=moved)
    assert statuses(grade, moved)["gd_step"] == "todo"


def test_the_quiz_and_the_formulas_keep_the_earlier_chapters(grade, work, next_week, tmp_path):
    (tmp_path / "hw3").mkdir()
    (tmp_path / "hw3" / "course.toml").write_text('name = "hw3"\nexercises = ["softmax"]')
    grade("handout", "hw3", "--output", "hw3.zip")
    grade("update", next_week, cwd=work), grade("update", "../hw3.zip", cwd=work)
    name, topics = workspace.find(work).course, ["optimization", "svm", "softmax"]
    assert [chapter.topic for chapter in load_formulas(name)] == topics
    assert {topic.name for topic in topics_covered(load_bank(name), name)} == set(topics)


def test_a_correction_is_merged_into_a_notebook_and_regraded(grade, course, answer, tmp_path):
    grade("handout", course(), "--notebooks", "--output", "work")
    path = tmp_path / "work" / "hinge.ipynb"
    notebook = json.loads(path.read_text())
    cell = next(cell for cell in notebook["cells"] if cell["id"] == "stub-squared_hinge")
    body = "    import numpy as np\n" + answer.partition("y):\n")[2].rstrip()
    cell["source"] = "".join(cell["source"]).replace("    raise NotImplementedError", body)
    path.write_text(json.dumps(notebook))
    assert "1 of 1 exercises passed" in grade("status", cwd=path.parent).stdout
    corrected = course(edits=[("+ 1)", "+ 2)"), ("delta=1", "delta=2")])
    assert grade("handout", corrected, "--output", "wrapper/fixed").returncode == 0
    assert "need another look: squared_hinge" in grade("update", "../wrapper", cwd=path.parent).stdout
    cells = {cell["id"]: "".join(cell["source"]) for cell in json.loads(path.read_text())["cells"]}
    assert cells["stub-squared_hinge"] == cell["source"].replace("s_y + 1", "s_y + 2")
    assert "+ 2)" in cells["about-squared_hinge"] and not (path.parent / "hinge.py").exists()
    assert "0 of 1 exercises passed" in grade("status", cwd=path.parent).stdout


def test_what_is_no_handout_changes_nothing(grade, work, next_week, tmp_path):
    (tmp_path / "cut.zip").write_bytes(next_week.read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "code.zip", "w") as archive:
        archive.writestr(".gradlings/workspace.json", '{"format": 1, "course": "../elsewhere"}')
    before = contents(work)
    for path, words in {"../cut.zip": "not a sound zip", "../code.zip": "not a handout", ".": "this workspace"}.items():
        done = grade("update", path, cwd=work)
        assert (done.returncode, words in done.stderr) == (2, True)
    assert contents(work) == before
