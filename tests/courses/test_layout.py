"""Each part of a built-in course is where a contributor would look for it, and is written once."""

import ast
import importlib
import inspect
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import grader.courses
from grader.authoring._course import module_name
from grader.catalog.selection import BUILT_IN, built_in

# The assignments' courses take most of their exercises from the others.
CHAPTERS = [(name, chapter) for name in BUILT_IN if "-" not in name for chapter in built_in(name).chapters]
EXERCISES = [
    variant
    for name in BUILT_IN
    for chapter in built_in(name).every_chapter
    for exercise in chapter.exercises
    for variant in (exercise, *exercise.alternatives)
]


@pytest.mark.parametrize(("course", "chapter"), CHAPTERS, ids=[f"{name}/{chapter.file}" for name, chapter in CHAPTERS])
def test_each_exercise_has_a_module_named_for_it(course, chapter):
    package = f"grader.courses.{course}.{Path(chapter.file).stem}"
    for exercise in chapter.exercises:
        name = module_name(exercise.id)
        assert getattr(importlib.import_module(f"{package}.{name}"), name.upper()) is exercise
    assert list(chapter.ids) == [exercise.id for exercise in chapter.exercises]


def test_grading_one_exercise_imports_no_other(root):
    """Start-up would otherwise slow down with every exercise that is added."""
    command = [
        sys.executable,
        "-v",
        "-c",
        "from grader.cli import main; main()",
        "run",
        "solutions",
        "--only",
        "gd_step",
    ]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    imported = re.findall(r"^import 'grader\.courses\.basics\.(\w+\.\w+)'", done.stderr, re.MULTILINE)
    assert imported == ["optimization.gd_step"]
    assert not re.findall(r"^import '(grader\.[\w.]*problems|msgspec|polib)'", done.stderr, re.MULTILINE)


def test_each_kind_of_problem_and_file_of_questions_is_listed_by_its_chapter():
    courses = Path(grader.courses.__file__).parent
    modules = {path for path in courses.glob("*/*/problems/*.py") if "\nKIND = " in path.read_text(encoding="utf-8")}
    assert modules == {Path(inspect.getfile(kind.pose)) for _name, chapter in CHAPTERS for kind in chapter.problems}
    assert set(courses.rglob("questions.toml")) == {chapter.questions for _name, chapter in CHAPTERS} - {None}


def test_drivers_are_in_a_drivers_module():
    drivers = [one for e in EXERCISES for one in (e.driver.values() if isinstance(e.driver, dict) else [e.driver])]
    modules = {getattr(driver, "func", driver).__module__ for driver in drivers if driver}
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


COURSE_PY = """\
from pathlib import Path
from grader.authoring import Chapter, Course, ExerciseModules
CHAPTER = Chapter("sums.py", "Sums", ExerciseModules("sums", ["total"]))
COURSE = Course(name="mine", chapters=[CHAPTER], folder=Path(__file__).parent)
"""
TOTAL_PY = """\
from grader.authoring import Check, Exercise, shapes
def cases(rng):
    for shape in shapes(rng, 2):
        yield (rng.normal(size=shape),)
TOTAL = Exercise(id="total", reference=sum, takes={"A": "M N"}, returns="row", checks=[Check("sums", 10, cases)])
"""


@pytest.mark.parametrize(
    ("module", "exit_code", "words"),
    [(TOTAL_PY, 0, "10/10"), (TOTAL_PY.replace("TOTAL", "EXERCISE"), 2, "TOTAL"), ("[][0]", 2, "IndexError")],
    ids=["right", "misnamed", "broken"],
)
def test_an_instructor_can_use_the_same_layout(grade, tmp_path, module, exit_code, words):
    answer = "def total(A):\n    return A.sum(axis=0)\n"
    files = {"course.py": COURSE_PY, "sums/total.py": module, "exercises/sums.py": "", "solutions/sums.py": answer}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = grade("run", tmp_path / "solutions", "--course", tmp_path)
    assert done.returncode == exit_code
    assert words in done.stdout + done.stderr
