"""A course and a student's way through it, in a terminal."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.text import Text

from grader.authoring import Course, Exercise
from grader.language import _, listed, ngettext
from grader.records import ExerciseResult, SourceLocation, Status
from grader.reports import feedback
from grader.reports.console import grid, mark, text

Statuses = Mapping[str, Status]


def print_course(course: Course, statuses: Statuses, console: Console) -> None:
    rows = []
    for chapter in course.chapters:
        rows.append((text(chapter.file, "bold"), text(_(chapter.title), "bold")))
        for exercise in chapter.exercises:
            sign = mark(statuses[exercise.id], console) + " " if exercise.id in statuses else Text()
            groups = "".join(f" ({name})" for name, ids in course.groups.items() if exercise.id in ids)
            rows.append(
                (Text("  ") + sign + text(exercise.id), text(_(exercise.title) + groups if exercise.title else groups))
            )
    console.print(grid(*rows))


def print_chapters(course: Course, statuses: Statuses, given_up: Collection[str], console: Console) -> None:
    rows = []
    for chapter in course.chapters:
        own = [statuses.get(exercise.id, "todo") for exercise in chapter.exercises]
        marks = Text(" ").join(mark(status, console) for status in own)
        about = text(_(chapter.title), "dim")
        if shown := [id for id in chapter.ids if id in given_up]:
            about += text("\n" + _("gave up, and saw the solution: {ids}").format(ids=listed(shown)), "not dim yellow")
        rows.append((text(chapter.file), marks, text(f"{own.count('passed')}/{len(own)}"), about))
    console.print(grid(*rows))


def print_total(course: Course, statuses: Statuses, console: Console) -> None:
    count = len(course.exercises)
    passed = sum(statuses.get(exercise.id) == "passed" for exercise in course.exercises)
    words = text(_("{passed} of {count} exercises passed").format(passed=passed, count=count), "bold")
    bar = ProgressBar(count, passed, width=30, complete_style="green")
    console.print(grid((words, bar)) if console.is_terminal else words)


def print_recurring(mistakes: Sequence[tuple[str, str, int, list[str]]], console: Console) -> None:
    if mistakes:
        console.print()
        console.print(text(_("Mistakes that keep coming back"), "bold"))
    for id, message, times, exercises in mistakes[:3]:
        count = ngettext("{times} time, in {exercises}", "{times} times, in {exercises}", times)
        console.print(text(id, "red") + text("  " + count.format(times=times, exercises=listed(exercises)), "default"))
        console.print(grid((Text(), text(_(message), "dim"))))


def print_next(exercise: Exercise | None, where: SourceLocation | str, is_started: bool, console: Console) -> None:
    console.print()
    if exercise is None:
        console.print(text(_("Every exercise passes. `grade pack` makes the zip to hand in."), "bold green"))
        return
    lead = _("Keep going: {id}, at {place}") if is_started else _("Next: {id}, at {place}")
    console.print(text(lead.format(id=exercise.id, place=where), "bold"))
    if exercise.title and not is_started:
        console.print(text(_(exercise.title)))


def print_hints(exercise: Exercise, shown: int, attempt: ExerciseResult | None, console: Console) -> None:
    """What was found in the student's attempt comes first, since it is a better hint than any written beforehand."""
    console.print(text(exercise.id, "bold"))
    if attempt and attempt.status != "passed" and (attempt.causes or attempt.summary):
        console.print(feedback.body(attempt, feedback.Detail.NO_EXAMPLE))
        console.print()
    if not exercise.hints:
        console.print(text(_("This exercise has no hints.")))
    rows = [
        (text(f"{number}/{len(exercise.hints)}", "cyan"), text(_(hint), "" if number == shown else "dim"))
        for number, hint in enumerate(exercise.hints[:shown], start=1)
    ]
    console.print(grid(*rows))
