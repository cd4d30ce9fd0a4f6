"""The student takes a step of RMSProp."""

from __future__ import annotations

from random import Random

from grader.authoring import _, listed
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, integers, require, tenths
from grader.authoring.problems.notation import definitions, equation, final_value, frac, num, operand, root
from grader.authoring.problems.precision import THOUSANDTHS, Precision
from grader.courses.common.descent import GD_NO_LEARNING_RATE, GD_UPHILL
from grader.courses.networks.by_hand import about, running_mean, shortened
from grader.courses.networks.optimizers import steps
from grader.courses.networks.optimizers.problems.rules import Step
from grader.courses.networks.optimizers.rmsprop import RMSPROP

_IN_MEAN = [steps.DECAY_SWAPPED, steps.NEW_VALUE_UNWEIGHTED, steps.GRADIENT_NOT_SQUARED, steps.STATE_RESET]
_IN_WEIGHT = [steps.ROOT_MISSING, GD_UPHILL, GD_NO_LEARNING_RATE, *_IN_MEAN]


def _draw(rng: Random, level: int) -> Given:
    (w,), gradients = tenths(rng, 1, -4, 4), integers(rng, 2 if level == HARD else 1, 7)
    require(min(map(abs, gradients)) > 1)
    settings = {"lr": rng.choice((0.1, 0.2, 0.3)), "decay": rng.choice((0.6, 0.8, 0.9))}
    return {"w": w, "mean_square": 0 if level == EASY else rng.randint(2, 20), "gradients": gradients, **settings}


def _pose(w: float, mean_square: float, gradients: list[int], lr: float, decay: float) -> Draft:
    story = _(
        r"A step of RMSProp sets $c$ to $\rho c + (1 - \rho) g^2$, where $g$ is the gradient, and then subtracts "
        r"$\eta g / \sqrt{c}$ from $w$. Its $\epsilon$ is too small to matter here."
    )
    draft = Draft(
        [
            story,
            definitions(**{"w": num(w), "c": num(mean_square), r"\rho": num(decay), r"\eta": num(lr)}),
            _("The gradient at each step: {gradients}.").format(gradients=listed(f"${g}$" for g in gradients)),
        ]
    )
    for number, gradient in enumerate(gradients, 1):
        step = Step(
            RMSPROP, w, gradient, {"learning_rate": lr, "decay_rate": decay, "cache": mean_square, "epsilon": 0}
        )
        new = step.result()
        draft.ask_number(
            _("Find $c$ after step {number}.").format(number=number),
            new["cache"],
            Precision(number),
            [equation("c", running_mean(decay, mean_square, f"{operand(gradient)}^2"), num(new["cache"]))],
            optional_slips=step.slips("cache", _IN_MEAN),
            follows=f"{decay} * @a + {num(1 - decay)} * {gradient**2}" if number > 1 else (),
        )
        change = frac(rf"{num(lr)} \cdot {operand(gradient)}", root(num(new["cache"])))
        old_w, new_c = (operand(w), "@a") if number == 1 else ("@b", "@c")
        draft.ask_number(
            _("Find $w$ after step {number}.").format(number=number),
            new["w"],
            THOUSANDTHS,
            [equation("w", about(f"{num(shortened(w))} - {change}", w), final_value(new["w"], THOUSANDTHS))],
            optional_slips=step.slips("w", [*_IN_WEIGHT, steps.STALE_STATE] if mean_square else _IN_WEIGHT),
            follows=f"{old_w} - {lr} * {operand(gradient)} / sqrt({new_c})",
        )
        w, mean_square = new["w"], new["cache"]
    return draft


KIND = ProblemKind("rmsprop-step", "A step of RMSProp", _draw, _pose)
