"""Decides which edition of a course a whole class is graded as, since all must have the same exercises."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from grader.authoring import Course, Exercise
from grader.catalog.selection import in_edition
from grader.classroom.handins import ReviewItem
from grader.errors import InputError
from grader.language import _, listed

HandIns = Iterable[tuple[str, Mapping[str, str]]]
"""Each is a student's id, and the text of their files by name."""

_EXAMPLES = 4


def decide(course: Course, only: str | None, handins: HandIns) -> str | None:
    """Asks for --edition if the hand-ins disagree."""
    if course.infer_edition is None:
        return None
    guesses = list(_guesses(course, only, handins))
    sides: dict[frozenset[Exercise], list[tuple[str, str]]] = defaultdict(list)
    for id, year, is_telling in guesses:
        if is_telling:
            sides[_asked(course, only, year)].append((id, year))
    if len(sides) > 1:
        message = _("The hand-ins look like different editions, which ask for different exercises. Give --edition.")
        raise InputError("\n".join([message, *(_describe(len(key), side) for key, side in sides.items())]))
    years = Counter(year for side in sides.values() for _id, year in side) or Counter(guess[1] for guess in guesses)
    return max(sorted(years), key=years.__getitem__, default=course.infer_edition({}))


def strays(course: Course, only: str | None, edition: str | None, handins: HandIns) -> Iterator[ReviewItem]:
    """Lists the hand-ins that look like an edition with other exercises than the class's."""
    message = _("This looks like work for the {theirs} edition, but is graded as {edition}.")
    for id, year, is_telling in _guesses(course, only, handins):
        if is_telling and _asked(course, only, year) != _asked(course, only, edition):
            yield ReviewItem(id, message.format(theirs=year, edition=edition))


def _guesses(course: Course, only: str | None, handins: HandIns) -> Iterator[tuple[str, str, bool]]:
    """Yields each id and its likely edition, and whether the work really tells one edition from another."""
    if course.infer_edition is None:
        return
    asked = {year: _asked(course, only, year) for year in course.editions}
    differing = frozenset().union(*asked.values()) - frozenset.intersection(*asked.values())
    unmarked = course.infer_edition({})
    for id, files in handins:
        year = course.infer_edition(files)
        yield id, year, asked[year] != asked[unmarked] or any(_is_in(exercise, files) for exercise in differing)


def _asked(course: Course, only: str | None, year: str | None) -> frozenset[Exercise]:
    return frozenset(in_edition(course, only, year)[1])


def _is_in(exercise: Exercise, files: Mapping[str, str]) -> bool:
    names = (exercise.target or exercise.id).split(".")
    return any(all(re.search(rf"\b{name}\b", text) for name in names) for text in files.values())


def _describe(exercises: int, side: list[tuple[str, str]]) -> str:
    return "    " + _("--edition {year} ({exercises} exercises): {count} of them, such as {ids}").format(
        year=max(year for _id, year in side),
        exercises=exercises,
        count=len(side),
        ids=listed(id for id, _year in side[:_EXAMPLES]),
    )
