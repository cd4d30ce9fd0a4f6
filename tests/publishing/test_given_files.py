import csv
import json
import shutil

import pytest

STUB = "def squared_hinge(scores, y):"


@pytest.mark.slow
def test_given_files_reach_students_and_stand_in_for_what_they_do_not_hand_in(grade, with_given_files, tmp_path):
    folder = with_given_files()
    solution = (folder / "solutions" / "hinge.py").read_text()
    (folder / "notes.pdf").write_text("%PDF")
    given, left_out = grade("handout", "--course", folder).stderr.splitlines()
    assert given.startswith("Besides the stubs, students get: README.md, sheet.pdf, utils.py, data/power.txt, ")
    assert left_out.endswith("and so not these: notes.pdf")
    grade("init", "work", "--course", folder)
    for place in (tmp_path / "handout", tmp_path / "work"):
        for path in (folder / "exercises").rglob("*.*"):
            assert (place / path.relative_to(folder / "exercises")).read_bytes() == path.read_bytes()
        (place / "hinge.py").write_text(solution)
        (place / "utils.py").unlink()
        assert "It also has 1 given file." in grade("init", ".", cwd=place).stdout
        assert grade(cwd=place).returncode == 0
    assert "python3 install.py" in (tmp_path / "handout" / "gradlings-README.md").read_text()

    for name in ("ada/hinge.py", "bo/homework/hinge.py", "cy/hinge.py"):
        (tmp_path / "class" / name).parent.mkdir(parents=True)
        (tmp_path / "class" / name).write_text(solution)
    (tmp_path / "class" / "cy" / "utils.py").write_text("def rows_of(y):\n    return 0 * y\n")
    shutil.copytree(tmp_path / "handout", tmp_path / "class" / "di")
    for isolation in ("sandbox", "process"):
        assert grade("run", "class/ada/hinge.py", "--course", folder, "--isolation", isolation).returncode == 0
    grade("class", "class", "--course", folder, "--output", "marks")
    with (tmp_path / "marks" / "gradebook.csv").open(encoding="utf-8-sig") as file:
        scores = {row["id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert (scores.pop("cy") < 10, scores) == (True, {"ada": 10, "bo": 10, "di": 10})


@pytest.mark.parametrize("words", [["handout", "--output", "out"], ["init", "out"]])
def test_secrets_among_the_given_files_are_withheld_by_name(grade, course, tmp_path, words):
    imports = (
        "import sys\nsys.path.append(str(Path(__file__).parent / 'exercises'))\nimport both, ours\nSQUARED_HINGE ="
    )
    folder = course(None, [("SQUARED_HINGE =", imports), ("def squared_hinge(scores, y):", "import both\n" + STUB)])
    exercises, solution = folder / "exercises", folder / "solutions" / "hinge.py"
    (exercises / "solutions").mkdir()
    copies = ("hinge.py~", ".hinge.py.swp", "#hinge.py#", "hinge.py.bak", "hinge copy.py", "solutions/notes.txt")
    copies += ("answer_key.pdf", "draft.txt")
    shutil.make_archive(exercises / "old", "zip", solution.parent)
    for name in copies:
        shutil.copy(solution, exercises / name)
    (exercises / "link.py").symlink_to(folder / "course.py")
    (exercises / "ours.py").write_text("# TOP-SECRET")
    (exercises / "both.py").write_text("")
    done = grade(*words, "--course", folder)
    assert done.returncode == 0, done.stderr
    for name in (*copies, "old.zip", "link.py", "ours.py"):
        assert f"Students do not get exercises/{name}:" in done.stderr
    assert (tmp_path / "out" / "both.py").exists()
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file() and b"TOP-SECRET" in path.read_bytes()]


@pytest.mark.parametrize("words", [["handout"], ["export", "gradescope"], ["export", "classroom50"]])
def test_a_solution_that_needs_what_students_lack_is_refused(grade, course, tmp_path, words):
    folder = course(None, [(STUB, f"from utils import POWER\n{STUB}"), ("margins**2", "margins**POWER")])
    (folder / "solutions" / "utils.py").write_text("POWER = 2")
    done = grade(*words, "--course", folder, "--output", "out")
    assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "squared_hinge: The solution gets 0 of 10 points" in done.stderr
    assert "utils" in done.stderr


def test_borrowed_exercises_may_have_given_files(grade, tmp_path):
    (tmp_path / "hw" / "exercises").mkdir(parents=True)
    (tmp_path / "hw" / "course.toml").write_text('exercises = ["knn_predict"]')
    (tmp_path / "hw" / "exercises" / "notes.md").write_text("Read me.")
    assert grade("handout", "hw").returncode == 0
    assert (tmp_path / "handout" / "notes.md").exists()
    assert json.loads(grade("--format", "json", cwd=tmp_path / "handout").stdout)["max_score"] == 10


def test_student_code_reaches_only_the_modules_that_are_given(grade, course, write, tmp_path):
    edits = [("power=2, delta=1):", "power=2, delta=1):\n    from exercises import both, ours")]
    folder = course(None, [*edits, ("    rows = ", "    import both\n    rows = ")])
    for name in ("both.py", "ours.py"):
        (folder / "exercises" / name).write_text("")
    assert grade("export", "prairielearn", "--course", folder).returncode == 0
    work = write(f"import os\n{STUB}\n    print(os.listdir())\n    import ours")
    for place in (folder, tmp_path / "prairielearn" / "tests" / "course"):
        (result,) = json.loads(grade("run", work, "--course", place, "--format", "json").stdout)["exercises"]
        assert (result["output"].strip(), "ModuleNotFoundError" in result["summary"]) == ("['both.py']", True)
