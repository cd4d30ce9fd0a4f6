"""An exercise's inputs for one seed, with their right answers. These never leave the host together."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from grader.authoring import Check, Exercise, Fragility
from grader.errors import GraderFault
from grader.grading.compare import Args, Array, evaluate, parts_of

PUBLIC_SEED = "\0public"  # no command line can spell it, so hidden cases are never the public ones

Generate = Callable[[Any], Iterable[Args]]


class Case(NamedTuple):
    args: Args
    expected: Mapping[str, Array]


class Cases(NamedTuple):
    all: Sequence[Case]
    of_check: Mapping[str, range]  # positions in `all`, by the check's name


def solve(exercise: Exercise, args: Args) -> Case:
    parts = parts_of(exercise, evaluate(exercise, exercise.reference, args), args)
    expected = {name: part for name, part in parts.items() if part is not None and np.isfinite(part).all()}
    if not expected or len(expected) < len(parts):
        raise GraderFault(
            f"the reference of {exercise.id} gives nan, inf, text, or other parts than {exercise.returns}"
        )
    return Case(args, expected)


def solve_if_valid(exercise: Exercise, args: Args) -> Case | None:
    """For input that was made up by someone other than the exercise's author."""
    try:
        with np.errstate(all="ignore"):
            return solve(exercise, args) if exercise.valid is None or exercise.valid(*args) else None
    except Exception:
        return None


def draw(generate: Generate, *labels: object) -> list[Args]:
    digest = hashlib.sha256(repr(labels).encode()).digest()
    return list(generate(np.random.default_rng(int.from_bytes(digest, "big"))))


@functools.lru_cache(maxsize=256)
def cases_for(exercise: Exercise, seed: str) -> Cases:
    cases: list[Case] = []
    spans: dict[Generate, range] = {}
    checks = [check for check in exercise.checks if isinstance(check, Check)]
    generators = {c.name: c.public if c.public and seed == PUBLIC_SEED else c.cases for c in checks}
    for name, generate in generators.items():
        if generate not in spans:
            drawn = draw(generate, seed, exercise.id, len(spans))
            valid = [args for args in drawn if exercise.valid is None or exercise.valid(*args)]
            if not valid and seed != PUBLIC_SEED:  # A check may well have no case that can be shown.
                raise GraderFault(f"the check {name!r} of {exercise.id} has no valid case")
            spans[generate] = range(len(cases), len(cases) + len(valid))
            cases += [solve(exercise, args) for args in valid]
    return Cases(cases, {name: spans[generate] for name, generate in generators.items()})


@functools.lru_cache(maxsize=256)
def fixed_inputs(generate: Generate) -> list[Args]:
    """For rules and notes, whose inputs need no secrecy."""
    return draw(generate, PUBLIC_SEED)


@functools.lru_cache(maxsize=256)
def fragile_cases(exercise: Exercise, fragility: Fragility) -> Sequence[Case]:
    return [solve(exercise, args) for args in fixed_inputs(fragility.cases)]
