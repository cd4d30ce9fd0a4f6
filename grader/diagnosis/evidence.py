"""Gathers what the detectors go by.

From the hidden run, a finding may take only which checks failed and which known behaviour fits. All its text and
numbers must come from a second worker, which has seen nothing but public input.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import numpy as np

from grader.authoring import Course
from grader.diagnosis.findings import Finding
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.follow_through import followed_through
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import CaseResult, StudentFunction, WorkerSlot
from grader.sandbox.messages import Raised

if TYPE_CHECKING:
    from grader.diagnosis.catalogue import MistakeCombination
    from grader.diagnosis.matching import Matching
    from grader.diagnosis.trace import Trace

T = TypeVar("T")
FindLines = bool | Literal["unless named"]  # A named mistake is explained even without its line.


class Evidence:
    """This is what is known of one marked function. Whatever needs another run is gathered when first asked for."""

    def __init__(
        self,
        course: Course,
        student: StudentFunction,
        hidden_runs: Sequence[HiddenRun],
        public_slot: WorkerSlot,
        find_lines: FindLines,
    ) -> None:
        """The `hidden_runs` tie for the best score, each under one of the exercise's conventions."""
        self.course = course
        hidden_runs = [run.plainest() for run in hidden_runs]
        best_explained = _best_explained(hidden_runs)
        self.is_convention_clear = len(hidden_runs) == 1 or len(best_explained) == 1
        self.combination: MistakeCombination | None = None  # These known mistakes explain every hidden answer.
        if best_explained:
            self.hidden_run, self.combination = best_explained[0]
        else:
            self.hidden_run = min(hidden_runs, key=_distance)
        self.find_lines = not self.combination if find_lines == "unless named" else bool(find_lines)
        self.exercise = self.hidden_run.exercise
        self.hidden = student._replace(exercise=self.exercise)
        self.public = self.hidden._replace(slot=public_slot)
        self._shared: dict[object, Any] = {}

    @property
    def has_wrong_answers(self) -> bool:
        return any(answer.flaws for answer in self.hidden_run.answers)

    @cached_property
    def public_answers(self) -> list[CaseResult]:
        answers, _stop = self.public.answer(cases_for(self.exercise, PUBLIC_SEED).all)
        judged, _waived, _carried = followed_through(self.public, dict(enumerate(answers)), PUBLIC_SEED)
        return [judged[position] for position in sorted(judged)]

    @cached_property
    def failure(self) -> CaseResult | None:
        """This is the student's answer to the smallest public input that they get wrong."""
        if not self.has_wrong_answers:
            return None
        from grader.diagnosis import examples  # Right code never needs it.

        known = examples.known_failure(self.public, self.combination) if self.combination else None
        return known or examples.smallest_failure(self.public, self.public_answers)

    @cached_property
    def trace(self) -> Trace | None:
        """This is a record of the code at work on a small public input that it gets wrong, or never finishes."""
        from grader.diagnosis import examples, traced_input, tracing  # Right code never needs them.

        if self.hidden_run.stop:
            answer = traced_input.endless_run(self.public)
        else:
            answer = traced_input.small_failure(self.public, examples.with_usual_crash(self.public_answers))
        return answer and tracing.trace_of(self.public, answer)

    @cached_property
    def matching(self) -> Matching | None:
        """This sets the trace beside the steps of the course's own answers."""
        from grader.diagnosis.coverage import lines_of_failure
        from grader.diagnosis.matching import Matching
        from grader.diagnosis.solution_steps import SolutionSteps

        if not (trace := self.trace):
            return None
        solution = SolutionSteps(self.course, self.public, trace.answer.case)
        return Matching(self.exercise, trace, solution, lines_of_failure(self.public, self.public_answers, trace))

    @property
    def raised(self) -> Raised | None:
        return self.failure.outcome.raised if self.failure else None

    def beside_mistakes(self, cause: Finding) -> Finding:
        """If known mistakes explain every answer, this cause only adds its words and its lines to them."""
        if self.combination is None:
            return cause
        first, *others = self.combination.mistakes
        return Finding(summary=cause.explanation, kind="" if others else first.id, suspects=cause.suspects)

    def shared(self, work: Callable[[Evidence], T]) -> T:
        """Do slow work once, however many detectors need its result."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return cast(T, self._shared[work])


def _best_explained(hidden_runs: Sequence[HiddenRun]) -> list[tuple[HiddenRun, MistakeCombination]]:
    """Return the runs that the fewest known mistakes explain, each with those mistakes."""
    if not any(answer.flaws for run in hidden_runs for answer in run.answers):
        return []
    from grader.diagnosis import catalogue  # Right code never needs it.

    named = [(run, found) for run in hidden_runs if (found := catalogue.identify(run.exercise, run.answers))]
    fewest = min((len(found.mistakes) for _run, found in named), default=0)
    return [(run, found) for run, found in named if len(found.mistakes) == fewest]


def _distance(hidden_run: HiddenRun) -> float:
    """Measure how far off the numbers are. Under the convention that the code follows, only its slip is left."""
    gaps = [
        np.abs(pair[0] - pair[1]).max()
        for answer in hidden_run.answers
        for part, flaw in answer.flaws.items()
        if flaw == "value" and (pair := answer.numbers(part))
    ]
    return float(np.log1p(gaps).sum())
