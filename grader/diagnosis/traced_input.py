"""Picks the input to trace. Unlike an example, it keeps its axes apart in length, and its numbers unrounded."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis.examples import MAX_STEPS, manner_of, preference
from grader.diagnosis.shrink import shorten_axes
from grader.grading.axes import Axes
from grader.grading.cases import PUBLIC_SEED, Case, cases_for, solve_if_valid
from grader.grading.student_function import CaseResult, StudentFunction
from grader.values.nesting import entries, replaced
from grader.values.plain import size_of

_SMALL = 50  # An input with this many numbers is short enough to trace through three nested loops.
_LARGE = 30
_ENDLESS = 20_000  # A step may be a whole matrix product, so a higher count would use up the time.


def small_failure(public: StudentFunction, answers: Sequence[CaseResult]) -> CaseResult | None:
    """Returns a wrong answer to a small input, given the student's answers to some public ones."""
    exercise = public.exercise
    failures = [answer for answer in answers if answer.flaws]
    if not failures:
        return None
    best = min(
        failures,
        key=lambda answer: (preference(answer)[:3], -_wrong_results(answer), *_awkwardness(exercise, answer.case)),
    )

    def first_failing(cases: Sequence[Case]) -> Case | None:
        nonlocal best
        if size_of(best.case.args) <= _SMALL:
            return None
        clear = [case for case in cases if _awkwardness(exercise, case) <= _awkwardness(exercise, best.case)]
        tried, _stop = public.answer(clear[:4], max_steps=MAX_STEPS)
        found = next((answer for answer in tried if manner_of(answer) == manner_of(best)), None)
        best = found or best
        return found and found.case

    if size_of(best.case.args) > _SMALL and not best.case.is_extreme:
        shorten_axes(exercise, best.case, first_failing)
    if case := _with_more_digits(exercise, best.case):
        tried, _stop = public.answer([case], max_steps=MAX_STEPS)
        best = next((one for one in tried if (manner_of(one), one.flaws) == (manner_of(best), best.flaws)), best)
    return best


def _with_more_digits(exercise: Exercise, case: Case) -> Case | None:
    """Nudges the floats that are round, since those turn up by chance in unrelated steps."""
    args, rng = case.args, np.random.default_rng(0)
    for path, value in entries(case.args):
        is_float = isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float)
        if is_float and np.any(value) and np.all(np.round(value, 1) == value):
            nudged = value * rng.uniform(0.8, 1.2, np.shape(value)).round(3)
            args = replaced(args, path, float(nudged) if isinstance(value, float) else nudged)
    return None if args is case.args else solve_if_valid(exercise, args)


def clearest(exercise: Exercise, answers: Sequence[CaseResult]) -> CaseResult | None:
    return min(answers, key=lambda answer: _awkwardness(exercise, answer.case), default=None)


def endless_run(public: StudentFunction) -> CaseResult | None:
    """Returns the first small public input on which the code was stopped for taking too many steps."""
    exercise = public.exercise
    for case in sorted(cases_for(exercise, PUBLIC_SEED).all, key=lambda case: _awkwardness(exercise, case)):
        answers, stop = public._replace(seconds=min(public.seconds, 1)).answer([case], max_steps=_ENDLESS)
        if stop:
            return None
        if (raised := answers[0].outcome.raised) and raised.kind == "BaseException":
            return answers[0]
    return None


def _wrong_results(answer: CaseResult) -> int:
    """An input with more of them shows more faults. A dict counts once, or the deepest network would always win."""
    return len({part.partition("[")[0] for part in answer.flaws})


def _awkwardness(exercise: Exercise, case: Case) -> tuple[int, int, int]:
    """Counts the axes that could be taken for another or for none, the extreme arrays, and then the numbers."""
    lengths = list(Axes(exercise).sizes(case.args).values())
    arrays = [arg for arg in case.args if isinstance(arg, np.ndarray) and arg.dtype == float and arg.size]
    extreme = sum(not 0 < np.abs(array).max() < _LARGE for array in arrays)
    return len(lengths) - len(set(lengths) - {0, 1}), extreme, size_of(case.args)
