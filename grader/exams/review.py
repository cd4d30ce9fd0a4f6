"""What a person has to look at after marking: scripts that are held, and overrides that may not be meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grader.classroom.handins import ReviewItem
from grader.classroom.overrides import History, Override
from grader.classroom.store import ClassStore
from grader.exams.results import Result
from grader.language import _
from grader.records import total


def doubts(results: Sequence[Result], store: ClassStore) -> list[ReviewItem]:
    history, found = History(store), []
    for result in results:
        if result.held:
            message = _("Held, with no mark. {reason}").format(reason=result.held)
            found.append(ReviewItem(result.label, message + " " + _("An override of the total releases it.")))
        for override, earned, maximum in _own_overrides(result):
            if override.score > maximum:
                message = _("An override gives {score} of {max_score} points. Is that meant?")
                found.append(ReviewItem(result.label, message.format(score=override.score, max_score=maximum)))
            if outdated := history.outdated(result.script.id, override, f"{earned}/{maximum}"):
                found.append(ReviewItem(result.label, outdated))
    history.save()
    return found


def _own_overrides(result: Result) -> Iterator[tuple[Override, float, float]]:
    """Gives each with what the work earns without it, and with the maximum, as a person would round them."""
    own = result.scheme.by_student.get(result.script.id, {})
    for part in result.parts:
        if override := own.get(part.name):
            score, maximum = (total([round(points, 2)]) for points in (override.score, part.maximum))
            yield Override(part.name, score, override.reason), part.mark.points * maximum, maximum
    if "" in own:
        yield own[""], total(part.score for part in result.parts), result.scheme.points
