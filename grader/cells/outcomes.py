"""What came of running a notebook, as plain data, and what each test earns by its tool's rules."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.sandbox import wire
from grader.sandbox.host import checked_raised, checked_text
from grader.sandbox.messages import Raised, Stop
from grader.source_notebooks.model import Test

_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:u?int|float)\d+\(([^()]*)\)|str_\(('[^']*')\))")
_MAX_TEXT = 200_000


@dataclass(frozen=True)
class Outcome:
    """This is what one test did. Student code could have chosen any text in it."""

    stop: Stop | None = None
    raised: Raised | None = None
    line: int = 0  # of the test, where it raised or ended
    stdout: str = ""
    stderr: str = ""
    last: str | None = None  # the repr of its last value
    seen: Sequence[tuple[str, str]] = ()  # These are expressions of its last line, each with the repr of its value.
    modules: Sequence[str] = ()
    uses_objects: bool = False
    needs_kernel: bool = False
    is_undecided: bool = False  # It met a value that can be neither copied nor compared here.
    is_private: bool = False  # Hidden lines had run by its end, so no report may quote any of it.


class Crash(NamedTuple):
    step: int
    line: int
    lost: frozenset[str]  # The rest of the cell would have bound these names.
    raised: Raised | None = None
    stop: Stop | None = None
    is_private: bool = False


@dataclass
class NotebookRun:
    outcomes: dict[Test, Outcome] = field(default_factory=dict)
    crashes: list[Crash] = field(default_factory=list)
    stopped: dict[int, tuple[int, Stop]] = field(default_factory=dict)  # By step, the statement that ended a worker.
    slowest: float = 0.0  # These are the seconds of the step that took longest.
    rewritten: set[str] = field(default_factory=set)  # It wrote to these of the given files.


@dataclass(frozen=True)
class TestTrial:
    """This is what the instructor's own solution has shown about a test."""

    __test__ = False

    in_kernel: bool = False  # It works only beside the live objects.
    uses_objects: bool = True
    failure: str = ""  # This says how the solution fails it.
    shows: str | None = None  # The saved output is out of date, and this is the same in today's words.
    ignores_stderr: bool = False
    ignores_last: bool = False


def outcome_in(reply: Any) -> Outcome:
    match reply:
        case {"stdout": str(stdout), "stderr": str(stderr), "last": str() | None as last, "line": int(line)}:
            return Outcome(
                raised=checked_raised(reply.get("raised")),
                line=line,
                stdout=checked_text(stdout, _MAX_TEXT),
                stderr=checked_text(stderr, _MAX_TEXT),
                last=last and checked_text(last, _MAX_TEXT),
                seen=[(checked_text(one[0], 80), checked_text(one[1], 300)) for one in _pairs(reply.get("seen"))],
                modules=str(reply.get("modules", "")).split(),
                uses_objects=reply.get("uses_objects") is True,
                needs_kernel=reply.get("needs_kernel") is True,
                is_undecided=reply.get("is_undecided") is True,
            )
    raise wire.Garbled


def _pairs(rows: Any) -> list[list[str]]:
    rows = rows[:10] if isinstance(rows, list) else []
    return [row for row in rows if isinstance(row, list) and list(map(type, row)) == [str, str]]


def share_earned(test: Test, trial: TestTrial, outcome: Outcome) -> float:
    """Returns 1 for a pass and 0 for a failure. A cell's last value may give a share between them."""
    if outcome.stop or outcome.raised:
        return 0
    if test.judging == "doctest":
        return int(any(_is_shown(outcome.stdout, text) for text in (test.expected, trial.shows) if text is not None))
    if test.judging == "function":
        return 1
    if outcome.stderr and not trial.ignores_stderr:
        return 0
    credit = None if trial.ignores_last else partial_credit(outcome)
    return 1 if credit is None or credit == test.points else credit / test.points if credit < test.points else 0


def partial_credit(outcome: Outcome) -> float | None:
    try:
        credit = float(outcome.last or "")
    except ValueError:
        return None
    return credit if credit >= 0 else None


def shown_lines(text: str) -> list[str]:
    """Whether a scalar is NumPy's or Python's is no fault, and how it prints depends on NumPy's version."""
    text = _NUMPY_SCALAR.sub(lambda scalar: scalar[1] or scalar[2] or scalar[3], text)
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _is_shown(output: str, expected: str) -> bool:
    got, want = shown_lines(output), shown_lines(expected)
    return got == want or (got, want) in ((["True"], ["1"]), (["False"], ["0"]))  # So doctest has it.
