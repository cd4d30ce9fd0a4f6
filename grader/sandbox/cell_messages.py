"""What the host asks of the two workers that grade a notebook.

The kernel runs the student's cells. The tester runs the instructor's tests, and no student's code enters it. The
tester reaches the kernel only through the host, which passes their messages on without reading them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.sandbox.messages import Statement

KERNEL, TESTER = "grader.sandbox.inside.notebooks.kernel", "grader.sandbox.inside.notebooks.tester"
REPLAYING = "grader.sandbox.inside.notebooks.replaying"
AN_OBJECT = "<an object>"  # A replayed call gives this for a result that cannot be compared.
CELL = "<cell {}>"  # This is the file name of a cell's code, by its position among the steps.

# A test's code calls these two, in place of `type(x)` and around each value that it compares or passes on.
TYPE_OF, SEEN = "__type_of__", "__seen__"

QUESTION = b'"question"'  # A frame of the tester's with this tree holds a question for the kernel, as its arrays.


class RunCell(NamedTuple):
    """The kernel announces each statement, and ends with those that raised."""

    path: str
    text: str
    statements: Sequence[Statement]


class Given(NamedTuple):
    """This is a statement of the instructor's notebook, as far as it decides what a name means in the tests."""

    trusted: str  # The tester runs this import, definition or setting for itself.
    forgets: frozenset[str] = frozenset()  # From here on these names are the student's.
    must_exist: bool = False  # It is an import that the student has to write.


class TestStatement(NamedTuple):
    line: int
    code: bytes  # It is compiled and marshalled.
    shares: frozenset[str]  # The student's code may see what it binds to these names.


class RunTest(NamedTuple):
    statements: Sequence[TestStatement]
    judging: str
    given: Sequence[Given]  # For the tester, these are new since the last test. For the kernel, they are what it uses.
    uses_objects: bool  # The test uses the attributes of objects that cannot be copied.
    explains: bool  # What it compared is wanted for a report.
    is_trial: bool  # The work is the instructor's own solution.
    judges_suites: bool  # It decides for itself what a failure in unittest or doctest means.


class Question(NamedTuple):
    """The tester asks this of the kernel."""

    pickled: bytes
