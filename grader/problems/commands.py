"""Does the work of `grade problem`, `grade problemset` and `grade mark`."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _, listed, use_language
from grader.problems import formats, plan, problem_sets, record, responses
from grader.problems.bank import check_name
from grader.problems.formats import terminal
from grader.problems.loading import load_bank
from grader.problems.model import Problem
from grader.reports.console import grid, new_console, text
from grader.storage import outputs
from grader.text import say, warn


def list_kinds(course_name: str | None) -> None:
    bank, rows = load_bank(course_name), []
    for id, topic in bank.topic_of_kind.items():
        kind = bank.kind(id)
        rows.append((id, topic.name, _(kind.title), "--classic" if kind.classic else ""))
    rows.append(("concept[:TOPIC]", "", _("A question from the concept bank"), ""))
    new_console().print(grid(*((text(a, "bold"), text(b, "dim"), text(c), text(d, "dim")) for a, b, c, d in rows)))


def check_format(name: str, with_solution: bool, output: Path | None) -> str:
    name = check_name(name, formats.FORMATS, _("There is no format called “{name}”."))
    if formats.FORMATS[name].is_binary and output is None:
        raise InputError(_("The format {format} needs --output FILE.").format(format=name))
    if formats.FORMATS[name].needs_solutions and not with_solution:
        raise InputError(_("The format {format} cannot mark without the solution.").format(format=name))
    return name


def show(problem: Problem, with_solution: bool, format: str, output: Path | None, force: bool) -> None:
    if output:
        document = formats.of_problem(format, problem, with_solution)
        outputs.File(output, "problem", outputs.if_edited(force)).write(document)
        warn(_("Wrote {path}.").format(path=output))
    elif format == "text":
        terminal.print_problem(problem, with_solution, new_console())
    else:
        sys.stdout.buffer.write(formats.of_problem(format, problem, with_solution))
    sys.stdout.flush()


def problemset(file: Path | None, flags: Mapping[str, Any], output: Path, force: bool, language: str | None) -> None:
    wanted = plan.make_plan(file, flags, output, language)
    names, notes = problem_sets.write_set(wanted, force)
    counts = _("Papers: {papers}. Problems on each: {problems}.")
    say(counts.format(papers=len(wanted.students), problems=len(wanted.slots)))
    say(_("Wrote to {path}: {files}").format(path=output, files=listed(names)))
    for note in notes:
        say(note)
    next_step = _("Keep the key and record.json from students. Fill in responses.csv, then run: grade mark {path}")
    say(next_step.format(path=output))


def mark(
    record_path: Path, sheet: Path, output: Path, format: str, encoding: str | None, force: bool, language: str | None
) -> int:
    """Returns the exit code."""
    from grader.problems.formats import marks  # The other commands start sooner without its templates.

    folder = outputs.Folder(output, "mark", outputs.if_edited(force))
    exam = record.load(record_path)
    use_language(language or exam.language)  # Its questions and solutions are in that language.
    if (output / record.NAME).exists():
        raise InputError(_("{path} holds a problem set. Give the marks a folder of their own.").format(path=output))
    results = responses.mark_sheet(sheet, exam, encoding)
    files = marks.files(exam.title, results)
    folder.write(files, tidy=True)
    pending = sum(len(result.to_review) for result in results)
    if format == "json":
        sys.stdout.buffer.write(files["marks.json"])
    else:
        say("\n".join(marks.overview(results)))
        say(_("Scores and feedback are in {path}.").format(path=output))
        if pending:
            words = _("Answers that could not be marked: {count}. See {path}, correct the sheet, and mark it again.")
            say(words.format(count=pending, path=output / "review.csv"))
    return 1 if pending else 0
