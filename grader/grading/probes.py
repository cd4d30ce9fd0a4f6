"""Tries code that may hold a shortcut on further inputs, made to reach past its own numbers and into its special cases.

The inputs depend on the code and the public cases alone, and so on no seed.
"""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from typing import Any, NamedTuple

import numpy as np

from grader.authoring import Check, Exercise, NoLoops, Rng, Rule
from grader.grading import variations
from grader.grading.axes import Axes
from grader.grading.cases import PUBLIC_SEED, Case, cases_for, fixed_inputs, solve_if_valid, without_extremes
from grader.grading.evaluation import evaluate
from grader.grading.parts import Args, flaws_in, results_of
from grader.grading.student_function import CaseResult, StudentFunction
from grader.grading.thresholds import USUAL_LENGTH
from grader.grading.variations import as_probabilities
from grader.sandbox.messages import Watch, Watched
from grader.values.plain import TOO_LARGE, Opaque, leaves, size_of

_RANDOM_CASES = 350
_MAX_SMALL = 150  # Only cases with up to this many numbers are varied.
_NUMBERS_IN_A_BATCH = 6_000_000
_SECONDS = 2  # This is for each batch.
_STEPS_TO_WATCH = 2000
_SMALLEST, _LARGEST = 1e-19, 1e16  # These are about the bounds of `extremes_of`.
_NUDGES, _NUDGES_IF_LONG = 20, 2


class Batch(NamedTuple):
    cases: Sequence[Case]
    are_long: bool


def stricter(student: StudentFunction, numbers: Collection[int]) -> Exercise | None:
    """Returns the exercise with the probes that show a fault in this code among its cases, if there are any."""
    checks = [_with_probe(check, student, numbers) for check in student.exercise.checks]
    return None if checks == list(student.exercise.checks) else replace(student.exercise, checks=checks)


def _with_probe(check: Check | Rule, student: StudentFunction, numbers: Collection[int]) -> Check | Rule:
    if isinstance(check, Check) and check.probes_up_to and (wrong := counterexample(student, numbers)):
        return replace(check, cases=lambda rng: [*check.cases(rng), wrong.args])
    if isinstance(check, NoLoops):
        runs = watched(student, numbers, "lines")
        by_repeats = {sum(line.times - 1 for line in seen.lines): case for case, seen in runs}
        if len(by_repeats) > 1:
            busiest = by_repeats[max(by_repeats)]
            return replace(check, cases=lambda rng: [fixed_inputs(check.cases)[0], busiest.args])
    return check


def counterexample(student: StudentFunction, numbers: Collection[int], **call: Any) -> Case | None:
    """Returns the first probe that the code gets wrong."""
    for cases, are_long in probes(student.exercise, numbers):
        nudges = _NUDGES_IF_LONG if are_long else _NUDGES
        answers, stop = student._replace(seconds=_SECONDS).answer(cases, starts_group=True, **call)
        for answer in answers:
            if _is_wrong(answer) and _is_stable(student.exercise, answer.case, nudges):
                return answer.case
        if stop:  # On a long input, right code may be slow. A short one gets the full time as an extreme case.
            return None if are_long or len(answers) == len(cases) else cases[len(answers)]
    return None


def probes(exercise: Exercise, numbers: Collection[int]) -> Iterator[Batch]:
    """Yields the short cases with special values, and then a batch of long ones for each number, from the least up."""
    if check := exercise.probed_check:
        if check.probes_values:
            yield Batch(_special_cases(exercise), are_long=False)
        for number in sorted(numbers):
            make = _remembered_long_cases if number <= USUAL_LENGTH else _long_cases  # Longer ones take megabytes.
            if cases := make(exercise, number, check.probes_up_to):
                yield Batch(cases, are_long=True)


def watched(student: StudentFunction, numbers: Collection[int], watch: Watch) -> Iterator[tuple[Case, Watched]]:
    """Yields each probe, with what the worker saw in the first steps of it."""
    for batch in probes(student.exercise, numbers):
        for answer in student.answer(batch.cases, watch=watch, max_steps=_STEPS_TO_WATCH)[0]:
            yield answer.case, answer.outcome.watched


@functools.lru_cache(maxsize=64)
def _special_cases(exercise: Exercise) -> list[Case]:
    rng, axes, small = np.random.default_rng(0), Axes(exercise), _small_inputs(exercise)
    random = (variations.at_random(axes, args, rng) for args in islice(cycle(small), _RANDOM_CASES))
    return _solved(exercise, chain(variations.in_each_form(axes, small[0], rng), random))


def _long_cases(exercise: Exercise, number: int, longest: int) -> list[Case]:
    cases = cases_for(without_extremes(exercise), PUBLIC_SEED)
    firsts = [cases.all[at].args for at in sorted({span.start for span in cases.of_check.values() if span})]
    inputs = variations.longer(Axes(exercise), firsts, number, longest, np.random.default_rng(0))
    return _solved(exercise, _within_budget(inputs))


def _within_budget(inputs: Iterable[Args]) -> Iterator[Args]:
    left = _NUMBERS_IN_A_BATCH
    for args in inputs:
        if (size := size_of(args)) <= left:
            left -= size
            yield args


_remembered_long_cases = functools.lru_cache(maxsize=64)(_long_cases)


def _small_inputs(exercise: Exercise) -> list[Args]:
    inputs = [case.args for case in cases_for(without_extremes(exercise), PUBLIC_SEED).all]
    return [args for args in inputs if size_of(args) <= _MAX_SMALL] or inputs[:1]


def _solved(exercise: Exercise, inputs: Iterable[Args]) -> list[Case]:
    """An input that is not valid as it stands may be so once its rows add up to 1."""
    with np.errstate(all="ignore"):
        found = [
            solve_if_valid(exercise, args) or solve_if_valid(exercise, variations.each_array(args, as_probabilities))
            for args in inputs
        ]
    return [case for case in found if case and all(map(_is_in_range, filter(_holds_floats, case.args)))]


def _holds_floats(arg: Any) -> bool:
    return type(arg) is float or variations.is_floats(arg)


def _is_in_range(floats: Any) -> bool:
    sizes = np.abs(floats)
    return bool((((sizes > _SMALLEST) & (sizes < _LARGEST)) | (sizes == 0)).all())


def _is_wrong(answer: CaseResult) -> bool:
    """A result that is too large to send is no fault of the code, since no author chose this input."""
    unsent = (leaf for leaf in leaves(answer.outcome.value) if isinstance(leaf, Opaque))
    return bool(answer.flaws) and all(leaf.description != TOO_LARGE.description for leaf in unsent)


def _is_stable(exercise: Exercise, case: Case, nudges: int) -> bool:
    """Where a nudge of the input changes the result, as at a tie or where terms cancel, honest rounding might too."""
    rng = np.random.default_rng(0)
    for _try in range(nudges if any(map(_holds_floats, case.args)) else 0):
        nudged = tuple(_nudged(arg, rng) if _holds_floats(arg) else arg for arg in case.args)
        parts = results_of(exercise, evaluate(exercise, exercise.reference, nudged).value, nudged)
        if flaws_in(parts, case.expected, exercise.tolerance):
            return False
    return True


def _nudged(floats: Any, rng: Rng) -> Any:
    """Honest code may lose the last digits of any entry, and all of one that is tiny beside the largest."""
    reach = 1e-7 * np.abs(floats) + 1e-13 * np.abs(floats).max() * (floats != 0)
    return floats + rng.uniform(-reach, reach)
