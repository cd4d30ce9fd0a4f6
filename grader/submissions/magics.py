"""Turns IPython's own syntax into Python, and keeps the number of every line."""

from __future__ import annotations

import re
import textwrap

from grader.submissions.syntax import syntax_error

WRITES_FILE = re.compile(r"\s*%%(?:write)?file +(?P<appends>-a +|--append +)?(?P<file>[\w/.]+\.py)\b")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
# %%timeit is not among these, since what its cell defines is gone when it ends.
_MAGICS_AROUND_PYTHON = ("time", "capture", "prun", "writefile", "file", "python", "python3")
_TIMED = re.compile(r"^([ \t]*(?:\w[\w, ]{0,80}= *)?)%(?:time|prun) +(?!-\w )", re.M)
_RUNS_FILE = re.compile(r"""^%run +(?:-[in] +)*["']?(?:\.\.?/)*([\w/]+)(?:\.py|\.ipynb)?["']? *(?:#.*)?$""", re.M)
_IMPORTS = re.compile(r"^%aimport +(?=\w)", re.M)
_SETS_VARIABLE = re.compile(r"^%(?:set_)?env +(\w+)[= ] *([\w./-]+) *$", re.M)
_PYLAB = re.compile(r"^(?:%pylab\b.*|from (?:matplotlib\.)?pylab import \* *)$", re.M)
_PYLAB_NAMES = (
    "from matplotlib.pyplot import *; from numpy import *; from numpy.linalg import *; "
    "from builtins import abs, bool, max, min, pow, round; import numpy as np, matplotlib.pyplot as plt"
)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| +\.\.\.:)(?: |$)", re.M)
# A notebook that is saved as a script has the code of a timed cell or line in a string.
_EXPORTED = re.compile(
    r"^get_ipython\(\)\.(?:run_cell_magic\('(?:time|capture|prun)', '[^'\n]*'|run_line_magic\('time'), ", re.M
)
# These are %magic, !shell, files = !ls, ?help and help?, with any lines that a backslash joins on.
_NOT_PYTHON = re.compile(
    r"^([ \t]*)(?:(\w[\w, ]{0,80}= *)?(?:%%?[A-Za-z]|![^=\n])(?:.*\\\n)*.*|\?.*|[\w.]+\?\??[ \t]*)$", re.M
)


def skipping_magic(text: str) -> str:
    """Returns the name of the cell's magic, if none of the cell is run because of it."""
    magic = _CELL_MAGIC.match(text)
    return magic[1] if magic and magic[1] not in _MAGICS_AROUND_PYTHON else ""


def cell_as_python(text: str) -> str:
    if skipping_magic(text):
        return "\n" * text.count("\n")
    if text.lstrip().startswith((">>> ", "In [")):  # IPython takes the prompts out of what is pasted.
        text = _PROMPT.sub("", text)
    return without_magics(textwrap.dedent(text) if syntax_error(text) else text)


def without_magics(text: str) -> str:
    """%time, %run, %aimport, %env and %pylab do their work, and other magics do nothing."""
    text = _EXPORTED.sub("exec(", _PYLAB.sub(_PYLAB_NAMES, text))
    if not _NOT_PYTHON.search(text) or not syntax_error(text):  # A line that starts with % may be the rest of a modulo.
        return text
    text = _RUNS_FILE.sub(lambda run: f"from {run[1].replace('/', '.')} import *", _TIMED.sub(r"\1", text))
    text = _IMPORTS.sub("import ", text)
    text = _SETS_VARIABLE.sub(r"__import__('os').environ['\1'] = '\2'", text)
    return _NOT_PYTHON.sub(_nothing, text)


def _nothing(line: re.Match[str]) -> str:
    return line[1] + (f"{line[2]}get_ipython()" if line[2] else "pass") + "\n" * line[0].count("\n")
