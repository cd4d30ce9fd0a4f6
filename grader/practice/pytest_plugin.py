"""In a workspace, makes `pytest` show one test for each exercise. The student's code still runs only in a worker.

pytest loads this wherever gradlings is installed, so nothing heavy is imported until a workspace is found.
"""

from __future__ import annotations

import functools
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.errors import GraderFault, InputError
from grader.language import use_language
from grader.practice import workspace

if TYPE_CHECKING:
    from grader.authoring import Chapter, Course, Exercise
    from grader.pipeline import Grader


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    course = _course_in(file_path.parent) if file_path.suffix in (".py", ".ipynb") else None
    if course and _chapter_in(file_path, course):
        return [_Chapter.from_parent(parent, path=file_path)]  # pytest's own collector would import the file.
    return collectors


def _chapter_in(path: Path, course: Course) -> Chapter | None:
    here = workspace.find(path.parent)
    return next((chapter for chapter in course.chapters if here and here.file_for(chapter.file) == path.name), None)


@functools.cache
def _course_in(folder: Path) -> Course | None:
    try:
        here = workspace.find(folder)
        if here is None or here.root != folder.resolve():
            return None
        from grader.catalog.loading import load_course

        use_language(here.language)
        return load_course(here.course)
    except InputError as error:
        raise pytest.UsageError(str(error)) from error


@functools.cache
def _grader(course: Course, config: pytest.Config) -> Grader:
    from grader.pipeline import Grader
    from grader.sandbox.processes import Sandbox

    sandbox = Sandbox()
    config.add_cleanup(sandbox.close)
    return Grader(course, sandbox)


class _Chapter(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        course = _course_in(self.path.parent)
        chapter = course and _chapter_in(self.path, course)
        assert course and chapter, "a chapter is collected only in a workspace"
        for exercise in chapter.exercises:
            yield _Exercise.from_parent(self, name=exercise.id, course=course, exercise=exercise)


class _Exercise(pytest.Item):
    def __init__(self, *, course: Course, exercise: Exercise, **options: Any) -> None:
        super().__init__(**options)
        self.course, self.exercise = course, exercise

    def runtest(self) -> None:
        from grader.reports.feedback import plain_feedback
        from grader.submissions.reading import read

        try:
            report = _grader(self.course, self.config).grade(read(self.path.parent), [self.exercise], "")
        except (InputError, GraderFault) as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if report.exit_code:
            pytest.fail(plain_feedback(report.exercises[0]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        name = (self.exercise.target or self.exercise.id).rpartition(".")[2].encode()
        starts = (b"def " + name + b"(", b"class " + name)
        lines = self.path.read_bytes().splitlines()
        return self.path, next((n for n, line in enumerate(lines) if line.lstrip().startswith(starts)), 0), self.name
