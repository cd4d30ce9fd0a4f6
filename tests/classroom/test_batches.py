"""Resuming, and isolation between students."""

import contextlib
import io
import multiprocessing
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pytest

from grader.classroom import pool, store
from grader.classroom.settings import ClassSettings
from grader.classroom.submission_grader import GradingTask, SubmissionGrader
from grader.sandbox.processes import Sandbox
from grader.submissions.submitted_files import SubmittedFile

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
SLOW = "import time\ndef gd_step(W, dW, lr):\n    time.sleep(0.01)\n    return W - lr * dW  # {}\n"
SLIP = "def gd_step(W, dW, lr):\n    step = lr * dW\n    step = step * W\n    return W - step\n"
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def public_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "private")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def descendants(pid):
    try:
        children = [
            int(n) for task in Path(f"/proc/{pid}/task").iterdir() for n in (task / "children").read_text().split()
        ]
    except OSError:
        return []
    return [*children, *(other for child in children for other in descendants(child))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored_results(folder):
    try:
        with sqlite3.connect(f"file:{folder / store.FILE}?mode=ro", uri=True) as database:
            return database.execute("SELECT count(*) FROM results").fetchone()[0]
    except sqlite3.Error:
        return 0


@linux
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.slow
def test_a_run_that_was_ended_leaves_no_process_and_resumes(command, marks, source, tmp_path, how):
    path = source({f"s{n:02}.py": SLOW.format(n) if n % 4 else WRONG + f"# {n}" for n in range(40)})
    run = subprocess.Popen(
        [command, "class", path, "--output", "out", "--only", "gd_step"], cwd=tmp_path, start_new_session=True
    )
    wait_until(lambda: stored_results(tmp_path / "out"))
    started = descendants(run.pid)
    os.killpg(run.pid, how) if how == signal.SIGINT else run.send_signal(how)
    assert run.wait() != 0
    assert len(started) >= 2
    wait_until(lambda: not any(map(is_running, started)))
    left = 40 - stored_results(tmp_path / "out")
    rows = marks(path)
    assert f"Newly graded: {left}." in marks.printed
    assert [row["score"] for row in rows.values()] == ["0", "10", "10", "10"] * 10


def test_marks_come_first_and_a_rerun_adds_the_explanations(command, marks, source, table, tmp_path):
    path, page = source({"ada.py": SLOW.replace("-", "+"), "bob.py": RIGHT}), tmp_path / "out" / "reports" / "ada.html"
    arguments = [command, "class", path, "--output", "out", "--only", "gd_step", "--no-find-lines"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE) as run:
        assert any(b"Marks are written" in line for line in run.stdout)
        run.kill()
    assert [row["score"] for row in table("gradebook.csv")] == ["0", "10"]
    assert "The explanation is not written yet" in page.read_text("utf-8")
    assert [row["score"] for row in marks("--no-find-lines").values()] == ["0", "10"]
    assert "Newly graded: 0." in marks.printed
    assert "uphill" in page.read_text("utf-8")


@linux
def test_a_grading_process_that_dies_is_no_zero(command, marks, source, table, tmp_path):
    path = source({"ada.py": "import time\ndef gd_step(*args):\n    time.sleep(99)", "bob.py": RIGHT})
    arguments = ["--only", "gd_step", "--jobs", "1", "--timeout", "2"]
    run = subprocess.Popen([command, "class", path, "--output", "out", *arguments], cwd=tmp_path)
    wait_until(lambda: len(descendants(run.pid)) == 3)  # the process, its template and a worker
    os.kill(descendants(run.pid)[0], signal.SIGKILL)
    assert run.wait() == 3
    assert [(row["score"], row["status"]) for row in table("gradebook.csv")] == [("", "grader_error"), ("10", "graded")]
    assert [row["Student"] for row in table("canvas.csv")[1:]] == ["bob"]
    assert marks(path, *arguments[2:])["ada"]["status"] == "graded"
    assert "Newly graded: 1." in marks.printed


def test_a_rerun_grades_only_what_changed_and_loses_no_edit(marks, source, tmp_path, queries):
    folder = source({"ada.py": RIGHT, "bob.py": WRONG, "cy.py": SLIP}, "folder")
    marks(folder)
    first = public_files(tmp_path / "out")
    marks(folder)
    assert "Newly graded: 0." in marks.printed
    assert public_files(tmp_path / "out") == first

    (folder / "bob.py").write_text(RIGHT + "# mended")
    (folder / "cy.py").unlink()
    (tmp_path / "out" / "gradebook.csv").write_text("my own notes")
    assert marks(folder)["bob"]["score"] == "10"
    assert "Newly graded: 1." in marks.printed
    assert "cy: Their work is gone" in queries()
    assert (tmp_path / "out" / "gradebook-edited-1.csv").read_text() == "my own notes"
    assert "gradebook-edited-1.csv" in queries()


def test_the_seed_is_kept_apart(marks, source, tmp_path):
    marks(source({"ada.py": WRONG, "bob.py": RIGHT}))
    seed = store.ClassStore(tmp_path / "out").settings()["seed"]
    assert len(seed) == 32
    assert not any(seed.encode() in data for data in public_files(tmp_path / "out").values())
    assert (tmp_path / "out" / "private").stat().st_mode & 0o077 == 0


def test_the_search_for_lines_can_be_put_off(marks, source, tmp_path):
    path, page = source({"ada.py": SLIP, "bob.py": RIGHT}), tmp_path / "out" / "reports" / "ada.html"
    before = marks(path, "--no-find-lines")
    assert "ada.py:3" not in page.read_text("utf-8")
    assert marks(path) == before
    assert "ada.py:3" in page.read_text("utf-8")


def test_no_submission_affects_another(marks, source):
    spoiler = "import numpy as np\ndef gd_step(W, dW, lr):\n    np.abs = np.negative\n    {}\n"
    endings = ["while True: pass", "import os; os._exit(0)", "return bytes(2**31)", "return " + "(" * 5000]
    files = {f"{n}a.py": spoiler.format(ending) for n, ending in enumerate(endings)}
    files |= {f"{n}b.py": f"{L1}{RIGHT}# {n}" for n in range(len(endings))}
    rows = marks(source(files), "--jobs", "1", "--timeout", "0.5", only="gd_step,l1_distances")
    assert [row["score"] for row in rows.values()] == ["0", "20"] * len(endings)


def test_it_refuses_to_run_unconfined_unless_told(grade, marks, source, tmp_path):
    path = source({"ada.py": RIGHT, "bob.py": WRONG})
    done = grade("class", path, "--output", "out", "--isolation", "process")
    assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "docker run" in done.stderr
    assert marks(path, "--isolation", "process", "--allow-unconfined")["ada"]["score"] == "10"
    assert "without a sandbox" in (tmp_path / "out" / "class.html").read_text("utf-8")


def test_marks_reach_no_lms_while_code_could_read_a_classmates(marks, source, queries, tmp_path):
    with tempfile.TemporaryDirectory() as name:
        shared = Path(name)
        shared.chmod(0o755)
        (shared / "ada.py").write_text(RIGHT)
        (shared / "bob.py").write_text(
            f"def gd_step(*args):\n    exec(open('{shared}/ada.py').read(), found := {{}})\n"
            "    return found['gd_step'](*args)\n"
        )
        rows = marks(shared, "--isolation", "process", "--allow-unconfined", "--out-of", 10)
    assert (rows["ada"]["score"], rows["bob"]["score"]) == ("10", "0")
    assert not {"canvas.csv", "moodle.csv"} & set(os.listdir(tmp_path / "out"))
    assert "could read the answers or each other's work" in queries()


def test_a_folder_with_someone_elses_gradebook_is_refused(grade, source, tmp_path):
    (tmp_path / "gradebook.csv").write_text("theirs")
    assert grade("class", source({"ada.py": RIGHT}), "--output", ".").returncode == 2
    assert (tmp_path / "gradebook.csv").read_text() == "theirs"


def test_a_mark_stands_if_the_code_behaves_otherwise_when_it_is_explained():
    def graded(code, marked=None):
        file = SubmittedFile("ada.py", len(code), lambda: io.BytesIO(code.encode()))
        stage, text = grader.grade(GradingTask("", [file], {}, marked))
        return stage, store.loads(text)

    with Sandbox() as sandbox:
        grader = SubmissionGrader(ClassSettings(course="basics", only="gd_step", seed="tests"), sandbox)
        stage, marked = graded(WRONG)
        assert (stage, marked.score) == ("scored", 0)
        stage, passing = graded(RIGHT, marked)
        assert (stage, passing.score) == ("done", 0)
        assert "its results vary" in passing.exercises[0].summary
        _stage, better = graded(RIGHT.replace("W - lr * dW", "(W - lr * dW).round(9)"), marked)
        assert (better.score, better.exercises[0].awaits_explanation) == (0, False)


def test_a_process_that_is_renewed_loses_no_work(monkeypatch):
    monkeypatch.setattr(pool, "_TASKS_PER_PROCESS", 2)
    files = [SubmittedFile("ada.py", len(RIGHT), partial(io.BytesIO, RIGHT.encode()))]
    with Sandbox() as sandbox:
        grader = SubmissionGrader(ClassSettings(course="basics", only="gd_step", seed="tests"), sandbox)
    scores, seen = {}, set()
    with contextlib.closing(pool.Pool(grader, 1)) as processes:
        for key, _stage, text in processes.grade_all(GradingTask(key, files, {}) for key in "abcde"):
            scores[key] = store.loads(text).score
            seen.update(child.pid for child in multiprocessing.active_children())
    assert (scores, len(seen), multiprocessing.active_children()) == (dict.fromkeys("abcde", 10), 3, [])
