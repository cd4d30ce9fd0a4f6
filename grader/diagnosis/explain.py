"""Turns a marking into what the student reads.

From the hidden run it takes only which checks failed and which known behaviour fits. All text and numbers
come from a second worker, which has seen nothing but public input.
"""

from __future__ import annotations

from collections.abc import Sequence

from grader.authoring import Course
from grader.diagnosis import catalogue, conduct, crashes, examples
from grader.grading import rules
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.marking import Marking
from grader.grading.subject import Answer, Subject
from grader.language import _
from grader.records import ExerciseResult, Finding, Suspect
from grader.sandbox import limits
from grader.sandbox.messages import Call, Stop

_STUCK_SECONDS = 0.5


def explain(
    result: ExerciseResult, markings: Sequence[Marking], public: Subject, hidden: Subject, course: Course
) -> None:
    """Fill in the result. `markings` tie for the best score under different conventions."""
    marking, theory = markings[0], None
    for candidate in markings:
        if theory := catalogue.identify(candidate.exercise, candidate.answers):
            marking = candidate
            break
    exercise = marking.exercise
    public = public._replace(exercise=exercise)
    if marking.stop:
        _explain_stop(result, marking.stop, public)
        return
    if exercise.convention and (len(markings) == 1 or theory):
        result.notes.append(Finding("convention", _(exercise.convention)))
    if theory:
        result.mistakes += [Finding(mistake.id, _(mistake.message)) for mistake in theory.mistakes]
    is_wrong = any(answer.flaws for answer in marking.answers)
    if is_wrong or any(answer.outcome.output for answer in marking.answers):
        cases = cases_for(exercise, PUBLIC_SEED).all
        answers, _stop = public.answer(cases if is_wrong else cases[:3])
        result.output = next((answer.outcome.output for answer in answers if answer.outcome.output), "")
        if is_wrong:
            _show_failure(result, examples.smallest_failure(public, answers, theory), public, course)
    conduct.explain_rules(result, marking, public)
    if result.status != "passed" and not result.mistakes and not result.summary:
        result.summary = _("The cause is unknown: no known mistake explains every case.")


def _show_failure(result: ExerciseResult, failure: Answer | None, public: Subject, course: Course) -> None:
    if failure is None:
        if not result.mistakes:
            result.summary = _("It fails only on hidden inputs, so there is no example to show. The cause is unknown.")
        return
    result.output = failure.outcome.output or result.output
    raised = failure.outcome.raised
    if raised:
        result.summary = crashes.describe_raised(raised, course.packages)
        result.traceback = crashes.places(public.program, raised.frames)
        reason = _("this line does not parse") if raised.kind == "SyntaxError" else _("this line raised the error")
        result.suspects += [Suspect(place, reason) for place in result.traceback[-1:]]
    if not raised or raised.kind not in _WHATEVER_THE_INPUT:
        result.example = examples.example_of(public.exercise, failure)


_WHATEVER_THE_INPUT = (
    "SyntaxError",
    "NameError",
    "ModuleNotFoundError",
    "ImportError",
    "EOFError",
    "SystemExit",
    "PermissionError",
    "NotImplementedError",
)


def _explain_stop(result: ExerciseResult, stop: Stop, public: Subject) -> None:
    result.summary = crashes.describe_stop(stop, public.seconds, limits.MEMORY_BYTES)
    if stop.reason not in ("time", "memory"):
        return
    calls = [Call(case.args) for case in cases_for(public.exercise, PUBLIC_SEED).all]
    calls += [call for check in public.exercise.checks for call in rules.calls_for(check)]
    patience = min(public.seconds, _STUCK_SECONDS)
    run = public._replace(seconds=2 * patience).run(calls, report_stuck_after=patience)
    if run.stop and run.stop.reason == stop.reason:
        result.traceback = crashes.places(public.program, run.stop.frames)
        reason = _("it was here when it was stopped") if stop.reason == "time" else _("memory ran out here")
        result.suspects += [Suspect(place, reason) for place in result.traceback[-1:]]
