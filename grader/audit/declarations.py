"""Audits what a course declares. Its models and mistakes are the author's own code, so they run here."""

from __future__ import annotations

import inspect
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from grader.authoring import Check, Exercise
from grader.catalog.sources import authors_error
from grader.diagnosis.catalogue import MistakeCombination, combinations_of, identify
from grader.grading.cases import PUBLIC_SEED, cases_for, draw, without_extremes
from grader.grading.hidden_run import value_verdicts
from grader.grading.parts import is_within
from grader.grading.student_function import CaseResult
from grader.language import _
from grader.values.nesting import entries

_SEED = "declarations"
_NAMING_SEEDS = 10  # naming is the slow part


def declaration_complaint(exercise: Exercise, others: Sequence[Exercise]) -> str | None:
    try:
        return next(chain(_misspellings(exercise), _declaration_complaints(exercise, others)), None)
    except Exception as error:
        return authors_error(error)


def _misspellings(exercise: Exercise) -> Iterator[str]:
    checks = [check for check in exercise.checks if isinstance(check, Check)]
    if any(isinstance(value, str) and value for value in (exercise.hints, *(check.parts for check in checks))):
        yield _("`hints` and `parts` are lists, even of one entry.")
    if isinstance(exercise.returns, str) and re.fullmatch(r"\w+(, *\w+)+", exercise.returns):
        yield _("For several results, `returns` is a list of their names.")
    for name, axes in exercise.takes.items():
        if not all(isinstance(one, str) and re.fullmatch(r"[\w ]*(< *\w+)?", one) for _path, one in entries(axes)):
            yield _("The axes of {name} are not written as “N D”, “N < C” or “”.").format(name=name)
    parameters = [name for name in inspect.signature(exercise.reference).parameters if name in exercise.takes]
    if len(parameters) == len(exercise.takes) and parameters != list(exercise.takes):
        yield _("`takes` is not in the order of the reference's parameters.")
    steps = inspect.signature(exercise.model).parameters if exercise.model else {}
    for mistake in exercise.mistakes if all(step.kind != step.VAR_KEYWORD for step in steps.values()) else ():
        for name in (name for form in mistake.forms if not callable(form) for name in form if name not in steps):
            yield _("{id} sets {name}, which is no keyword of a `model`.").format(id=mistake.id, name=name)
    for args in (args for check in checks for args in draw(check.cases, PUBLIC_SEED)):
        if not isinstance(args, tuple | list) or len(args) != len(exercise.takes):
            yield _("Each case has to be yielded as a tuple, with one argument for each entry of `takes`.")
            return
        for (name, axes), arg in zip(exercise.takes.items(), args, strict=True):
            if "<" in axes and np.min(np.asarray(arg), initial=0) < 0:
                yield _("{name} is declared to hold labels, which count from 0, but has negative ones.").format(
                    name=name
                )


def _declaration_complaints(exercise: Exercise, others: Sequence[Exercise]) -> Iterator[str]:
    if sum(other.id == exercise.id for other in others) > 1:
        yield _("Two exercises have this id.")
    for names in ([check.name for check in exercise.checks], [mistake.id for mistake in exercise.mistakes]):
        yield from (_("{name} is declared twice.").format(name=name) for name, n in Counter(names).items() if n > 1)
    if len(exercise.hints) > 3:
        yield _("It has more than three hints.")
    cases = [*cases_for(exercise, _SEED).all, *cases_for(exercise, PUBLIC_SEED).all]
    parts = {part for case in cases for part in case.expected}
    named = {part for check in exercise.checks if isinstance(check, Check) for part in check.parts}
    for name in named | set(exercise.working) | set(exercise.gradients):
        if not any(is_within(part, name) for part in parts):
            yield _("No result has a part called {part}.").format(part=name)
    if exercise.model and any(
        answer.flaws for answer in _answers(exercise, MistakeCombination((), exercise.model), _SEED)
    ):
        yield _("Its model, with no step altered, differs from its reference.")


def mistake_complaints(exercise: Exercise, seeds: Sequence[str]) -> list[str | None]:
    """One entry for each form of each mistake."""
    combinations = combinations_of(exercise, 1)
    complaints: dict[MistakeCombination, str] = {}
    scores: dict[MistakeCombination, int] = {}
    # Where the public cases are not drawn as the hidden ones are, they need not give the same scores.
    has_own_public = any(isinstance(check, Check) and check.public for check in exercise.checks)
    # Extreme cases are slow and do not change with the seed, so they are run only for a mistake that needs them.
    ordinary = without_extremes(exercise)
    plain_ones = {one for one in combinations if any(answer.flaws for answer in _answers(ordinary, one, _SEED))}
    for number, seed in enumerate((_SEED if has_own_public else PUBLIC_SEED, *seeds)):
        for combination in combinations:
            if combination in complaints:
                continue
            tried = ordinary if combination in plain_ones else exercise
            answers = _answers(tried, combination, seed)
            verdicts = value_verdicts(tried, cases_for(tried, seed), dict(enumerate(answers)))
            score = sum(check.points for check in exercise.checks if verdicts.get(check.name))
            if all(verdicts.values()):
                complaints[combination] = _("is not caught with every seed. Add a case that exposes it.")
            elif scores.setdefault(combination, score) != score:
                complaints[combination] = _("scores differently with different seeds. Make its cases decisive.")
            elif number <= _NAMING_SEEDS and (named := _ids(identify(tried, answers))) != _ids(combination):
                complaints[combination] = _("is named as {other}.").format(other=named or _("nothing"))
    return [
        _label(combination, combinations) + " " + complaints[combination] if combination in complaints else None
        for combination in combinations
    ]


def _answers(exercise: Exercise, combination: MistakeCombination, seed: str) -> list[CaseResult]:
    return [combination.answer(exercise, case) for case in cases_for(exercise, seed).all]


def _ids(combination: MistakeCombination | None) -> str:
    return " + ".join(mistake.id for mistake in combination.mistakes) if combination else ""


def _label(combination: MistakeCombination, combinations: Sequence[MistakeCombination]) -> str:
    forms = [other for other in combinations if other.mistakes == combination.mistakes]
    return _("{id} (form {number})").format(id=_ids(combination), number=forms.index(combination) + 1)
