"""`grade problem`, `grade problemset` and `grade mark`."""

from __future__ import annotations

import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.errors import InputError
from grader.language import _, listed, use_language
from grader.storage import outputs
from grader.text import printable, warn

if TYPE_CHECKING:
    from grader.problems.model import Problem


class Difficulty(str, Enum):
    easy = "easy"
    medium = "medium"
    hard = "hard"


class ProblemFormat(str, Enum):
    text = "text"
    json = "json"
    html = "html"
    pdf = "pdf"
    markdown = "markdown"
    latex = "latex"
    practice = "practice"
    moodle = "moodle"
    canvas = "canvas"


class MarkFormat(str, Enum):
    text = "text"
    json = "json"


def _complete_kind(incomplete: str) -> list[str]:
    from grader.problems.catalogue import kind_names

    return [name for name in kind_names() if name.startswith(incomplete)]


DifficultyOption = Annotated[
    Difficulty | None, typer.Option("--difficulty", case_sensitive=False, help=_("medium if not given."))
]
_CHOICES_HELP = _("Multiple choice, wherever known mistakes supply enough options.")
ChoicesOption = Annotated[bool, typer.Option("--choices", help=_CHOICES_HELP)]


def names_in(text: str | None) -> list[str] | None:
    return None if text is None else text.replace("，", ",").replace(",", " ").split()


def problem(
    kind: Annotated[
        str | None,
        typer.Argument(metavar="KIND", autocompletion=_complete_kind, help=_("Leave it out to list the kinds.")),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help=_("Draw the same problem again. Random if not given."))
    ] = None,
    classic: Annotated[bool, typer.Option("--classic", help=_("Use the numbers from the lectures."))] = False,
    table: Annotated[Path | None, typer.Option(metavar="CSV", help=_("Work your own table of scores."))] = None,
    difficulty: DifficultyOption = None,
    choices: ChoicesOption = False,
    solution: Annotated[bool, typer.Option(help=_("Show the worked solution."))] = True,
    format: Annotated[ProblemFormat, typer.Option(case_sensitive=False)] = ProblemFormat.text,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help=_("Write the problem to this file."))] = None,
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.problems.formats import files, terminal
    from grader.reports.terminal import new_console

    if kind is None:
        return _list_kinds()
    if format.value in ("pdf", "canvas") and output is None:
        raise InputError(_("The format {format} needs --output FILE.").format(format=format.value))
    if format.value in ("practice", "moodle", "canvas") and not solution:
        raise InputError(_("The format {format} cannot mark without the solution.").format(format=format.value))
    posed, drawn_seed = _pose(kind, seed, classic, table, encoding, difficulty, choices)
    if format is ProblemFormat.text and output is None:
        terminal.print_problem(posed, solution, new_console())
    elif output is None:
        sys.stdout.buffer.write(files.of_problem(format.value, posed, solution))
    else:
        document = files.of_problem(format.value, posed, solution)
        outputs.File(output, "problem", outputs.if_edited(force)).write(document)
        warn(_("Wrote {path}.").format(path=output))
    if drawn_seed:
        sys.stdout.flush()
        warn(_("To get this problem again, add --seed {seed}.").format(seed=drawn_seed))
    return None


def _pose(
    kind: str,
    seed: str | None,
    classic: bool,
    table: Path | None,
    encoding: str | None,
    difficulty: Difficulty | None,
    choices: bool,
) -> tuple[Problem, str | None]:
    """Also gives the seed, if one had to be made up."""
    import secrets

    from grader.problems import catalogue, score_table

    name = catalogue.check_kind(kind)
    if (classic or table) and (seed is not None or difficulty or choices or (classic and table)):
        raise InputError(_("--classic and --table each fix the problem, so neither goes with another way to pick it."))
    if classic:
        return catalogue.classic(name), None
    if table and name not in score_table.KINDS:
        raise InputError(_("--table goes with these kinds: {kinds}.").format(kinds=listed(score_table.KINDS)))
    if table:
        return catalogue.work(name, score_table.read_table(table, encoding)), None
    drawn = str(secrets.randbelow(10**6)) if seed is None else None
    return catalogue.generate(name, drawn or seed or "", (difficulty or Difficulty.medium).value, choices), drawn


def _list_kinds() -> None:
    from grader.problems.catalogue import KINDS
    from grader.reports.terminal import grid, new_console, text

    rows = [(kind.id, kind.topic, kind.title, "--classic" if kind.classic else "") for kind in KINDS.values()]
    rows.append(("concept[:TOPIC]", "", _("A question from the concept bank"), ""))
    new_console().print(grid(*((text(a, "bold"), text(b, "dim"), text(c), text(d, "dim")) for a, b, c, d in rows)))


def problemset(
    output: Annotated[Path, typer.Option(metavar="DIR", help=_("The folder for the papers, the key and the record."))],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.toml]", help=_("Settings, which flags override."))
    ] = None,
    problems: Annotated[
        str | None, typer.Option(metavar="A,B", help=_("The kinds, as `grade problem` lists them."))
    ] = None,
    roster: Annotated[Path | None, typer.Option(metavar="CSV", help=_("One paper for each id in this list."))] = None,
    variants: Annotated[int | None, typer.Option(metavar="N", help=_("That many papers, with no names."))] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help=_("Keep it secret. If not given: the folder's, or a random one."))
    ] = None,
    difficulty: DifficultyOption = None,
    choices: Annotated[bool | None, typer.Option("--choices/--no-choices", help=_CHOICES_HELP)] = None,
    format: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help=_("html (the default), pdf, markdown, latex, json, practice, moodle, canvas.")
        ),
    ] = None,
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.problems import record
    from grader.publishing import audience
    from grader.reports import meter

    earlier = record.in_folder(output)
    if earlier and not lang:
        use_language(earlier.language)
    from grader.problems import (
        plan,
        problem_sets,  # These translate the kinds' titles as they are imported.
        rerun,
    )

    flags = {
        "problems": names_in(problems),
        "roster": roster,
        "encoding": encoding,
        "variants": variants,
        "title": title,
        "seed": seed,
        "difficulty": difficulty and difficulty.value,
        "choices": choices,
        "formats": names_in(",".join(format) if format else None),
    }
    audience.check_not_in_handout(output)
    wanted = plan.make_plan(file, flags, rerun.remembered(earlier, output) if earlier else None)
    with meter.showing(_("Setting papers"), problem_sets.steps_of(wanted)) as advance:
        names, notes = problem_sets.write_set(wanted, output, force, advance)
    lines = [
        _("Papers: {papers}. Problems on each: {problems}.").format(
            papers=len(wanted.students), problems=len(wanted.slots)
        ),
        _("Wrote to {path}: {files}").format(path=output, files=listed(names)),
        *notes,
        _("Keep the key and record.json from students. Fill in responses.csv, then run: grade mark {path}").format(
            path=output
        ),
    ]
    print(printable("\n".join(lines)))


def mark(
    path: Annotated[Path, typer.Argument(metavar="DIR", help=_("The problem set's folder, or its record.json."))],
    sheet: Annotated[
        Path | None, typer.Argument(metavar="[CSV]", help=_("The filled-in sheet. DIR/responses.csv if not given."))
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help=_("For the scores and feedback. DIR/marks if not given."))
    ] = None,
    format: Annotated[MarkFormat, typer.Option(case_sensitive=False, help=_("What to print."))] = MarkFormat.text,
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.problems import record, responses
    from grader.problems.formats import marks
    from grader.publishing import audience

    if path.suffix.lower() == ".csv" and sheet is None:
        path, sheet = path.parent, path
    home, record_path = (path.parent, path) if path.is_file() else (path, path / record.NAME)
    folder = outputs.Folder(output or home / "marks", "mark", outputs.if_edited(force))
    audience.check_not_in_handout(folder.path)
    exam = record.load(record_path)
    use_language(lang or exam.language)  # its questions and solutions are in that
    if (folder.path / record.NAME).exists():
        raise InputError(
            _("{path} holds a problem set. Give the marks a folder of their own.").format(path=folder.path)
        )
    results = responses.mark_sheet(sheet or home / responses.NAME, exam, encoding)
    folder.write(marks.files(exam.title, results), tidy=True)
    pending = sum(len(result.to_review) for result in results)
    if format is MarkFormat.json:
        sys.stdout.buffer.write(marks.summary(exam.title, results).encode())
    else:
        lines = [*marks.overview(results), _("Scores and feedback are in {path}.").format(path=folder.path)]
        if pending:
            words = _("Answers that could not be marked: {count}. See {path}, correct the sheet, and mark it again.")
            lines.append(words.format(count=pending, path=folder.path / "review.csv"))
        print(printable("\n".join(lines)))
    raise typer.Exit(int(bool(pending)))
