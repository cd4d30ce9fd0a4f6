"""A mock exam takes answers against the clock, and gives no feedback until it is handed in.

Each answer is stored before the next prompt, so nothing that ends the process loses one. The clock runs only while the
process does.
"""

from __future__ import annotations

import math
import re
import sys
import time

import msgspec

from grader.language import _, listed
from grader.practice import mock_results
from grader.practice.mock_paper import MockPaper
from grader.practice.quiz_console import GIVE_UP_WORDS, QuizConsole
from grader.practice.reviews import Position, now
from grader.problems import record
from grader.problems.answers import read_answer
from grader.problems.arithmetic import Unreadable
from grader.problems.formats import terminal

_SECONDS_BETWEEN_SAVES = 5


class _TimeIsUp(Exception):
    pass


def begin(screen: QuizConsole, paper: MockPaper, seconds: float) -> None:
    id = 0
    with screen.storage():
        if screen.reviews:
            id = screen.reviews.begin_mock(record.encode(paper), seconds)
    message = _("Mock exam. Problems: {count}. Points: {points}. Time: {time}.")
    screen.say(message.format(count=len(paper.problems), points=len(paper.positions), time=clock(seconds)), "bold")
    _MockExam(screen, id, paper, seconds, 0).sit()


def resume(screen: QuizConsole) -> bool:
    """Goes on with the unfinished mock exam, and tells whether there was one."""
    stored = None
    with screen.storage():
        stored = screen.reviews.unfinished_mock() if screen.reviews else None
    if stored is None or screen.reviews is None:
        return False
    try:
        paper = msgspec.json.decode(stored.paper, type=MockPaper)
    except (msgspec.DecodeError, TypeError):
        screen.say(_("The paper of your unfinished mock exam cannot be read, so here is a new one."), "yellow")
        screen.reviews.finish_mock(stored.id, [], 0, now())
        return False
    if stored.seconds_used < stored.seconds:
        message = _("Going on with your unfinished mock exam, with {time} left. For a new one, `end` this one first.")
        screen.say(message.format(time=clock(stored.seconds - stored.seconds_used)), "bold")
    _MockExam(screen, stored.id, paper, stored.seconds, stored.seconds_used).sit()
    return True


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, math.ceil(seconds)), 60)
    return f"{minutes}:{rest:02}"


class _MockExam:
    def __init__(self, screen: QuizConsole, id: int, paper: MockPaper, seconds: float, seconds_used: float) -> None:
        self._screen, self._id, self._paper, self._seconds = screen, id, paper, seconds
        self._positions = paper.positions
        self._start = time.monotonic() - seconds_used
        self._saved_at = seconds_used
        self._answers: dict[Position, str] = {}  # A part that was skipped has "", and one not yet reached has nothing.
        self._unsaved: dict[Position, str] = {}  # If Ctrl-C cuts a save short, the next one makes up for it.
        self._load()

    def sit(self) -> None:
        screen = self._screen
        try:
            self._watch_the_clock()
            screen.explain_answers()
            screen.say(_("Enter skips a part, `back` returns to the one before, and `go 3` to problem 3."), "dim")
            screen.say(_("`end` hands in, and shows the mark and the solutions. q stops the clock and leaves."), "dim")
            self._take_answers()
        except _TimeIsUp:
            screen.say("\n" + _("The time is up."), "bold yellow")
        except (KeyboardInterrupt, EOFError):
            self._save(self._used)
            if screen.reviews:
                message = _("Your answers are saved, with {time} left. `grade quiz --mock {minutes:g}` goes on.")
                screen.say("\n" + message.format(time=clock(self._left), minutes=self._seconds / 60), "bold")
                return
        self._hand_in()

    def _take_answers(self) -> None:
        """`at` is an index into the parts. The one after the last is a chance to look over the paper."""
        count = len(self._positions)
        at = next((at for at, position in enumerate(self._positions) if position not in self._answers), count)
        shown = None
        while at < count or sys.stdin.isatty():
            if at != shown:
                self._show(at, shown)
                shown = at
            typed = self._screen.read(f"    {clock(self._left)} > ", self._watch_the_clock)
            self._watch_the_clock()
            if typed.lower() == "end":
                return
            at = self._follow(typed, at)

    def _follow(self, typed: str, at: int) -> int:
        """Acts on what was typed, and returns where to go on."""
        if typed.lower() == "back":
            return max(0, at - 1)
        if wanted := re.fullmatch(r"go *([0-9]{1,4})", typed.lower()):
            if (first := (int(wanted[1]) - 1, 0)) in self._positions:
                return self._positions.index(first)
            self._complain(_("The problems have the numbers 1 to {count}.").format(count=len(self._paper.problems)))
            return at
        if at == len(self._positions):
            self._complain(_("Type `end` to hand in, or `go 3` to return to problem 3."))
            return at
        index, part = position = self._positions[at]
        if not typed or typed in GIVE_UP_WORDS:
            typed = self._answers.get(position, "")
        else:
            try:  # Whether an answer can be read says nothing of whether it is right.
                read_answer(typed, self._paper.problems[index].problem.parts[part])
            except Unreadable as question:
                self._complain(str(question))
                return at
        self._answers[position] = self._unsaved[position] = typed
        self._save(self._used)
        return at + 1

    def _show(self, at: int, before: int | None) -> None:
        screen, console = self._screen, self._screen.console
        if at == len(self._positions):
            blank = dict.fromkeys(
                str(index + 1) for index, part in self._positions if not self._answers.get((index, part))
            )
            screen.say("\n" + _("That was the last problem."), "bold")
            if blank:
                screen.say(_("These still have a part with no answer: {numbers}").format(numbers=listed(blank)))
            screen.say(_("Type `end` to hand in, or `go 3` to return to problem 3."))
            return
        index, part = position = self._positions[at]
        problem = self._paper.problems[index].problem
        if part == 0 or before != at - 1:
            console.print()
            console.rule(style="dim")
            terminal.print_statement(problem, console, f"{index + 1}/{len(self._paper.problems)}  ")
            self._recall_parts_before(index, part)
        label, asked = problem.labelled[part]
        terminal.print_question(label if len(problem.parts) > 1 else "", asked, console)
        if typed := self._answers.get(position):
            screen.say("    " + _("You answered {answer}. Enter keeps that.").format(answer=typed), "dim")

    def _recall_parts_before(self, index: int, part: int) -> None:
        """A part may build on those before it, which the student no longer sees after a break."""
        for earlier, (label, asked) in enumerate(self._paper.problems[index].problem.labelled[:part]):
            terminal.print_question(label, asked, self._screen.console)
            mock_results.print_answer(self._answers.get((index, earlier), ""), self._screen)

    def _hand_in(self) -> None:
        """It counts as finished only once the results are shown, so that a terminal closed meanwhile loses nothing."""
        used = min(self._used, self._seconds)
        self._save(self._seconds)
        self._load()  # A second terminal may have added answers.
        results = mock_results.marked(self._paper, self._answers)
        mock_results.print_results(results, self._paper, f"{clock(used)} / {clock(self._seconds)}", self._screen)
        reached = [result.attempts for result in results if result.is_reached]
        with self._screen.storage():
            if self._screen.reviews:
                self._screen.reviews.finish_mock(self._id, reached, len(self._positions), now())

    @property
    def _used(self) -> float:
        return time.monotonic() - self._start

    @property
    def _left(self) -> float:
        return self._seconds - self._used

    def _watch_the_clock(self) -> None:
        if self._left <= 0:
            raise _TimeIsUp
        if self._used - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self._save(self._used)

    def _save(self, seconds_used: float) -> None:
        self._saved_at = math.inf  # The timer must not start a second save inside this one.
        with self._screen.storage():
            if self._screen.reviews:
                self._screen.reviews.save_mock(self._id, seconds_used, self._unsaved.items())
        self._unsaved.clear()
        self._saved_at = self._used

    def _load(self) -> None:
        with self._screen.storage():
            if self._screen.reviews:
                self._answers |= self._screen.reviews.mock_answers(self._id)

    def _complain(self, words: str) -> None:
        self._screen.say("    " + words, "yellow")
