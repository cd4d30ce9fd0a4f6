"""Audits the tests of an nbgrader or Otter notebook."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grader.audit.findings import Audit, Complaint, Mutants, Tally
from grader.audit.notebook_mutants import NotebookMutants, answered_together
from grader.cells.grader import NotebookGrader
from grader.cells.outcomes import share_earned
from grader.language import _, labelled
from grader.source_notebooks.alignment import Work, own_solution
from grader.source_notebooks.model import Question, Test
from grader.source_notebooks.student_version import public


def audit_notebook(
    grader: NotebookGrader, questions: Sequence[Question], seeds: int, limit: int | None, advance: Callable[[], None]
) -> Audit:
    assignment, trial, solution = grader.assignment, grader.trial, own_solution(grader.assignment)
    tests = [test for question in questions for test in question.tests]

    def tally(id: str, claim: str, complaint: Callable[[Test], str]) -> Tally:
        result = Tally(id, claim)
        for test in tests:
            words = complaint(test)
            result.record(test.question, words and labelled(assignment.place(test.cell), words))
        return result

    def shares(work: Work, seed: str) -> dict[Test, float]:
        run = grader.runner.run(work.steps, seed)
        return {test: share_earned(test, trial.tests[test], run.outcomes[test]) for test in tests}

    stub = shares(_untouched(grader), "audit")
    runs = [shares(solution, f"audit-{number}") for number in range(seeds)]

    def fails(test: Test) -> str:
        failure = trial.tests[test].failure
        return failure and _("The solution fails it: {reason}").format(reason=failure)

    def is_free(test: Test) -> str:
        return _("It gives points for no work.") if stub[test] and test.points else ""

    def varies(test: Test) -> str:
        failures = sum(run[test] < 1 for run in runs)
        message = _("The solution fails it in {count} of {total} runs. Look for random numbers, or for the clock.")
        is_steady = len({run[test] for run in runs}) == 1 and (runs[0][test] > 0 or bool(fails(test)))
        return "" if is_steady else message.format(count=failures, total=seeds)

    tallies = [
        tally("solutions", _("tests pass with the solution"), fails),
        tally("stubs", _("tests give nothing to an untouched notebook"), is_free),
        tally("seeds", _("tests give the same marks in every run"), varies),
    ]
    # A test that the solution may fail would seem to catch everything.
    sound = {test for test in tests if not fails(test) and not varies(test)}
    mutants = Mutants()
    with NotebookMutants(grader, sound, mutants) as tried:
        for answers, own in answered_together(solution.steps, questions):
            if limit != 0:
                tried.try_answers(answers, own, limit)
            for _question in own:
                advance()
    in_worker = [Complaint(test.question, assignment.place(test.cell)) for test in trial.in_kernel if test in tests]
    # A test that the solution fails has its complaint already.
    places = tuple(f"{assignment.place(test.cell)} (" for test in trial.tests if test not in tests or fails(test))
    remarks = [warning for warning in (*assignment.warnings, *trial.warnings) if not warning.startswith(places)]
    return Audit(grader.course.name, seeds, tallies, mutants, in_worker, remarks)


def _untouched(grader: NotebookGrader) -> Work:
    """Returns the students' version, with the whole of each test."""
    stubs = {step.number: step for step in own_solution(public(grader.assignment)).steps if not isinstance(step, Test)}
    steps = (
        step if isinstance(step, Test) else stubs.get(step.number) for step in own_solution(grader.assignment).steps
    )
    return Work(None, list(filter(None, steps)), {}, [])
