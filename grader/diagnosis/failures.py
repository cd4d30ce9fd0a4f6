"""Explains wrong results and crashes, trying the surest methods first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.authoring import Course
from grader.diagnosis import clues, crashes, examples, helpers, result_relations
from grader.diagnosis.catalogue import MistakeCombination
from grader.diagnosis.locate import Location, locate
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import CaseResult, StudentFunction
from grader.language import _
from grader.records import ExerciseResult, Finding
from grader.sandbox.limits import MEMORY_MB


class Inquiry(NamedTuple):
    """Wherever a method here takes `answers`, they are the student's on the public cases."""

    result: ExerciseResult
    hidden_run: HiddenRun
    public: StudentFunction
    hidden: StudentFunction
    course: Course
    find_lines: bool

    def conduct(self, combination: MistakeCombination | None) -> None:
        result = self.result
        if self.hidden_run.stop:
            crashes.explain_stop(result, self.hidden_run.stop, self.public, self.course.policy.memory_mb or MEMORY_MB)
            return
        result.mistakes += _named(combination)
        answers: Sequence[CaseResult] = ()
        failure = examples.known_failure(self.public, combination) if combination else None
        if failure is None:
            answers, _stop = self.public.answer(cases_for(self.public.exercise, PUBLIC_SEED).all)
            failure = examples.smallest_failure(self.public, answers)
        if failure is None:
            unknown = _("It fails only on hidden inputs, so there is no example to show. The cause is unknown.")
            result.summary = "" if combination else unknown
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

    def _go_beyond_the_catalogue(self, answers: Sequence[CaseResult], example: CaseResult) -> None:
        result, everything = self.result, [*answers, *self.hidden_run.answers, example]
        observations = self._relate(answers)
        result.awaits_search = not self.find_lines
        if self.find_lines and (location := locate(self.public, answers, self.hidden, self.hidden_run.answers)):
            self._point_at(location, answers)
        elif not result.mistakes and not result.summary:
            observations.insert(0, _("The cause is unknown: nothing that was tried explains every case."))
            wrong_parts = {part for answer in everything for part in answer.flaws}
            observations.append(clues.which_is_to_blame(self.public, answers, wrong_parts) or "")
        if not result.mistakes:
            observations.append(clues.right_for_some_shapes(self.public.exercise, everything) or "")
            result.summary = "\n".join(filter(None, (result.summary, " ".join(filter(None, observations)))))

    def _relate(self, answers: Sequence[CaseResult]) -> list[str]:
        """Name relations to the right result if they cover all that is wrong. If not, they are observations."""
        exercise, hidden = self.public.exercise, self.hidden_run.answers
        if whole := result_relations.whole_result(exercise, [*answers, *hidden]):
            self.result.mistakes.append(whole)
            return []
        wrong_parts = dict.fromkeys(part for answer in (*answers, *hidden) for part in answer.flaws)
        found = list(filter(None, (result_relations.relation(exercise, part, answers, hidden) for part in wrong_parts)))
        if len(found) < len(wrong_parts):
            return [finding.message for finding in found]
        self.result.mistakes.extend(found)
        return []

    def _point_at(self, location: Location, answers: Sequence[CaseResult]) -> None:
        result = self.result
        result.mistakes = result.mistakes or _named(location.remaining)
        # Code that also gives wrong numbers crashes as a side effect, on a line that is not at fault.
        only_crashes = all(answer.outcome.raised for answer in answers if answer.flaws)
        crash = [s for s in result.suspects if only_crashes and s.place not in dict(location.suspects)]
        result.suspects = crash + location.suspects


def _named(combination: MistakeCombination | None) -> list[Finding]:
    return [Finding(mistake.id, _(mistake.message)) for mistake in combination.mistakes] if combination else []
