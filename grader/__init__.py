"""The gradlings grader.

Its public Python names are `check` and those in `grader.authoring`. Every other module is private.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

__all__ = ["check"]
__version__ = "0.1.0"


def check(function: Callable[..., object], *, course: str = "basics") -> None:
    """Show the feedback on one function, from the notebook or script that defines it.

    >>> import grader
    >>> grader.check(svm_loss)  # doctest: +SKIP

    This is for practice: it runs in the student's own Python, where the answers are within reach.
    """
    # Workers import this package, and must not load a course, so this import cannot stand at the top.
    from grader.practice.check import show_feedback

    show_feedback(function, course, sys._getframe(1).f_globals)
