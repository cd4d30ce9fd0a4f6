"""The report in a terminal: a summary that fits one screen, then a short panel for each failure."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import IO, Any

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from grader.language import _, labelled, listed
from grader.records import Example, ExerciseResult, Report, Status, total
from grader.reports import wording
from grader.reports.prose import Prose
from grader.text import printable

_MAX_WIDTH = 100
_MAX_SUMMARY_ROWS = 14
_MARKS = {"passed": ("✓", "+"), "todo": ("·", "."), "missing": ("-", "-"), "grader_error": ("?", "?")}
_STYLES = {"passed": "green", "todo": "dim", "missing": "yellow", "grader_error": "magenta"}


def new_console(file: IO[str] | None = None) -> Console:
    console = Console(file=file, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _MAX_WIDTH)
    return console


def text(words: str, style: str = "") -> Text:
    return Prose(printable(words), style, overflow="fold")


def mark(status: Status, console: Console) -> Text:
    return Text(_MARKS.get(status, ("✗", "x"))[console.options.ascii_only], _STYLES.get(status, "red"))


def grid(*rows: Sequence[RenderableType], gap: int = 2) -> Table:
    table = Table.grid(padding=(0, gap))
    for _column in range(len(rows[0]) if rows else 0):
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def render(report: Report) -> str:
    file = io.StringIO()
    print_report(report, new_console(file))
    return file.getvalue()


def print_report(report: Report, console: Console | None = None) -> None:
    console = console or new_console()
    print_summary(report, console)
    print_details(report, console)


def print_summary(report: Report, console: Console) -> None:
    console.print(verdicts(report.exercises, console))
    style = "bold green" if report.exit_code == 0 else "bold"
    isolation = text(_(" ({aside})").format(aside=wording.isolation_words(report.isolation)), "not bold dim default")
    console.print(text(wording.outcome(report), style) + isolation)


def verdicts(results: Sequence[ExerciseResult], console: Console) -> Table:
    is_short = len(results) <= _MAX_SUMMARY_ROWS
    return grid(*(_exercise_rows if is_short else _file_rows)(results, console))


def print_details(report: Report, console: Console) -> None:
    for result in filter(wording.needs_explaining, report.exercises):
        console.print()
        console.print(panel(result))
    notes: list[Sequence[RenderableType]] = [
        (text(_("Note"), "yellow"), text(line)) for line in wording.warnings(report)
    ]
    notes += [
        (text(_("Note"), "cyan"), text(labelled(about, message) if about else message))
        for about, message in wording.grouped_notes(report)
    ]
    notes += [
        (
            text(_("Note"), "cyan"),
            Group(text(_("{id} printed:").format(id=result.id)), _output(result.output)),
        )
        for result in report.exercises
        if result.output and not wording.needs_explaining(result)
    ]
    if notes:
        console.print()
        console.print(grid(*notes))


def _exercise_rows(results: Sequence[ExerciseResult], console: Console) -> Iterator[list[Text]]:
    for result in results:
        verdict = listed(mistake.id for mistake in result.mistakes) or wording.status_word(result.status)
        yield [
            mark(result.status, console) + " " + text(result.id),
            Text(f"{result.score}/{result.max_score}", justify="right"),
            text(verdict, _STYLES.get(result.status, "red")),
        ]


def _file_rows(results: Sequence[ExerciseResult], console: Console) -> Iterator[list[Text]]:
    for chapter, group in groupby(results, lambda result: result.chapter):
        members = list(group)
        wrong = [result.id for result in members if result.status not in ("passed", "todo", "missing")]
        unstarted = {wording.status_word(r.status) for r in members if r.status in ("todo", "missing")}
        yield [
            text(chapter),
            Text(" ").join(mark(result.status, console) for result in members),
            Text(f"{total(r.score for r in members)}/{total(r.max_score for r in members)}", justify="right"),
            text(listed(wrong), "red") if wrong else text(listed(sorted(unstarted)), "dim"),
        ]


def panel(result: ExerciseResult) -> Panel:
    style = _STYLES.get(result.status, "red")
    title = text(labelled(result.id, wording.status_word(result.status)), f"bold {style}")
    return Panel(_body(result), title=title, title_align="left", border_style=style)


def panel_within(height: int, result: ExerciseResult, console: Console) -> Panel:
    """Leaves out the evidence, piece by piece, sooner than let the explanation scroll away."""
    unworked = replace(result, example=result.example and result.example._replace(working=()))
    quiet = replace(unworked, output="")
    for shorter in (result, unworked, quiet):
        if len(console.render_lines(panel(shorter))) <= height:
            return panel(shorter)
    return panel(replace(quiet, example=None))


def plain_feedback(result: ExerciseResult) -> str:
    """Returns the feedback without styles, for platforms that show text as it is."""
    file = io.StringIO()
    console = Console(file=file, width=_MAX_WIDTH, color_system=None, markup=False, emoji=False, highlight=False)
    console.print(_body(result) if wording.needs_explaining(result) else text(wording.status_word(result.status)))
    for note in result.notes:
        console.print(grid((text(_("Note")), text(note.message))))
    return "\n".join(line.rstrip() for line in file.getvalue().splitlines())


def _body(result: ExerciseResult) -> Group:
    blocks = [block for block in (_explanation(result), _locations(result), _evidence(result)) if block]
    return Group(*[line for block in blocks for line in (Text(), *block)][1:])


def _explanation(result: ExerciseResult) -> list[RenderableType]:
    lines: list[RenderableType] = [text(cause.message) for cause in result.causes if cause.message]
    if len(lines) > 1:
        lines = [grid(*((Text(f"{number}."), line) for number, line in enumerate(lines, start=1)), gap=1)]
    if result.summary:
        lines.append(text(result.summary))
    if failed := wording.failed_checks(result):
        lines.append(text(_("Failed: {checks}").format(checks=_("; ").join(failed)), "dim"))
    return lines


def _locations(result: ExerciseResult) -> list[RenderableType]:
    lines: list[RenderableType] = []
    for place, reason in wording.locations(result).items():
        lines.append(text(str(place), "bold") + text(f"  {reason}" if reason else "", "not bold"))
        lines.append(text(f"    {place.code}", "cyan"))
    return lines


def _evidence(result: ExerciseResult) -> list[RenderableType]:
    rows = list(_example_rows(result.example)) if result.example else []
    if result.output:
        rows.append((text(_("printed"), "dim"), _output(result.output)))
    return [grid(*rows)] if rows else []


def _example_rows(example: Example) -> Iterator[tuple[Text, RenderableType]]:
    digits = wording.digits_for(example)
    arguments = [text(f"{name} = ") + _inline(value) for name, value in example.arguments.items()]
    on_one_line = Text(",  ").join(arguments)
    yield text(_("input"), "dim"), on_one_line if len(on_one_line) <= 64 else Group(*arguments)
    if example.calls:
        yield text(_("calls"), "dim"), Group(*map(text, example.calls))
    if example.working:
        yield text(_("by hand"), "dim"), Group(*map(text, example.working))
    yield (
        text(_("expected"), "dim"),
        text(f"{example.part} = ") + _inline(example.expected, example.wrong, digits, "green"),
    )
    if example.actual is not None:
        yield (
            text(_("yours"), "dim"),
            text(f"{example.part} = ") + _inline(example.actual, example.wrong, digits, "red"),
        )
    if example.remark:
        yield text(_("yours") if example.actual is None else "", "dim"), text(example.remark)


def _inline(value: Any, wrong: Any = None, digits: int = 6, colour: str = "") -> Text:
    pieces = wording.pieces_of(value, wrong, digits)
    return Text(overflow="fold").join(text(piece, f"bold {colour}" if marked else "") for piece, marked in pieces)


def _output(output: str) -> Text:
    return text("\n".join(f"> {line}" for line in wording.start_of(output).split("\n")), "dim")
