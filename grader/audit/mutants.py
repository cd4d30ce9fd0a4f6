"""Makes small mechanical edits of a solution, and sees whether the hidden cases catch them."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from grader.audit.findings import Mutants, Survivor
from grader.audit.inputs import distorted_cases, stretched_cases
from grader.authoring import Exercise, KeepsArguments
from grader.grading.cases import Case, cases_for
from grader.grading.follow_through import earlier_function
from grader.grading.probes import counterexample
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.language import _
from grader.mutations.edits import Edit
from grader.mutations.mutants import Mutant, mutants_of
from grader.mutations.shortcuts import CAP, shortcuts
from grader.mutations.statements import MOVES
from grader.sandbox.messages import Call

T = TypeVar("T")
Wider = Sequence[tuple[str, Case]]  # Each case comes with a few words on what was done to it.

MAX_STEPS = 200_000
_BATCH = 100
_SEED = "mutants"


def try_mutants(solution: StudentFunction, limit: int | None, totals: Mutants) -> None:
    every_case = cases_for(solution.exercise, _SEED).all
    cases = [case for case in every_case if not case.is_extreme] or every_case
    extremes = every_case[len(cases) :]
    lines_run = _lines_run(solution, cases)
    if rule := solution.exercise.follow_through:  # A slip in the earlier function is for its own exercise to catch.
        lines_run -= _lines_run(earlier_function(rule, solution), cases_for(rule.earlier, _SEED).all)
    if "." in solution.exercise.id and (method := solution.program.definition):  # The rest has exercises of its own.
        lines_run &= {(solution.program.path, line) for line in range(method.lineno, (method.end_lineno or 0) + 1)}
    distorted, stretched = _once(solution, distorted_cases), _once(solution, stretched_cases)

    mutants = sample(mutants_of(solution.program.code, lines_run), limit)
    for mutant, first in zip(mutants, _first_answers(solution, mutants, cases[0]), strict=True):
        answers = None
        if first:
            answers = [first] if first.flaws else _answers(solution, mutant, cases)
        if answers is None or any(answer.outcome.raised for answer in answers):
            totals.crashed += 1
        elif any(_is_wrong(answer, solution) for answer in answers):
            totals.caught += 1
        elif not (difference := _difference(solution, mutant, distorted(), MAX_STEPS)):
            totals.equivalent += 1
        elif _passes(solution, mutant, extremes):
            totals.survivors.append(_survivor(solution, mutant, difference))
        else:
            totals.caught += 1

    gaps: dict[str, Survivor] = {}
    for mutant in sample(mutants_of(solution.program.code, lines_run, changes=shortcuts), limit and limit // 2):
        is_missed = _passes(solution, mutant, cases) and _passes(solution, mutant, extremes)
        difference = _difference(solution, mutant, stretched(), None) if is_missed else None
        if difference and not counterexample(solution, [CAP], patch=mutant.patch):
            gaps.setdefault(difference, _survivor(solution, mutant, difference))
    totals.gaps += gaps.values()


def _lines_run(solution: StudentFunction, cases: Sequence[Case]) -> set[tuple[str, int]]:
    outcomes = solution.run([Call(case.args, "lines") for case in cases]).outcomes
    return {(count.path, count.line) for outcome in outcomes for count in outcome.watched.lines}


def sample(mutants: list[T], limit: int | None) -> list[T]:
    return mutants if limit is None or limit >= len(mutants) else random.Random(0).sample(mutants, limit)


def _once(solution: StudentFunction, make: Callable[[Exercise], Wider]) -> Callable[[], Wider]:
    """Makes wider cases when first asked. Where the solution itself goes wrong, a mutant cannot be blamed."""

    @functools.cache
    def wider() -> Wider:
        found = make(solution.exercise)
        answers, _stop = solution.answer([case for _words, case in found])
        return [pair for pair, answer in zip(found, answers, strict=False) if not answer.flaws]

    return wider


def _passes(solution: StudentFunction, mutant: Mutant, cases: Sequence[Case]) -> bool:
    answers = _answers(solution, mutant, cases, max_steps=None)
    return answers is not None and not any(_is_wrong(answer, solution) for answer in answers)


def _first_answers(solution: StudentFunction, mutants: Sequence[Mutant], case: Case) -> list[CaseResult | None]:
    """Most mutants fall at any one case, and many can share a job. None stands for one that killed its worker."""
    answers: list[CaseResult | None] = []
    while len(answers) < len(mutants):
        batch = mutants[len(answers) : len(answers) + _BATCH]
        run = solution.run([Call(case.args, None, mutant.patch, MAX_STEPS) for mutant in batch])
        answers += [judge(solution.exercise, case, outcome) for outcome in run.outcomes]
        if len(run.outcomes) < len(batch):
            answers.append(None)
    return answers


def _answers(
    solution: StudentFunction, mutant: Mutant, cases: Sequence[Case], max_steps: int | None = MAX_STEPS
) -> list[CaseResult] | None:
    answers, stop = solution.answer(cases, patch=mutant.patch, max_steps=max_steps)
    return None if stop else answers


def _is_wrong(answer: CaseResult, solution: StudentFunction) -> bool:
    must_keep = any(isinstance(check, KeepsArguments) and check.points for check in solution.exercise.checks)
    return bool(answer.flaws or (must_keep and answer.changed_unasked))


def _difference(solution: StudentFunction, mutant: Mutant, wider: Wider, max_steps: int | None) -> str | None:
    answers = _answers(solution, mutant, [case for _words, case in wider], max_steps)
    if answers is None:
        return _("some input that stops its worker")
    return next((words for (words, _case), a in zip(wider, answers, strict=True) if _is_wrong(a, solution)), None)


def _survivor(solution: StudentFunction, mutant: Mutant, difference: str) -> Survivor:
    return Survivor(solution.exercise.id, mutant.place(solution.program), words_for(mutant.edit), difference)


def words_for(edit: Edit) -> str:
    change = _("a line is moved") if edit.kind in MOVES else f"{edit.was} → {edit.now}"
    if edit.kind == "assignment" and "\n" in edit.now:  # A line is put before the statement.
        change = edit.now.partition("\n")[0]
    return change.replace('__import__("numpy")', "np")
