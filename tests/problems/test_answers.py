import contextlib
import math
from random import Random

import pytest

from grader.authoring.problems.parts import Option, Part
from grader.authoring.problems.precision import HUNDREDTHS, THREE_FIGURES, Precision
from grader.problems.answers import read_answer
from grader.problems.arithmetic import Unreadable, evaluate
from grader.problems.loading import load_bank

BANK = load_bank("basics")


def read(text, places=2, count=1):
    return read_answer(text, Part("", (0.0,) * count, Precision(places), []))


def test_answers_as_people_type_them(typed_answers):
    for text, places, count, meaning in typed_answers:
        if meaning:
            assert read(text, places, count) == pytest.approx(meaning, rel=1e-6), text
        else:
            with pytest.raises(Unreadable):
                pytest.fail(f"{text!r} was read as {read(text, places, count)}")


@pytest.mark.parametrize("text", ["(" * 140 + "1" + ")" * 140, "-" * 200 + "1", "1+" * 100_000 + "1"], ids=len)
def test_the_work_for_an_answer_is_bounded(text):
    with pytest.raises(Unreadable, match=r"too deeply|over 300 characters"):
        read(text)


@pytest.mark.parametrize("text", ["b", "B", "(B)", "b.", "Ｂ", "car", "B: car"])
def test_an_option_by_letter_or_by_name(text):
    assert read_answer(text, Part("", (0.0,), None, [], options=[Option("cat", 0), Option("car", 1)])) == (1,)


@pytest.mark.parametrize("text", ["D", "a b", "1", "a: $v$"])
def test_an_option_that_is_not_clear_gets_a_question(text):
    with pytest.raises(Unreadable, match="letters A, B, C"):
        read_answer(text, BANK.classic("distances").parts[-1])


def expression(rng, depth):
    if not depth:
        return f"{rng.randint(0, 99) / 10}"
    a, b = (expression(rng, rng.randrange(depth)) for _side in "ab")
    return rng.choice(
        ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "-{} * ({})", "sqrt({}) - {}", "({})**2 / -{}"]
    ).format(a, b)


def test_arithmetic_agrees_with_python():
    rng = Random(1)
    for _case in range(1000):
        text = expression(rng, 5)
        try:
            expected = eval(text, {"sqrt": math.sqrt})
        except (ZeroDivisionError, ValueError):
            with pytest.raises(Unreadable):
                evaluate(text.replace("**", "^"))
        else:
            assert read(text) == pytest.approx([expected]), text


def test_any_text_gives_finite_numbers_or_a_question():
    rng, readable = Random(2), 0
    pieces = [*"0123456789" * 2, *".,; ()[]+-*/^%=e²½√π@\n\x00٣", "ln", "sqrt", "exp", "1e308", "log2", "猫"]
    for _case in range(5000):
        text, count = "".join(rng.choices(pieces, k=rng.randint(1, 9))), rng.choice((1, 1, 2, 3))
        with contextlib.suppress(Unreadable):
            values = read(text, rng.randrange(4), count)
            assert len(values) == count and all(map(math.isfinite, values)), text
            readable += 1
    assert readable > 300


@pytest.mark.parametrize(
    ("precision", "value", "instruction", "passes", "fails"),
    [
        (HUNDREDTHS, 79 / 15, "2 decimal places", [5.27, 5.267], [5.26, 5.3]),
        (THREE_FIGURES, 4.1678e-8, "3 significant figures", [4.17e-8], [0, 4.2e-8]),
    ],
)
def test_one_setting_gives_instruction_and_tolerance(precision, value, instruction, passes, fails):
    assert precision.instruction() == instruction
    assert [given for given in passes + fails if precision.accepts(given, value)] == passes
