"""One slip has one id and one explanation, in whichever exercise it is made."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from grader.authoring import Mistake


def borrow(mistakes: Iterable[Mistake], id: str, *forms: Any, message: str = "") -> Mistake:
    """Another exercise's mistake, with other forms if the model differs, or another message if its own misleads."""
    original = {mistake.id: mistake for mistake in mistakes}[id]
    return Mistake(id, message or original.message, *(forms or original.forms))
