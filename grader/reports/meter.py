"""Shows how far a long piece of work has come, on stderr, so that stdout holds the report alone."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from grader.language import _

_Item = TypeVar("_Item")
_SECONDS_BETWEEN_FRAMES, _SECONDS_BETWEEN_LINES = 0.1, 5


@contextlib.contextmanager
def showing(what: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Gives advance(amount=1). A terminal gets a bar, and a log gets a line every few seconds."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    # It must start no thread of its own, since grading a class forks.
    bar = Progress(*columns, console=console, transient=True, auto_refresh=False)
    task = bar.add_task(what, total=total)
    pause, shown_at = _SECONDS_BETWEEN_FRAMES if console.is_interactive else _SECONDS_BETWEEN_LINES, time.monotonic()

    def advance(amount: int = 1) -> None:
        nonlocal shown_at
        bar.advance(task, amount)
        if time.monotonic() - shown_at < pause:
            return
        shown_at = time.monotonic()
        if console.is_interactive:
            bar.refresh()
        else:
            line = _("{work}: {percent:.0f}%").format(work=what, percent=bar.tasks[0].percentage)
            console.print(line if total else what)

    with bar if console.is_interactive else contextlib.nullcontext():
        yield advance


def track(items: Sequence[_Item], what: str) -> Iterator[_Item]:
    with showing(what, len(items)) as advance:
        for item in items:
            yield item
            advance()
