"""Finds every message that users read: in calls of _(), in templates, and in the courses' and the bank's data."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_file

from grader.authoring import Exercise, PeakMemory
from grader.catalog.selection import BUILT_IN, built_in
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.practice.stubs import docstrings
from grader.problems import concepts

ROOT = Path(__file__).parent.parent
PARTS = ("interface", "courses", "problems", "concepts", "labs", "stubs")
_LATEX = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}


class Message(NamedTuple):
    id: str | tuple[str, ...]  # a singular and a plural, for ngettext
    where: str


def by_part() -> dict[str, list[Message]]:
    """Each message once, in the first part that has it."""
    found: dict[str, list[Message]] = {part: [] for part in PARTS}
    for path in sorted((ROOT / "grader").rglob("*")):
        package = path.relative_to(ROOT / "grader").parts[0]
        found[package if package in PARTS else "interface"] += _in_file(path)
    found["courses"] += _in_courses()
    found["stubs"] += (
        Message(text, path.name)
        for course in map(built_in, BUILT_IN)
        for path in sorted((course.folder / "exercises").glob("*.py"))
        for text in docstrings(path.read_text(encoding="utf-8"))
    )
    found["concepts"] += (
        Message(text, question.id)
        for question in concepts.questions()
        for text in (question.ask, *question.right, *(text for option in question.wrong for text in option))
    )
    first: dict[object, tuple[str, Message]] = {}
    for part, messages in found.items():
        for message in filter(lambda message: message.id, messages):
            first.setdefault(message.id, (part, message))
    return {part: [message for home, message in first.values() if home == part] for part in PARTS}


def _in_file(path: Path) -> Iterator[Message]:
    if path.suffix == ".py" or (path.suffix in (".html", ".md", ".tex", ".j2") and "templates" in path.parts):
        method = "python" if path.suffix == ".py" else "jinja2.ext:babel_extract"
        options = {"silent": "false", **(_LATEX if path.suffix == ".tex" else {})}
        for _line, id, _comments, _context in extract_from_file(method, path, options=options):
            yield Message(id, path.relative_to(ROOT).as_posix())


def _in_courses() -> Iterator[Message]:
    for course in map(built_in, BUILT_IN):
        editions = (chapter for chapters in course.editions.values() for chapter in chapters)
        for chapter in dict.fromkeys([*course.chapters, *editions]):
            yield Message(chapter.title, chapter.file)
            for exercise in chapter.exercises:
                for variant in (exercise, *exercise.alternatives):
                    yield from (Message(text, exercise.id) for text in _of_exercise(variant))


def _of_exercise(exercise: Exercise) -> Iterator[str]:
    yield from (exercise.title, exercise.convention, *exercise.hints)
    yield from (check.name for check in exercise.checks)
    yield from (check.message for check in exercise.checks if isinstance(check, PeakMemory))
    yield from (mistake.message for mistake in exercise.mistakes)
    yield from (fragility.message for fragility in exercise.fragilities)
    cases = cases_for(exercise, PUBLIC_SEED).all
    terms = exercise.terms(*cases[0].args).values() if exercise.terms else ()
    names = [*(name for case in cases for name in case.expected), *(name for named in terms for name in named)]
    names += [exercise.returns] if isinstance(exercise.returns, str) else []
    yield from (name for name in names if " " in name)
