"""What the pages that take answers have in common: their script, and what it needs to read an entry."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.authoring.problems.parts import Part
from grader.language import _
from grader.problems import answers


def reading_rules(part: Part) -> dict[str, Any]:
    """These say no more than the part's printed instruction does."""
    precision = part.precision and {"digits": part.precision.digits, "significant": part.precision.significant}
    return {"count": len(part.answer), "precision": precision}


def page_data(key: str, words: Mapping[str, str], **others: object) -> dict[str, Any]:
    """The browser keeps the entries under the key, so no two papers may share one."""
    questions = {
        "review": _("I cannot read that, or it could mean two things. Can you write it as 5.27, 79/15 or ln(10)?"),
        "count": _("{count} values are wanted here. Can you separate them with semicolons, as in 1.5; -2?"),
    }
    reading = {"symbols": answers.SYMBOLS, "maxLength": answers.MAX_LENGTH}
    return {"key": key, "words": {**words, **questions}, **reading, **others}
