"""A changed stub reaches a student's file or notebook, and their lines stay."""

import json

import pytest

from grader.catalog.loading import load_course
from grader.practice.merging import merged_file, merged_notebook
from grader.practice.notebooks.writing import as_written

OLD = '''"""Chapter."""

import numpy as np


def f(x, y):
    """The sum.

    x: floats.
    """
    raise NotImplementedError


class A:
    def one(self):
        raise NotImplementedError

    def three(self):
        """Three.

        It has a long text.
        """
        raise NotImplementedError
'''
MINE = OLD.replace("raise NotImplementedError", "# mine\n    return x + y", 1).replace(
    "raise NotImplementedError", "return 1", 1
)
G = "\n\ndef g():\n    raise NotImplementedError\n"
TWO = "    def two(self):\n        raise NotImplementedError\n\n    def three"


def merge(theirs, old, new):
    data, conflicts = merged_file(theirs.encode(), old.encode(), new.encode())
    assert merged_file(data, old.encode(), new.encode()) == (data, conflicts)  # A second time changes nothing.
    return data.decode(), conflicts


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("x: floats.", "x: integers."),
        lambda text: text.replace("x: floats.", "x: floats.\n    y: floats."),
        lambda text: text.replace("\n\n    x: floats.", ""),
        lambda text: text.replace("Chapter.", "Chapter 1."),
        lambda text: text.replace("f(x, y)", "f(x, y, z=0)"),
        lambda text: text.replace("as np", "as np\nimport math"),
        lambda text: text + G,
        lambda text: text.replace("\n\nclass A", G + "\n\nclass A"),
        lambda text: text.replace("    def three", TWO),
    ],
)
def test_a_change_reaches_the_students_file(change):
    assert merge(MINE, OLD, change(OLD)) == (change(MINE), [])


@pytest.mark.parametrize(
    "new", [OLD.replace("f(x, y)", "f(a, b)"), OLD.replace("raise NotImplementedError", "return None", 1)]
)
def test_a_change_that_would_break_or_replace_their_lines_is_left_out(new):
    assert merge(MINE, OLD, new) == (MINE, ["f"])


def test_a_function_that_they_have_written_already_gets_no_stub():
    mine = MINE + "\n\ndef g():\n    return 2\n"
    assert merge(mine, OLD, OLD + G) == (mine, [])


def test_a_file_that_does_not_parse_is_merged_too():
    broken = MINE.replace("x + y", "(x +")
    assert merge(broken, OLD, OLD.replace("The sum", "A sum") + G) == (broken.replace("The sum", "A sum") + G, [])


def test_the_files_encoding_and_line_ends_stay():
    def as_saved(text):
        return text.replace("# mine", "# 我的").replace("\n", "\r\n").encode("gbk")

    assert merged_file(as_saved(MINE), OLD.encode(), (OLD + G).encode()).data == as_saved(MINE + G)


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_a_notebook_gets_new_cells_and_corrections_and_keeps_the_rest(keeps_ids):
    course = load_course("basics")
    chapter = next(chapter for chapter in course.chapters if chapter.file == "svm.py")
    first, second = 'def hinge_loss(s, y):\n    """Old."""\n    pass\n', "\n\ndef svm_loss(W):\n    pass\n"
    old, new = (
        as_written("a.ipynb", course, chapter, t.encode()) for t in (first, first.replace("Old", "New") + second)
    )
    mine = json.loads(old.replace(b"    pass", b"    return s"))
    mine["cells"].append({"cell_type": "markdown", "id": "notes", "metadata": {"tags": ["x"]}, "source": "My notes"})
    if not keeps_ids:
        mine["nbformat_minor"] = 0
        for cell in mine["cells"]:
            del cell["id"]
    data, conflicts = merged_notebook("a.ipynb", json.dumps(mine).encode(), old, new)
    wanted, cells = json.loads(new.replace(b"    pass", b"    return s", 1))["cells"], json.loads(data)["cells"]
    assert (cells.pop(5), conflicts) == (mine["cells"][-1], [])
    assert [cell["source"] for cell in cells] == [cell["source"] for cell in wanted]
    assert all(("id" in cell) == keeps_ids for cell in cells)
    assert merged_notebook("a.ipynb", data, old, new).data == data
