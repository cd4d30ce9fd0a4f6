"""Turns an instructor's exercises into data for practice: public inputs, and what each function gives on them.

The only code in it is drivers and `replaces`. practice_reader.py makes exercises of it again.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from grader.authoring import Avoids, Check, Exercise, KeepsArguments, NoLoops, Rule
from grader.catalog.practice_reader import key
from grader.catalog.public_cases import is_hidden, public_inputs
from grader.diagnosis.catalogue import combinations_of
from grader.diagnosis.examples import smallest_for
from grader.grading.cases import PUBLIC_SEED, Generate, cases_for, fixed_inputs
from grader.grading.drivers import shipped
from grader.grading.evaluation import evaluate
from grader.grading.forms import as_function
from grader.grading.parts import Args
from grader.language import _
from grader.values.codec import NotPlain, to_json
from grader.values.plain import size_of

_MAX_PAIRS = 300
_MAX_WORKED = 50
_HOLD_CODE = {
    "reference",
    "checks",
    "valid",
    "mistakes",
    "model",
    "fragilities",
    "working",
    "terms",
    "driver",
    "uses",
    "follow_through",
    "builds_on",
    "replaces",
    "applies_to",
    "observe",
    "alternatives",
    "skeletons",
}


class Unfreezable(Exception):
    """The message tells the instructor why, and has a place for the exercise's id."""


def freeze(exercise: Exercise, with_mistakes: bool) -> dict[str, Any]:
    if not exercise.observe:
        with contextlib.suppress(NotPlain):  # A case or a result holds something that is not data.
            return _Freezer(exercise, with_mistakes).frozen()
    raise Unfreezable(_("{ids} cannot be judged without the course's code, so students get no practice cases for it."))


def _only_hidden_cases() -> Unfreezable:
    return Unfreezable(_("Every case of {ids} is a hidden one, so students get none. Give its checks `public` cases."))


class _Freezer:
    def __init__(self, exercise: Exercise, with_mistakes: bool) -> None:
        self.exercise = exercise
        self.with_mistakes = with_mistakes
        # An exercise that was thawed from a handout has public cases only.
        self.has_secrets = any(isinstance(check, Check) and check.public for check in exercise.checks)
        self.inputs: dict[str, tuple[int, Args]] = {}

    def frozen(self) -> dict[str, Any]:
        exercise = self.exercise
        # Students cannot shrink an input without the reference, so the small examples are made here.
        theories = combinations_of(exercise, 1) if self.with_mistakes else []
        smallest = [case.args for theory in theories if (case := smallest_for(exercise, theory))]
        examples = self._numbered(args for args in smallest if not self._is_hidden(args))
        checks = [self._check(check) for check in exercise.checks]
        fragilities = [[f.id, f.message, self._numbered(self._shown(f.cases))] for f in exercise.fragilities]
        return {
            "fields": to_json(_data_fields(exercise)),
            "checks": checks,
            "examples": examples,
            "fragilities": fragilities,
            "inputs": [to_json(args) for _number, args in self.inputs.values()],
            "reference": self._results(exercise.reference),
            "skeletons": [self._results(as_function(exercise, form)) for form in exercise.skeletons],
            "working": {part: self._lines(work) for part, work in exercise.working.items()},
            "driver": shipped(exercise.driver),
            "uses": list(exercise.uses),
            "replaces": shipped(exercise.replaces),
            "alternatives": [freeze(other, self.with_mistakes) for other in exercise.alternatives],
            **self._mistakes(),
        }

    def _numbered(self, inputs: Iterable[Args]) -> list[int]:
        return [self.inputs.setdefault(key(args), (len(self.inputs), args))[0] for args in inputs]

    def _is_hidden(self, args: Args) -> bool:
        return self.has_secrets and is_hidden(self.exercise, args)

    def _shown(self, generate: Generate) -> list[Args]:
        """A rule or a fragility may share its generator with a check, and so its inputs with the hidden runs."""
        return fixed_inputs(partial(public_inputs, self.exercise, generate) if self.has_secrets else generate)

    def _check(self, check: Check | Rule) -> dict[str, Any]:
        common = {"kind": type(check).__name__, "name": check.name, "points": check.points}
        if isinstance(check, Check):
            cases = cases_for(self.exercise, PUBLIC_SEED)
            if not cases.all:
                raise _only_hidden_cases()
            # A check with no case to show keeps its points in practice, on the cases of the others.
            positions = cases.of_check[check.name] or range(len(cases.all))
            inputs = self._numbered(cases.all[position].args for position in positions)
            return {**common, "cases": inputs, "parts": list(check.parts), "extreme": check.extreme}
        if isinstance(check, KeepsArguments):
            return {**common, "new_result": check.new_result}
        if isinstance(check, Avoids):
            return {**common, "names": list(check.names)}
        shown = self._shown(check.cases)
        if len(shown) < len(fixed_inputs(check.cases)):
            raise _only_hidden_cases()
        common["cases"] = self._numbered(shown)
        if isinstance(check, NoLoops):
            return common
        return {**common, "message": check.message, "limit": [int(check.limit(*args)) for args in shown]}

    def _mistakes(self) -> dict[str, Any]:
        """Records each form's results, and those of the pairs that can be made together."""
        exercise = self.exercise
        mistakes = exercise.mistakes if self.with_mistakes else ()
        forms = [(number, form) for number, mistake in enumerate(mistakes) for form in mistake.forms]
        steps = [(position, owner, form) for position, (owner, form) in enumerate(forms) if not callable(form)]
        pairs = [
            ([first, second], {**one, **other})
            for (first, owner, one), (second, other_owner, other) in combinations(steps, 2)
            if owner != other_owner and one.keys().isdisjoint(other)
        ]
        singles = [([position], form) for position, (_owner, form) in enumerate(forms)]
        return {
            "mistakes": [[mistake.id, mistake.message, mistake.drill] for mistake in mistakes],
            "forms": [owner for owner, _form in forms],
            "wrong": [
                [made, self._results(as_function(exercise, form))] for made, form in singles + pairs[:_MAX_PAIRS]
            ],
        }

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        results = []
        for _number, args in self.inputs.values():
            value, error, changed = evaluate(self.exercise, function, args)
            stored = to_json(value)
            if error or changed:
                stored = {"raises": error and type(error).__name__, "result": stored, "changed": to_json(changed)}
            results.append(stored)
        return results

    def _lines(self, work: Callable[..., Iterable[str]]) -> list[list[str]]:
        with np.errstate(all="ignore"):
            return [list(work(*args)) if size_of(args) <= _MAX_WORKED else [] for _n, args in self.inputs.values()]


def _data_fields(exercise: Exercise) -> dict[str, Any]:
    """Returns every field that holds no code, so that a new one of that kind needs no change here or in the reader."""
    return {field.name: getattr(exercise, field.name) for field in fields(exercise) if field.name not in _HOLD_CODE}
