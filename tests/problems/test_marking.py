import pytest

from grader.problems.catalogue import KINDS, classic, generate, work
from grader.problems.marking import mark_problem

LINE = work("regression-step", {"x": [1, 2], "y": [3, 2], "m": 1, "b": 1, "lr": 0.1})  # its errors are -1 and 1


def verdicts(problem, *answers):
    return [mark.slip or mark.status for mark in mark_problem(problem.parts, answers)]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("2,9|0|12.9|79/15", "right right right right"),
        ("3.9|1|13.9|6.27", "svm_true_class_in_loss " * 3 + "carried"),
        ("2.9|0|11|4.63", "right right wrong carried"),
        ("2.9|0|11|5.27", "right right wrong right"),
        ("2.9|0|11|4.9", "right right wrong wrong"),
        ("2.9|0|12.9|15.8", "right right right loss_not_averaged"),
        ("2.9|0|12.9|5.26", "right right right rounding"),
        ("-2.9| |12.9|3.33", "sign_flipped blank right carried"),
        ("2.9|0|eleven|4.63", "right right review review"),
        ("2.9|0|eleven|5.27", "right right review right"),
    ],
)
def test_the_classic_table(answers, expected):
    assert verdicts(classic("svm-table"), *answers.split("|")) == expected.split()


def test_an_error_is_carried_through_a_chain_and_costs_one_mark():
    marks = mark_problem(LINE.parts, ["-1; 2", "2.5", "3", "1", "0.7; 0.9"])
    assert [mark.status for mark in marks] == ["wrong", *["carried"] * 4]
    assert sum(mark.points for mark in marks) == 4
    assert "places: 2" in marks[0].message


def test_a_second_error_is_not_excused_by_the_first():
    assert verdicts(LINE, "-1; 2", "2.5", "4", "1", "0.6; 0.9") == ["wrong", "carried", "wrong", "carried", "carried"]


def test_working_on_from_a_rounded_answer_is_right():
    norms = work("norms", {"x": [1, 1], "c": -5, "A": [[1, 2], [3, 4]]})
    assert [verdicts(norms, "1.41", scaled)[1] for scaled in ("7.05", "7.07", "7.2")] == ["right", "right", "wrong"]


def test_an_error_is_carried_into_a_choice():
    scores = work("linear-scores", {"W": [[1, 0], [0, 1], [1, 1]], "x": [2, 3], "b": [1, 1, 1]})
    assert verdicts(scores, "9", "4", "6", "cat")[-1] == "carried"


def test_an_earlier_answer_that_leads_nowhere_carries_nothing():
    assert verdicts(classic("softmax-loss"), "0; 1; 0", "7") == ["wrong", "wrong"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_printed_answers_are_right_and_each_slip_is_named(kind):
    def typed(part, values):
        return part.letter(values) if part.options else "; ".join(map(part.precision.text, values))

    parts = generate(kind, "marking", "hard").parts
    right = [typed(part, part.answer) for part in parts]
    assert {mark.status for mark in mark_problem(parts, right)} == {"right"}
    for i, part in enumerate(parts):
        for slip in part.slips[:2]:
            mark = mark_problem(parts, [*right[:i], typed(part, slip.values)])[-1]
            assert (mark.status, mark.slip) == ("wrong", slip.id)
