import json
import queue
import subprocess
import threading
import zipfile

import pytest

from grader.courses.basics import COURSE

RIGHT, UPHILL = "W - lr * dW", "W + lr * dW"


def test_init_writes_stubs_alone_and_never_overwrites(grade, workspace, root):
    stubs = {path.name: path.read_bytes() for path in (root / "exercises").glob("*.py")}
    assert {path.name: path.read_bytes() for path in workspace.iterdir() if path.is_file()} == stubs
    (workspace / "svm.py").write_text("mine")
    (workspace / "knn.py").unlink()
    shown = grade("init", ".").stdout
    assert "Wrote 1 file" in shown and "to .." not in shown and "cd ." not in shown
    assert ((workspace / "svm.py").read_text(), (workspace / "knn.py").read_bytes()) == ("mine", stubs["knn.py"])


def test_a_fresh_workspace_shows_where_to_start(grade, workspace):
    (inner := workspace / "notes").mkdir()
    shown = grade(cwd=inner).stdout
    assert "Next: vector_norm, at linear_algebra.py:" in shown
    assert len(shown.splitlines()) <= 8
    assert len(json.loads(grade("--format", "json").stdout)["exercises"]) == len(COURSE.ids)


def test_a_workspace_inside_another_is_no_part_of_it(grade, workspace):
    grade("init", "nets", "--course", "networks")
    (workspace / "nets" / "layers.py").write_text("def svm_loss(x, y):\n    return 0, x")
    (report,) = json.loads(grade("--only", "svm_loss", "--format", "json").stdout)["exercises"]
    assert (report["status"], report["file"]) == ("todo", "svm.py")
    grade("pack")
    assert not any("/" in name for name in zipfile.ZipFile(workspace / "submission.zip").namelist())


def test_list_shows_the_course_and_what_passes(grade, attempt):
    attempt(RIGHT)
    shown = grade("list").stdout
    assert "✓ gd_step" in shown and "· Value" in shown


def test_hints_come_one_at_a_time_for_the_exercise_in_hand(grade, attempt):
    attempt(UPHILL)
    first, second, third = (grade("hint").stdout for _ in range(3))
    assert first.startswith("gd_step") and "1/2" in first and "2/2" not in first
    assert first.index("It steps along the gradient") < first.index("1/2")
    assert "2/2" in second and third == second
    assert "Did you mean gd_step?" in grade("hint", "gdstep").stderr


def test_status_counts_a_mistake_once_for_each_version_of_the_code(grade, attempt):
    attempt(UPHILL)
    grade()
    assert "keep coming back" not in grade("status").stdout
    attempt("lr * dW + W")
    shown = grade("status").stdout
    assert "gd_uphill  2 times, in gd_step" in shown and "Keep going: gd_step" in shown
    attempt(RIGHT)
    shown = grade("status").stdout
    assert f"1 of {len(COURSE.ids)} exercises passed" in shown and "Next: fit_line" in shown


def test_the_solution_is_shown_only_once_theirs_passes(grade, attempt):
    attempt(UPHILL)
    refused = grade("solution", "gd_step")
    assert refused.returncode == 1 and RIGHT not in refused.stdout
    attempt("-lr * dW + W")
    shown = grade("solution", "gd_step").stdout
    assert f"return {RIGHT}" in shown and "def fit_line" not in shown


def test_giving_up_shows_the_solution_and_is_remembered(grade, attempt):
    attempt(RIGHT)
    grade("solution", "gd_step", "--give-up")
    assert "def fit_line" in grade("solution", "fit_line", "--give-up").stdout
    shown = grade("status").stdout
    assert "saw the solution: fit_line" in shown and "gd_step" not in shown
    assert f"1 of {len(COURSE.ids)} exercises passed" in shown


@pytest.mark.parametrize("result", [RIGHT, "(W - lr"])
def test_reset_restores_one_stub_and_keeps_the_old_work(grade, workspace, attempt, root, result):
    attempt(result)
    path = workspace / "optimization.py"
    as_saved = lambda data: "# 我的\r\n".encode("gbk") + data.replace(b"\n", b"\r\n") + b"\r\n\r\nMINE = 1\r\n"  # noqa: E731
    path.write_bytes(old := as_saved(path.read_bytes()))
    assert grade("reset", "gd_step").returncode == 0
    assert path.read_bytes() == as_saved((root / "exercises" / "optimization.py").read_bytes())
    assert [copy.read_bytes() for copy in (workspace / ".gradlings" / "old").iterdir()] == [old]


def test_reset_brings_back_what_was_deleted(grade, workspace, results):
    (workspace / "optimization.py").write_text("x = 1")
    (workspace / "svm.py").unlink()
    grade("reset", "gd_step"), grade("reset", "svm.py")
    assert {result["status"] for result in results(".", "gd_step,svm.py").values()} == {"todo"}


def test_pack_makes_a_zip_that_grades_alike_and_says_what_is_unfinished(grade, workspace, attempt, results):
    attempt(RIGHT)
    shown = grade("pack").stdout
    assert f"1 of {len(COURSE.ids)} exercises pass" in shown and "svm_loss" in shown and "gd_step" not in shown
    assert all(name.endswith(".py") for name in zipfile.ZipFile(workspace / "submission.zip").namelist())
    assert results("submission.zip", "gd_step")["gd_step"]["status"] == "passed"


def test_watch_regrades_what_changed_and_moves_on(command, workspace, attempt):
    lines = queue.SimpleQueue()

    def screen():
        return "".join(iter(lambda: "" if "Watching" in (line := lines.get(timeout=60)) else line, ""))

    with subprocess.Popen([command, "watch"], cwd=workspace, stdout=subprocess.PIPE, errors="replace") as watch:
        threading.Thread(target=lambda: list(map(lines.put, watch.stdout)), daemon=True).start()
        try:
            assert "Next: vector_norm" in screen()
            attempt(UPHILL)
            shown = screen()
            assert "It steps along the gradient" in shown and "random_search" not in shown
            attempt(RIGHT)
            shown = screen()
            assert "gd_step  10/10" in shown and "Next: fit_line" in shown
        finally:
            watch.terminate()


def test_a_save_ends_the_run_of_the_code_before_it(command, workspace, attempt):
    """The endless version would take an hour, and its verdict is never shown."""
    pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
    watch = pexpect.spawn(command, ["watch", "--timeout", "3600"], cwd=workspace, encoding="utf-8", timeout=120)
    watch.expect_exact("Watching")
    attempt("any(False for _ in iter(int, 1))")
    watch.expect_exact("Grading gd_step")
    attempt(RIGHT)
    watch.expect_exact("10/10")
    assert "timed out" not in watch.before
    attempt("any(False for _ in iter(int, 1))")
    watch.expect_exact("Grading gd_step")
    watch.sendline("q")
    watch.expect(pexpect.EOF)
    watch.close()
    assert watch.exitstatus == 0


@pytest.mark.parametrize("name", ["mine", "./mine"])
def test_a_workspace_cannot_bring_a_course_whose_code_would_run(grade, workspace, write, name):
    write("open('ran', 'w')", "mine/course.py")
    (workspace / ".gradlings" / "workspace.json").write_text(json.dumps({"format": 1, "course": name}))
    assert "may not hold its own course.py" in grade().stderr
    assert not (workspace / "ran").exists()


def test_a_workspace_remembers_its_language(grade, tmp_path):
    grade("init", "zh", "--lang", "zh")
    (tmp_path / "zh" / "svm.py").unlink()
    grade("init", "zh")
    assert "多类 SVM" in (tmp_path / "zh" / "svm.py").read_text("utf-8")
    assert "下一" in grade("--only", "gd_step", cwd=tmp_path / "zh").stdout
    assert "Next: gd_step" in grade("--only", "gd_step", "--lang", "en", cwd=tmp_path / "zh").stdout


def test_a_broken_helper_is_what_comes_next_and_counts_once(grade, workspace, root):
    code = (root / "solutions" / "knn.py").read_text()
    (workspace / "distances.py").write_text((root / "solutions" / "distances.py").read_text())
    (workspace / "knn.py").write_text(
        code + "\n\ndef knn_predict(dists, y_train, k):\n    return y_train[dists.argmin(1)]"
    )
    grade("--only", "knn_predict")
    assert "Keep going: knn_predict" in grade("--only", "knn_classify").stdout
    assert "keep coming back" not in grade("status").stdout


def test_watch_keeps_the_explanation_on_a_small_screen(command, workspace, attempt):
    pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
    attempt(f"print(*'abcdefgh', sep=chr(10)) or {UPHILL}")
    environment = {"PATH": "", "TERM": "xterm", "LANG": "C.UTF-8"}
    watch = pexpect.spawn(command, ["watch"], cwd=workspace, env=environment, encoding="utf-8", dimensions=(14, 80))
    watch.expect_exact("Watching", timeout=60)
    screen = watch.before.rpartition("\x1b[2J")[2]
    watch.close()
    assert "gd_uphill" in screen and "It steps along the gradient" in screen
    assert screen.count("\n") < 13
