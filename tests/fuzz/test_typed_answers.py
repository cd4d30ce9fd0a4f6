"""Whatever is typed gets a verdict or a question, and a right answer is never marked wrong for how it is written."""

import math
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from grader.problems.answers import SYMBOLS
from grader.problems.loading import load_bank
from grader.problems.marking import mark_problem

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)

PIECES = [*"0123456789.,; ()+-*/^%=e²³⁻½⅞@\x00٣५①ab'x", *SYMBOLS, "ln", "sqrt", "log2", "1e308", "1e-320", "000", "猫"]

problems = st.builds(
    BANK.generate, st.sampled_from([*KINDS, "concept"]), st.sampled_from("12"), st.just("hard"), st.booleans()
)
typed = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8)
extremes = st.sampled_from(["0", "-1", "1e308", "-1e308", "1e-320", "99", "0.5"])


@given(problems, st.data())
def test_any_text(problem, data):
    """Among any other answers, one that is typed as the key has it is right."""
    answers = [
        data.draw(typed | st.lists(extremes, min_size=len(part.answer), max_size=len(part.answer)).map("; ".join))
        for part in problem.parts
    ]
    index = data.draw(st.integers(0, len(answers) - 1))
    known = problem.parts[index]
    answers[index] = known.letter(known.answer) if known.options else "; ".join(map(known.precision.text, known.answer))
    marks = mark_problem(problem.parts, answers)
    assert marks[index].status == "right"
    for mark, part in zip(marks, problem.parts, strict=True):
        if mark.status == "review":
            assert mark.message
        elif mark.status != "blank":
            assert len(mark.values) == len(part.answer) and all(map(math.isfinite, mark.values))


@given(
    problems,
    st.sampled_from(["; ", ";", ", ", " ", "  ", "\n", "、", "，", "；", "\t", ","]),
    st.sampled_from(["{}", "({})", "[{}]", "[ {} ]", "x = {}", "= {}", " {} ", "{}.", "≈{}", "'{}", "[[{}]]", "${}$"]),
    st.sampled_from([{}, {".": ","}, {"-": "−"}, dict(zip("0123456789.-", "０１２３４５６７８９．－", strict=True))]),
)
def test_any_style_leaves_right_answers_right_and_wrong_ones_wrong(problem, separator, around, spelling):
    def status(part, values):
        entries = (part.precision.text(value).translate(str.maketrans(spelling)) for value in values)
        return mark_problem([part], [around.format(separator.join(entries))])[0].status

    for part in problem.parts:
        if part.precision and not part.options:
            alone = replace(part, follows=())
            # A decimal comma could be another kind of comma, and accountants put a negative number in brackets.
            is_ambiguous = spelling == {".": ","} or (around in ("({})", "[{}]") and len(part.answer) == 1)
            assert status(alone, part.answer) in (["right", "review"] if is_ambiguous else ["right"])
            assert status(alone, [value + 1 for value in part.answer]) in ["wrong", "review"]
