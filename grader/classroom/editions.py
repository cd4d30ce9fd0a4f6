"""Decides which edition of a course a whole class is graded as, since all must have the same exercises."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.catalog.selection import resolve_edition_and_exercises
from grader.errors import InputError
from grader.language import _, listed
from grader.submissions.submission import Files

_EXAMPLES = 4


def decide(course: Course, only: str | None, handins: Iterable[tuple[str, Mapping[str, str]]]) -> str | None:
    """Each hand-in is a student's id, and the text of their files by name. Asks if they disagree."""
    if course.infer_edition is None:
        return None
    plain = replace(course, infer_edition=None)
    asked = {
        year: frozenset(resolve_edition_and_exercises(plain, only, year, Files([]))[1]) for year in course.editions
    }
    differing = frozenset().union(*asked.values()) - frozenset.intersection(*asked.values())
    unmarked = course.infer_edition({})
    guesses: Counter[str] = Counter()
    sides: dict[frozenset[Exercise], list[tuple[str, str]]] = defaultdict(list)
    for id, files in handins:
        year = course.infer_edition(files)
        guesses[year] += 1
        # Work that has no mark of its edition, and none of the exercises in which editions differ, takes no side.
        if asked[year] != asked[unmarked] or any(_is_in(exercise, files) for exercise in differing):
            sides[asked[year]].append((id, year))
    if len(sides) > 1:
        message = _("The hand-ins look like different editions, which ask for different exercises. Give --edition.")
        raise InputError("\n".join([message, *(_describe(len(key), side) for key, side in sides.items())]))
    years = Counter(year for side in sides.values() for _id, year in side) or guesses
    return max(sorted(years), key=years.__getitem__, default=unmarked)


def _is_in(exercise: Exercise, files: Mapping[str, str]) -> bool:
    name = (exercise.target or exercise.id).rpartition(".")[2]
    return any(name in text for text in files.values())


def _describe(exercises: int, side: list[tuple[str, str]]) -> str:
    return "    " + _("--edition {year} ({exercises} exercises): {count} of them, such as {ids}").format(
        year=max(year for _id, year in side),
        exercises=exercises,
        count=len(side),
        ids=listed(id for id, _year in side[:_EXAMPLES]),
    )
