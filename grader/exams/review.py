"""What a person has to look at after marking: scripts that are held, and overrides that may not be meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grader.classroom.handins import ReviewItem
from grader.classroom.overrides import EVERYONE, History, Override
from grader.classroom.store import ClassStore
from grader.exams.results import Result
from grader.exams.scheme import Scheme
from grader.language import _
from grader.records import total


def doubts(results: Sequence[Result], store: ClassStore) -> list[ReviewItem]:
    history, found = History(store), list(_doubts_of_scheme(results[0].scheme))
    for result in results:
        if result.held:
            message = _("Held, with no mark. {reason}").format(reason=result.held)
            found.append(ReviewItem(result.label, message + " " + _("An override of the total releases it.")))
        for override, earned, maximum in _own_overrides(result):
            found += _if_too_high(result.label, override.score, maximum)
            if outdated := history.outdated(result.script.id, override, f"{earned}/{maximum}"):
                found.append(ReviewItem(result.label, outdated))
    history.save()
    return found


def _doubts_of_scheme(scheme: Scheme) -> Iterator[ReviewItem]:
    for name, override in scheme.by_student.get(EVERYONE, {}).items():
        maximum = scheme.maxima[name] if name else scheme.points
        yield from _if_too_high(f"{EVERYONE} {name}".strip(), _rounded(override.score), _rounded(maximum))
    for id, name in scheme.unused:
        yield ReviewItem(id, _("The override of {id} has no effect, since that question is dropped.").format(id=name))


def _if_too_high(about: str, score: float, maximum: float) -> Iterator[ReviewItem]:
    if score > maximum:
        message = _("An override gives {score} of {max_score} points. Is that meant?")
        yield ReviewItem(about, message.format(score=score, max_score=maximum))


def _rounded(points: float) -> float:
    return total([round(points, 2)])


def _own_overrides(result: Result) -> Iterator[tuple[Override, float, float]]:
    """Gives each with what the work earns without it, and with the maximum, as a person would round them."""
    own = result.scheme.by_student.get(result.script.id, {})
    for part in result.parts:
        if override := own.get(part.name):
            score, maximum = _rounded(override.score), _rounded(part.maximum)
            yield Override(part.name, score, override.reason), part.mark.points * maximum, maximum
    if "" in own:
        yield own[""], total(part.score for part in result.parts), result.scheme.points
