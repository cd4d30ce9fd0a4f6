"""Explains wrong results and crashes, trying the surest methods first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.authoring import Course
from grader.diagnosis import clues, crashes, examples, helpers, terms
from grader.diagnosis.catalogue import Theory
from grader.diagnosis.locate import Location, locate
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.marking import Marking
from grader.grading.subject import Answer, Subject
from grader.language import _
from grader.records import ExerciseResult, Finding
from grader.sandbox.limits import MEMORY_MB


class Inquiry(NamedTuple):
    """Wherever a method here takes `answers`, they are the student's on the public cases."""

    result: ExerciseResult
    marking: Marking
    public: Subject
    hidden: Subject
    course: Course
    find_lines: bool

    def conduct(self, theory: Theory | None) -> None:
        result = self.result
        if self.marking.stop:
            crashes.explain_stop(result, self.marking.stop, self.public, self.course.policy.memory_mb or MEMORY_MB)
            return
        result.mistakes += _named(theory)
        answers: Sequence[Answer] = ()
        failure = examples.known_failure(self.public, theory) if theory else None
        if failure is None:
            answers, _stop = self.public.answer(cases_for(self.public.exercise, PUBLIC_SEED).all)
            failure = examples.smallest_failure(self.public, answers)
        if failure is None:
            unknown = _("It fails only on hidden inputs, so there is no example to show. The cause is unknown.")
            result.summary = "" if theory else unknown
            return
        result.output = failure.outcome.output
        raised = failure.outcome.raised
        if raised:
            crashes.explain_raised(result, raised, self.public.program, self.course)
        is_plain_to_see = raised is not None and raised.kind in crashes.WHATEVER_THE_INPUT
        if not is_plain_to_see:
            result.example = examples.example_of(self.public.exercise, failure)
        if blamed := helpers.blame(self.public, failure, self.course):
            result.mistakes.insert(0, blamed[0])
            result.suspects = result.suspects or [blamed[1]]
        if not result.mistakes and not is_plain_to_see:
            self._go_beyond_the_catalogue(answers, failure)

    def _go_beyond_the_catalogue(self, answers: Sequence[Answer], example: Answer) -> None:
        result, everything = self.result, [*answers, *self.marking.answers, example]
        observations = self._relate(answers)
        result.awaits_search = not self.find_lines
        if self.find_lines and (location := locate(self.public, answers, self.hidden, self.marking.answers)):
            self._point_at(location, answers)
        elif not result.mistakes and not result.summary:
            observations.insert(0, _("The cause is unknown: nothing that was tried explains every case."))
            wrong_parts = {part for answer in everything for part in answer.flaws}
            observations.append(clues.which_is_to_blame(self.public, answers, wrong_parts) or "")
        if not result.mistakes:
            observations.append(clues.right_for_some_shapes(self.public.exercise, everything) or "")
            result.summary = "\n".join(filter(None, (result.summary, " ".join(filter(None, observations)))))

    def _relate(self, answers: Sequence[Answer]) -> list[str]:
        """Name relations to the right result if they cover all that is wrong. If not, they are observations."""
        exercise, hidden = self.public.exercise, self.marking.answers
        if whole := terms.whole_result(exercise, [*answers, *hidden]):
            self.result.mistakes.append(whole)
            return []
        wrong_parts = dict.fromkeys(part for answer in (*answers, *hidden) for part in answer.flaws)
        found = list(filter(None, (terms.relation(exercise, part, answers, hidden) for part in wrong_parts)))
        if len(found) < len(wrong_parts):
            return [finding.message for finding in found]
        self.result.mistakes.extend(found)
        return []

    def _point_at(self, location: Location, answers: Sequence[Answer]) -> None:
        result = self.result
        result.mistakes = result.mistakes or _named(location.remaining)
        # Code that also gives wrong numbers crashes as a side effect, on a line that is not at fault.
        only_crashes = all(answer.outcome.raised for answer in answers if answer.flaws)
        crash = [s for s in result.suspects if only_crashes and s.place not in dict(location.suspects)]
        result.suspects = crash + location.suspects


def _named(theory: Theory | None) -> list[Finding]:
    return [Finding(mistake.id, _(mistake.message)) for mistake in theory.mistakes] if theory else []
