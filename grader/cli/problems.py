"""`grade problem`, `grade problemset` and `grade mark`."""

import random
from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli import classroom, options, startup
from grader.errors import InputError
from grader.language import _, listed
from grader.practice import workspace
from grader.problems import formats
from grader.text import warn


def _complete_kind(incomplete: str) -> list[str]:
    from grader.problems.loading import load_bank

    return [name for name in load_bank().names() if name.startswith(incomplete)]


DifficultyOption = Annotated[
    Literal["easy", "medium", "hard"] | None,
    typer.Option("--difficulty", case_sensitive=False, help=_("medium if not given.")),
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
    questions: Annotated[
        bool, typer.Option("--questions", help=_("List the bank's questions, with their ids."))
    ] = False,
    table: Annotated[Path | None, typer.Option(metavar="CSV", help=_("Work your own table of scores."))] = None,
    difficulty: DifficultyOption = None,
    choices: ChoicesOption = False,
    solution: Annotated[bool, typer.Option(help=_("Show the worked solution."))] = True,
    format: Annotated[str, typer.Option(metavar="F", help=listed(formats.PROBLEM_FORMATS))] = "text",
    course_name: options.CourseOption = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help=_("Write the problem to this file."))] = None,
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.problems import commands
    from grader.problems.loading import load_bank

    if course_name is None and (here := workspace.find()):
        course_name = here.course
    if questions:
        commands.list_questions(course_name, kind)
        return
    if kind is None:
        commands.list_kinds(course_name)
        return
    format = commands.check_format(format, solution, output)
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
            seed = made_up_seed = str(random.randrange(10**6))
        posed = bank.generate(name, seed, difficulty or "medium", choices)
    commands.show(posed, solution, format, output, force)
    if made_up_seed:
        warn(_("To get this problem again, add --seed {seed}.").format(seed=made_up_seed))


def problemset(
    output: Annotated[Path, typer.Option(metavar="DIR", help=_("The folder for the papers, the key and the record."))],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.toml]", help=_("Settings, which flags override."))
    ] = None,
    problems: Annotated[
        str | None, typer.Option(metavar="A,B", help=_("The kinds, as `grade problem` lists them."))
    ] = None,
    course_name: options.CourseOption = None,
    roster: Annotated[Path | None, typer.Option(metavar="SHEET", help=_("One paper for each id in this list."))] = None,
    variants: Annotated[
        int | None,
        typer.Option(metavar="N", help=_("That many versions. With a roster, the students get them in turn.")),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help=_("Keep it secret. If not given: the folder's, or a random one."))
    ] = None,
    difficulty: DifficultyOption = None,
    choices: Annotated[bool | None, typer.Option("--choices/--no-choices", help=_CHOICES_HELP)] = None,
    format: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help=_("{formats}. html if not given.").format(formats=listed(formats.SET_FORMATS))
        ),
    ] = None,
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.problems import commands
    from grader.publishing.audience import check_kept_from_students

    check_kept_from_students(output)
    startup.collect_rarely()
    flags = {
        "problems": names_in(problems),
        "course": course_name,
        "roster": roster,
        "encoding": encoding,
        "variants": variants,
        "title": title,
        "seed": seed,
        "difficulty": difficulty,
        "choices": choices,
        "formats": names_in(",".join(format) if format else None),
    }
    commands.problemset(file, flags, output, force, lang)


def mark(
    path: Annotated[Path, typer.Argument(metavar="DIR", help=_("The problem set's folder, or its record.json."))],
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SOURCE...",
            help=_("A filled-in sheet, or an LMS's download of online papers. DIR/responses.csv if not given."),
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="SHEET", help=_("Canvas's gradebook or Moodle's worksheet, for the files to import.")),
    ] = None,
    title: classroom.TitleOption = None,
    out_of: classroom.OutOfOption = None,
    layout: classroom.LayoutOption = None,
    forget: classroom.ForgetOption = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help=_("For the scores and feedback. DIR/marks if not given."))
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(case_sensitive=False, help=_("What to print."))] = "text",
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.classroom.settings import ClassSettings
    from grader.exams import commands
    from grader.problems import record
    from grader.publishing.audience import check_kept_from_students

    if path.suffix.lower() in (".csv", ".xlsx") and not sources:
        path, sources = path.parent, [path]
    record_path = path if path.is_file() else path / record.NAME
    output = output or record_path.parent / "marks"
    check_kept_from_students(output)
    startup.collect_rarely()
    request = commands.MarkRequest(
        record=record_path,
        sources=sources or [],
        forget=forget or [],
        output=output,
        settings=ClassSettings(title=title, out_of=out_of, roster=str(roster or ""), language=lang or ""),
        layout=layout,
        encoding=encoding,
        format=format,
        force=force,
    )
    raise typer.Exit(commands.mark(request))
