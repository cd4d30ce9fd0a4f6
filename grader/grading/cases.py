"""An exercise's inputs for one seed, with their right answers. These never leave the host together."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from grader.authoring import Check, Exercise, Fragility, KeepsArguments
from grader.errors import GraderFault
from grader.grading.evaluation import evaluate
from grader.grading.parts import Args, Parts, arguments_of, has_every_result, results_of
from grader.language import _, listed
from grader.sandbox.calling import Returned
from grader.values.compare import Strict
from grader.values.plain import Opaque, is_finite, leaves, size_of

PUBLIC_SEED = "\0public"  # No command line can spell it, so hidden cases are never the public ones.

Generate = Callable[[Any], Iterable[Args]]
_MAX_SHORT = 100  # A case with more numbers than this is long.


class Unsupported(GraderFault):
    """No student could match what the reference gives. The message quotes no value, since that may be hidden."""

    def __init__(self, exercise: Exercise, cause: str) -> None:
        super().__init__(_("The reference of {id} {cause}").format(id=exercise.id, cause=cause))


class Case(NamedTuple):
    args: Args
    expected: Parts
    in_place: tuple[int, ...] = ()  # The arguments at these positions are compared after the call.
    is_extreme: bool = False
    is_long: bool = False
    is_strict: bool = False  # Each number of the result is judged by its own size alone.
    among: Sequence[Args] = ()  # These calls are made before it and after it, and must not alter its result.

    def as_extreme(self) -> Case:
        """Among many numbers, or whole ones, some cancel but for rounding. Such a case keeps the usual allowances."""
        is_long = size_of(self.args) > _MAX_SHORT
        floats = [arg for arg in self.args if isinstance(arg, np.ndarray) and arg.dtype.kind == "f"]
        may_cancel = is_long or (floats and all((array == array.round()).all() for array in floats))
        return self._replace(is_extreme=True, is_long=is_long, is_strict=not may_cancel)

    def tolerance(self, exercise: Exercise) -> float:
        return Strict(exercise.tolerance) if self.is_strict else exercise.tolerance


class Cases(NamedTuple):
    all: Sequence[Case]  # The extreme ones come last.
    of_check: Mapping[str, range]  # These are positions in `all`, by the check's name.


def solve(exercise: Exercise, inputs: Sequence[Args]) -> list[Case]:
    """An argument that the reference changes for one input is compared for all of them."""
    notes_changes = bool(exercise.in_place or not exercise.observe)
    results = [evaluate(exercise, exercise.reference, args, notes_changes) for args in inputs]
    for returned in results:
        if returned.error:
            raise returned.error
    in_place = _changed_on_purpose(exercise, results)
    return [_case(exercise, args, returned, in_place) for args, returned in zip(inputs, results, strict=True)]


def _changed_on_purpose(exercise: Exercise, results: Sequence[Returned]) -> tuple[int, ...]:
    if exercise.in_place is not None:
        return tuple(position for position, name in enumerate(exercise.takes) if name in exercise.in_place)
    if exercise.observe:  # Right answers differ, and so may what they do to their arguments.
        return ()
    changed = {position: arg for returned in results for position, arg in returned.changed.items()}
    has_result = any(returned.value is not None for returned in results)
    if has_result and any(isinstance(check, KeepsArguments) for check in exercise.checks):
        # Such a reference only works in its copy of an array, as in `scores -= scores.max()`.
        return tuple(sorted(position for position, arg in changed.items() if not isinstance(arg, np.ndarray)))
    return tuple(sorted(changed))


def _case(exercise: Exercise, args: Args, returned: Returned, in_place: tuple[int, ...]) -> Case:
    expected = {}
    if not in_place or returned.value is not None:  # It does no harm to return what was changed in place.
        expected = results_of(exercise, returned.value, args)
        if not has_every_result(exercise, expected):
            names = exercise.returns if isinstance(exercise.returns, str) else listed(exercise.returns)
            raise Unsupported(exercise, _("gives other parts than {names}.").format(names=names))
    expected |= arguments_of(exercise, args, in_place, returned.changed)
    contents = leaves(list(expected.values()))
    for leaf in contents:
        if isinstance(leaf, Opaque):
            cause = _("gives a value that cannot be compared ({what}). Return plain values, or write a driver.")
            raise Unsupported(exercise, cause.format(what=leaf.description))
    if not is_finite(contents) and evaluate(exercise, exercise.reference, args, on_overflow="raise").error:
        raise Unsupported(exercise, _("gives nan or inf by an overflow or an invalid operation, such as 0 / 0."))
    return Case(args, expected, in_place)


def solve_if_valid(exercise: Exercise, args: Args) -> Case | None:
    """Solves an input that was made up by someone other than the exercise's author."""
    try:
        with np.errstate(all="ignore"):
            if not is_valid(exercise, args):
                return None
        (case,) = solve(exercise, [args])
        return case if _is_all_finite(case) or _has_nan_or_inf_on_purpose(exercise) else None
    except Exception:
        return None


def is_valid(exercise: Exercise, args: Args) -> bool:
    return exercise.valid is None or bool(exercise.valid(*args))


def _is_all_finite(case: Case) -> bool:
    return is_finite(list(case.expected.values()))


@functools.lru_cache(maxsize=256)
def _has_nan_or_inf_on_purpose(exercise: Exercise) -> bool:
    return not all(map(_is_all_finite, cases_for(exercise, "nan or inf").all))


def draw(generate: Generate, *labels: object) -> list[Args]:
    digest = hashlib.sha256(repr(labels).encode()).digest()
    return list(generate(np.random.default_rng(int.from_bytes(digest, "big"))))


@functools.lru_cache(maxsize=256)
def cases_for(exercise: Exercise, seed: str) -> Cases:
    """Returns the cases of every check. The extreme ones are the same for every hidden seed."""
    ordinary = without_extremes(exercise)
    if ordinary is exercise:
        return _drawn(exercise, seed)
    cases, extremes = cases_for(ordinary, seed), _extreme_cases(exercise, seed == PUBLIC_SEED)
    first = len(cases.all)
    spans = {name: range(first + span.start, first + span.stop) for name, span in extremes.of_check.items()}
    return Cases([*cases.all, *extremes.all], {**cases.of_check, **spans})


@functools.lru_cache(maxsize=256)
def without_extremes(exercise: Exercise) -> Exercise:
    checks = [check for check in exercise.checks if not _is_extreme(check)]
    if len(checks) == len(exercise.checks):
        return exercise
    return replace(exercise, checks=checks, alternatives=list(map(without_extremes, exercise.alternatives)))


def _is_extreme(check: object) -> bool:
    return isinstance(check, Check) and check.extreme


@functools.lru_cache(maxsize=256)
def _extreme_cases(exercise: Exercise, is_public: bool) -> Cases:
    only_extremes = replace(exercise, checks=list(filter(_is_extreme, exercise.checks)))
    drawn = _drawn(only_extremes, PUBLIC_SEED if is_public else "extreme")
    cases = [case.as_extreme() for case in drawn.all]
    if cases and not cases[0].is_long:
        cases[0] = cases[0]._replace(among=_neighbours(exercise, cases[0].args))
    return Cases(cases, drawn.of_check)


def _neighbours(exercise: Exercise, args: Args) -> list[Args]:
    """Returns valid inputs of the same shapes, which code that keeps something between calls may take for these.

    The first differs in every argument that can, and each of the others in one.
    """
    singly, jointly = [], args
    for position, arg in enumerate(args):
        for other in _others(arg):
            if is_valid(exercise, changed := (*args[:position], other, *args[position + 1 :])):
                singly.append(changed)
                jointly = (*jointly[:position], other, *jointly[position + 1 :])
                break
    return [jointly, *singly] if len(singly) > 1 and is_valid(exercise, jointly) else singly


def _others(arg: Any) -> list[Any]:
    if isinstance(arg, np.ndarray) and arg.ndim:
        rolled = np.roll(arg, 1, axis=0)
        return [2 * rolled, rolled] if arg.dtype.kind == "f" else [rolled]
    return [arg + 1] if type(arg) in (int, float) else []


def _drawn(exercise: Exercise, seed: str) -> Cases:
    inputs: list[Args] = []
    spans: dict[Generate, range] = {}
    checks = [check for check in exercise.checks if isinstance(check, Check)]
    generators = {c.name: c.public if c.public and seed == PUBLIC_SEED else c.cases for c in checks}
    for name, generate in generators.items():
        if generate not in spans:
            valid = [args for args in draw(generate, seed, exercise.id, len(spans)) if is_valid(exercise, args)]
            if not valid and seed != PUBLIC_SEED:  # A check may well have no case that can be shown.
                raise GraderFault(f"the check {name!r} of {exercise.id} has no valid case")
            spans[generate] = range(len(inputs), len(inputs) + len(valid))
            inputs += valid
    cases = solve(exercise, inputs)
    if seed != PUBLIC_SEED and cases and all(part is None for case in cases for part in case.expected.values()):
        raise Unsupported(exercise, _("returns nothing and changes no argument."))
    return Cases(cases, {name: spans[generate] for name, generate in generators.items()})


@functools.lru_cache(maxsize=256)
def fixed_inputs(generate: Generate) -> list[Args]:
    """Draws the inputs of a rule or a note, which need no secrecy."""
    return draw(generate, PUBLIC_SEED)


@functools.lru_cache(maxsize=256)
def fragile_cases(exercise: Exercise, fragility: Fragility) -> Sequence[Case]:
    return solve(exercise, fixed_inputs(fragility.cases))
