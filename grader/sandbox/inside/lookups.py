"""Notes what the names that look like banned functions turn out to mean. grading/banned_calls.py marks those names."""

from __future__ import annotations

from typing import Any

from grader.sandbox.messages import Lookup
from grader.sandbox.module_names import ROOT


class Lookups:
    def __init__(self) -> None:
        self.seen: set[Lookup] = set()
        self.is_loading = True

    def note(self, site: int, value: Any) -> Any:
        """Functions, classes and modules have names, and data has none."""
        name = getattr(value, "__name__", None)
        home = str(getattr(value, "__module__", name)).partition(".")[0]
        self.seen.add(Lookup(site, name is not None and home not in (ROOT, "__main__"), self.is_loading))
        return value
