"""Every kind of test cell gets the marks that were recorded from its own tool. slow_other_graders.py runs the tools."""

import nbformat
import pytest

from benchmarks.assignment_files import ASSIGNMENTS
from grader.source_notebooks.reading import read_assignment
from grader.source_notebooks.student_version import as_json, cells_to_hand_out, public
from tests.cells.marking import but_for_what_differs_on_purpose, handed_in, our_marks


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=str)
def test_right_and_wrong_submissions_get_their_own_tools_marks(assignment, tmp_path):
    source = assignment.write(tmp_path / "source")
    cells = list(map(as_json, cells_to_hand_out(public(read_assignment(source)))))
    blank = nbformat.from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
    ours = our_marks(source, handed_in(assignment, blank, tmp_path / "class"))
    assert ours == but_for_what_differs_on_purpose(assignment.recorded_marks())
