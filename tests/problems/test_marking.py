import pytest

from grader.authoring.problems.parts import Part
from grader.authoring.problems.precision import Precision
from grader.problems.carrying import follow
from grader.problems.loading import load_bank
from grader.problems.marking import mark_problem
from grader.problems.model import DIFFICULTIES

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)

LINE = BANK.work("regression-step", {"x": [1, 2], "y": [3, 2], "m": 1, "b": 1, "lr": 0.1})  # its errors are -1 and 1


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
        ("2.9|0|0|0.97", "right right svm_margin_reversed carried"),
        ("2|4|3|3", "wrong wrong wrong carried"),
        ("0|0|0|0", "term_left_out right svm_margin_reversed wrong"),
        ("7|7|7|7", "wrong wrong wrong wrong"),
        ("2.9|0|eleven|4.63", "right right review review"),
        ("2.9|0|eleven|5.27", "right right review right"),
    ],
)
def test_the_classic_table(answers, expected):
    assert verdicts(BANK.classic("svm-table"), *answers.split("|")) == expected.split()


def test_an_error_is_carried_through_a_chain_and_costs_one_mark():
    marks = mark_problem(LINE.parts, ["-1; 2", "2.5", "3", "1", "0.7; 0.9"])
    assert [mark.status for mark in marks] == ["wrong", *["carried"] * 4]
    assert sum(mark.points for mark in marks) == 4
    assert "places: 2" in marks[0].message


def test_a_second_error_is_not_excused_by_the_first():
    assert verdicts(LINE, "-1; 2", "2.5", "4", "1", "0.6; 0.9") == ["wrong", "carried", "wrong", "carried", "carried"]


def test_working_on_from_a_rounded_answer_is_right():
    norms = BANK.work("norms", {"x": [1, 1], "c": -5, "A": [[1, 2], [3, 4]]})
    assert [verdicts(norms, "1.41", scaled)[1] for scaled in ("7.05", "7.07", "7.2")] == ["right", "right", "wrong"]


def test_an_error_is_carried_into_a_choice():
    scores = BANK.work("linear-scores", {"W": [[1, 0], [0, 1], [1, 1]], "x": [2, 3], "b": [1, 1, 1]})
    assert verdicts(scores, "9", "4", "6", "cat")[-1] == "carried"


def test_an_earlier_answer_that_leads_nowhere_carries_nothing():
    assert verdicts(BANK.classic("softmax-loss"), "0; 1; 0", "7") == ["wrong", "wrong"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_printed_answers_are_right_and_each_slip_is_named(kind):
    def typed(part, values):
        return part.letter(values) if part.options else "; ".join(map(part.precision.text, values))

    parts = BANK.generate(kind, "marking", "hard").parts
    right = [typed(part, part.answer) for part in parts]
    assert {mark.status for mark in mark_problem(parts, right)} == {"right"}
    for i, part in enumerate(parts):
        for slip in part.slips[:2]:
            mark = mark_problem(parts, [*right[:i], typed(part, slip.values)])[-1]
            assert (mark.status, mark.slip) == ("wrong", slip.id)


def written(part, values):
    return part.letter(values) if part.options else "; ".join(f"{value:.6f}" for value in values)


@pytest.mark.parametrize("kind", KINDS)
def test_one_answer_everywhere_earns_only_where_it_is_right(kind):
    for seed in range(12):
        parts = BANK.generate(kind, str(seed), DIFFICULTIES[seed % 3], choices=seed > 5).parts
        for number, letter in zip(("0", "1", "-1", "2", "0.5", "7"), "ABABAB", strict=True):
            answers = [letter if part.options else "; ".join([number] * len(part.answer)) for part in parts]
            assert "carried" not in {mark.status for mark in mark_problem(parts, answers)}, (seed, answers)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("filler", [0.0, 1.0])
def test_nothing_is_carried_from_answers_that_leave_no_work(kind, filler):
    problem = BANK.generate(kind, "idle", "hard")
    fillers = {label: (filler,) * len(part.answer) for label, part in problem.labelled if part.precision}
    for index, part in enumerate(problem.parts):
        if part.follows and (values := follow(part, fillers)):
            earlier = [written(p, fillers[label]) if p.precision else "" for label, p in problem.labelled[:index]]
            assert mark_problem(problem.parts, [*earlier, written(part, values)])[-1].status != "carried"


def test_a_copy_of_an_earlier_answer_is_not_carried():
    problem = BANK.generate("svm-what-if", "1", "hard")  # The right answer to (f) is that to (a).
    marks = mark_problem(problem.parts, ["77", "78", "", "", "", "77"])
    assert (marks[1].status, marks[5].status) == ("carried", "wrong") and "no work" in marks[5].message


def test_nearly_every_known_slip_is_carried_through_real_work():
    points = []
    for problem in (BANK.generate(kind, str(seed), "hard") for kind in KINDS for seed in range(4)):
        for slip in problem.parts[0].slips:
            given = {"a": slip.values}
            for label, part in problem.labelled[1:]:
                given[label] = (part.follows and follow(part, given)) or part.answer
            marks = mark_problem(problem.parts, list(map(written, problem.parts, given.values())))
            points += [mark.points for mark in marks[1:] if mark.status != "right"]
    assert len(points) > 400 and sum(points) > 0.9 * len(points)


@pytest.mark.parametrize(
    ("answer", "places", "held", "wrong"),
    [
        (
            153_600_000,
            0,
            ["1.54E+08", "1,54E+08", "2E+08"],
            ["1.53E+08", "1.54E+09", "1.54e8", "x = 1.54E+08", "46024"],
        ),
        (0.5, 2, ["46024", "46054.00", "46,054", "02/01", "2-Jan", "1/2/2026"], ["12345", "99999", "2", "x = 46024"]),
        (-1, 0, ["46085", "04-03", "2026-03"], ["4-3", "1000"]),
        (1.5, 1, ["46143", "01.05", "01.05.", "01. Mai"], ["1.05", "15"]),
        (12.75, 2, ["27729"], ["27730"]),
    ],
)
def test_what_a_spreadsheet_may_have_made_of_a_right_answer_goes_to_review(answer, places, held, wrong):
    part = Part("", (answer,), Precision(places), [])
    statuses = {typed: mark_problem([part], [typed])[0].status for typed in (*held, *wrong)}
    assert statuses == dict.fromkeys(held, "review") | dict.fromkeys(wrong, "wrong")
