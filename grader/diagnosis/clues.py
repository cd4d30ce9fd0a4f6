"""Facts that narrow the search when they do not name the cause."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from grader.authoring import Exercise
from grader.grading.axes import Axes
from grader.grading.parts import named_entries
from grader.grading.student_function import CaseResult, StudentFunction
from grader.language import _
from grader.values.nesting import entry_at, replaced
from grader.values.plain import as_numbers

_NUDGE = 1e-6
_Sizes = Mapping[str, int]


def right_for_some_shapes(exercise: Exercise, answers: Sequence[CaseResult]) -> str | None:
    axes = Axes(exercise)
    observed = [(axes.sizes(answer.case.args), not answer.flaws) for answer in answers]
    names = [name for name in observed[0][0] if all(name in sizes for sizes, _right in observed)]
    if len({is_right for _sizes, is_right in observed}) < 2:
        return None
    for words, holds in _conditions(names):
        if all(holds(sizes) == is_right for sizes, is_right in observed):
            return _("It is right when {condition}, and only then.").format(condition=words)
    return None


def _conditions(names: Sequence[str]) -> Iterator[tuple[str, Callable[[_Sizes], bool]]]:
    def of(first: str, sign: str, second: str) -> tuple[str, Callable[[_Sizes], bool]]:
        def holds(sizes: _Sizes) -> bool:
            a, b = sizes[first], sizes.get(second, 1)
            return {"=": a == b, ">": a > b, "≥": a >= b}[sign]

        return f"{first} {sign} {second}", holds

    yield from (of(name, sign, "1") for name in names for sign in "=>")
    yield from (of(first, "=", second) for first, second in combinations(names, 2))
    yield from (of(first, "≥", second) for first, second in permutations(names, 2))


def which_is_to_blame(public: StudentFunction, answers: Sequence[CaseResult], wrong_parts: set[str]) -> str | None:
    """Of a loss and its gradient. `answers` are on public cases."""
    for gradient, (loss, argument) in public.exercise.gradients.items():
        names = {"loss": loss, "gradient": gradient}
        if gradient in wrong_parts and loss not in wrong_parts:
            return _("{loss} is right in every case, so look only at {gradient}.").format(**names)
        if loss in wrong_parts and gradient not in wrong_parts:
            return _("{gradient} is right in every case, so look only at {loss}.").format(**names)
        failures = [answer for answer in answers if answer.flaws.get(gradient) == "value"][:6]
        verdicts = {_is_own_gradient(public, answer, gradient, loss, argument) for answer in failures}
        if verdicts == {True}:
            message = _("{gradient} is the true gradient of your own {loss}, so the slip is in what both start from.")
            return message.format(**names)
        if False in verdicts:
            message = _("{loss} is wrong, and {gradient} is not the gradient of your own {loss}. Mend {loss} first.")
            return message.format(**names)
    return None


def _is_own_gradient(
    public: StudentFunction, answer: CaseResult, gradient: str, loss: str, argument: str
) -> bool | None:
    """By a central difference along one direction."""
    args = answer.case.args
    path = next((path for name, path, _value in named_entries(public.exercise, args) if name == argument), None)
    pair = answer.numbers(gradient)
    if path is None or pair is None or not isinstance(start := entry_at(args, path), np.ndarray | float | int):
        return None
    direction = np.random.default_rng(0).normal(size=np.shape(start))
    nudged = [replaced(args, path, start + by * direction) for by in (_NUDGE, -_NUDGE)]
    tried, _stop = public.answer([answer.case._replace(args=new) for new in nudged])
    losses = [value for other in tried if (value := as_numbers(other.parts.get(loss))) is not None and value.size == 1]
    if len(losses) < 2 or not np.isfinite(losses).all():
        return None
    slope = (losses[0].item() - losses[1].item()) / (2 * _NUDGE)
    return bool(np.isclose(slope, np.sum(pair[0] * direction), rtol=1e-3, atol=1e-4))
