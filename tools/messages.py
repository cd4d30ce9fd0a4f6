"""Finds every message that users read, and the .po file that should hold its translation."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_file

from grader.authoring import Chapter, Course, Exercise, PeakMemory
from grader.catalog.selection import BUILT_IN, built_in
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.practice.stubs import docstrings
from grader.problems.formulas import read_formulas
from grader.problems.questions import read_questions

ROOT = Path(__file__).parent.parent
_COURSES = ROOT / "grader" / "courses"
_ENGINE = ROOT / "translations" / "zh"
_TEXT_KEYWORDS = ("message", "by_hand", "title")
_LATEX = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}


class Message(NamedTuple):
    id: str | tuple[str, ...]  # For ngettext, this is a singular and a plural.
    source: Path


def po_files() -> list[Path]:
    return sorted([*_ENGINE.glob("*.po"), *_COURSES.rglob("zh.po")])


def by_po_file() -> dict[Path, list[Message]]:
    """Lists each message once. One that is used in several places belongs to the engine, or else to common/."""
    sources = sorted((ROOT / "grader").rglob("*"))
    sources.sort(key=lambda path: (_COURSES in path.parents, _COURSES / "common" not in path.parents))
    messages = [message for path in sources for message in _in_file(path)]
    for course in map(built_in, BUILT_IN):
        for chapter in course.every_chapter:
            messages += _in_chapter(course, chapter)
    seen: set[object] = {""}
    found: dict[Path, list[Message]] = {}
    for message in messages:
        if message.id not in seen:
            seen.add(message.id)
            found.setdefault(_po_file_for(message.source), []).append(message)
    return found


def _po_file_for(source: Path) -> Path:
    if _COURSES in source.parents:
        course_and_chapter = source.parent.relative_to(_COURSES).parts[:2]
        return _COURSES.joinpath(*course_and_chapter, "zh.po")
    folders = source.relative_to(ROOT).parent.parts
    return _ENGINE / next((f"{name}.po" for name in ("problems", "labs") if name in folders), "interface.po")


def _in_file(path: Path) -> Iterator[Message]:
    if path.suffix == ".py" or (path.suffix in (".html", ".md", ".tex", ".j2") and "templates" in path.parts):
        method = "python" if path.suffix == ".py" else "jinja2.ext:babel_extract"
        options = {"silent": "false", **(_LATEX if path.suffix == ".tex" else {})}
        for _line, id, _comments, _context in extract_from_file(method, path, options=options):
            yield Message(id, path)
    if path.suffix == ".py" and not {"authoring", "courses"}.isdisjoint(path.relative_to(ROOT).parts):
        yield from (Message(text, path) for text in _declared_in(path))


def _declared_in(path: Path) -> Iterator[str]:
    """Yields the wordings of each Mistake and the title of each ProblemKind, which are translated when shown."""
    for call in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("Mistake", "ProblemKind"):
            texts = [*call.args[1:2], *(word.value for word in call.keywords if word.arg in _TEXT_KEYWORDS)]
            yield from (str(text.value) for text in texts if isinstance(text, ast.Constant))


def _in_chapter(course: Course, chapter: Chapter) -> Iterator[Message]:
    home = course.folder_of(chapter)
    package = home if _COURSES in home.parents else _COURSES / course.name
    folder = package / Path(chapter.file).stem if (package / Path(chapter.file).stem).is_dir() else package
    stub = (home / "exercises" / chapter.file).read_text(encoding="utf-8")
    for text in (chapter.title, *docstrings(stub)):
        yield Message(text, folder / "__init__.py")
    for exercise in chapter.exercises:
        for variant in (exercise, *exercise.alternatives):
            for text in _of_exercise(variant):
                yield Message(text, _files_by_literal().get(text, folder / f"{exercise.id}.py"))
    if chapter.questions:
        for question in read_questions(Path(chapter.questions), chapter.topic_name):
            yield from (Message(text, Path(chapter.questions)) for text in question.texts)
    if chapter.formulas:
        for formula in read_formulas(Path(chapter.formulas)):
            yield from (Message(text, Path(chapter.formulas)) for text in (formula.name, formula.note))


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


@functools.cache
def _files_by_literal() -> dict[object, Path]:
    """Tells where a text is written, since an exercise may take it over from common/ or from the engine."""
    files: dict[object, Path] = {}
    for path in [*sorted((ROOT / "grader" / "authoring").rglob("*.py")), *sorted(_COURSES.rglob("*.py"))]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant):
                files.setdefault(node.value, path)
    return files
