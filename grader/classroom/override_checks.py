"""Lists the overrides that may not be meant: those that are outdated, above the maximum, or without effect."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.classroom.final_mark import FinalMark
from grader.classroom.handins import ReviewItem
from grader.classroom.overrides import EVERYONE
from grader.classroom.store import ClassStore
from grader.language import _
from grader.storage.roster import identity


def doubts(marks: Iterable[tuple[str, str, FinalMark]], store: ClassStore) -> list[ReviewItem]:
    """Each mark comes with its student's id and label. The store remembers what the work earned under each score."""
    earlier = {identity(id): one for id, one in store.noted("fixed_scores", dict[str, str]).items()}
    first_marks: dict[str, dict[str, str]] = defaultdict(dict)
    found: list[ReviewItem] = []
    for id, who, mark in marks:
        found += _of_rows(who, mark)
        for step in mark.steps:
            if step.kind == "set" and step.row.is_own:
                key, now = repr((step.row.exercise, step.after, step.row.reason)), f"{step.before}/{step.maximum}"
                before = first_marks[id][key] = earlier.get(identity(id), {}).get(key, now)
                if before != now:
                    message = _(
                        "The override of {id} to {score} was set when the work earned {before}, and it now earns "
                        "{now}. Remove it, or change its reason to confirm it."
                    )
                    name = step.row.exercise or _("the total")
                    found.append(ReviewItem(who, message.format(id=name, score=step.after, before=before, now=now)))
    store.put_noted("fixed_scores", first_marks)
    return list(dict.fromkeys(found))  # What is said of a row for everyone is said once.


def _of_rows(who: str, mark: FinalMark) -> Iterator[ReviewItem]:
    for step in mark.steps:
        about = who if step.row.is_own else f"{EVERYONE} {step.row.exercise}".strip()
        if step.kind == "set" and step.after > step.maximum:
            message = _("An override gives {score} of {max_score} points. Is that meant?")
            yield ReviewItem(about, message.format(score=step.after, max_score=step.maximum))
        elif step.kind == "adjusted" and step.after > max(step.maximum, step.before):
            message = _("An adjustment gives more than the maximum of {max_score} points. Is that meant?")
            yield ReviewItem(about, message.format(max_score=step.maximum))
    for row, why in mark.unused:
        is_about_student = row.is_own or not row.exercise or row.exercise in mark.fixed
        message = _("The adjustment of {id} has no effect, since {reason}.")
        message = message if row.adjust else _("The override of {id} has no effect, since {reason}.")
        words = message.format(id=row.exercise or _("the total"), reason=why)
        yield ReviewItem(who if is_about_student else EVERYONE, words)
