"""The real nbgrader and Otter make the students' version, and mark what is written into it. So does gradlings.

`make test-other-graders` installs them and runs this.
"""

import pytest

from benchmarks.assignment_files import ASSIGNMENTS
from benchmarks.other_graders import TOOLS
from tests.cells.marking import but_for_what_differs_on_purpose, handed_in, our_marks


@pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=str)
def test_each_question_gets_the_same_marks(assignment, tmp_path):
    source = assignment.write(tmp_path / "source")
    tool = TOOLS[assignment.tool](source, tmp_path / "tool")
    notebooks = handed_in(assignment, tool.students_version, tmp_path / "class")
    theirs = tool.marks(notebooks, jobs=1)
    assert theirs == assignment.recorded_marks()
    assert our_marks(source, notebooks) == but_for_what_differs_on_purpose(theirs)
