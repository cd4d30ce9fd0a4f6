"""Tells whether text is Python, without running it."""

from __future__ import annotations

import ast
import warnings
from typing import NamedTuple


class SyntaxIssue(NamedTuple):
    line: int
    message: str


def syntax_error(text: str) -> SyntaxIssue | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Not ast.parse: that lets `return` outside a function through, and deep nesting crashes it on 3.10.
            compile(text, "<student>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        message = error.msg.partition(" (detected at line")[0]  # which would count from the start of this text
        return SyntaxIssue(min(error.lineno or 1, text.count("\n") or 1), f"{type(error).__name__}: {message}")
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxIssue(1, f"SyntaxError: {str(error) or 'too deeply nested'}")
    return None
