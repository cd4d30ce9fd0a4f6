import json
import shutil
import subprocess
import sys

import pytest

DRIVEN = """
def drive(function, scores, y):
    return function(y=y, scores=scores)  # TOP-SECRET


SQUARED_HINGE = Exercise(
    driver=drive,"""


def graded(grade, folder, code):
    (folder / "hinge.py").write_text(code)
    return json.loads(grade("--only", "squared_hinge", "--format", "json", cwd=folder).stdout)["exercises"][0]


def test_students_are_diagnosed_without_the_course(grade, course, answer, tmp_path):
    folder, handout = course('base = "basics"\nexercises = ["gd_step", "squared_hinge"]'), tmp_path / "moved"
    assert grade("handout", cwd=folder).returncode == 0
    shutil.move(folder / "handout", handout)
    shutil.rmtree(folder)
    assert [r["status"] for r in json.loads(grade("--format", "json", cwd=handout).stdout)["exercises"]] == ["todo"] * 2
    assert graded(grade, handout, answer)["score"] == 10
    assert "no solution" in grade("solution", "squared_hinge", cwd=handout).stderr
    result = graded(grade, handout, answer.replace("margins**2", "margins"))
    assert [mistake["id"] for mistake in result["mistakes"]] == ["hinge_not_squared"]
    assert len(result["example"]["arguments"]["y"]) == 1
    both = graded(grade, handout, answer.replace("margins**2", "margins").replace(" + 1)", ")"))
    assert [mistake["id"] for mistake in both["mistakes"]] == ["hinge_not_squared", "svm_no_delta"]
    assert graded(grade, handout, answer.replace("scores - scores", "scores + scores"))["suspects"][0]["line"] == 6
    assert grade("reset", "squared_hinge", cwd=handout).returncode == 0
    assert "NotImplementedError" in (handout / "hinge.py").read_text()


def test_it_holds_none_of_the_courses_code_and_its_name_stays_text(grade, course, answer, tmp_path, assert_no_secret):
    folder = course('name = "hw_1 <img src=x>\\n[a](b) *c*"', [("\nSQUARED_HINGE = Exercise(", DRIVEN)])
    grade("handout", "--course", folder, "--output", "handout")
    assert_no_secret(tmp_path / "handout")
    title = (tmp_path / "handout" / "README.md").read_text().partition("\n")[0]
    assert title == r"# hw_1 &lt;img src=x&gt; \[a\](b) \*c\*"
    assert graded(grade, tmp_path / "handout", answer)["status"] == "passed"
    renamed = graded(grade, tmp_path / "handout", answer.replace("scores", "S"))
    assert "unexpected keyword" in renamed["summary"]  # so the driver made the call


def test_an_exercise_that_only_code_can_judge_is_left_out_with_a_word(grade, course, tmp_path):
    observed = [("    model=", "    observe=lambda losses, scores, y: {'total': losses.sum()},\n    model=")]
    done = grade("handout", course('base = "basics"\nexercises = ["gd_step", "squared_hinge"]', observed))
    assert "squared_hinge cannot be judged" in done.stderr
    assert (tmp_path / "handout" / "hinge.py").exists()
    assert "gd_step" in grade("list", cwd=tmp_path / "handout").stdout


@pytest.mark.slow
def test_one_command_installs_this_build_which_can_copy_itself(grade, course, answer, tmp_path, quick_install):
    grade("handout", "--course", course(), "--output", "handout")
    handout = tmp_path / "handout"
    subprocess.run([sys.executable, handout / "install.py"], env=quick_install, check=True)
    (handout / "hinge.py").write_text(answer)
    installed = handout / ".venv" / "bin" / "grade"
    subprocess.run([installed], cwd=handout, env=quick_install, check=True)
    subprocess.run([installed, "export", "container"], cwd=tmp_path, env=quick_install, check=True)
    assert (
        next((tmp_path / "container").glob("*.whl")).read_bytes() == next(handout.glob(".gradlings/*.whl")).read_bytes()
    )
    second = shutil.copytree(handout, tmp_path / "second", ignore=shutil.ignore_patterns(".venv"))
    subprocess.run([sys.executable, second / "install.py"], env=quick_install, check=True)
    assert (second / ".venv" / "bin" / "grade").samefile(installed)


def test_pytest_shows_a_test_for_each_exercise(grade, course, answer, tmp_path):
    grade("init", "work", "--course", course('base = "basics"\nexercises = ["gd_step", "squared_hinge"]'))
    (tmp_path / "work" / "hinge.py").write_text(f"{answer}\nopen({str(tmp_path / 'ran')!r}, 'w')\n")
    pytest_alone = [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest", "-p", "no:faker"]
    for arguments in ([], ["hinge.py", "optimization.py"]):
        done = subprocess.run([*pytest_alone, *arguments], cwd=tmp_path / "work", capture_output=True, text=True)
        assert "hinge.py::squared_hinge PASSED" in done.stdout
        assert "optimization.py::gd_step FAILED" in done.stdout
        assert "1 failed, 1 passed" in done.stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("words", [["handout"], ["export", "gitlab"]])
def test_an_answer_that_was_left_in_a_stub_is_not_shipped(grade, course, answer, tmp_path, words):
    (course() / "exercises" / "hinge.py").write_text(answer)
    done = grade(*words, "--course", "mine", "--output", "out")
    assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "stub is graded as passed" in done.stderr


def test_a_handout_and_a_workflow_share_a_repository(grade, course, tmp_path):
    folder, seen = course(), []
    for words in (["export", "github"], ["handout"]):
        assert grade(*words, "--course", folder, "--output", "repo").returncode == 0
        seen.append(set((tmp_path / "repo").rglob("*")))
    assert seen[0] < seen[1]
    assert {tmp_path / "repo" / name for name in ("hinge.py", ".github/workflows/grade.yml")} <= seen[1]
    refused = grade("export", "gradescope", "--course", folder, "--output", "repo/set-up")
    assert (refused.returncode, "goes to students" in refused.stderr) == (2, True)


@pytest.mark.parametrize("words", [["problemset", "set.toml"], ["class", "class", "--only", "gd_step"]])
def test_a_folder_that_holds_a_record_is_not_handed_out(grade, write, tmp_path, words):
    (tmp_path / "set.toml").write_text('variants = 2\nproblems = ["svm-table"]\nformats = ["markdown"]')
    write("", "class/ada.py")
    assert grade(*words, "--output", "out/record").returncode == 0
    before = {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}
    for command in (["handout", "--output", "out/record", "--force"], ["export", "classroom50", "--output", "out"]):
        done = grade(*command)
        assert (done.returncode, "Students would get" in done.stderr) == (2, True)
    assert before == {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}
