"""The pieces from which every command builds what it shows in a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import IO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from grader.records import Status
from grader.reports.prose import Prose
from grader.text import printable

MAX_WIDTH = 100
_MARKS = {"passed": "✓+", "todo": "·.", "missing": "--", "grader_error": "??", "needs_marking": "…~"}  # and in ASCII
_STYLES = {"passed": "green", "todo": "dim", "missing": "yellow", "grader_error": "magenta", "needs_marking": "cyan"}


def new_console(file: IO[str] | None = None) -> Console:
    """What goes to a `file` is plain, even where FORCE_COLOR is set, as it is in a notebook's kernel."""
    is_terminal = False if file else None
    console = Console(
        file=file, force_terminal=is_terminal, force_jupyter=False, markup=False, emoji=False, highlight=False
    )
    console.width = min(console.width, MAX_WIDTH)
    return console


def text(words: str, style: str = "") -> Text:
    return Prose(printable(words), style, overflow="fold")


def style_of(status: Status) -> str:
    return _STYLES.get(status, "red")


def mark(status: Status, console: Console) -> Text:
    return Text(_MARKS.get(status, "✗x")[console.options.ascii_only], style_of(status))


def grid(*rows: Sequence[RenderableType], gap: int = 2) -> Table:
    table = Table.grid(padding=(0, gap))
    for _column in range(len(rows[0]) if rows else 0):
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table
