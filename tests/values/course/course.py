"""This course has a result of every kind, and the examples of docs/authoring.md, which the tests put beside it."""

import re
from collections import Counter
from functools import partial
from math import factorial
from pathlib import Path

import numpy as np
import pandas as pd
from examples import gradients, momentum, scaler, square

from grader.authoring import Chapter, Check, Course, Exercise, Mistake

WORDS = ["the", "The", "cat", "sat", "on", "mat"]
DIGITS = re.compile(r"\d+")
STEP = 0.5


def count_words(text, *, fold=str.lower):
    return Counter(fold(text).split())


def sentences(rng):
    yield ("the hidden Cat saw the cat",)
    for length in (9, 0, 900):
        yield (" ".join(rng.choice(WORDS, length)) + " The",)


def describe(words, n):
    pairs = dict.fromkeys(zip(words, words[1:], strict=False))
    return {"seen": set(words), "text": "-".join(words), "pairs": pairs, 0: [factorial(n), n > 25, np.inf]}


def word_lists(rng):
    for length, n in ((5, 30), (0, 3), (1000, 20)):
        yield rng.choice(WORDS, length).tolist(), n


def totals(sales):
    return sales.groupby("shop")[["sold"]].sum(min_count=1)


def tables(rng):
    for N in (9, 4):
        sold = np.where(np.arange(N) == 1, np.nan, rng.uniform(1, 9, N))
        days = pd.date_range("2024-03-30", periods=N)
        yield (pd.DataFrame({"shop": rng.choice(["a", "b"], N), "day": days, "sold": sold}),)


def slope(f, x, h):
    return (f(x + h) - f(x - h)) / (2 * h)  # TOP-SECRET


class Polynomial:
    def __init__(self, coefficients):
        self.coefficients = coefficients

    def __call__(self, x):
        return np.polyval(self.coefficients, x)


def parsed(text):
    return [int(digits) for digits in DIGITS.findall(text)]


def on_a_polynomial(function, x, text, h=STEP, *, make=Polynomial):
    return function(make(parsed(text)), x, h)  # TOP-SECRET


EXERCISES = [
    Exercise(
        id="count_words",
        reference=count_words,
        takes={"text": "N"},
        returns="counts",
        checks=[Check("counts", 10, sentences)],
        model=count_words,
        mistakes=[Mistake("case_kept", "Capitals make another word.", {"fold": str})],
    ),
    Exercise(
        id="describe",
        reference=describe,
        takes={"words": "N", "n": ""},
        returns="facts",
        checks=[Check("facts", 10, word_lists)],
    ),
    Exercise(id="totals", reference=totals, takes={"sales": "N"}, returns="sums", checks=[Check("sums", 10, tables)]),
    Exercise(
        id="slope",
        reference=slope,
        takes={"x": ""},
        returns="slope",
        tolerance=1e-3,
        driver=partial(on_a_polynomial, text="1 2 3 4"),
        checks=[Check("slope", 10, lambda rng: [(x,) for x in rng.uniform(1, 2, 3).tolist()])],
    ),
    gradients.GRADIENTS,
    momentum.MOMENTUM,
    scaler.SCALER,
    square.SQUARE_BACKWARD,
]
COURSE = Course(
    name="values", folder=Path(__file__).parent, chapters=[Chapter("work.py", "Work", EXERCISES)], packages=["pandas"]
)
