"""The summary that `grade class` prints."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from grader.classroom import gradebook, pages
from grader.classroom.output import CLASS_PAGE, TO_CHECK, ClassSummary
from grader.language import _, labelled, listed
from grader.reports.console import grid, new_console, text
from grader.reports.wording import isolation_words
from grader.sandbox.processes import Level
from grader.text import say

_MAX_SHOWN = 12


def print_summary(summary: ClassSummary, output: Path, level: Level) -> None:
    console = new_console()

    def print_list(heading: str, style: str, items: Sequence[tuple[str, str]], file: str = "") -> None:
        console.print(text("\n" + heading, style))
        for about, words in items[:_MAX_SHOWN]:
            console.print(text(labelled(about, words).replace("\n", " ")), soft_wrap=True)
        if len(items) > _MAX_SHOWN:
            console.print(text(_("... and {count} more in {file}.").format(count=len(items) - _MAX_SHOWN, file=file)))

    if figures := summary.statistics:
        message = _("Mean {mean:.1f} and median {median:g} of {max_score}")
        words = message.format(mean=figures.mean, median=figures.median, max_score=summary.max_score)
        console.print(text(words, "bold") + text(_(" ({aside})").format(aside=isolation_words(level)), "not bold dim"))
    if figures and figures.lessons:
        console.print(text("\n" + _("To teach again"), "bold"))
        rows = [
            (text(f"{len(students)}×"), text(mistake.id, "red"), text(mistake.message))
            for mistake, _exercises, students in figures.lessons[:3]
        ]
        console.print(grid(*rows))
    if not summary.is_first:
        changes = [(change.label, change.words) for change in summary.changes]
        print_list(_("Marks that changed: {count}").format(count=len(changes)), "bold", changes, gradebook.CHANGES)
    if summary.to_check:
        print_list(_("To check"), "bold yellow", summary.to_check, TO_CHECK)
    if summary.imports.notes:
        print_list(_("To import"), "bold", summary.imports.notes)
    written = listed([CLASS_PAGE, gradebook.NAME, *summary.imports.files, f"{pages.FOLDER}/"])
    say("\n" + _("In {folder}: {files}. Keep private/ from students.").format(folder=output, files=written))
