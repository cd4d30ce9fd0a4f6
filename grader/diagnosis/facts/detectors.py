"""These detectors state facts of the run. A fact is a cause only where undoing it is seen to change the outcome."""

import ast
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis import line_search
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.examples import MAX_STEPS
from grader.diagnosis.facts.fact import Fact, Remedy, names_read, patch_of
from grader.diagnosis.facts.finders import facts_of
from grader.diagnosis.findings import Finding
from grader.grading.cases import solve_if_valid
from grader.grading.evaluation import Recorded
from grader.grading.parts import has_all
from grader.grading.student_function import CaseResult
from grader.language import _
from grader.records import Suspect
from grader.sandbox import limits

Bearing = Literal["none", "part", "whole"]  # This is how much of the failure a fact is shown to account for.


def whole_cause(evidence: Evidence) -> Iterator[Finding]:
    """State the fact without which every case passes."""
    facts = [fact for fact, bearing in evidence.shared(_weighed) if bearing == "whole"]
    are_several = evidence.combination and evidence.combination.steps  # Then they fit only by coincidence.
    for cause in (_cause(evidence, fact) for fact in facts):
        yield cause if are_several else evidence.beside_mistakes(cause)


def partial_causes(evidence: Evidence) -> Iterator[Finding]:
    """State the facts that matter, but for those whose line a mending edit has explained."""
    facts = [fact for fact, bearing in evidence.shared(_weighed) if bearing == "part"]
    told = {mend.suspects[0].place for mend in line_search.mends(evidence)} if facts else set()
    for cause in (_cause(evidence, fact) for fact in facts):
        places = {suspect.place for suspect in cause.suspects}
        if told.isdisjoint(places):
            yield cause
        told |= places


def unread_parameters(evidence: Evidence) -> Iterator[Finding]:
    """It is a cause if the right answer depends on the parameter. A handout cannot tell, and gives a clue."""
    function = evidence.public.program.definition
    if not isinstance(function, ast.FunctionDef) or evidence.raised or "locals" in (read := names_read(function)):
        return
    takes, read_by_solution = list(evidence.exercise.takes), _read_by_solution(evidence.exercise)
    for name in (one.arg for one in function.args.args if one.arg in {*takes, *read_by_solution} - read):
        words = _("No line reads the parameter `{name}`.").format(name=name)
        if name in read_by_solution or _answer_depends_on(evidence, takes.index(name)):
            explanation = words + " " + _("The right result depends on it.")
            yield Finding(explanation=explanation, kind=f"unread:{name}", heading=_("A parameter is never read"))
        else:
            yield Finding(clue=words)


def _read_by_solution(exercise: Exercise) -> set[str]:
    """A notebook's calls are recorded and cannot be varied, so its solution's code has to tell."""
    solution = exercise.reference.solution if isinstance(exercise.reference, Recorded) else None
    return names_read(solution.definition) if solution and solution.definition else set()


def _answer_depends_on(evidence: Evidence, position: int) -> bool:
    cases = [answer.case for answer in evidence.public_answers]
    for case in cases[:4]:
        given = case.args[position]
        others = [other.args[position] for other in cases[::-1][:4] if not isinstance(given, np.ndarray)]
        for other in [given[::-1]] if isinstance(given, np.ndarray) and given.ndim else others:
            varied = solve_if_valid(evidence.exercise, (*case.args[:position], other, *case.args[position + 1 :]))
            if varied and not has_all(evidence.exercise, varied.expected, case.expected):
                return True
    return False


def _cause(evidence: Evidence, fact: Fact) -> Finding:
    edited = [node.lineno for remedy in fact.remedies for node in remedy] if fact.is_fixed_elsewhere else []
    places = [evidence.public.program.place(fact.step.path, line) for line in [*sorted(edited)[:1], fact.step.line]]
    suspects = [Suspect(place, "") for place in places if place]
    return Finding(explanation=fact.words, kind=f"fact:{fact.kind}", heading=fact.heading, suspects=suspects)


def _weighed(evidence: Evidence) -> list[tuple[Fact, Bearing]]:
    trace = evidence.trace
    if trace is None:
        return []
    weighed: list[tuple[Fact, Bearing]] = []
    for fact in facts_of(trace):
        bearings = [(_bearing(evidence, trace.answer, fact, remedy), remedy) for remedy in fact.remedies]
        if whole := [remedy for bearing, remedy in bearings if bearing == "whole"]:
            return [(fact._replace(remedies=whole), "whole")]
        helping = [remedy for bearing, remedy in bearings if bearing == "part"]
        weighed.append((fact._replace(remedies=helping), "part" if helping or fact.is_proven else "none"))
    return weighed


def _bearing(evidence: Evidence, traced: CaseResult, fact: Fact, remedy: Remedy) -> Bearing:
    patch = patch_of(evidence.public.program.code, fact.step.path, remedy)

    def tried(answers: Sequence[CaseResult], is_hidden: bool = False) -> list[CaseResult]:
        student = evidence.hidden if is_hidden else evidence.public
        student = student._replace(seconds=min(student.seconds, limits.TRACE_SECONDS))
        results, stop = student.answer([answer.case for answer in answers], patch=patch, max_steps=MAX_STEPS)
        return [] if stop else results

    for first in tried([traced]):
        if first.outcome.raised or (traced.parts and has_all(evidence.exercise, first.parts, traced.parts)):
            return "none"
        before, after = evidence.public_answers, tried(evidence.public_answers)
        if not after or not _flaws(after) <= _flaws(before):
            return "none"
        if not _flaws(after) and (hidden := tried(evidence.hidden_run.answers, is_hidden=True)) and not _flaws(hidden):
            return "whole"
        if fact.is_never_meant or (_flaws(after) < _flaws(before) and first.flaws.keys() < traced.flaws.keys()):
            return "part"
    return "none"


def _flaws(answers: Sequence[CaseResult]) -> set[tuple[int, str]]:
    return {(position, part) for position, answer in enumerate(answers) for part in answer.flaws}
