"""Turns IPython's own syntax into Python, and keeps the number of every line."""

from __future__ import annotations

import re
import textwrap

from grader.submissions.syntax import syntax_error

WRITES_FILE = re.compile(r"\s*%%(?:write)?file +([\w/.]+\.py)\b")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
# %%timeit is not among these, since what its cell defines is gone when it ends.
_MAGICS_AROUND_PYTHON = ("time", "capture", "prun", "writefile", "file", "python", "python3")
_TIMED = re.compile(r"^([ \t]*(?:\w[\w, ]{0,80}= *)?)%(?:time|prun) +(?!-\w )", re.M)
_RUNS_FILE = re.compile(r"^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *$", re.M)
# These are %magic, !shell, files = !ls, ?help and help?, with any lines that a backslash joins on.
_NOT_PYTHON = re.compile(
    r"^([ \t]*)(?:(\w[\w, ]{0,80}= *)?(?:%%?[A-Za-z]|![^=\n])(?:.*\\\n)*.*|\?.*|[\w.]+\?\??[ \t]*)$", re.M
)


def cell_as_python(text: str) -> str:
    magic = _CELL_MAGIC.match(text)
    if magic and magic[1] not in _MAGICS_AROUND_PYTHON:
        return "\n" * text.count("\n")
    return without_magics(textwrap.dedent(text) if syntax_error(text) else text)


def without_magics(text: str) -> str:
    """%time and %run do their work, and other magics do nothing."""
    if not _NOT_PYTHON.search(text) or not syntax_error(text):  # A line that starts with % may be the rest of a modulo.
        return text
    text = _RUNS_FILE.sub(r"from \1 import *", _TIMED.sub(r"\1", text))
    return _NOT_PYTHON.sub(_nothing, text)


def _nothing(line: re.Match[str]) -> str:
    return line[1] + (f"{line[2]}get_ipython()" if line[2] else "pass") + "\n" * line[0].count("\n")
