"""What a person has to look at after marking: scripts that are held, and overrides that may not be meant."""

from __future__ import annotations

from collections.abc import Sequence

from grader.classroom import override_checks
from grader.classroom.handins import ReviewItem
from grader.classroom.store import ClassStore
from grader.exams.results import Result
from grader.language import _


def doubts(results: Sequence[Result], store: ClassStore) -> list[ReviewItem]:
    message = _("Held, with no mark. {reason}") + " " + _("An override of the total releases it.")
    held = [ReviewItem(result.label, message.format(reason=result.held)) for result in results if result.held]
    return held + override_checks.doubts(((r.script.id, r.label, r.final) for r in results), store)
