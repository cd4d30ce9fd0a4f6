"""Notices what was true on an earlier run and may be so no longer: the download of a draft, or an override."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from grader.classroom.enrolment import EnrolledStudent, label
from grader.classroom.handins import ReviewItem
from grader.classroom.overrides import Override
from grader.classroom.store import ClassStore
from grader.language import _
from grader.records import Report


def find_stale_drafts(students: Iterable[EnrolledStudent], store: ClassStore) -> None:
    """A newer worksheet may say that a draft was submitted, while we still have only the draft."""
    earlier, drafts = store.noted("drafts"), {}
    for student in students:
        held = repr(sorted((version.source, version.digest, version.upload) for version in student.versions))
        student.has_stale_draft = earlier.get(student.person.id) == held
        if student.work and (student.person.has_only_draft or student.has_stale_draft):
            drafts[student.person.id] = held
    store.put_noted("drafts", drafts)


def overrides_to_check(
    reports: Iterable[tuple[EnrolledStudent, Report]], overrides: Mapping[str, Sequence[Override]], store: ClassStore
) -> list[ReviewItem]:
    """Lists each override that has no effect, or that was set when the grader's own mark was another."""
    earlier, first_marks, found = store.noted("overrides"), {}, []
    for student, report in reports:
        marks = {result.id: f"{result.score}/{result.max_score}" for result in report.exercises}
        marks[""] = f"{report.score}/{report.max_score}"
        for override in overrides.get(student.person.id, ()):
            if override.exercise not in marks:
                message = _("The override of {id} has no effect, since that exercise is not being graded.")
                found.append(ReviewItem(label(student.person), message.format(id=override.exercise)))
                continue
            key, now = repr((student.person.id, *override)), marks[override.exercise]
            first_marks[key] = earlier.get(key, now)
            if first_marks[key] != now:
                message = _(
                    "The override of {id} to {score} was set when the work earned {before}, and it now earns {now}. "
                    "Remove it, or change its reason to confirm it."
                )
                words = message.format(
                    id=override.exercise or _("the total"), score=override.score, before=first_marks[key], now=now
                )
                found.append(ReviewItem(label(student.person), words))
    store.put_noted("overrides", first_marks)
    return found
