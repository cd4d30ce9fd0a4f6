"""Whatever is typed gets a verdict or a question, and a right answer is never marked wrong for how it is written."""

import math

from hypothesis import given
from hypothesis import strategies as st

from grader.problems.answers import SYMBOLS
from grader.problems.catalogue import KINDS, generate
from grader.problems.marking import mark_problem

PIECES = [*"0123456789.,; ()+-*/^%=e²³⁻½⅞@\x00٣५①ab'x", *SYMBOLS, "ln", "sqrt", "log2", "1e308", "1e-320", "000", "猫"]

problems = st.builds(
    generate, st.sampled_from([*KINDS, "concept"]), st.sampled_from("12"), st.just("hard"), st.booleans()
)
typed = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8)
extremes = st.sampled_from(["0", "-1", "1e308", "-1e308", "1e-320", "99", "0.5"])


@given(problems, st.data())
def test_any_text(problem, data):
    answers = [
        data.draw(typed | st.lists(extremes, min_size=len(part.answer), max_size=len(part.answer)).map("; ".join))
        for part in problem.parts
    ]
    for mark, part in zip(mark_problem(problem.parts, answers), problem.parts, strict=True):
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
def test_right_answers_in_any_style(problem, separator, around, spelling):
    parts = [part for part in problem.parts if part.precision and not part.options]
    for part in (part for part in parts if not part.follows):
        entries = (part.precision.text(value).translate(str.maketrans(spelling)) for value in part.answer)
        (mark,) = mark_problem([part], [around.format(separator.join(entries))])
        assert mark.status in ("right", "review"), (mark.typed, mark.values)
