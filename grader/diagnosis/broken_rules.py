"""This detector explains a broken rule, such as one against loops."""

from __future__ import annotations

from collections.abc import Iterator

from grader.authoring import Avoids, KeepsArguments, NoLoops, PeakMemory
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.grading import rules
from grader.grading.banned_calls import banned_uses
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import StudentFunction
from grader.language import _, listed
from grader.records import Notice, SourceLocation, Suspect
from grader.values.compare import is_unchanged
from grader.values.plain import plain


def broken_rules(evidence: Evidence) -> Iterator[Finding]:
    for rule in evidence.exercise.checks:
        if evidence.hidden_run.verdicts.get(rule.name) is False and (finding := _explain(rule, evidence)):
            yield finding if rule.points else Finding(note=finding.mistake)


def _explain(rule: object, evidence: Evidence) -> Finding | None:
    match rule:
        case KeepsArguments():
            return Finding(
                mistake=Notice("argument_changed", _changed_arguments(evidence.hidden_run)),
                suspects=_changing_lines(evidence) if rule.points and evidence.find_lines else (),
            )
        case PeakMemory():
            return Finding(mistake=Notice("too_much_memory", _(rule.message)))
        case NoLoops():
            message = _(
                "The work that Python itself does grows with the input, so there is a loop. Comprehensions, "
                "np.vectorize and np.apply_along_axis are loops too. Look for an operation on whole arrays."
            )
            place = _repeated_line(rule, evidence.public)
            suspects = [Suspect(place, _("this line repeats"))] if place else []
            return Finding(mistake=Notice("python_loop", message), suspects=suspects)
        case Avoids():
            name, place = next(banned_uses(rule, evidence.public))
            message = _("It uses {name}, which does the very work that this exercise asks you to write out.")
            suspects = [Suspect(place, _("the library does the work here"))]
            return Finding(mistake=Notice("library_call", message.format(name=name)), suspects=suspects)
    return None


def _changed_arguments(hidden_run: HiddenRun) -> str:
    changes = [(answer, position) for answer in hidden_run.answers for position in answer.changed_unasked]
    altered = {
        at for answer, at in changes if not is_unchanged(plain(answer.case.args[at]), answer.outcome.changed[at])
    }
    positions = altered or {position for _answer, position in changes}
    names = [name for position, name in enumerate(hidden_run.exercise.takes) if position in positions]
    if not altered:
        message = _(
            "For some inputs it returns {names} itself, or a view of it, and not a new array. Whoever changes the "
            "result then changes that too. Look for an early return."
        )
        return message.format(names=listed(names))
    message = _(
        "It changes {names}, which belongs to the caller, who will use it again. Look for -=, +=, sort() or an "
        "assignment to an element, also through another name or a slice: those share the same numbers."
    )
    return message.format(names=listed(names))


def _changing_lines(evidence: Evidence) -> list[Suspect]:
    from grader.diagnosis import traced_input, tracing  # Right code never needs them.

    changing = [answer for answer in evidence.public_answers if answer.changed_unasked]
    answer = traced_input.clearest(evidence.exercise, changing)
    trace = answer and tracing.trace_of(evidence.public, answer)
    if not answer or not trace:
        return []
    arguments = {
        value.memory
        for step in trace.steps
        if step is step.call and not step.caller
        for value in step.bound.values()
        if any(is_unchanged(plain(answer.case.args[at]), value.data) for at in answer.changed_unasked)
    }
    callers = {step.caller for step in trace.steps}
    suspects = [
        Suspect(step.place, _("this line changes it"), variable=name)
        for step in trace.steps
        if step.place and step not in callers
        for name, value in (step.bound | step.changed).items()
        if value.memory in arguments - {0}
        and (old := step.before.get(name))
        and old is not value
        and old.identity == value.identity
    ]
    return suspects[:1]


def _repeated_line(rule: NoLoops, public: StudentFunction) -> SourceLocation | None:
    run = public.run(rules.calls_for(rule))
    if run.stop or not rules.has_loop(run.outcomes) or not (found := rules.looping_line(run.outcomes)):
        return None
    return public.program.place(found.path, found.line)
