"""Keeps an instructor's hidden cases out of handouts and reports.

Public cases come from the same generators as hidden ones, with another seed. That keeps nothing secret where a
generator ignores its `rng`, so each case that a hidden run may also draw is replaced by a look-alike.
"""

from __future__ import annotations

import copy
import functools
import hashlib
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Chapter, Check, Course, Exercise
from grader.catalog.lookalikes import Redrawing
from grader.grading.cases import Generate, draw, solve_if_valid
from grader.grading.parts import Args, has_all
from grader.values.nesting import entries
from grader.values.plain import is_from

_SEEDS = 20
_TRIES = 40
_MAX_COMMON_VALUES = 5  # An array with no more distinct values than this may recur by chance, as labels do.


def with_public_cases(course: Course) -> Course:
    @functools.cache
    def exercise_of(exercise: Exercise) -> Exercise:
        generators = {c.cases: functools.partial(public_inputs, exercise, c.cases) for c in _checks(exercise)}
        checks = [
            replace(check, public=generators[check.cases]) if isinstance(check, Check) and not check.public else check
            for check in exercise.checks
        ]
        return replace(exercise, checks=checks, alternatives=list(map(exercise_of, exercise.alternatives)))

    def chapters_of(chapters: Sequence[Chapter]) -> list[Chapter]:
        return [replace(chapter, exercises=list(map(exercise_of, chapter.exercises))) for chapter in chapters]

    editions = {name: chapters_of(chapters) for name, chapters in course.editions.items()}
    return replace(course, chapters=chapters_of(course.chapters), editions=editions)


def public_inputs(exercise: Exercise, generate: Generate, rng: np.random.Generator) -> list[Args]:
    """Returns what the generator draws, but with a look-alike, or failing that nothing, for each hidden case."""
    # A case that differs under the same seed comes from a generator of the author's own, which starts alike each run.
    drawn, again = (list(generate(copy.deepcopy(rng))) for _time in range(2))
    repeatable = set(map(_digest, again))
    shown = (
        args if _digest(args) in repeatable and not is_hidden(exercise, args) else _lookalike(exercise, args, rng)
        for args in drawn
    )
    return [args for args in shown if args is not None]


def is_hidden(exercise: Exercise, args: Args) -> bool:
    """Tells whether hidden runs draw this case, or one of its arrays."""
    return not _hidden_digests(exercise).isdisjoint(_digests(args))


def _lookalike(exercise: Exercise, args: Args, rng: np.random.Generator) -> Args | None:
    original = solve_if_valid(exercise, args)
    if original is None:
        return None
    for attempt in range(_TRIES):
        other = Redrawing(rng, with_single_numbers=attempt >= _TRIES // 2, with_text=attempt % 2 == 1).of_case(args)
        if set(_digests(args)).isdisjoint(_digests(other)) and not is_hidden(exercise, other):
            case = solve_if_valid(exercise, other)
            if case and (exercise.observe or not has_all(exercise, case.expected, original.expected)):
                return other
    return None


@functools.cache
def _hidden_digests(exercise: Exercise) -> set[bytes]:
    generators = {check.cases for check in _checks(exercise) if check.public is not check.cases}
    inputs = (args for generate in generators for seed in range(_SEEDS) for args in draw(generate, "hidden", seed))
    return {digest for args in inputs for digest in _digests(args)}


def _checks(exercise: Exercise) -> list[Check]:
    return [check for one in (exercise, *exercise.alternatives) for check in one.checks if isinstance(check, Check)]


def _digests(args: Args) -> Iterator[bytes]:
    yield _digest(args)
    for _path, value in entries(args):
        is_data = isinstance(value, np.ndarray) and value.dtype.kind in ("f" if value.ndim < 2 else "fiu")
        if is_data and len(np.unique(value)) > _MAX_COMMON_VALUES:
            yield _digest(value)


def _digest(value: Any) -> bytes:
    if is_from(value, "torch", "Tensor"):  # Its pickle holds its address.
        value = value.numpy(force=True)
    if isinstance(value, np.ndarray) and value.dtype != object:
        content = repr(value.shape).encode() + value.tobytes()
    elif isinstance(value, list | tuple | dict):
        content = b"".join(map(_digest, value.items() if isinstance(value, dict) else value))
    else:
        content = pickle.dumps(value)
    return hashlib.sha256(content).digest()
