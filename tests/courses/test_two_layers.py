"""These try the networks course's chapter of whole networks. `make audit` tries every mistake and mutant."""

import json

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.diagnosis.catalogue import combinations_of
from grader.grading.cases import cases_for, without_extremes
from grader.pipeline import Grader
from grader.submissions.reading import read

COURSE = load_course("networks")
EXERCISES = select(COURSE, "two_layers")


@pytest.mark.parametrize(
    ("folder", "status"), [("solutions", "passed"), ("right_answers/other_style", "passed"), ("exercises", "todo")]
)
def test_right_answers_pass_and_stubs_are_todo(sandbox, folder, status):
    report = Grader(COURSE, sandbox).grade(read(COURSE.folder / folder), EXERCISES, "")
    assert [(result.status, result.max_score) for result in report.exercises] == [(status, 10)] * 7


def test_the_cases_catch_every_mistake():
    for exercise in map(without_extremes, EXERCISES):
        for mistake in combinations_of(exercise, 1):
            assert any(mistake.answer(exercise, case).flaws for case in cases_for(exercise, "tests").all)


def test_a_network_can_be_written_before_its_layers(grade, tmp_path):
    for kind, name in (("exercises", "layers.py"), ("solutions", "two_layers.py")):
        (tmp_path / name).write_bytes((COURSE.folder / kind / name).read_bytes())
    done = grade("run", tmp_path / name, "--course", "networks", "--only", "TwoLayerNet.loss", "--format", "json")
    (result,) = json.loads(done.stdout)["exercises"]
    assert (result["status"], result["notes"][0]["id"]) == ("passed", "helper_replaced")


COURSE_PY = """\
from pathlib import Path
from grader.authoring import Chapter, Check, Course, Exercise, InputError
def double(x):
    return 2 * x
def noise():
    return 1
def pick(files):
    if "new/sums.py" not in files:
        raise InputError("Looked for new/sums.py.")
    return ["new/sums.py"]
checks = [Check("numbers", 10, lambda rng: [(x,) for x in rng.normal(size=3).tolist()])]
DOUBLE = Exercise(id="double", reference=double, takes={"x": ""}, checks=checks)
TOTAL = Exercise(
    id="total", reference=lambda x: 2 * x + 1, takes={"x": ""}, checks=checks,
    builds_on={"double": double}, replaces={"noise": noise},
)
COURSE = Course(
    name="mine", folder=Path(__file__).parent, chapters=[Chapter("sums.py", "Sums", [DOUBLE, TOTAL])], pick_files=pick
)
"""
ANSWER = """\
from random import random as noise
def double(x):
    return 3 * x
def total(x):
    return double(x) + noise()
"""


def test_an_instructor_can_pick_files_and_stand_in_for_functions(grade, tmp_path):
    files = {"mine/course.py": COURSE_PY, "mine/exercises/sums.py": "", "work/new/sums.py": ANSWER}
    for name, text in (files | {"work/sums.py": "def double(x):\n    return 2 * x\n"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(text)
    done = grade("run", tmp_path / "work", "--course", tmp_path / "mine", "--format", "json")
    assert [result["status"] for result in json.loads(done.stdout)["exercises"]] == ["failed", "passed"]
    refused = grade("run", tmp_path / "work" / "new", "--course", tmp_path / "mine")
    assert (refused.returncode, refused.stderr.strip()) == (2, "Looked for new/sums.py.")


def test_training_may_ask_the_network_for_its_scores(judge):
    code = """
def train_network(net, X, y, lr, lr_decay, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for start in range(0, len(X), batch_size):
            loss, grads = net.loss(X[start : start + batch_size], y[start : start + batch_size])
            losses.append(loss)
            for name in grads:
                net.params[name] -= lr * lr_decay**epoch * grads[name]
        print("accuracy", (net.loss(X).argmax(axis=1) == y).mean(), net.loss(X)[range(len(y)), y].mean())
    return losses
"""
    assert judge(code, "train_network", course="networks").status == "passed"
