"""The student takes a step of Adam, with its bias correction."""

from __future__ import annotations

from random import Random

from grader.authoring import _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, integers, require, tenths
from grader.authoring.problems.notation import definitions, equation, final_value, frac, num, operand, root
from grader.authoring.problems.precision import HUNDREDTHS, THOUSANDTHS
from grader.courses.common.descent import GD_NO_LEARNING_RATE, GD_UPHILL
from grader.courses.networks.by_hand import about, running_mean, shortened
from grader.courses.networks.optimizers import adam, steps
from grader.courses.networks.optimizers.problems.rules import Step

_IN_MEANS = [
    steps.DECAY_SWAPPED,
    steps.NEW_VALUE_UNWEIGHTED,
    steps.GRADIENT_NOT_SQUARED,
    steps.STATE_RESET,
    adam.ADAM_BETAS_MIXED_UP,
]
_IN_WEIGHT = [
    adam.ADAM_NO_BIAS_CORRECTION,
    adam.ADAM_BIAS_CORRECTION_NO_POWER,
    steps.ROOT_MISSING,
    GD_UPHILL,
    GD_NO_LEARNING_RATE,
    adam.ADAM_STEP_FROM_GRADIENT,
]


def _draw(rng: Random, level: int) -> Given:
    (w,), (gradient,) = tenths(rng, 1, -4, 4), integers(rng, 1, 7)
    (m,), (v,) = ([0], [0]) if level == EASY else (tenths(rng, 1, -2, 2), tenths(rng, 1, 0.5, 4))
    beta1, beta2 = rng.choice(((0.9, 0.99), (0.8, 0.9), (0.8, 0.95), (0.9, 0.95)))
    require(abs(gradient) > 1 and (level == EASY or 0 < m**2 < v))
    require(abs(beta1 * m + (1 - beta1) * gradient) > 0.15)  # A mean near 0 would hardly move the weight.
    given = {"w": w, "gradient": gradient, "m": m, "v": v, "t": rng.randint(3, 6) if level == HARD else level + 1}
    return given | {"lr": rng.choice((0.1, 0.2, 0.3)), "beta1": beta1, "beta2": beta2}


def _pose(w: float, gradient: float, m: float, v: float, t: int, lr: float, beta1: float, beta2: float) -> Draft:
    story = _(
        r"Adam keeps a running mean $m$ of the gradient $g$, with decay $\beta_1$, and one of its square, $v$, with "
        r"decay $\beta_2$. Its learning rate is $\eta$, and its $\epsilon$ is too small to matter here."
    )
    draft = Draft(
        [
            story,
            definitions(**{r"\beta_1": num(beta1), r"\beta_2": num(beta2), r"\eta": num(lr)}),
            _("It is about to take step number {t}, with:").format(t=t),
            definitions(w=num(w), m=num(m), v=num(v), g=num(gradient)),
        ]
    )
    config = {"learning_rate": lr, "beta1": beta1, "beta2": beta2, "epsilon": 0, "m": m, "v": v, "t": t - 1}
    step = Step(adam.ADAM, w, gradient, config)
    new = step.result()
    for name, beta, term, precision in (
        ("m", beta1, operand(gradient), HUNDREDTHS),
        ("v", beta2, f"{operand(gradient)}^2", THOUSANDTHS),
    ):
        draft.ask_number(
            _("Find the new {value}.").format(value=f"${name}$"),
            new[name],
            precision,
            [equation(name, running_mean(beta, config[name], term), num(new[name]))],
            optional_slips=step.slips(name, _IN_MEANS),
        )
    m_hat, v_hat = (
        _ask_corrected(draft, "m", new["m"], beta1, t, "@a"),
        _ask_corrected(draft, "v", new["v"], beta2, t, "@b"),
    )
    change = frac(rf"{num(lr)} \cdot {operand(shortened(m_hat))}", root(num(shortened(v_hat))))
    working = [equation("w", about(f"{num(w)} - {change}", m_hat, v_hat), final_value(new["w"], THOUSANDTHS))]
    if t == 1:
        working.append(_(r"The first step is as long as $\eta$, whatever the size of the gradient."))
    draft.ask_number(
        _("Find the new {value}.").format(value="$w$"),
        new["w"],
        THOUSANDTHS,
        working,
        optional_slips=step.slips("w", _IN_WEIGHT),
        follows=f"{w} - {lr} * @c / sqrt(@d)",
    )
    return draft


def _ask_corrected(draft: Draft, name: str, mean: float, beta: float, t: int, formula: str) -> float:
    corrected = mean / (1 - beta**t)
    slips = {
        adam.ADAM_NO_BIAS_CORRECTION: mean,
        adam.ADAM_BIAS_CORRECTION_NO_POWER: mean / (1 - beta),
        adam.ADAM_BIAS_CORRECTION_POWER_MISPLACED: mean / (1 - beta) ** t,
    }
    if t > 1:
        slips[adam.ADAM_T_RAISED_LATE] = mean / (1 - beta ** (t - 1))
    draft.ask_number(
        _("Find {mean} after its bias correction.").format(mean=f"${name}$"),
        corrected,
        THOUSANDTHS,
        [equation(frac(num(mean), f"1 - {num(beta)}^{t}"), final_value(corrected, THOUSANDTHS))],
        optional_slips=slips,
        follows=f"{formula} / (1 - {beta}^{t})",
    )
    return corrected


KIND = ProblemKind("adam-step", "A step of Adam", _draw, _pose)
