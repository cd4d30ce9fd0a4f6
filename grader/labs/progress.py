"""Shows on stderr what a lab is doing."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

from grader.reports import meter
from grader.text import warn

_Item = TypeVar("_Item")


def track(items: Sequence[_Item], what: str) -> Iterator[_Item]:
    """A lab is many short stages. A terminal has a bar for each, but a log would otherwise hear of none."""
    if not sys.stderr.isatty():
        warn(f"{what}…")
    return meter.track(items, what)
