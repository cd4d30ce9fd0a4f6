"""Explains a broken rule."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.authoring import Avoids, KeepsArguments, NoLoops, PeakMemory
from grader.grading import rules
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import StudentFunction
from grader.language import _, listed
from grader.records import ExerciseResult, Finding, SourceLocation, Suspect


def explain_rules(result: ExerciseResult, hidden_run: HiddenRun, public: StudentFunction) -> None:
    for rule in hidden_run.exercise.checks:
        if hidden_run.verdicts[rule.name] is not False:
            continue
        place = None
        if isinstance(rule, KeepsArguments):
            finding = Finding("argument_changed", _changed_arguments(hidden_run))
        elif isinstance(rule, NoLoops):
            message = _(
                "The work that Python itself does grows with the input, so there is a loop. Comprehensions, "
                "np.vectorize and np.apply_along_axis are loops too. Look for an operation on whole arrays."
            )
            finding, place = Finding("python_loop", message), _busiest_line(rule, public)
        elif isinstance(rule, PeakMemory):
            finding = Finding("too_much_memory", _(rule.message))
        elif isinstance(rule, Avoids):
            name, place = next(rules.forbidden_uses(rule, public.program))
            message = _("It uses {name}, which does the very work that this exercise asks you to write out.")
            finding = Finding("library_call", message.format(name=name))
        else:
            continue
        (result.mistakes if rule.points else result.notes).append(finding)
        if place and rule.points:
            reason = _("this line repeats") if isinstance(rule, NoLoops) else _("the library does the work here")
            result.suspects.append(Suspect(place, reason))


def _changed_arguments(hidden_run: HiddenRun) -> str:
    positions = {position for answer in hidden_run.answers for position in answer.outcome.changed}
    names = [name for position, name in enumerate(hidden_run.exercise.takes) if position in positions]
    message = _(
        "It changes {names}, which belongs to the caller, who will use it again. Look for -=, +=, sort() or an "
        "assignment to an element, also through another name or a slice: those share the same numbers."
    )
    return message.format(names=listed(names))


def _busiest_line(rule: NoLoops, public: StudentFunction) -> SourceLocation | None:
    run = public.run(rules.calls_for(rule))
    if run.stop or not rules.has_loop(run.outcomes):
        return None
    small, large = (dict(line_counts(outcome.watched[1])) for outcome in run.outcomes[1:])
    repeated = [place for place, count in large.items() if count > small.get(place, 0)]
    return public.program.place(*repeated[0]) if repeated else None


def line_counts(watched: Any) -> Iterator[tuple[tuple[str, int], int]]:
    for entry in watched if isinstance(watched, list) else ():
        match entry:
            case [str(path), int(line), int(count)]:
                yield (path, line), count
