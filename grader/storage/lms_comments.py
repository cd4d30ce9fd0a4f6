"""Adds our comment to the HTML that an LMS holds for a student, since an upload replaces all of that."""

from __future__ import annotations

import html
import re

from grader.storage.disk import checksum
from grader.text import printable

# Ours ends with a checksum of its words. It is text, since an LMS's editor and its download may both drop tags.
_OURS = re.compile(r"(?:<p>)?\[gradlings\]((?:(?!\[gradlings\]).)*?)\[([0-9a-f]{6})\](?:</p>)?", re.S)
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\n]))['\s]*[=+\-@＝＋－＠]['\s=+\-@＝＋－＠]*")


def added(earlier: str, comment: str) -> str:
    """Our earlier comment gives way to this one, unless someone has changed its words."""
    theirs = _OURS.sub(lambda match: "" if _seal(match[1]) == match[2] else match[0], earlier).strip()
    ours = html.escape(printable(comment), quote=False).replace("[", "&#91;").replace("\n", "<br>")
    # A spreadsheet's guard against formulas would put an apostrophe into the student's comment.
    return _FORMULA_START.sub(_as_entities, f"{theirs}<p>[gradlings] {ours} [{_seal(ours)}]</p>")


def _seal(markup: str) -> str:
    words = html.unescape(re.sub(r"<[^<>]*>", "", markup))
    return checksum("".join(words.split()).encode())[:6]


def _as_entities(signs: re.Match[str]) -> str:
    return "".join(sign if sign.isspace() else f"&#{ord(sign)};" for sign in signs[0])
