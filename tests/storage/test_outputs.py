"""A command replaces only what it wrote itself, and what nobody has edited since."""

import itertools
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
RUN = ["run", "answer.py", "--only", "gd_step", "--format", "json"]
PROBLEM = ["problem", "svm-table", "--format", "json"]
SET = ["problemset", "--problems", "svm-table", "--seed", "1"]
HANDOUT = ["handout"]
EXPORT = ["export", "github"]
MARK = ["mark", "exam"]
# Each command with its --output, and one file that it then writes.
WRITERS = {
    "run": (RUN, "out/report.json", "out/report.json"),
    "grade": (["--only", "gd_step", "--format", "json"], "out/report.json", "out/report.json"),
    "demo": (["demo"], "out/report.txt", "out/report.txt"),
    "pack": (["pack"], "out/work.zip", "out/work.zip"),
    "problem": (PROBLEM, "out/problem.json", "out/problem.json"),
    "lab": (["lab", "pixels", "--reference", "--format", "json"], "out/lab.json", "out/lab.json"),
    "handout zip": (HANDOUT, "out/handout.zip", "out/handout.zip"),
    "handout": (HANDOUT, "out", "out/optimization.py"),
    "export": (EXPORT, "out", "out/.github/workflows/grade.yml"),
    "problemset": (SET, "out", "out/key.html"),
    "mark": (MARK, "out", "out/scores.csv"),
}


@pytest.fixture(autouse=True)
def inputs(root, tmp_path):
    """The test's folder is a workspace, with an answer, a course and an exam in it."""
    release = root / "tests" / "releases" / "0.1.0"
    shutil.copytree(release / "exam", tmp_path / "exam")
    (tmp_path / ".gradlings").mkdir()
    shutil.copy(release / "workspace" / ".gradlings" / "workspace.json", tmp_path / ".gradlings")
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "course.toml").write_text('exercises = ["gd_step"]\n')
    (tmp_path / "answer.py").write_text(RIGHT)


def contents(folder):
    """Everything but the ledger, with None for a folder."""
    paths = (path for path in folder.rglob("*") if ".written.json" not in path.name)
    return {path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None for path in paths}


def assert_refused(done, words):
    assert (done.returncode, words in done.stderr, "--force" in done.stderr) == (2, True, True), done.stderr


def assert_written(done):
    assert done.returncode in (0, 1), done.stderr


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.slow
def test_each_command_replaces_its_own_file_and_no_person_s(grade, tmp_path, writer):
    words, output, name = WRITERS[writer]
    file = tmp_path / name
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    before = contents(tmp_path / "out")
    assert_refused(grade(*words, "--output", output), "is there already")
    assert contents(tmp_path / "out") == before

    assert_written(grade(*words, "--output", output, "--force"))
    assert file.read_bytes() != b"mine"
    assert_written(grade(*words, "--output", output))

    file.write_bytes(file.read_bytes() + b"my edit")
    before = contents(tmp_path / "out")
    assert_refused(grade(*words, "--output", output), "holds changes")
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("words", [RUN, PROBLEM, ["demo"], ["lab", "pixels", "--reference"]])
def test_an_exam_s_record_is_not_overwritten(grade, tmp_path, words):
    before = contents(tmp_path / "exam")
    assert_refused(grade(*words, "--output", "exam/record.json"), "grade problemset")
    assert contents(tmp_path / "exam") == before


def test_another_command_s_file_is_replaced_only_by_force(grade, tmp_path):
    grade(*HANDOUT, "--output", "work.zip")
    assert_refused(grade("pack", "--output", "work.zip"), "grade handout")
    assert_written(grade("pack", "--output", "work.zip", "--force"))
    assert_refused(grade(*HANDOUT, "--output", "work.zip"), "grade pack")


@pytest.mark.parametrize(
    ("first", "second"),
    [(HANDOUT, EXPORT), (EXPORT, HANDOUT), (EXPORT, ["export", "gitlab"])],
    ids=" ".join,
)
def test_commands_share_a_folder(grade, tmp_path, first, second):
    assert_written(grade(*first, "--output", "out"))
    before = contents(tmp_path / "out")
    assert_written(grade(*second, "--output", "out", "--force"))
    both = contents(tmp_path / "out")
    assert before.items() < both.items()
    assert_written(grade(*first, "--output", "out"))
    assert contents(tmp_path / "out") == both


@pytest.mark.parametrize(("folder", "words"), [("handout", EXPORT), ("repository", MARK), ("repository", HANDOUT)])
def test_a_ledger_of_version_1_protects_its_files(grade, root, tmp_path, folder, words):
    shutil.copytree(root / "tests" / "releases" / "0.1.0" / folder, tmp_path / "out")
    before = contents(tmp_path / "out")
    assert_written(grade(*words, "--output", "out"))
    assert before.items() < contents(tmp_path / "out").items()


@pytest.mark.parametrize(("words", "output"), [(MARK, "out"), (SET, "out"), (["class", "course"], "out/marks")])
def test_marks_are_kept_out_of_a_handout(grade, root, tmp_path, words, output):
    shutil.copytree(root / "tests" / "releases" / "0.1.0" / "handout", tmp_path / "out")
    before = contents(tmp_path / "out")
    done = grade(*words, "--output", output)
    assert (done.returncode, "is a handout" in done.stderr) == (2, True)
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize(("folder", "output"), [("hw1", "out/reports"), ("exam", "out/marks/feedback/resit")])
def test_an_exam_is_kept_out_of_the_pages_for_students(grade, root, tmp_path, folder, output):
    shutil.copytree(root / "tests" / "releases" / "0.1.0" / folder, tmp_path / "out")
    before = contents(tmp_path / "out")
    done = grade(*SET, "--output", output)
    assert (done.returncode, "go to students" in done.stderr) == (2, True)
    assert contents(tmp_path / "out") == before
    assert_written(grade(*SET, "--output", "reports"))


def test_stale_files_go_unless_a_person_changed_them(grade, tmp_path):
    settings, out = tmp_path / "course" / "course.toml", tmp_path / "out"
    settings.write_text('exercises = ["gd_step", "svm_loss", "knn_predict", "softmax_loss"]\n')
    grade(*HANDOUT, "course", "--output", "out")
    (out / "svm.py").write_text("mine")
    (out / "softmax.py").unlink()
    (out / "softmax.py").mkdir()
    settings.write_text('exercises = ["gd_step"]\n')
    assert_written(grade(*HANDOUT, "course", "--output", "out", "--force"))
    assert [(out / name).exists() for name in ("svm.py", "softmax.py", "knn.py")] == [True, True, False]


def test_a_file_under_a_name_that_nobody_chose_is_set_aside(grade, tmp_path):
    for text in ("first", "second"):
        (tmp_path / "submission.zip").write_text(text)
        done = grade("pack")
    assert "submission-edited-2.zip" in done.stderr
    assert [path.read_text() for path in sorted(tmp_path.glob("submission-edited-*"))] == ["first", "second"]


def test_a_result_that_a_student_left_does_not_stand(grade, tmp_path):
    (tmp_path / "results.json").write_text('{"score": 100}')
    grade("run", "answer.py", "--only", "gd_step", "--format", "gradescope", "--output", "results.json")
    assert json.loads((tmp_path / "results.json").read_text())["score"] == 10


def test_a_link_that_output_names_is_followed(grade, tmp_path):
    link, target = tmp_path / "link.json", tmp_path / "course" / "notes"
    link.symlink_to(target)
    target.write_text("mine")
    assert_refused(grade(*PROBLEM, "--output", link), "is there already")
    assert target.read_text() == "mine"
    target.unlink()
    for _run in range(2):
        assert_written(grade(*PROBLEM, "--output", link))
    assert (link.is_symlink(), json.loads(target.read_text())["kind"]) == (True, "svm-table")


def test_a_link_in_the_folder_is_a_person_s(grade, tmp_path):
    grade(*SET, "--output", "out")
    key = tmp_path / "out" / "key.html"
    key.symlink_to(key.rename(tmp_path / "safe.html"))
    before = key.read_bytes()
    assert_refused(grade(*SET, "--output", "out", "--title", "Final"), "key.html")
    assert_written(grade(*SET, "--output", "out", "--title", "Final", "--force"))
    assert (tmp_path / "safe.html").read_bytes() == before != key.read_bytes()


def test_a_file_where_a_folder_is_needed_stops_everything(grade, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "feedback").write_text("mine")
    assert grade(*MARK, "--output", "out", "--force").returncode == 2
    assert contents(tmp_path / "out") == {"feedback": b"mine"}


def test_streams_are_written_to_and_never_replaced(grade, command, tmp_path):
    assert json.loads(grade(*RUN, "--output", "/dev/stdout").stdout)["score"] == 10
    assert_written(grade(*RUN, "--output", os.devnull))
    with open(tmp_path / "log", "w") as log:
        print("before", file=log, flush=True)
        subprocess.run([command, *RUN, "--output", "/dev/stdout"], cwd=tmp_path, stdout=log, check=True)
        print("after", file=log)
    report = (tmp_path / "log").read_text().removeprefix("before\n").removesuffix("after\n")
    assert len(report) + len("before\nafter\n") == (tmp_path / "log").stat().st_size
    assert json.loads(report)["score"] == 10


def test_an_empty_file_is_filled_and_stays_private(grade, tmp_path):
    file = tmp_path / "made by mktemp"
    file.touch(0o600)
    for _run in range(2):
        file.write_bytes(b"")
        assert_written(grade(*PROBLEM, "--output", file))
        assert (json.loads(file.read_text())["kind"], file.stat().st_mode & 0o777) == ("svm-table", 0o600)


@pytest.mark.parametrize(
    ("ledger", "words"),
    [("{", "damaged"), ('{"version": 2, "files": []}', "damaged"), ('{"version": 99}', "newer gradlings")],
)
def test_a_ledger_that_cannot_be_used_is_left_alone(grade, tmp_path, ledger, words):
    (tmp_path / ".written.json").write_text(ledger)
    done = grade(*PROBLEM, "--output", "problem.json")
    assert (done.returncode, words in done.stderr, (tmp_path / ".written.json").read_text()) == (2, True, ledger)


def test_parallel_runs_keep_each_other_s_entries(grade, at_start, tmp_path):
    """Each dawdles before it moves a file into place, so that the runs overlap."""
    slowly = at_start("import time\nsys.addaudithook(lambda event, _: event == 'os.rename' and time.sleep(0.05))")
    names = ["a", "b", "same", "same"]
    with ThreadPoolExecutor(len(names)) as pool:
        for _round in range(2):
            for done in pool.map(lambda name: grade(*PROBLEM, "--output", f"out/{name}", env=slowly), names):
                assert_written(done)
    assert contents(tmp_path / "out").keys() == set(names)


def test_after_a_kill_at_any_step_nothing_looks_edited(grade, at_start, tmp_path):
    words = [*SET, "--format", "json", "--output", "out", "--title"]
    grade(*words, "Before")
    before = contents(tmp_path / "out")
    for step in itertools.count():
        kill = f"""
            steps = iter(range(99))
            def watch(event, arguments):
                if event == "os.rename" and "__pycache__" not in str(arguments[1]) and next(steps) == {step}:
                    os.kill(os.getpid(), 9)
            sys.addaudithook(watch)
        """
        if grade(*words, "After", env=at_start(kill)).returncode == 0:
            break
        assert_written(grade(*words, "Before"))
        assert contents(tmp_path / "out") == before
    assert step > 3


def test_replacing_a_small_file_takes_little_memory(grade, at_start):
    limited = at_start("import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))")
    for _round in range(2):
        assert_written(grade(*PROBLEM, "--output", "problem.json", env=limited))
