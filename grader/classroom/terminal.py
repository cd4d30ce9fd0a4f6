"""The summary that `grade class` prints."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from grader.classroom import feedback_zip, gradebook, pages
from grader.classroom.enrolment import label
from grader.classroom.lessons import Lesson
from grader.classroom.output import CLASS_PAGE, TO_CHECK, ClassSummary
from grader.classroom.similar import files as similar
from grader.classroom.written import marking, sheet
from grader.language import _, first_few, labelled, listed
from grader.reports.console import grid, new_console, text
from grader.reports.wording import isolation_words
from grader.sandbox.processes import Level
from grader.text import say

_MAX_SHOWN = 12
_MAX_LESSONS = 5
_MAX_NAMES = 3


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
    absent = sum(mark.student.work is None for mark in summary.marks)
    if idle := sum(not mark.has_started for mark in summary.marks):
        message = _("Handed in nothing: {absent}. Handed in, but started no exercise: {idle}.")
        console.print(text(message.format(absent=absent, idle=idle - absent)))
    docked = sum(mark.score is not None and bool(mark.final.deduction) for mark in summary.marks)
    if (unknown := sum(mark.final.deduction is None for mark in summary.marks)) or docked:
        message = _("Lost points for lateness: {docked}. Held, since the time or its zone is unknown: {unknown}.")
        console.print(text(message.format(docked=docked, unknown=unknown)))
    if docked:
        console.print(text(_("If your LMS has a late policy of its own, turn it off, or it will deduct again."), "dim"))
    if summary.lessons:
        console.print(text("\n" + _("To teach again"), "bold"))
        console.print(grid(*map(_lesson_row, summary.lessons[:_MAX_LESSONS])))
        if more := len(summary.lessons[_MAX_LESSONS:]):
            console.print(text(_("... and {count} more in {file}.").format(count=more, file=CLASS_PAGE)))
    if not summary.is_first:
        changes = [(change.label, change.words) for change in summary.changes]
        print_list(_("Marks that changed: {count}").format(count=len(changes)), "bold", changes, gradebook.CHANGES)
    if summary.to_check:
        print_list(_("To check"), "bold yellow", summary.to_check, TO_CHECK)
    if summary.similar_pairs:
        message = _("Pairs whose work is unusually alike: {count}. {file} shows them side by side.")
        console.print(text("\n" + message.format(count=summary.similar_pairs, file=similar.PAGE)))
    if summary.imports.notes:
        print_list(_("To import"), "bold", summary.imports.notes)
    zips = [feedback_zip.NAME] if summary.returned else []
    for_markers = [sheet.NAME, f"{marking.FOLDER}/"] if summary.written else []
    written = listed([CLASS_PAGE, gradebook.NAME, *for_markers, *summary.imports.files, *zips, f"{pages.FOLDER}/"])
    say("\n" + _("In {folder}: {files}. Keep private/ from students.").format(folder=output, files=written))


def _lesson_row(lesson: Lesson) -> tuple[Text, Text]:
    names = [label(mark.student.person) for mark, _exercise in lesson.students.values()]
    about = labelled(lesson.subject, first_few(names, _MAX_NAMES))
    return text(f"{len(names)}×", "red"), text(lesson.heading) + text(f"\n{about}", "dim")
