import contextlib
import os
import sqlite3
from collections import Counter
from datetime import datetime, timedelta, timezone
from random import Random

import pytest

from grader.catalog.loading import load_course
from grader.errors import InputError
from grader.practice.quiz import choose, failures_by_topic, pool_of
from grader.practice.reviews import Reviews
from grader.practice.workspace import Workspace, save
from grader.problems.loading import load_bank

BANK = load_bank("basics")
NOW = datetime(2027, 1, 1, tzinfo=timezone.utc)


@pytest.fixture
def reviews(tmp_path):
    save(Workspace(tmp_path, "basics"))
    return Reviews(Workspace(tmp_path, "basics"))


def stored(reviews):
    with contextlib.closing(sqlite3.connect(reviews.path)) as database:
        return database.execute("SELECT part, typed, status FROM answers").fetchall()


def test_ctrl_c_in_a_terminal_keeps_every_answer(command, reviews, tmp_path):
    pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
    environment = {**os.environ, "LANGUAGE": "en", "NO_COLOR": "1"}
    quiz = pexpect.spawn(command, ["quiz", "svm-table"], cwd=tmp_path, env=environment, encoding="utf-8", timeout=60)
    for typed, reply in (("1,234", "Does 1,234 mean"), ("999", "Wrong"), ("?", "Answer:")):
        quiz.expect_exact("    > ")
        quiz.sendline(typed)
        quiz.expect_exact(reply)
    quiz.expect_exact("    > ")
    quiz.sendintr()
    assert "0 of 2 answers" in quiz.read()
    assert quiz.wait() == 0
    assert stored(reviews) == [("a", "999", "wrong"), ("b", "?", "blank")]
    assert list(reviews.due_dates()) == ["svm-table"]


def test_a_failure_in_code_is_favoured_and_a_right_answer_waits_for_days(grade, write, reviews):
    write("def svm_loss(W, X, y, reg):\n    return 0.0, W\n", "svm.py")
    grade("--only", "svm_loss")
    (item,) = pool_of(BANK, ["svm-table"])
    rng = Random("1")
    choose([item], {}, {}, NOW, rng)
    problem = item.pose(BANK, str(rng.randrange(10**6)), "medium", False)
    typed = "".join(f"{part.precision.text(part.answer[0])}\n" for part in problem.parts)
    output = grade("quiz", "svm-table", "--seed", "1", "--count", "1", input=typed).stdout
    assert "your code failed: svm" in output and "4 of 4 answers" in output
    assert reviews.due_dates()["svm-table"] > datetime.now(timezone.utc) + timedelta(hours=23)


def test_a_damaged_file_stops_the_saving_and_not_the_quiz(grade, reviews):
    reviews.path.write_text("not a database")
    done = grade("quiz", "knn", "--questions", "concepts", input="a\n")
    assert done.returncode == 0 and "not being saved" in " ".join(done.stdout.split()) and "of 1 answers" in done.stdout
    assert reviews.path.read_text() == "not a database"


def test_reviews_spread_out_and_a_miss_comes_back_soon(reviews):
    times = [NOW]
    for share_right in (1, 1, 1, 0):
        times.append(reviews.schedule("norms", share_right, times[-1]))
    first, second, third, after_a_miss = (times[i + 1] - times[i] for i in range(4))
    assert after_a_miss == timedelta(minutes=10) < timedelta(days=1) <= first < second < third


def test_what_is_due_comes_first_and_what_is_not_comes_last():
    due, new, later = pool = pool_of(BANK, ["svm"], "problems")
    dates = {due.id: NOW - timedelta(days=1), later.id: NOW + timedelta(days=1)}
    assert {choose(pool, dates, {}, NOW, Random(seed)) for seed in range(20)} == {due}
    assert {choose([new, later], dates, {}, NOW, Random(seed)) for seed in range(20)} == {new}


@pytest.mark.parametrize(("course", "chapter"), [("basics", "knn.py"), ("cs231n", "k_nearest_neighbor.py")])
def test_topics_where_code_failed_come_up_more(course, chapter):
    failures = failures_by_topic(load_course(course), {chapter: 2})
    pool, rng = pool_of(BANK, [topic.name for topic in BANK.topics]), Random(0)
    topics = Counter(choose(pool, {}, failures, NOW, rng).topic for _draw in range(500))
    assert topics["knn"] > 2 * topics["softmax"]


def test_an_unknown_topic_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean softmax"):
        pool_of(BANK, ["sofmax"])
