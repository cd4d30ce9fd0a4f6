"""Inputs that a stub allows but its generators might never draw, made by distorting those that they do."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis.axes import Axes
from grader.grading.cases import Case, cases_for, solve_if_valid
from grader.grading.parts import Args, named_entries
from grader.language import _
from grader.values.nesting import replaced

_TRIES = 400


def distorted_cases(exercise: Exercise) -> list[tuple[str, Case]]:
    """Each with a few words on what was done to it. The first are plain draws from other seeds."""
    rng = np.random.default_rng(0)
    drawn = [case for seed in range(3) for case in cases_for(exercise, f"distorted-{seed}").all]
    found = [(_("another seed's case"), case) for case in drawn]
    for _try in range(_TRIES):
        options = list(_distortions(exercise, drawn[rng.integers(len(drawn))].args, rng))
        if options:
            words, args = options[rng.integers(len(options))]
            found += [(words, case)] if args and (case := solve_if_valid(exercise, args)) else []
    return found


def _distortions(exercise: Exercise, args: Args, rng: np.random.Generator) -> Iterator[tuple[str, Args | None]]:
    axes = Axes(exercise)
    for axis, size in axes.sizes(args).items():
        fewer = sorted(rng.permutation(size)[: rng.integers(1, size + 1)].tolist()) if size else []
        yield _("a shorter axis {axis}").format(axis=axis), axes.keep(args, axis, fewer)
        yield _("repeats along axis {axis}").format(axis=axis), axes.keep(args, axis, sorted([*range(size), *fewer]))
    for name, path, value in named_entries(exercise, args):
        if len(path) == 1 or isinstance(value, np.ndarray):
            for words, change in _changes(value, rng):
                yield words.format(name=name), replaced(args, path, change())


def _changes(arg: Any, rng: np.random.Generator) -> Iterator[tuple[str, Callable[[], Any]]]:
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
