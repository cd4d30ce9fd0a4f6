"""Inputs that a stub allows but its generators might never draw, made by distorting those that they do."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Exercise
from grader.grading.axes import Axes
from grader.grading.cases import Case, cases_for, solve_if_valid, without_extremes
from grader.grading.parts import Args, named_entries
from grader.grading.variations import jittered, lengthened
from grader.language import _
from grader.values.nesting import replaced

_TRIES = 400
_LONG = 1031


def distorted_cases(exercise: Exercise) -> list[tuple[str, Case]]:
    """Each with a few words on what was done to it. The first are plain draws from other seeds."""
    rng = np.random.default_rng(0)
    drawn = [case for seed in range(3) for case in cases_for(without_extremes(exercise), f"distorted-{seed}").all]
    found = [(_("another seed's case"), case) for case in drawn]
    for _try in range(_TRIES):
        options = list(_distortions(exercise, drawn[rng.integers(len(drawn))].args, rng))
        if options:
            words, args = options[rng.integers(len(options))]
            found += [(words, case)] if args and (case := solve_if_valid(exercise, args)) else []
    return found


def stretched_cases(exercise: Exercise) -> list[tuple[str, Case]]:
    """Returns very long inputs and extreme numbers, made of each check's first case, with a few words on each."""
    cases = cases_for(without_extremes(exercise), "stretched")
    return [
        (words, case.as_extreme())
        for first in sorted({span.start for span in cases.of_check.values()})
        for words, args in _stretches(exercise, cases.all[first].args)
        if args and (case := solve_if_valid(exercise, args))
    ]


def _stretches(exercise: Exercise, args: Args) -> Iterator[tuple[str, Args | None]]:
    axes, rng = Axes(exercise), np.random.default_rng(0)

    yield _("a second call with the same shapes"), args
    yield _("a second call with the same shapes"), jittered(args, rng)
    for axis, size in axes.sizes(args).items():
        if size and (longer := lengthened(axes, args, [axis], _LONG)):
            for one in (longer, jittered(longer, rng)):  # The repeats themselves may not be valid.
                yield _("a long axis {axis}").format(axis=axis), one
    for name, path, value in named_entries(exercise, args):
        if _is_array_of(value, "f") or isinstance(value, float):
            yield _("tiny numbers in {name}").format(name=name), replaced(args, path, value * 1e-18)
            yield _("huge numbers in {name}").format(name=name), replaced(args, path, value * 1e15)
            yield _("nearly equal numbers in {name}").format(name=name), replaced(args, path, 1 + value * 1e-12)
        elif _is_array_of(value, "i") or (type(value) is int and len(path) == 1):
            larger = _LONG if type(value) is int else value.astype(int) * 256
            yield _("huge numbers in {name}").format(name=name), replaced(args, path, larger)


def _is_array_of(value: Any, kind: str) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == kind


def _distortions(exercise: Exercise, args: Args, rng: np.random.Generator) -> Iterator[tuple[str, Args | None]]:
    axes = Axes(exercise)
    for axis, size in axes.sizes(args).items():
        fewer = sorted(rng.permutation(size)[: rng.integers(1, size + 1)].tolist()) if size else []
        yield _("a shorter axis {axis}").format(axis=axis), axes.keep(args, axis, fewer)
        yield _("repeats along axis {axis}").format(axis=axis), axes.keep(args, axis, sorted([*range(size), *fewer]))
    for name, path, value in named_entries(exercise, args):
        if len(path) == 1 or isinstance(value, np.ndarray):
            for words, change in changes_to(value, rng):
                yield words.format(name=name), replaced(args, path, change())


def changes_to(arg: Any, rng: np.random.Generator) -> Iterator[tuple[str, Callable[[], Any]]]:
    if isinstance(arg, np.ndarray) and arg.dtype.kind == "f":
        yield _("{name} scaled up"), lambda: arg * 4
        yield _("{name} scaled down"), lambda: arg / 50
        yield _("{name} negated"), lambda: -arg
        yield _("{name} all negative"), lambda: -np.abs(arg)
        yield _("{name} in whole numbers"), lambda: np.round(arg)
        yield _("zeros in {name}"), lambda: arg * rng.integers(2, size=arg.shape)
    elif isinstance(arg, np.ndarray) and arg.size:
        yield _("{name} shuffled"), lambda: rng.permutation(arg)
        yield _("one value throughout {name}"), lambda: np.full_like(arg, rng.choice(arg.ravel()))
    elif isinstance(arg, float):
        yield _("another {name}"), lambda: float(rng.choice([0.0, 1.0, arg / 7, 2 * arg]))
    elif type(arg) is int:
        yield _("another {name}"), lambda: int(rng.choice([1, 2, arg - 1, arg + 1]))
