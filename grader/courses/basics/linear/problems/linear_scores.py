"""The student scores one sample with a linear classifier."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _, listed
from grader.authoring.problems import (
    EASY,
    Draft,
    Given,
    Matrix,
    ProblemKind,
    Vector,
    distinct,
    integers,
    require,
    sum_slips,
    tenths,
)
from grader.authoring.problems.notation import definitions, equation, mat, num, operand, sum_of, sum_of_products
from grader.authoring.problems.precision import TENTHS
from grader.courses.basics.linear.classifiers import LINEAR_BIAS_MISSING, LINEAR_BIAS_SUBTRACTED
from grader.courses.basics.linear.linear_predict import PREDICT_BY_MAGNITUDE
from grader.courses.common.prediction import PREDICT_LOWEST_SCORE
from grader.courses.common.score_tables import class_names
from reference.linear import linear_predict, linear_scores

GAP_TO_WRONG_CLASS = Mistake("gap_to_wrong_class", "To win, a class has to pass the highest score, not some other.")


def _draw(rng: Random, level: int) -> Given:
    D = 2 + level
    W = [integers(rng, D, 4) if level == EASY else tenths(rng, D, -2, 2) for _class in range(3)]
    x, b = integers(rng, D, 4 + level), integers(rng, 3, 4)
    require(distinct(linear_scores([x], np.transpose(W), b)[0]))
    return {"W": W, "x": x, "b": b}


def one_sample_story(names: list[str]) -> str:
    story = _("A linear classifier scores one sample as $s = Wx + b$, with a row of $W$ for each class: {names}.")
    return story.format(names=listed(names))


def _pose(W: Matrix, x: Vector, b: Vector) -> Draft:
    names = class_names(len(W))
    draft = Draft([one_sample_story(names), definitions(W=mat(W), x=mat(zip(x)), b=mat(zip(b)))])
    arguments = [x], np.transpose(W), b
    scores = linear_scores(*arguments)[0]
    for j, name in enumerate(names):
        terms = np.multiply(W[j], x)
        draft.ask_number(
            _("Find the score for {name}.").format(name=name),
            scores[j],
            TENTHS,
            [
                equation(
                    f"s_{j + 1}",
                    f"{sum_of_products(W[j], x)} + {operand(b[j])}",
                    sum_of([*terms, b[j]]),
                    num(scores[j]),
                )
            ],
            slips={LINEAR_BIAS_MISSING: terms.sum(), LINEAR_BIAS_SUBTRACTED: terms.sum() - b[j]},
            optional_slips=sum_slips([*terms, b[j]]),
        )
    last, middle, best = np.argsort(scores).tolist()
    draft.ask_choice(
        _("Which class is predicted?"),
        names,
        linear_predict(*arguments),
        [_("The highest score is {score}, for {name}.").format(score=f"${num(scores[best])}$", name=names[best])],
        slips={PREDICT_LOWEST_SCORE: last},
        optional_slips={PREDICT_BY_MAGNITUDE: np.abs(scores).argmax(), LINEAR_BIAS_MISSING: (scores - b).argmax()},
        follows="argmax(@a; @b; @c)",
    )
    if len(x) > 2:
        gap = scores[best] - scores[last]
        draft.ask_number(
            _("By how much must the bias of the class with the lowest score rise for it to tie for first place?"),
            gap,
            TENTHS,
            [
                _("A bias moves its own score alone."),
                equation(f"{num(scores[best])} - {operand(scores[last])}", num(gap)),
            ],
            slips={GAP_TO_WRONG_CLASS: scores[middle] - scores[last]},
            follows="max(@a; @b; @c) + max(-@a; -@b; -@c)",
        )
    return draft


KIND = ProblemKind("linear-scores", "Scores of a linear classifier", _draw, _pose)
