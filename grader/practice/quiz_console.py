"""What the quiz and the mock exam share: reading answers from the terminal, and saving them."""

from __future__ import annotations

import contextlib
import importlib
import io
import signal
import sys
from collections.abc import Callable, Iterator

from grader.errors import TooNew, Unavailable
from grader.language import _
from grader.practice.reviews import Reviews
from grader.practice.workspace import Workspace
from grader.reports.console import new_console, text

STOP_WORDS = ("q", "quit", "exit")
GIVE_UP_WORDS = ("?", "？")


class QuizConsole:
    def __init__(self, workspace: Workspace | None) -> None:
        self.console = new_console()
        self.reviews = Reviews(workspace) if workspace else None  # It is None whenever nothing can be saved.
        with contextlib.suppress(ImportError):  # Where there is a readline, it gives input() its arrow keys.
            importlib.import_module("readline")
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if workspace is None:
            self.say(_("This is not a workspace, so nothing is saved. `grade init DIR` makes one."), "yellow")

    def say(self, words: str = "", style: str = "") -> None:
        self.console.print(text(words, style))

    def explain_answers(self) -> None:
        self.say(_("Type answers such as 5.27, 79/15 or ln 10. Separate several values with semicolons."), "dim")

    def read(self, prompt: str = "    > ", while_waiting: Callable[[], None] = lambda: None) -> str:
        """Raises EOFError if the student stops. `while_waiting` may end the wait by raising, except on Windows."""
        with _ticking(while_waiting):
            typed = input(prompt).strip()
        if not sys.stdin.isatty():
            self.say(typed)
        if typed.lower() in STOP_WORDS:
            raise EOFError
        return typed

    @contextlib.contextmanager
    def storage(self) -> Iterator[None]:
        """Trouble with the file ends the saving, and not the quiz."""
        try:
            yield
        except TooNew:
            raise
        except Unavailable as error:
            self.reviews = None
            self.say(_("{reason} Answers are not being saved.").format(reason=error), "yellow")


@contextlib.contextmanager
def _ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Calls `tick` four times a second. That also makes Python notice a Ctrl-C from just before its wait began."""
    if not hasattr(signal, "setitimer"):  # Windows lacks it.
        yield
        return

    def on_alarm(_signal: int, _frame: object) -> None:
        try:
            tick()
        except BaseException:  # It may have struck just before the timer was to be stopped below.
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise

    signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, 0.25, 0.25)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
