"""The work of `grade audit`."""

from __future__ import annotations

from typing import Any

from grader.audit import presenting, run
from grader.audit.findings import Audit
from grader.audit.problems import audit_problems, topics_to_audit
from grader.catalog.loading import load_any_course, load_course
from grader.catalog.selection import in_every_edition, select
from grader.language import _
from grader.pipeline import Grader
from grader.problems.formulas import load_formulas
from grader.problems.loading import load_bank
from grader.reports import meter
from grader.reports.console import new_console
from grader.reports.writer import write
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.file_names import is_source_file


def audit(sandbox: Sandbox, course_name: str, only: str | None, seeds: int, mutants: int | None, format: str) -> int:
    """Returns the exit code."""
    result = (_of_notebook if is_source_file(course_name) else _of_course)(sandbox, course_name, only, seeds, mutants)
    if format == "json":
        write(presenting.as_json(result), None)
    else:
        presenting.print_audit(result, new_console())
    return 0 if result.passed else 1


def _of_notebook(sandbox: Sandbox, course_name: str, only: str | None, seeds: int, mutants: int | None) -> Audit:
    from grader.audit.notebooks import audit_notebook
    from grader.cells.grader import NotebookGrader

    course = load_any_course(course_name)
    chosen: list[Any] = select(course, only)
    questions = [question for question in chosen if question.tests]
    with meter.showing(_("Auditing"), len(questions)) as advance:
        # Given a trial, workers start with the modules that the solution was seen to import.
        grader = NotebookGrader(course, sandbox, trial=NotebookGrader(course, sandbox).trial)
        return audit_notebook(grader, questions, seeds, mutants, advance)


def _of_course(sandbox: Sandbox, course_name: str, only: str | None, seeds: int, mutants: int | None) -> Audit:
    course = load_course(course_name)
    load_formulas(course_name)  # This refuses a file that cannot be shown.
    editions = in_every_edition(course, only)
    graders = [(Grader(edition, sandbox), exercises) for edition, exercises in editions]
    with meter.showing(_("Auditing"), sum(len(exercises) for _grader, exercises in graders)) as advance:
        result = run.audit(graders, seeds, mutants, advance)
    chapters = [edition.chapter_of(exercise) for edition, own in editions for exercise in own]
    bank = load_bank(course_name)
    if topics := topics_to_audit(bank, course, chapters if only else None):
        result.tallies.append(audit_problems(bank, topics, seeds))
    return result
