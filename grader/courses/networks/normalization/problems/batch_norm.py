"""The student works batch norm through for one feature, in training and at test time."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import (
    EASY,
    HARD,
    Draft,
    Given,
    ProblemKind,
    Slips,
    Vector,
    integers,
    require,
    results_of,
    sum_slips,
)
from grader.authoring.problems.notation import (
    definitions,
    equation,
    final_value,
    frac,
    num,
    operand,
    root,
    sum_of,
    sum_of_squares,
    vec,
)
from grader.authoring.problems.precision import HUNDREDTHS, WHOLE
from grader.courses.networks.by_hand import running_mean
from grader.courses.networks.normalization import batchnorm_forward as batchnorm
from grader.courses.networks.normalization import norms
from reference.normalization import batchnorm_forward

NOT_AVERAGED = Mistake("statistic_not_averaged", "That is the total. Divide it by the size of the batch.")
ROOT_TAKEN = Mistake("deviation_for_variance", "That is the standard deviation. The variance is its square.")

_IN_OUTPUT = [
    norms.NORM_DIVIDES_BY_VARIANCE,
    norms.NORM_NO_SCALE_OR_SHIFT,
    norms.NORM_NOT_CENTRED,
    norms.NORM_SCALE_AND_SHIFT_MIXED_UP,
]


def _draw(rng: Random, level: int) -> Given:
    x = [rng.randint(-4, 12) for _i in range(4 if level == EASY else 5)]
    require(sum(x) % len(x) == 0 and sum(x) and sum(x) != len(x) * x[0] and np.var(x) > 1.5)
    given: Given = {"x": x, "gamma": rng.randint(2, 4), "beta": integers(rng, 1, 5)[0]}
    if level > EASY:
        given |= {"momentum": rng.choice((0.8, 0.9)), "running": [integers(rng, 1, 5)[0], rng.randint(2, 12)]}
    return given | {"is_tested": level == HARD}


def _outputs(mistakes: list[Mistake], *arguments: Any) -> Slips:
    for mistake, (out, _cache) in results_of(batchnorm.BATCHNORM_FORWARD, mistakes, *arguments):
        yield mistake, out[0, 0]


def _pose(x: Vector, gamma: float, beta: float, is_tested: bool, momentum: float = 0, running: Vector = ()) -> Draft:
    story = _(
        r"In training, batch norm gets the values $x$ of one feature, one from each sample. Its scale is $\gamma$ and "
        r"its shift $\beta$, and its $\epsilon$ is too small to matter here."
    )
    draft = Draft([story, definitions(**{"x": vec(x), r"\gamma": num(gamma), r"\beta": num(beta)})])
    layer = np.array(x, dtype=float)[:, None], np.array([gamma]), np.array([beta])
    mean, variance = _ask_statistics(draft, x)

    def ask_output(
        prompt: str, param: dict[str, Any], statistics: Vector, formulas: list[str], slips: list[Mistake]
    ) -> None:
        out = batchnorm_forward(*layer, dict(param))[0][0, 0]
        x_hat = frac(f"{x[0]} - {operand(statistics[0])}", root(num(statistics[1])))
        draft.ask_number(
            prompt,
            out,
            HUNDREDTHS,
            [equation(rf"{gamma} \cdot {x_hat} + {operand(beta)}", final_value(out, HUNDREDTHS))],
            optional_slips=_outputs([*slips, *_IN_OUTPUT], *layer, dict(param)),
            follows=f"{gamma} * ({x[0]} - {formulas[0]}) / sqrt({formulas[1]}) + {operand(beta)}",
        )

    prompt, training = _("Find the output for the first sample."), {"mode": "train", "eps": 0}
    ask_output(prompt, training, (mean, variance), ["@a", "@b"], [norms.NORM_VARIANCE_CORRECTED])
    if running:
        story = _(
            "Before this batch, the running mean was {mean} and the running variance {variance}. Each keeps the share "
            "{momentum} of its old value."
        )
        draft.statement.append(
            story.format(mean=f"${running[0]}$", variance=f"${running[1]}$", momentum=f"${momentum}$")
        )
        updated = [
            _ask_running(draft, _("Find the new running mean."), running[0], mean, momentum, "@a"),
            _ask_running(draft, _("Find the new running variance."), running[1], variance, momentum, "@b"),
        ]
        if is_tested:
            testing = {
                "mode": "test",
                "eps": 0,
                "running_mean": np.array(updated[:1]),
                "running_var": np.array(updated[1:]),
            }
            prompt = _("Training ends here. Find the output for the first sample at test time.")
            ask_output(prompt, testing, updated, ["@d", "@e"], [batchnorm.BATCHNORM_TEST_USES_BATCH])
    return draft


def _ask_statistics(draft: Draft, x: Vector) -> tuple[float, float]:
    N, mean, variance = len(x), float(np.mean(x)), float(np.var(x))
    draft.ask_number(
        _("Find the batch's mean."),
        mean,
        WHOLE,
        [equation(frac(sum_of(x), N), num(mean))],
        slips={NOT_AVERAGED: sum(x)},
    )
    deviations = np.subtract(x, mean)
    draft.ask_number(
        _("Find the batch's variance, as batch norm takes it."),
        variance,
        HUNDREDTHS,
        [
            _("It is the mean of the squared differences from the mean."),
            equation(frac(sum_of_squares(deviations), N), num(variance)),
        ],
        slips={
            norms.NORM_VARIANCE_CORRECTED: np.var(x, ddof=1),
            norms.NORM_VARIANCE_NOT_CENTRED: np.mean(np.square(x)),
            NOT_AVERAGED: N * variance,
            ROOT_TAKEN: np.std(x),
        },
        optional_slips=sum_slips(deviations**2, lambda total: total / N, signed=False),
        follows="(" + " + ".join(f"({value} - @a)^2" for value in x) + f") / {N}",
    )
    return mean, variance


def _ask_running(draft: Draft, prompt: str, old: float, batch: float, momentum: float, formula: str) -> float:
    new = momentum * old + (1 - momentum) * batch
    draft.ask_number(
        prompt,
        new,
        HUNDREDTHS,
        [equation(running_mean(momentum, old, operand(batch)), num(new))],
        slips=[
            (batchnorm.BATCHNORM_MOMENTUM_SWAPPED, momentum * batch + (1 - momentum) * old),
            (batchnorm.BATCHNORM_RUNNING_NOT_AVERAGED, momentum * old + batch),
            (batchnorm.BATCHNORM_RUNNING_NOT_AVERAGED, batch),
            (batchnorm.BATCHNORM_RUNNING_NOT_AVERAGED, momentum * old),
        ],
        follows=f"{momentum} * {operand(old)} + {num(1 - momentum)} * {formula}",
    )
    return new


KIND = ProblemKind("batch-norm", "Batch norm by hand", _draw, _pose)
