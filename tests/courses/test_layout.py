"""Each part of a built-in course is where a contributor would look for it, and is written once."""

import ast
import importlib
from collections import Counter
from pathlib import Path

import pytest

import grader.courses
from grader.selection import BUILT_IN, built_in

CHAPTERS = [(name, chapter) for name in BUILT_IN for chapter in built_in(name).chapters]
EXERCISES = [
    variant
    for _name, chapter in CHAPTERS
    for exercise in chapter.exercises
    for variant in (exercise, *exercise.alternatives)
]


@pytest.mark.parametrize(("course", "chapter"), CHAPTERS, ids=[f"{name}/{chapter.file}" for name, chapter in CHAPTERS])
def test_each_exercise_has_a_module_named_for_it(course, chapter):
    package = f"grader.courses.{course}.{Path(chapter.file).stem}"
    for exercise in chapter.exercises:
        module = importlib.import_module(f"{package}.{exercise.id}")
        assert getattr(module, exercise.id.upper()) is exercise


def test_drivers_and_adapters_are_in_a_drivers_module():
    modules = {function.__module__ for e in EXERCISES for function in (e.driver, e.adapter) if function}
    assert {module.rpartition(".")[2] for module in modules} == {"drivers"}


def test_each_mistake_is_declared_once():
    """A second exercise takes a mistake over with `with_forms` or `reworded`, and does not spell its id again."""
    ids = {mistake.id for exercise in EXERCISES for mistake in exercise.mistakes}
    spellings = Counter(
        node.value
        for path in Path(grader.courses.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in ids
    )
    assert spellings == Counter(ids)


def test_no_exercise_lists_a_shared_mistake_without_giving_it_forms():
    assert [(e.id, mistake.id) for e in EXERCISES for mistake in e.mistakes if not mistake.forms] == []
