"""Does the work of `grade problem` and `grade problemset`."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _, listed
from grader.problems import formats, plan, problem_sets
from grader.problems.bank import check_name
from grader.problems.formats import terminal
from grader.problems.formats.plain import to_plain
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


def list_questions(course_name: str | None, kind: str | None) -> None:
    bank = load_bank(course_name)
    questions = bank.questions_for(bank.check_kind(kind)) if kind else bank.questions.values()
    new_console().print(
        grid(*((text(q.id, "bold"), text(q.topic, "dim"), text(to_plain(_(q.ask)))) for q in questions))
    )


def check_format(name: str, with_solution: bool, output: Path | None) -> str:
    name = check_name(name, formats.PROBLEM_FORMATS, _("There is no format called “{name}”."))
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
    say(counts.format(papers=len(wanted.students) or wanted.version_count, problems=len(wanted.slots)))
    say(_("Wrote to {path}: {files}").format(path=output, files=listed(names)))
    for note in notes:
        say(note)
    if "online" in wanted.formats:
        next_step = _(
            "Give each student their page from online/, and keep all else from them. "
            "Download the files that they hand in, then run: grade mark {path} DOWNLOAD"
        )
    else:
        next_step = _("Keep the key and record.json from students. Fill in responses.csv, then run: grade mark {path}")
    say(next_step.format(path=output))
