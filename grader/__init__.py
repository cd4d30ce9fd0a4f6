"""The gradlings grader.

Its public Python names are `check`, `hint`, `start` and those in `grader.authoring`. Every other module is private.
Workers import this package, and must not load a course, so each function imports its own work.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

__all__ = ["check", "hint", "start"]
__version__ = "0.2.0"


def check(function: Callable[..., object] | str, *, course: str | None = None) -> None:
    """Show the feedback on one function or class, from the notebook or script that defines it.

    >>> import grader
    >>> grader.check(svm_loss)  # doctest: +SKIP

    An exercise's id serves too. The course is the workspace's, or else the one given to `start`, or else basics.
    This is for practice: it runs in the student's own Python, where the answers are within reach.
    """
    from grader.practice.check import CHECKER

    CHECKER.check(function, course, sys._getframe(1).f_globals)


def hint(function: Callable[..., object] | str, *, course: str | None = None) -> None:
    """Show the next hint for a function or a class. It takes what `check` takes."""
    from grader.practice.check import CHECKER

    CHECKER.hint(function, course, sys._getframe(1).f_globals)


def start(chapter: str = "", *, course: str | None = None, lang: str | None = None) -> None:
    """Get a notebook ready, in its first cell. It can then import from the notebooks beside it.

    The arguments say what a workspace would, for a notebook that is opened alone.
    """
    from grader.practice.check import CHECKER

    CHECKER.start(chapter, course, lang)
