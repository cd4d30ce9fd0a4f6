import ast
import json
from collections import Counter

import pytest

from grader.catalog.loading import load_course

COURSE = load_course("basics")


def test_the_solutions_get_full_marks(grade, root):
    done = grade("run", root / "solutions", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["score"]) == (0, 10 * len(COURSE.ids))


@pytest.mark.parametrize("style", ["library_calls", "plain_python"])
def test_right_answers_in_other_styles_pass(grade, root, style):
    report = json.loads(grade("run", root / "right_answers" / style, "--format", "json").stdout)
    written = [result for result in report["exercises"] if result["status"] != "missing"]
    assert len(written) >= 40
    assert [result["id"] for result in written if result["status"] != "passed"] == []


def test_the_stubs_are_all_todo(grade, root):
    report = json.loads(grade("run", root / "exercises", "--format", "json").stdout)
    assert Counter(result["status"] for result in report["exercises"]) == {"todo": len(COURSE.ids)}


@pytest.mark.parametrize("chapter", COURSE.chapters, ids=lambda chapter: chapter.file)
def test_each_chapter_is_complete(chapter):
    stubs, solutions = (
        ast.parse((COURSE.folder / kind / chapter.file).read_text()) for kind in ("exercises", "solutions")
    )
    declared = {
        node.name for node in stubs.body if "NotImplementedError" in ast.unparse(node) and hasattr(node, "name")
    }
    assert ast.get_docstring(stubs) and declared == set(chapter.ids)
    for exercise in chapter.exercises:
        stub, solution = (
            next(node for node in tree.body if getattr(node, "name", "") == exercise.id) for tree in (stubs, solutions)
        )
        assert "Example" in ast.get_docstring(stub), exercise.id
        if isinstance(stub, ast.FunctionDef):
            assert ast.unparse(stub.args) == ast.unparse(solution.args)
        assert exercise.points == 10 and exercise.title and exercise.hints and exercise.mistakes, exercise.id
