"""Does the work of `grade quiz`: asks, marks, explains, and stores each answer as soon as it is given."""

from __future__ import annotations

import contextlib
import importlib
import io
import signal
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from random import Random

from rich.console import Console

from grader.catalog.loading import load_course
from grader.errors import InputError, TooNew, Unavailable
from grader.language import _, listed, ngettext
from grader.practice.progress import Progress
from grader.practice.quiz import QuizItem, choose, failures_by_topic, pool_of
from grader.practice.reviews import QuizAttempt, Reviews
from grader.practice.workspace import Workspace, find
from grader.problems.bank import ProblemBank
from grader.problems.formats import terminal
from grader.problems.loading import load_bank
from grader.problems.marking import MarkedAnswer, mark_problem
from grader.problems.model import Problem
from grader.reports.console import new_console, text


def quiz(
    course_name: str | None,
    names: Sequence[str],
    sort: str,
    count: int,
    difficulty: str,
    choices: bool,
    seed: str | None,
) -> None:
    workspace = find()
    bank = load_bank(course_name or (workspace.course if workspace else None))
    pool = pool_of(bank, names, sort)
    if not pool:
        raise InputError(_("Those topics have no such questions. Leave out --questions."))
    with contextlib.suppress(ImportError):  # Where there is a readline, it gives input() its arrow keys.
        importlib.import_module("readline")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    QuizSession(bank, workspace, new_console(), difficulty, choices).run(pool, count, Random(seed))


class QuizSession:
    def __init__(
        self, bank: ProblemBank, workspace: Workspace | None, console: Console, difficulty: str, choices: bool
    ) -> None:
        self._bank, self._console, self._difficulty, self._choices = bank, console, difficulty, choices
        self._reviews = Reviews(workspace) if workspace else None
        self._due: dict[str, datetime] = {}
        self._failures: dict[str, int] = {}
        self._marks: list[MarkedAnswer] = []
        if workspace is None:
            self._say(_("This is not a workspace, so nothing is saved. `grade init DIR` makes one."), "yellow")
            return
        with self._storage():
            self._due = Reviews(workspace).due_dates()
        with contextlib.suppress(Unavailable):  # Failures only tilt the choice of topics.
            self._failures = failures_by_topic(load_course(workspace.course), Progress(workspace).failures_by_chapter())

    def run(self, pool: Sequence[QuizItem], count: int, rng: Random) -> None:
        self._say(_("Type answers such as 5.27, 79/15 or ln 10. Separate several values with semicolons."), "dim")
        self._say(_("Type ? to see the solution, or q to stop."), "dim")
        if weak := [topic for topic in self._failures if any(item.topic == topic for item in pool)]:
            self._say(_("Favouring topics where your code failed: {topics}").format(topics=listed(weak)), "dim")
        unasked: list[QuizItem] = []
        try:
            for number in range(1, count + 1):
                unasked = unasked or list(pool)
                item = choose(unasked, self._due, self._failures, _now(), rng)
                unasked.remove(item)
                self._ask(item, str(rng.randrange(10**6)), f"{number}/{count}  ")
        except (KeyboardInterrupt, EOFError):
            self._console.print()
        if not self._marks:
            return
        self._console.print()
        total = _("{score} of {count} answers earned their mark.")
        self._say(total.format(score=sum(mark.points for mark in self._marks), count=len(self._marks)), "bold")
        if self._reviews:
            self._say(_("Your answers are saved. Run `grade quiz` again for what is due."))

    def _ask(self, item: QuizItem, seed: str, lead: str) -> None:
        problem, marks = item.pose(self._bank, seed, self._difficulty, self._choices), list[MarkedAnswer]()
        self._console.print()
        self._console.rule(style="dim")
        terminal.print_statement(problem, self._console, lead)
        due = None
        try:
            for label, part in problem.labelled:
                terminal.print_question(label if len(problem.parts) > 1 else "", part, self._console)
                mark = self._answer(problem, marks)
                marks.append(mark)
                self._marks.append(mark)
                with self._storage():
                    if self._reviews:
                        self._reviews.keep(
                            QuizAttempt(item.id, seed, label, mark.typed, mark.status, mark.slip), _now()
                        )
                terminal.print_mark(mark, self._console)
                terminal.print_solution(part, self._console)
        finally:
            # A problem left half done counts only if it has already shown a weakness.
            right = sum(mark.points for mark in marks)
            with self._storage():
                if self._reviews and (len(marks) == len(problem.parts) or right < len(marks)):
                    due = self._due[item.id] = self._reviews.schedule(item.id, right / len(marks), _now())
        if due:
            self._say(_when(due), "dim")

    def _answer(self, problem: Problem, earlier: list[MarkedAnswer]) -> MarkedAnswer:
        while True:
            typed = _read_line("    > ").strip()
            if not sys.stdin.isatty():
                self._say(typed)
            if typed.lower() in ("q", "quit", "exit"):
                raise EOFError
            if typed in ("?", "？"):
                return MarkedAnswer(typed, "blank")
            mark = mark_problem(problem.parts, [*(mark.typed if mark.values else "" for mark in earlier), typed])[-1]
            if mark.status not in ("review", "blank"):
                return mark
            self._say("    " + (mark.message or _("Type an answer, or ? to see the solution.")), "yellow")

    @contextlib.contextmanager
    def _storage(self) -> Iterator[None]:
        """Trouble with the file ends the saving, and not the quiz."""
        try:
            yield
        except TooNew:
            raise
        except Unavailable as error:
            self._reviews = None
            self._say(_("{reason} Answers are not being saved.").format(reason=error), "yellow")

    def _say(self, words: str, style: str = "") -> None:
        self._console.print(text(words, style))


def _read_line(prompt: str) -> str:
    """Python overlooks a Ctrl-C between the prompt and its wait for a key, so a timer makes it look again."""
    if not hasattr(signal, "setitimer"):  # Windows lacks it.
        return input(prompt)
    signal.signal(signal.SIGALRM, lambda _signal, _frame: None)
    signal.setitimer(signal.ITIMER_REAL, 0.25, 0.25)
    try:
        return input(prompt)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _now() -> datetime:
    return datetime.now(timezone.utc)


def _when(due: datetime) -> str:
    days = round((due - _now()).total_seconds() / 86400)
    if days < 1:
        return _("This comes back in a few minutes.")
    return ngettext("This comes back in {days} day.", "This comes back in {days} days.", days).format(days=days)
