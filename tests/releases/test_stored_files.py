"""Today's commands find in a release's files what that release found in them."""

import contextlib
import csv
import json
import re
import shutil
import sqlite3
import zipfile
from datetime import datetime

import pytest

from grader.classroom import store
from grader.practice import workspace
from grader.practice.reviews import Reviews


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_rows_kept(path, before):
    """Columns may be added."""
    assert [{column: row[column] for column in before[0]} for row in rows(path)] == before


def verdicts(report):
    return [
        (e["id"], e["status"], e["score"], e["max_score"], [mistake["id"] for mistake in e["mistakes"]])
        for e in json.loads(report)["exercises"]
    ]


def said(released, name):
    return (released / "said" / name).read_text(encoding="utf-8")


def test_a_workspace_keeps_its_progress_and_hints(grade, released):
    def progress(status):
        return re.findall(r"\d+/\d+|\d+ of \d+|\w+  \d+ times|\w+\.py:\d+", status)

    here = released / "workspace"
    status = re.sub(r"(?s)Weak topics.*?\n\n", "", grade("status", cwd=here).stdout)  # 0.1.0 had no such part.
    assert progress(status) == progress(said(released, "status.txt"))
    report = grade("--format", "json", "--seed", "1", cwd=here).stdout
    assert verdicts(report) == verdicts(said(released, "workspace.json"))
    assert "2/3" in grade("hint", "svm_loss", cwd=here).stdout


def test_a_workspace_keeps_its_reviews(grade, released):
    here = released / "workspace"
    with contextlib.closing(sqlite3.connect(here / ".gradlings" / "reviews.sqlite")) as database:
        due = dict(database.execute("SELECT item, due FROM cards"))
        answers = database.execute("SELECT time, item, typed, status FROM answers").fetchall()
        assert grade("quiz", "knn", "--questions", "concepts", "--count", "1", cwd=here, input="a\n").returncode == 0
        assert database.execute("SELECT time, item, typed, status FROM answers").fetchall()[:-1] == answers
    now_due = {item: time.isoformat() for item, time in Reviews(workspace.find(here)).due_dates().items()}
    assert due.items() < now_due.items()
    item, time = min(due.items())
    assert Reviews(workspace.find(here)).schedule(item, 1, datetime.fromisoformat(time)).isoformat() > time


def test_a_workspace_is_packed_again(grade, released):
    (released / "workspace" / "distances.py").write_text("# Started again.\n")
    assert grade("pack", cwd=released / "workspace").returncode == 0
    assert zipfile.ZipFile(released / "workspace" / "submission.zip").read("distances.py") == b"# Started again.\n"


def test_an_exam_gets_the_same_marks(grade, released):
    def marks():
        students = json.loads((released / "exam" / "marks" / "marks.json").read_bytes())["students"]
        return [(s["id"], p["part"], p["status"], p["score"], p["mistake"]) for s in students for p in s["parts"]]

    before, scores = marks(), rows(released / "exam" / "marks" / "scores.csv")
    for name in ("marks.json", "scores.csv"):
        (released / "exam" / "marks" / name).unlink()
    assert grade("mark", "exam").returncode == 1  # One answer needs review.
    assert marks() == before
    assert_rows_kept(released / "exam" / "marks" / "scores.csv", scores)


def test_a_student_joins_an_exam_and_no_other_paper_changes(grade, released):
    def answers():
        papers = json.loads((released / "exam" / "key.json").read_bytes())["papers"]
        return [
            (p["code"], [(q["given"], [part["answer"] for part in q["parts"]]) for q in p["problems"]]) for p in papers
        ]

    before, responses = answers(), (released / "exam" / "responses.csv").read_bytes()
    with open(released / "sitters.csv", "a") as roster:
        roster.write("00420,Sam Okafor\n")
    done = grade("problemset", "exam.toml", "--output", "exam")
    assert done.returncode == 0, done.stderr
    assert answers()[:-1] == before
    assert (released / "exam" / "responses.csv").read_bytes() == responses


@pytest.mark.parametrize(
    ("folder", "words"),
    [
        ("hw1", ["submissions.zip", "--only", "l2_distances,svm_loss,gd_step"]),
        ("hw2", ["folders", "--course", "course"]),
    ],
)
def test_a_class_gets_the_same_marks(grade, released, folder, words):
    """The roster, the title and the overrides were given to the release alone."""
    before = rows(released / folder / "gradebook.csv")
    (released / folder / "gradebook.csv").unlink()
    done = grade("class", *words, "--output", folder)
    assert done.returncode == 0, done.stderr
    assert_rows_kept(released / folder / "gradebook.csv", before)
    assert not list((released / folder).rglob("*-edited-*"))


def test_a_class_s_stored_results_open_whole(released):
    results = store.ClassStore(released / "hw1")
    with contextlib.closing(sqlite3.connect(results.path)) as database:
        stored = dict(database.execute("SELECT key, report FROM results"))
    assert len(stored) == 3
    for report, text in zip(results.reports(stored), stored.values(), strict=True):
        for result, then in zip(report.exercises, json.loads(text)["exercises"], strict=True):
            now = {key: getattr(result, key) for key in then}
            # Fields have been added at the end of these two.
            now["example"] = result.example and result.example[: len(then["example"])]
            now["suspects"] = [suspect[:2] for suspect in result.suspects]
            assert json.dumps(now) == json.dumps(then)  # As text, 10 is not 10.0.


def test_a_class_is_graded_as_before_with_no_flags(grade, released):
    before = rows(released / "hw1" / "gradebook.csv")
    (released / "hw1" / "reports" / "4021.html").write_text("See me.")
    assert grade("class", "submissions.zip", "--output", "hw1").returncode == 0
    assert_rows_kept(released / "hw1" / "gradebook.csv", before)
    assert rows(released / "hw1" / "changes.csv") == []
    assert (released / "hw1" / "before-upgrade" / "reports" / "4021.html").read_text() == "See me."


@pytest.mark.parametrize(
    ("words", "question"),
    [(["folders", "--output", "hw2"], "--course"), (["late.py", "--output", "hw1"], "Give the earlier download too")],
)
def test_what_a_class_did_not_remember_is_asked_for(grade, released, words, question):
    (released / "late.py").write_text("")
    before = (released / words[-1] / "gradebook.csv").read_bytes()
    done = grade("class", *words)
    assert (done.returncode, question in done.stderr) == (2, True)
    assert (released / words[-1] / "gradebook.csv").read_bytes() == before


def test_a_mark_does_not_fall_by_a_limit_that_was_not_remembered(grade, released):
    slow = (released / "folders" / "ada" / "optimization.py").read_text() + "\ngd_step = lambda *args: bytes(2**31)\n"
    (released / "folders" / "ada" / "optimization.py").write_text(slow)
    done = grade("class", "folders", "--output", "hw2", "--course", "course")
    assert (done.returncode, "--timeout and --memory" in done.stderr) == (2, True)


def test_a_class_gets_the_same_import_file(grade, released):
    before = rows(released / "hw1" / "canvas.csv")
    (released / "hw1" / "canvas.csv").unlink()
    grade("class", "submissions.zip", "--only", "l2_distances,svm_loss,gd_step", "--output", "hw1")
    column = "Homework 1 (8812)"
    assert [(row["ID"], float(row[column])) for row in rows(released / "hw1" / "canvas.csv")] == [
        (row["ID"], float(row[column])) for row in before
    ]


@pytest.mark.parametrize("student", ["ada", "bo"])
def test_a_course_gives_the_same_results(grade, released, student):
    report = grade("run", f"folders/{student}", "--course", "course", "--format", "json").stdout
    assert verdicts(report) == verdicts(said(released, f"course-{student}.json"))


@pytest.mark.parametrize("student", ["ada", "bo"])
def test_a_handout_gives_the_same_results(grade, released, student):
    shutil.rmtree(released / "course")
    shutil.copytree(released / "folders" / student, released / "handout", dirs_exist_ok=True)
    report = grade("--format", "json", cwd=released / "handout").stdout
    assert verdicts(report) == verdicts(said(released, f"handout-{student}.json"))


def test_an_export_gives_the_same_results(grade, released):
    report = grade("run", "folders/bo", "--course", "repository/.github/gradlings/course", "--format", "json").stdout
    assert verdicts(report) == verdicts(said(released, "handout-bo.json"))


@pytest.mark.parametrize(("folder", "words"), [("handout", ["handout"]), ("repository", ["export", "github"])])
def test_what_was_shipped_is_brought_up_to_date(grade, released, folder, words):
    settings = released / "course" / "course.toml"
    settings.write_text(settings.read_text().replace("Homework 2", "Homework 3"))
    done = grade(*words, "--course", "course", "--output", folder)
    assert done.returncode == 0, done.stderr
    assert b"Homework 3" in next((released / folder).rglob("practice.json")).read_bytes()
