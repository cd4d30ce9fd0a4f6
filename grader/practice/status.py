"""Does the work of `grade status`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from rich.console import Console

from grader.authoring import Exercise
from grader.errors import Unavailable
from grader.language import _, listed
from grader.practice.guidance import print_next
from grader.practice.progress import RecurringMistake
from grader.practice.revision import QuizStanding, WeakTopic, quiz_standing, weak_topics
from grader.practice.session import WorkspaceSession, open_session
from grader.records import total
from grader.reports import progress
from grader.reports.console import grid, new_console, text
from grader.reports.writer import write
from grader.sandbox.processes import Sandbox
from grader.text import warn

_MAX_WEAK_TOPICS = 5
_MAX_MOCK_MARKS = 5


def status(sandbox: Sandbox, format: str) -> None:
    session = open_session(sandbox)
    if session.too_new:
        raise session.too_new
    session.refresh()
    recurring, quiz = _recurring_mistakes(session), _quiz_standing(session)
    weak = weak_topics(session.course, session.statuses, quiz)
    if format == "json":
        write(json.dumps(_document(session, recurring, weak, quiz), indent=2) + "\n", None)
        return
    console = new_console()
    progress.print_chapters(session.course_as_shown, session.statuses, session.given_up, console)
    progress.print_total(session.course, session.statuses, console)
    progress.print_recurring(recurring, console)
    _print_weak_topics(weak, console)
    _print_quiz(quiz, console)
    print_next(session, session.files())


def _recurring_mistakes(session: WorkspaceSession) -> list[RecurringMistake]:
    try:
        return session.progress.recurring_mistakes()
    except Unavailable as error:
        session.warn_once(error)
        return []


def _quiz_standing(session: WorkspaceSession) -> QuizStanding:
    try:
        return quiz_standing(session.workspace)
    except Unavailable as error:
        warn(_("{reason} The quiz is left out.").format(reason=error))
        return QuizStanding.empty()


def _print_weak_topics(weak: Sequence[WeakTopic], console: Console) -> None:
    rows = []
    for one in weak[:_MAX_WEAK_TOPICS]:
        reasons = []
        if one.missed:
            reasons.append(_("{missed} of {asked} missed in the quiz").format(missed=one.missed, asked=one.asked))
        if one.failing:
            reasons.append(_("not passing: {exercises}").format(exercises=listed(one.failing)))
        rows.append((text("  " + one.topic, "yellow"), text(_("; ").join(reasons))))
    if others := weak[_MAX_WEAK_TOPICS:]:
        rows.append((text("  ...", "yellow"), text(listed(one.topic for one in others), "dim")))
    if rows:
        console.print(text("\n" + _("Weak topics"), "bold"))
        console.print(grid(*rows))


def _print_quiz(quiz: QuizStanding, console: Console) -> None:
    lines = []
    if quiz.due:
        due = _("Reviews due: {count} ({topics}). Run `grade quiz`.")
        lines.append(due.format(count=quiz.due.total(), topics=listed(topic for topic, _n in quiz.due.most_common())))
    elif quiz.next_due:
        none_due = _("Reviews due: 0. The next is due at {time}.")
        lines.append(none_due.format(time=f"{quiz.next_due.astimezone():%Y-%m-%d %H:%M}"))
    if count := quiz.missed.total():
        lines.append(_("Missed, and not yet put right: {count}. Run `grade quiz --missed`.").format(count=count))
    if marks := quiz.mock_marks[-_MAX_MOCK_MARKS:]:
        lines.append(_("Mock exams: {marks}").format(marks=listed(f"{one.score}/{one.max_score}" for one in marks)))
    if quiz.mock_seconds_left is not None:
        message = _("A mock exam is unfinished. `grade quiz --mock {minutes}` goes on with it.")
        lines.append(message.format(minutes=max(1, round(quiz.mock_seconds_left / 60))))
    if lines:
        console.print(text("\n" + "\n".join(lines)))


def _document(
    session: WorkspaceSession, recurring: Sequence[RecurringMistake], weak: Sequence[WeakTopic], quiz: QuizStanding
) -> dict[str, Any]:
    """docs/exam-week.md lists the keys, which later versions only add to."""
    exercises = [_exercise(session, exercise) for exercise in session.course.exercises]
    up_next = session.up_next()
    return {
        "schema": 1,
        "course": session.course.name,
        "score": total(one["score"] for one in exercises),
        "max_score": total(one["max_score"] for one in exercises),
        "passed": sum(one["status"] == "passed" for one in exercises),
        "exercises": exercises,
        "next": up_next and up_next.id,
        "recurring_mistakes": [one._replace(message=_(one.message))._asdict() for one in recurring],
        "weak_topics": [one._asdict() for one in weak],
        "reviews_due": quiz.due.total(),
        "next_review": quiz.next_due and quiz.next_due.isoformat(),
        "missed": quiz.missed.total(),
        "mock_exams": [one._asdict() for one in quiz.mock_marks],
        "mock_seconds_left": None if quiz.mock_seconds_left is None else round(quiz.mock_seconds_left),
    }


def _exercise(session: WorkspaceSession, exercise: Exercise) -> dict[str, Any]:
    latest = session.latest_results[exercise.id]
    return {
        "id": exercise.id,
        "chapter": session.course.chapter_of(exercise).file,
        "status": latest.status,
        "score": latest.score,
        "max_score": session.course.policy.points.get(exercise.id, exercise.points),
        "gave_up": exercise.id in session.given_up,
    }
