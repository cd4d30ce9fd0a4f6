"""Reads Python 2 as Python 3, with every line where it was."""

from __future__ import annotations

import functools
import re
from typing import Any

from grader.errors import GraderFault
from grader.language import _

_FIXERS = "print except raise ne repr numliterals exec tuple_params dict has_key map filter zip"
_MAX_CHARACTERS = 50_000  # The converter is pure Python, and slow.
_INDENT = re.compile(r"^[ \t]+", re.M)

# These parse as Python 3, and fail only when they run.
OLD_METHODS = re.compile(
    r"\.(?:iteritems|itervalues|iterkeys|has_key)\(|\b(?:np|numpy)\.\w+\( *(?:map\(|\w+\.(?:keys|values)\(\))"
)


def is_evident(text: str) -> bool:
    """Tells whether it has something that only Python 2 could run."""
    has_xrange = "xrange(" in text and "import xrange" not in text
    return has_xrange or re.search(r"""\.iteritems\(|^[ \t]*print[ \t]+[\w"']""", text, re.M) is not None


def with_tabs_expanded(text: str) -> str:
    """Python 2 let tabs and spaces mix, with a tab stop every 8 columns."""
    return _INDENT.sub(lambda indent: indent[0].expandtabs(8), text)


def converted(text: str) -> str:
    """Returns the text as it is if it is not Python 2 either."""
    if len(text) > _MAX_CHARACTERS:
        return text
    tool = _tool()
    try:
        new = str(tool.refactor_string(text, "<student>"))
    except Exception:  # Its tokenizer, its parser and its fixers each raise their own kinds.
        return text
    return new if new.count("\n") == text.count("\n") else text


@functools.cache
def _tool() -> Any:
    try:
        from fissix.refactor import RefactoringTool
    except OSError as error:  # It keeps its grammar in the user's cache folder.
        raise GraderFault(_("Cannot read Python 2 code: {error}").format(error=error)) from error
    return RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXERS.split()])
