"""Every network of the assignments is judged as those of the `networks` course are, but called in its own way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from grader.authoring import Check, Exercise
from grader.courses.cs231n_assignments import drivers
from grader.courses.networks.two_layers import network_cases, network_mistakes, random_weights

_HALF = "The penalty is 0.5 * reg * sum(W²), with the gradient reg * W."
_WHOLE = "The penalty is reg * sum(W²), with the gradient 2 * reg * W."


def loss_exercise(exercise: Exercise, checks: list[Check], **fields: Any) -> Exercise:
    """Starter code gives no scores, no gradients, and a loss of 0 or None."""
    skeletons: list[Any] = [
        lambda *args, loss=loss: {"scores": None, "loss": loss, "grads": {}} for loss in (0.0, None)
    ]
    driver = {"scores": drivers.scores, "loss": drivers.loss, "grads": drivers.grads}
    return replace(exercise, checks=checks, driver=driver, skeletons=skeletons, **fields)


def checks_of(batches: network_cases.Batches) -> list[Check]:
    """No edition forbids changing an argument, so that point goes to the scores."""
    first, *others = batches.checks()
    return [replace(first, points=first.points + 1), *others]


def init_exercise(exercise: Exercise, driver: Callable[..., Any], **fields: Any) -> Exercise:
    mistakes = [one for one in fields.pop("mistakes", exercise.mistakes) if one is not random_weights.BIAS_AS_ROW]
    return replace(exercise, driver=driver, mistakes=mistakes, skeletons=[lambda *args: {"params": {}}], **fields)


def with_either_penalty(half: Exercise, is_open: Callable[[str], bool] | None = None) -> Exercise:
    """Also accepts the penalty without its half, where `is_open` says that the stub leaves that open."""

    def doubled(function: Any) -> Any:
        """The whole penalty is half of it with twice the reg, so mistakes carry over."""
        return lambda params, X, y, reg, **steps: function(params, X, y, 2 * reg, **steps)

    reference = doubled(half.reference)
    whole = replace(
        half,
        reference=reference,
        model=doubled(half.model),
        # With the whole penalty, a gradient of reg * W is one of the mismatches that `half` names.
        mistakes=[
            one
            for one in half.mistakes
            if one not in (*network_mistakes.FACTOR_MISTAKES, network_mistakes.REG_GRAD_HALVED_AGAIN)
        ],
        terms=network_cases.terms_of(reference),
        applies_to=is_open,
        convention=_WHOLE,
    )
    return replace(half, alternatives=[whole], convention=_HALF)
