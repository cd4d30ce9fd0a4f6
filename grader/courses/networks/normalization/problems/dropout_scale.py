"""The student scales a layer by inverted dropout, forward and backward."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Array, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, Vector, distinct, integers, require
from grader.authoring.problems.notation import definitions, derivative, equation, final_value, frac, num, vec
from grader.authoring.problems.precision import HUNDREDTHS
from grader.courses.networks.normalization import dropout_backward as backward
from grader.courses.networks.normalization import dropout_forward as forward
from grader.courses.networks.passes import UPSTREAM_IGNORED

_UNITS = 4


def _draw(rng: Random, level: int) -> Given:
    x, kept = [rng.randint(1, 12) for _i in range(_UNITS)], [1, 1, 0, rng.randint(0, 1)]
    require(distinct(x))
    rng.shuffle(kept)
    given: Given = {"x": x, "kept": kept, "keep": rng.choice((0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9))}
    return given | {"dout": integers(rng, _UNITS, 6) if level > EASY else [], "states_drop": level == HARD}


def _pose(x: Vector, kept: list[int], keep: float, dout: Vector, states_drop: bool) -> Draft:
    if states_drop:
        story = _("Inverted dropout drops each unit with probability {p}.").format(p=f"${num(1 - keep)}$")
    else:
        story = _("Inverted dropout keeps each unit with probability {p}.").format(p=f"${num(keep)}$")
    mask = _("Its input is $x$. In one step of training it draws the mask $m$, in which 1 keeps a unit.")
    draft = Draft([story, mask, definitions(x=vec(x), m=vec(kept))])
    wrong_factors = [
        (forward.DROPOUT_NOT_INVERTED, 1),
        (forward.DROPOUT_P_OPPOSITE, 1 / (1 - keep)),
        (forward.DROPOUT_WRONG_SCALE, keep),
        (forward.DROPOUT_WRONG_SCALE, _UNITS / sum(kept)),
    ]
    draft.ask_number(
        _("By what factor does it multiply a unit that it keeps?"),
        1 / keep,
        HUNDREDTHS,
        [
            _("Dividing by the chance to keep a unit leaves the unit's expected value as it was."),
            equation(frac(1, num(keep)), final_value(1 / keep, HUNDREDTHS)),
        ],
        slips=wrong_factors,
    )
    survivors = np.multiply(x, kept)
    draft.ask_number(
        _("Find its output $y$ in this step."),
        survivors / keep,
        HUNDREDTHS,
        _working([f"y_{i + 1}" for i in range(_UNITS)], survivors, keep),
        slips=[(mistake, survivors * factor) for mistake, factor in wrong_factors],
        follows=[f"{value} * @a" for value in survivors],
    )
    dropped = kept.index(0)
    draft.ask_number(
        _("What does it put out for unit {number} of the same input at test time?").format(number=dropped + 1),
        x[dropped],
        HUNDREDTHS,
        [_("At test time nothing is dropped or scaled."), equation(f"y_{dropped + 1}", num(x[dropped]))],
        slips=[(forward.DROPOUT_SCALED_IN_TEST, x[dropped] * factor) for factor in (keep, 1 / keep)],
    )
    if dout:
        passed, prompt = np.multiply(dout, kept), _("In that step of training, {given}. Find {gradient}.")
        draft.ask_number(
            prompt.format(given=f"${derivative('L', 'y')} = {vec(dout)}$", gradient=f"${derivative('L', 'x')}$"),
            passed / keep,
            HUNDREDTHS,
            [
                _("The gradient goes through the same mask, with the same factor."),
                *_working([derivative("L", f"x_{i + 1}") for i in range(_UNITS)], passed, keep),
            ],
            slips={
                backward.DROPOUT_BACKWARD_SCALE: passed,
                backward.DROPOUT_BACKWARD_OTHER_MASK: np.divide(dout, keep),
                UPSTREAM_IGNORED: np.divide(kept, keep),
            },
            follows=[f"{value} * @a" for value in passed],
        )
    return draft


def _working(names: list[str], values: Array, keep: float) -> list[str]:
    return [
        equation(name, frac(num(value), num(keep)), final_value(value / keep, HUNDREDTHS))
        if value
        else equation(name, "0")
        for name, value in zip(names, values, strict=True)
    ]


KIND = ProblemKind("dropout-scale", "Dropout's scale", _draw, _pose)
