"""Does the work of `grade problem`, `grade problemset` and `grade mark`."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _, listed, use_language
from grader.problems import formats, plan, problem_sets, record, rerun, responses
from grader.problems.bank import check_name
from grader.problems.formats import terminal
from grader.problems.loading import load_bank
from grader.reports import meter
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


def problem(
    course_name: str | None,
    kind: str,
    *,
    seed: str | None,
    classic: bool,
    table: Path | None,
    encoding: str | None,
    difficulty: str | None,
    choices: bool,
    with_solution: bool,
    format: str,
    output: Path | None,
    force: bool,
) -> None:
    format = check_name(format, formats.FORMATS, _("There is no format called “{name}”. Try: {choices}."))
    if formats.FORMATS[format].is_binary and output is None:
        raise InputError(_("The format {format} needs --output FILE.").format(format=format))
    if formats.FORMATS[format].needs_solutions and not with_solution:
        raise InputError(_("The format {format} cannot mark without the solution.").format(format=format))
    if (classic or table) and (seed is not None or difficulty or choices or (classic and table)):
        raise InputError(_("--classic and --table each fix the problem, so neither goes with another way to pick it."))
    bank = load_bank(course_name)
    name, made_up_seed = bank.check_kind(kind), None
    if classic:
        posed = bank.classic(name)
    elif table:
        posed = bank.from_csv(name, table, encoding)
    else:
        if seed is None:
            seed = made_up_seed = str(secrets.randbelow(10**6))
        posed = bank.generate(name, seed, difficulty or "medium", choices)
    if output:
        document = formats.of_problem(format, posed, with_solution)
        outputs.File(output, "problem", outputs.if_edited(force)).write(document)
        warn(_("Wrote {path}.").format(path=output))
    elif format == "text":
        terminal.print_problem(posed, with_solution, new_console())
    else:
        sys.stdout.buffer.write(formats.of_problem(format, posed, with_solution))
    if made_up_seed:
        sys.stdout.flush()
        warn(_("To get this problem again, add --seed {seed}.").format(seed=made_up_seed))


def problemset(file: Path | None, flags: Mapping[str, Any], output: Path, force: bool, language: str | None) -> None:
    earlier = record.in_folder(output)
    if earlier and not language:
        use_language(earlier.language)
    wanted = plan.make_plan(file, flags, rerun.remembered(earlier, output) if earlier else None)
    with meter.showing(_("Setting papers"), problem_sets.steps_of(wanted)) as advance:
        names, notes = problem_sets.write_set(wanted, output, force, advance)
    counts = _("Papers: {papers}. Problems on each: {problems}.")
    say(counts.format(papers=len(wanted.students), problems=len(wanted.slots)))
    say(_("Wrote to {path}: {files}").format(path=output, files=listed(names)))
    for note in notes:
        say(note)
    next_step = _("Keep the key and record.json from students. Fill in responses.csv, then run: grade mark {path}")
    say(next_step.format(path=output))


def mark(
    path: Path,
    sheet: Path | None,
    *,
    output: Path | None,
    check_output: Callable[[Path], None],
    format: str,
    encoding: str | None,
    force: bool,
    language: str | None,
) -> int:
    """Returns the exit code."""
    from grader.problems.formats import marks  # The other commands start sooner without its templates.

    if path.suffix.lower() == ".csv" and sheet is None:
        path, sheet = path.parent, path
    home, record_path = (path.parent, path) if path.is_file() else (path, path / record.NAME)
    folder = outputs.Folder(output or home / "marks", "mark", outputs.if_edited(force))
    check_output(folder.path)
    exam = record.load(record_path)
    use_language(language or exam.language)  # Its questions and solutions are in that language.
    if (folder.path / record.NAME).exists():
        message = _("{path} holds a problem set. Give the marks a folder of their own.")
        raise InputError(message.format(path=folder.path))
    results = responses.mark_sheet(sheet or home / responses.NAME, exam, encoding)
    folder.write(marks.files(exam.title, results), tidy=True)
    pending = sum(len(result.to_review) for result in results)
    if format == "json":
        sys.stdout.buffer.write(marks.summary(exam.title, results).encode())
    else:
        say("\n".join(marks.overview(results)))
        say(_("Scores and feedback are in {path}.").format(path=folder.path))
        if pending:
            words = _("Answers that could not be marked: {count}. See {path}, correct the sheet, and mark it again.")
            say(words.format(count=pending, path=folder.path / "review.csv"))
    return 1 if pending else 0
