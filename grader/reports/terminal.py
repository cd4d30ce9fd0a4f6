"""The report in a terminal: a summary that fits one screen, then a short panel for each failure."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from grader.language import _, labelled, listed
from grader.records import ExerciseResult, Report, total
from grader.reports import feedback, wording
from grader.reports.console import grid, mark, new_console, style_of, text
from grader.submissions.submitted_files import as_notebook

_MAX_SUMMARY_ROWS = 14
_PANEL_LINES = 20  # The verdict, the total, a gap and the prompt fill the rest of 24.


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
        # Several causes seldom fit, so it is no use cutting their values short.
        is_one = sum(bool(cause.message) for cause in result.causes) <= 1
        least = feedback.Detail.CLIPPED_RESULTS if is_one else feedback.Detail.NO_WORKING
        console.print()
        console.print(feedback.panel(result, console, _PANEL_LINES, least))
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
            Group(text(_("{id} printed:").format(id=result.id)), feedback.printed(result.output)),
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
            Text(wording.points(result), justify="right"),
            text(verdict, style_of(result.status)),
        ]


def _file_rows(results: Sequence[ExerciseResult], console: Console) -> Iterator[list[Text]]:
    for chapter, group in groupby(results, lambda result: result.chapter):
        members = list(group)
        wrong = [result.id for result in members if wording.status_class(result.status) == "bad"]
        unsettled = {wording.status_word(r.status) for r in members if wording.status_class(r.status) == "faint"}
        yield [
            text(next((r.file for r in members if r.file == as_notebook(chapter)), chapter)),
            Text(" ").join(mark(result.status, console) for result in members),
            Text(f"{total(r.score for r in members)}/{total(r.max_score for r in members)}", justify="right"),
            text(listed(wrong), "red") if wrong else text(listed(sorted(unsettled)), "dim"),
        ]
