"""The worked solutions, read as a student with a calculator would read them."""

import functools
import html
import math
import re
from itertools import pairwise

import numpy as np
import pytest

from grader.authoring.problems.notation import links, pieces
from grader.problems.formats.mathml import to_html
from grader.problems.formats.plain import to_plain
from grader.problems.loading import load_bank
from grader.problems.model import DIFFICULTIES

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)

FUNCTIONS = {"ln": math.log, "exp": math.exp, "sqrt": math.sqrt, "abs": abs, "max": max, "array": np.array}
TO_PYTHON = [
    (r"\\,|\{\}|^ +", ""),
    (r"\\(cdot|times)", "*"),
    (r"\\begin\{bmatrix\}(.*?)\\end\{bmatrix\}", lambda m: f"array([[{m[1]}]])".replace("\\\\", "],[")),
    (r"&", ","),
    (r"\\ln ([\d.]+|\\frac\{\d+\}\{\d+\})", r"ln(\1)"),
    (r"e\^\{", "exp{"),
    (r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"((\1)/(\2))"),
    (r"\\frac\{([^{}]*)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"((\1)/(\2))"),
    (r"\|([^|]+)\|", r"abs(\1)"),
    (r"\\", ""),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\^", "**"),
    (r"(?<![a-z])\(([-\d. ]+(,[-\d. ]+)+)\)", r"array([\1])"),
    (r"(?<=[\d)]) ?(?=\(|sqrt|array)", "*"),
]


def calculate(tex):
    """None for a link that has symbols in it."""
    for pattern, replacement in TO_PYTHON:
        tex = re.sub(pattern, replacement, tex)
    if not set(re.findall("[A-Za-z]+", tex)) <= set(FUNCTIONS):
        return None
    return np.asarray(eval(tex, FUNCTIONS.copy()), dtype=float)


def equations(step):
    """Pairs of neighbouring links that are both all numbers, each as (its TeX, its value)."""
    chain = ["".join(piece for piece, is_tex in pieces(link) if is_tex).removeprefix("{}") for link in links(step)]
    values = [(tex, calculate(re.sub(r"^(=|\\approx)", "", tex))) for tex in chain] if len(chain) > 1 else []
    return pairwise([(tex, value) for tex, value in values if value is not None])


@functools.cache
def examples(kind):
    drawn = [BANK.generate(kind, f"steps {seed}", DIFFICULTIES[seed % 3]) for seed in range(18)]
    return drawn + ([BANK.classic(kind)] if BANK.kind(kind).classic else [])


@pytest.mark.parametrize("kind", KINDS)
def test_steps_add_up_as_printed(kind):
    checked = 0
    for part in (part for problem in examples(kind) for part in problem.parts):
        for step in part.steps:
            assert not re.search(r"[\\{}$]", to_plain(step + part.prompt)), "all of its TeX can be shown in a terminal"
            for (_tex, before), (tex, after) in equations(step):
                checked += 1
                if tex.startswith("="):
                    assert np.allclose(before, after, rtol=0, atol=1e-9), step
                elif re.fullmatch(r"\\approx \(?[-\d., ]+(\)|\\times.*)?", tex) and part.precision:
                    assert list(map(part.precision.round, before.ravel())) == pytest.approx(after.ravel()), step
                else:
                    assert np.allclose(before, after, rtol=0.01, atol=0.02), step
    assert checked >= 18


@pytest.mark.parametrize("kind", KINDS)
def test_typeset_maths_keeps_every_number(kind):
    for step in (step for problem in examples(kind)[-3:] for part in problem.parts for step in part.steps):
        shown = html.unescape(re.sub("<[^>]*>", " ", to_html(step)))
        assert re.findall(r"[0-9.]*[0-9]", shown) == re.findall(r"[0-9.]*[0-9]", step)
        assert shown.count("−") + shown.count("-") == step.count("-") and "\\" not in shown
