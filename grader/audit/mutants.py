"""Makes small mechanical edits of a solution, and sees whether the hidden cases catch them."""

from __future__ import annotations

import functools
import random
from collections.abc import Sequence

from grader.audit.findings import Mutants, Survivor
from grader.audit.inputs import distorted_cases
from grader.authoring import KeepsArguments
from grader.grading.cases import Case, cases_for
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.language import _
from grader.mutations.mutants import Mutant, mutants_of
from grader.sandbox.messages import Call

_MAX_STEPS = 200_000
_BATCH = 100
_SEED = "mutants"


def try_mutants(solution: StudentFunction, limit: int | None, totals: Mutants) -> None:
    cases = cases_for(solution.exercise, _SEED).all
    outcomes = solution.run([Call(case.args, "lines") for case in cases]).outcomes
    lines_run = {(count.path, count.line) for outcome in outcomes for count in outcome.watched.lines}
    mutants = mutants_of(solution.program, lines_run)
    if limit is not None and limit < len(mutants):
        mutants = random.Random(0).sample(mutants, limit)

    @functools.cache
    def wider() -> list[tuple[str, Case]]:
        """Where the solution itself goes wrong, as by rounding, a mutant cannot be blamed."""
        found = distorted_cases(solution.exercise)
        answers, _stop = solution.answer([case for _words, case in found])
        return [pair for pair, answer in zip(found, answers, strict=False) if not answer.flaws]

    for mutant, first in zip(mutants, _first_answers(solution, mutants, cases[0]), strict=True):
        answers = None
        if first:
            answers = [first] if first.flaws else _answers(solution, mutant, cases)
        if answers is None or any(answer.outcome.raised for answer in answers):
            totals.crashed += 1
        elif any(_is_wrong(answer, solution) for answer in answers):
            totals.caught += 1
        elif difference := _difference(solution, mutant, wider()):
            totals.survivors.append(_survivor(solution, mutant, difference))
        else:
            totals.equivalent += 1


def _first_answers(solution: StudentFunction, mutants: Sequence[Mutant], case: Case) -> list[CaseResult | None]:
    """Most mutants fall at any one case, and many can share a job. None stands for one that killed its worker."""
    answers: list[CaseResult | None] = []
    while len(answers) < len(mutants):
        batch = mutants[len(answers) : len(answers) + _BATCH]
        run = solution.run([Call(case.args, None, mutant.patch, _MAX_STEPS) for mutant in batch])
        answers += [judge(solution.exercise, case, outcome) for outcome in run.outcomes]
        if len(run.outcomes) < len(batch):
            answers.append(None)
    return answers


def _answers(solution: StudentFunction, mutant: Mutant, cases: Sequence[Case]) -> list[CaseResult] | None:
    answers, stop = solution.answer(cases, patch=mutant.patch, max_steps=_MAX_STEPS)
    return None if stop else answers


def _is_wrong(answer: CaseResult, solution: StudentFunction) -> bool:
    must_keep = any(isinstance(check, KeepsArguments) and check.points for check in solution.exercise.checks)
    return bool(answer.flaws or (must_keep and answer.changed_unasked))


def _difference(solution: StudentFunction, mutant: Mutant, wider: Sequence[tuple[str, Case]]) -> str | None:
    answers = _answers(solution, mutant, [case for _words, case in wider])
    if answers is None:
        return _("some input that stops its worker")
    return next((words for (words, _case), a in zip(wider, answers, strict=True) if _is_wrong(a, solution)), None)


def _survivor(solution: StudentFunction, mutant: Mutant, difference: str) -> Survivor:
    edit = mutant.edit
    change = _("a line is moved") if edit.kind == "indentation" else f"{edit.was} → {edit.now}"
    change = change.replace('__import__("numpy")', "np")
    return Survivor(solution.exercise.id, mutant.place(solution.program), change, difference)
