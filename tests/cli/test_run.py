"""The contract: flags, JSON keys, statuses and exit codes."""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from grader.courses.basics import COURSE

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = "def l2_distances(A, B):\n    return ((A[:, None] - B) ** 2).sum(axis=2)\n"


def test_json_has_the_promised_keys(write, grade, sandbox):
    done = grade("run", write(RIGHT + WRONG + "print('noise')"), "--only", "core", "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["schema"], report["score"], report["max_score"]) == (1, 1, 10, 60)
    assert report["isolation"] == sandbox.settled_level()
    results = {result["id"]: result for result in report["exercises"]}
    assert {id: result["status"] for id, result in results.items()} == {
        **dict.fromkeys(["l1_distances", "knn_predict", "svm_loss", "softmax_loss"], "missing"),
        "gd_step": "passed",
        "l2_distances": "failed",
    }
    assert results["l2_distances"].keys() >= {"score", "max_score", "mistakes", "suspects", "notes"}
    assert results["l2_distances"]["mistakes"][0].keys() == {"id", "message"}


def test_json_is_valid_when_the_result_is_nan(write, results):
    result = results(write("def gd_step(W, dW, lr): return W * np.nan"), "gd_step")["gd_step"]
    assert result["example"]["actual"] == [["nan"]]


def test_one_file_is_graded_on_what_it_defines_and_a_folder_on_everything(write, grade):
    one_file, folder = grade("run", write(RIGHT)), grade("run", ".")
    assert (one_file.returncode, folder.returncode) == (0, 1)
    assert "10/10 points, 1 of 1 passed" in one_file.stdout
    assert f"10/{10 * len(COURSE.ids)} points, 1 of {len(COURSE.ids)} passed" in folder.stdout
    assert len(folder.stdout.splitlines()) <= 24


def test_a_file_with_no_known_function_does_not_pass(write, grade):
    done = grade("run", write("x = 1"))
    assert done.returncode == 1
    assert "defines none of this course's functions" in done.stdout


@pytest.mark.parametrize(("only", "count"), [("softmax", 1), ("softmax.py", 5), ("core, gd_step", 6), ("knn", 3)])
def test_only(write, results, only, count):
    assert len(results(write(RIGHT), only)) == count


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "anser.py"], "Did you mean answer.py?"),
        (["run", "answer.py", "--only", "svm_los"], "Did you mean svm_loss?"),
        (["run", "answer.py", "--only", ","], "--only needs"),
        (["run", "answer.py", "--course", "cs231"], "Did you mean cs231n?"),
        (["run", "answer.py", "--edition", "2016"], "has no edition"),
        (["run", "answer.py", "--timeout", "nan"], "seconds"),
        (["run", "answer.py", "--format", "pdf"], "--format"),
        (["run", "answer.py", "--output", "answer.py"], "is there already"),
        (["run", "answer.py", "--output", "answer.py/report.html"], "is a file"),
        (["--format", "json", "run", "answer.py"], "Options go after"),
        (["status"], "grade init"),
    ],
)
def test_bad_usage(write, grade, arguments, words):
    path = write(RIGHT)
    done = grade(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert path.read_text().endswith(RIGHT)


def test_a_misspelt_function_gets_a_suggestion(write, grade):
    done = grade("run", write(RIGHT + WRONG.replace("l2_distances", "l2_distance")))
    assert done.returncode == 1
    assert "There is no l2_distances, but there is l2_distance. Did you mean" in done.stdout
    assert "l1_distances" not in done.stdout


def test_outside_a_workspace_it_says_how_to_start(grade):
    done = grade()
    assert done.returncode == 0
    assert "grade init DIR" in done.stdout


def test_the_demo_names_its_mistakes(grade):
    done = grade("demo")
    assert done.returncode == 0
    assert all(id in done.stdout for id in ("dist_no_sqrt", "tie_first_seen", "reg_grad_half", "softmax_no_shift"))


@pytest.mark.posix  # Rich draws other corners on Windows.
def test_the_readme_shows_real_feedback(grade, root, tmp_path):
    code, shown = re.findall(r"```(?:python|text)\n(.*?)```", (root / "README.md").read_text(), re.S)[:2]
    (tmp_path / "svm.py").write_text(code)
    printed = [line.rstrip() for line in grade("run", "svm.py").stdout.splitlines()]
    assert [line for line in shown.splitlines() if line not in printed] == []


def test_version_and_completion(grade):
    assert re.fullmatch(r"gradlings \d+\.\d+\.\d+\n", grade("--version").stdout)
    words = {"_GRADE_COMPLETE": "complete_bash", "COMP_WORDS": "grade hint svm_", "COMP_CWORD": "2"}
    assert grade(env=words).stdout.split() == ["svm_loss", "svm_loss_vectorized"]


def test_a_wheel_holds_the_course_and_no_stray_package(root, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"grader", "reference"}
        wheel.extractall(installed := tmp_path / "installed")
    program = f"import grader.cli; assert grader.__file__.startswith({str(installed)!r}); grader.cli.main()"
    for arguments in (["init", "work"], ["demo", "--format", "html", "--output", "demo.html"]):
        environment = {**os.environ, "PYTHONPATH": str(installed)}
        subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "work" / "svm.py").read_bytes() == (root / "exercises" / "svm.py").read_bytes()
    assert "reg_grad_half" in (tmp_path / "demo.html").read_text()
