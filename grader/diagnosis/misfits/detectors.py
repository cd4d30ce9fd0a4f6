"""These detectors say why code raised, and put the line to fix before the line that raised."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from grader.diagnosis import line_search, tracing
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.diagnosis.misfits import origins, rules
from grader.diagnosis.misfits.crash import Crash, Misfit, span_of
from grader.diagnosis.operands import Operand, operand_at
from grader.diagnosis.solution_steps import other_exercises
from grader.diagnosis.substitution import first_substitution
from grader.diagnosis.trace import Step, Trace
from grader.language import _
from grader.records import SourceLocation, Suspect
from grader.values.show import brief


def plain_misfit(evidence: Evidence) -> Iterator[Finding]:
    """Explain a crash whose operands show the line to fix, so that no edits need be tried."""
    if found := evidence.shared(_explained):
        _crash, rule, misfit = found
        only_crashes = all(answer.outcome.raised for answer in evidence.public_answers if answer.flaws)
        if misfit.is_origin_wrong or (rule.is_plain and only_crashes):
            yield _finding(evidence, *found, mended=())


def misfit(evidence: Evidence) -> Iterator[Finding]:
    """Explain a crash that either of two lines could be to blame for. An edit that mends it tells which."""
    if found := evidence.shared(_explained):
        yield _finding(evidence, *found, mended=line_search.mending_lines(evidence) or _wrong_length(evidence))


def _wrong_length(evidence: Evidence) -> list[Suspect]:
    matching = evidence.matching if evidence.find_lines else None
    found = matching and first_substitution(evidence.public, matching, matching.trace.answer.flaws)
    if not found or not found.theirs.is_length or not found.step.place:
        return []
    name = found.theirs.name
    return [Suspect(found.step.place, _("another value in `{name}` mends one input").format(name=name), variable=name)]


def misfit_with_caller(evidence: Evidence) -> Iterator[Finding]:
    """Explain a crash on none of the student's lines, where their code is not what the stub's caller needs."""
    if not evidence.raised or evidence.raised.frames:
        return
    program, message = evidence.public.program, evidence.raised.message
    if found := re.search(r"(\w+)\(\) (takes|missing|got) ", message):
        name, kind, heading = found[1], "crash:parameters", _("The stub's parameters were changed")
        words = _("The parameters of `{name}` are not those that the stub gives it, so the call does not fit them.")
    elif found := re.search(r"unsupported operand type\(s\) for (\S+): '(?:int|float)' and '(\w+)'", message):
        name, kind, heading = found[2], "crash:reflected", _("An operator fails with a number on its left")
        words = _("With a number on its left, an operator needs a reflected method of `{name}`, such as `__radd__`.")
    elif found := re.search(r"'(\w+)' object has no attribute '(\w+)'", message):
        name, kind, heading = found[1], "crash:unset", _("An attribute that the stub asks for is missing")
        words = _("The stub asks for `.{attribute}`, but an object of `{name}` has none when it is needed.")
    else:
        return
    for statement in program.running:
        for node in statement.nodes:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name and statement in program.needed:
                start = next((one for one in node.body if getattr(one, "name", "") == "__init__"), node)
                suspects = [Suspect(statement.source.place((start if kind == "crash:unset" else node).lineno), "")]
                yield Finding(
                    explanation=words.format(name=name, attribute=found[2]),
                    kind=kind,
                    heading=heading,
                    suspects=suspects,
                )
                return


def misfit_result(evidence: Evidence) -> Iterator[Finding]:
    """Explain a crash of the stub's caller, on a result that is not of the kind that it needs."""
    trace = evidence.trace if evidence.raised and not evidence.raised.frames else None
    if not trace or not trace.is_complete or not (raised := trace.answer.outcome.raised) or raised.frames:
        return
    end = next(step for step in reversed(trace.steps) if not step.caller)
    result = operand_at(end, end.node.value) if isinstance(end.node, ast.Return) and end.node.value else None
    # The exception has to speak of the result: of its type, its value or its parts.
    signs = [result.value.type, f"is {brief(result.value.data)}", "unpack", "shape", "index"] if result else ["None"]
    if end.place and end.function != "__init__" and any(sign in raised.message for sign in signs):
        what = Crash(evidence.course, evidence.public, trace, end, None).what(result) if result else "None"
        words = _("What `{function}` returns is {what}, and the code that calls it cannot go on with that.")
        yield Finding(
            explanation=words.format(function=end.function, what=what),
            kind="crash:result",
            heading=_("A result of the wrong kind"),
            suspects=[Suspect(end.place, _("the function ends here"))],
        )


def _explained(evidence: Evidence) -> tuple[Crash, rules.Rule, Misfit] | None:
    if not evidence.failure or not evidence.raised or not evidence.raised.frames:
        return None
    shown = _crash_in(evidence, tracing.trace_of(evidence.public, evidence.failure), None)
    clear = _crash_in(evidence, evidence.trace, shown)
    crash = clear if clear and (shown is None or span_of(clear.step.node) == span_of(shown.step.node)) else shown
    explanation = rules.explain(crash) if crash else None
    return (crash, *explanation) if crash and explanation else None


def _crash_in(evidence: Evidence, trace: Trace | None, twin: Crash | None) -> Crash | None:
    """The step must be where the exception says it is, which a failure of top-level code is not."""
    step, raised = (trace.crash, trace.answer.outcome.raised) if trace else (None, None)
    if not trace or not step or not raised or not raised.frames:
        return None
    path, line, _function = raised.frames[-1]
    is_there = path == step.path and step.line <= line <= (step.node.end_lineno or 0)
    return Crash(evidence.course, evidence.public, trace, step, twin) if is_there else None


def _finding(evidence: Evidence, crash: Crash, rule: rules.Rule, misfit: Misfit, mended: Sequence[Suspect]) -> Finding:
    # The function of another exercise has been found right, so the fault is in what it is given.
    others = other_exercises(evidence.course, evidence.public)
    caller, made = _outside(crash.step, others), misfit.origin
    origin = _origin(made, others) if made and made.step.node is not crash.step.node else []
    is_origin_likely = misfit.is_origin_wrong or (made and origins.why_shape(made))
    likelier = [*misfit.suspects, *(origin if is_origin_likely else [])]
    if caller is not crash.step and caller.place:
        likelier += [Suspect(caller.place, _("this call gives it those values")), *origin]
    elif made and origin and (whole := origins.of_slice(crash, made)):
        likelier += [*origin, *_origin(whole, others)]
    likelier = [*mended] or likelier
    raised = [Suspect(place, _("this line raised the error"), is_symptom=bool(likelier)) for place in _raised_at(crash)]
    by_place: dict[SourceLocation, Suspect] = {}
    for suspect in [*likelier, *raised, *([] if mended else origin)]:
        by_place.setdefault(suspect.place, suspect)
    words, suspects = " ".join(sentence.strip() for sentence in misfit.sentences if sentence), [*by_place.values()]
    kind = f"crash:{rule.wording.__name__}"
    cause = Finding(explanation=words, kind=kind, heading=rule.heading, drill=misfit.drill, suspects=suspects)
    return evidence.beside_mistakes(cause)


def _raised_at(crash: Crash) -> list[SourceLocation]:
    raised = crash.trace.answer.outcome.raised
    frames = raised.frames[-1:] if raised else ()
    return [place for frame in frames if (place := crash.program.place(frame.path, frame.line))]


def _origin(made: Operand, others: Collection[str]) -> list[Suspect]:
    step = _outside(made.step, others)
    name = next((name for name, value in step.bound.items() if value is made.value), "")
    reason = _("`{name}` gets its value here") if name else _("the value comes from here")
    return [Suspect(step.place, reason.format(name=name), variable=name)] if step.place else []


def _outside(step: Step, functions: Collection[str]) -> Step:
    """Return the step itself, or else the call that led into those functions."""
    return _outside(step.caller, functions) if step.caller and step.function in functions else step
