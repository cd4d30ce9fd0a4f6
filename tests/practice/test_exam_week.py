import json
import os
import re
import shutil
import signal
from datetime import timedelta
from random import Random

import msgspec
import pytest

from grader.practice import mock_paper
from grader.practice.quiz import pool_of
from grader.practice.reviews import QuizAttempt, Reviews, now
from grader.practice.workspace import Workspace, save
from grader.problems.coverage import topics_covered
from grader.problems.formulas import load_formulas
from grader.problems.loading import load_bank

BANK = load_bank("basics")
TOPICS = [topic.name for topic in BANK.topics]


@pytest.fixture
def reviews(tmp_path):
    save(Workspace(tmp_path, "basics"))
    return Reviews(Workspace(tmp_path, "basics"))


def right_answer(part):
    return part.letter(part.answer) if part.options else "; ".join(map(part.precision.text, part.answer))


def test_a_miss_comes_back_with_new_numbers_until_it_is_wholly_right(grade, reviews):
    def statement(output):
        return output[output.index("1/1") : output.index("(a)")]

    first = grade("quiz", "svm-table", "--count", 1, "--seed", 1, input="?\n" * 4).stdout
    (item,) = pool_of(BANK, ["svm-table"])
    rng = Random("1")
    rng.random()  # This is the choice of the item.
    problem = item.pose(BANK, item.seed_unlike(reviews.misses()["svm-table"], BANK, "medium", rng), "medium", False)
    answers = [right_answer(part) + "\n" for part in problem.parts]
    half_done = grade("quiz", "--missed", "--seed", 1, input=answers[0]).stdout
    assert statement(half_done) != statement(first) and list(reviews.misses()) == ["svm-table"]
    assert "4 of 4 answers" in grade("quiz", "--missed", "--seed", 1, input="".join(answers)).stdout
    assert "Nothing that you missed" in grade("quiz", "--missed").stdout


def test_the_misses_of_release_0_1_0_are_found_without_a_change_to_its_file(root, reviews):
    shutil.copy(root / "tests/releases/0.1.0/workspace/.gradlings/reviews.sqlite", reviews.path)
    before, answers = reviews.path.read_bytes(), reviews.select("SELECT * FROM answers")
    wrong = {item for _id, _time, item, _seed, _part, _typed, status, _mistake in answers if status != "right"}
    assert set(reviews.misses()) == wrong > {"svm-table"} and reviews.path.read_bytes() == before
    due = reviews.due_dates()
    reviews.begin_mock(b"", 60)
    assert (reviews.select("SELECT * FROM answers"), reviews.due_dates(), set(reviews.misses())) == (
        answers,
        due,
        wrong,
    )


@pytest.mark.parametrize(("minutes", "topics"), [(0.5, 1), (10, 5), (30, 13), (120, 13)])
def test_a_paper_fills_its_time_and_spreads_over_the_course(minutes, topics):
    drawn = mock_paper.draw(BANK, pool_of(BANK, TOPICS), minutes, "medium", False, Random(1))
    needed = sum(1 if one.problem.kind == "concept" else 1.5 * len(one.problem.parts) for one in drawn)
    assert minutes - 1 < needed <= max(minutes, 1)
    assert len({one.item for one in drawn}) == len(drawn) and len({one.problem.topic for one in drawn}) >= topics


def test_no_interruption_of_a_mock_exam_loses_an_answer(command, grade, reviews, tmp_path):
    pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
    environment = {**os.environ, "LANGUAGE": "en", "NO_COLOR": "1"}
    words = ["quiz", "svm", "knn", "--mock", "12", "--seed", "1"]
    answers, seen = None, ""
    for number, ending in enumerate([signal.SIGINT, signal.SIGHUP, signal.SIGKILL]):
        exam = pexpect.spawn(command, words, cwd=tmp_path, env=environment, encoding="utf-8", timeout=60)
        exam.expect(r"\d:\d\d > ")
        paper = msgspec.json.decode(reviews.unfinished_mock().paper, type=mock_paper.MockPaper)
        answers = [right_answer(part) for one in paper.problems for part in one.problem.parts]
        exam.sendline(answers[number])
        exam.expect(r"\d:\d\d > ")
        seen += exam.before
        exam.kill(ending)
        exam.wait()
    assert not re.search("Right|Wrong|Answer:", seen)
    assert reviews.misses() == reviews.due_dates() == {}
    # The last part but one is skipped and then put right, and the last is left blank.
    typed = [*answers[3:-2], "", "back", "no number", answers[-2], ""]
    output = grade("quiz", "--mock", 99, input="".join(line + "\n" for line in typed)).stdout
    assert f"Your mark: {len(answers) - 1} of {len(answers)}" in output and "/ 12:00" in output
    assert output.count("Answer:") == len(answers) and output.index("Answer:") > output.index("Your mark")
    assert re.findall(r"(\w+) +\d+/\d+", output.partition("Chapters to revise")[2]) == ["svm"]
    assert list(reviews.misses()) == [paper.problems[-1].item] and reviews.unfinished_mock() is None


def test_an_answer_after_the_time_does_not_count(grade, reviews):
    grade("quiz", "svm", "--questions", "concepts", "--mock", 3, input="a\nq\n")
    mock = reviews.unfinished_mock()
    reviews.save_mock(mock.id, mock.seconds)
    assert "The time is up" in grade("quiz", "--mock", 3, input="b\nc\n").stdout
    assert reviews.select("SELECT typed FROM answers") == [("a",)]


def test_the_status_names_weak_topics_and_what_is_due(grade, write, reviews):
    write("def gd_step(W, dW, lr):\n    return W + lr * dW\n", "optimization.py")
    yesterday = now() - timedelta(days=1)
    for item, status in (("svm-table", "wrong"), ("svm-gradient", "wrong"), ("norms", "right")):
        reviews.keep(QuizAttempt(item, "1", "a", "0", status, None), yesterday)
        reviews.schedule(item, status == "right", yesterday if status == "wrong" else now())
    status = json.loads(grade("status", "--format", "json").stdout)
    assert status["weak_topics"] == [
        {"topic": "svm", "asked": 2, "missed": 2, "failing": []},
        {"topic": "optimization", "asked": 0, "missed": 0, "failing": ["gd_step"]},
    ]
    assert (status["reviews_due"], status["missed"], status["next"], status["max_score"]) == (2, 2, "gd_step", 430)
    shown = grade("status").stdout
    assert "2 of 2 missed" in shown and "not passing: gd_step" in shown and "Reviews due: 2 (svm)" in shown


@pytest.mark.parametrize(
    ("base", "picked", "topics"),
    [
        ("basics", ["knn.py", "svm_loss"], ["knn", "svm"]),
        ("arrays", ["crop"], ["picking"]),
        ("cs231n", ["softmax.py"], ["softmax"]),
    ],
)
def test_a_course_of_some_chapters_has_the_quiz_and_the_formulas_of_those(tmp_path, base, picked, topics):
    settings = str(tmp_path / "hw.toml")
    (tmp_path / "hw.toml").write_text(f'base = "{base}"\nexercises = {picked}')
    assert [topic.name for topic in topics_covered(load_bank(settings), settings)] == topics
    assert [chapter.topic for chapter in load_formulas(settings)] == topics
