"""A quiz asks, marks, explains, and stores each answer as soon as it is given."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random

from grader.language import _, listed, ngettext
from grader.practice.quiz import QuizItem, choose
from grader.practice.quiz_console import GIVE_UP_WORDS, QuizConsole
from grader.practice.reviews import QuizAttempt, now
from grader.problems.bank import ProblemBank
from grader.problems.formats import terminal
from grader.problems.marking import MarkedAnswer, mark_problem
from grader.problems.model import Problem


class QuizSession:
    def __init__(self, bank: ProblemBank, screen: QuizConsole, difficulty: str, choices: bool) -> None:
        self._bank, self._screen, self._difficulty, self._choices = bank, screen, difficulty, choices
        self._due: dict[str, datetime] = {}
        self._misses: dict[str, str] = {}
        self._marks: list[MarkedAnswer] = []
        with screen.storage():
            if screen.reviews:
                self._due, self._misses = screen.reviews.due_dates(), screen.reviews.misses()

    def run(self, pool: Sequence[QuizItem], count: int, failures: Mapping[str, int], rng: Random) -> None:
        screen = self._screen
        screen.explain_answers()
        screen.say(_("Type ? to see the solution, or q to stop."), "dim")
        if weak := [topic for topic in failures if any(item.topic == topic for item in pool)]:
            screen.say(_("Favouring topics where your code failed: {topics}").format(topics=listed(weak)), "dim")
        unasked: list[QuizItem] = []
        try:
            for number in range(1, count + 1):
                unasked = unasked or list(pool)
                item = choose(unasked, self._due, failures, now(), rng)
                unasked.remove(item)
                seed = item.seed_unlike(self._misses.get(item.id), self._bank, self._difficulty, rng)
                self._ask(item, seed, f"{number}/{count}  ")
        except (KeyboardInterrupt, EOFError):
            screen.say()
        if self._marks:
            self._sum_up()

    def _sum_up(self) -> None:
        screen, score = self._screen, sum(mark.points for mark in self._marks)
        screen.say()
        screen.say(
            _("{score} of {count} answers earned their mark.").format(score=score, count=len(self._marks)), "bold"
        )
        if screen.reviews:
            screen.say(_("Your answers are saved. Run `grade quiz` again for what is due."))
            if score < len(self._marks):
                screen.say(_("`grade quiz --missed` asks what you got wrong again, with new numbers."))

    def _ask(self, item: QuizItem, seed: str, lead: str) -> None:
        problem, marks = item.pose(self._bank, seed, self._difficulty, self._choices), list[MarkedAnswer]()
        screen, console = self._screen, self._screen.console
        console.print()
        console.rule(style="dim")
        terminal.print_statement(problem, console, lead)
        due = None
        try:
            for label, part in problem.labelled:
                terminal.print_question(label if len(problem.parts) > 1 else "", part, console)
                mark = self._answer(problem, marks)
                marks.append(mark)
                self._marks.append(mark)
                with screen.storage():
                    if screen.reviews:
                        screen.reviews.keep(
                            QuizAttempt(item.id, seed, label, mark.typed, mark.status, mark.slip), now()
                        )
                terminal.print_mark(mark, console)
                terminal.print_solution(part, console)
        finally:
            # A problem left half done counts only if it has already shown a weakness.
            right = sum(mark.points for mark in marks)
            with screen.storage():
                if screen.reviews and (len(marks) == len(problem.parts) or right < len(marks)):
                    due = self._due[item.id] = screen.reviews.schedule(item.id, right / len(marks), now())
        if due:
            screen.say(_when(due), "dim")

    def _answer(self, problem: Problem, earlier: list[MarkedAnswer]) -> MarkedAnswer:
        while True:
            typed = self._screen.read()
            if typed in GIVE_UP_WORDS:
                return MarkedAnswer(typed, "blank")
            mark = mark_problem(problem.parts, [*(mark.typed if mark.values else "" for mark in earlier), typed])[-1]
            if mark.status not in ("review", "blank"):
                return mark
            self._screen.say("    " + (mark.message or _("Type an answer, or ? to see the solution.")), "yellow")


def _when(due: datetime) -> str:
    days = round((due - now()).total_seconds() / 86400)
    if days < 1:
        return _("This comes back in a few minutes.")
    return ngettext("This comes back in {days} day.", "This comes back in {days} days.", days).format(days=days)
