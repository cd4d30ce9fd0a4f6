"""Reads the formulas and conventions that a course's chapters own, and carries an instructor's in a handout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.authoring import Chapter
from grader.authoring.problems.notation import is_well_formed
from grader.catalog import earlier, sources
from grader.catalog.selection import BUILT_IN, DEFAULT_COURSE, built_in
from grader.errors import InputError
from grader.language import _, labelled
from grader.problems import record
from grader.problems.coverage import chapters_of, is_handout
from grader.problems.formats import mathml
from grader.storage import toml

NAME, VERSION = "formulas.json", 1
_KEYS = {"name": str, "tex": list, "code": list, "note": str}


@dataclass(frozen=True)
class Formula:
    """One with neither TeX nor code is a convention, which its note states."""

    id: str
    name: str
    tex: Sequence[str] = ()
    code: Sequence[str] = ()
    note: str = ""

    @property
    def lines(self) -> list[str]:
        """Gives each line of TeX as a text."""
        return [f"${line}$" for line in self.tex]


@dataclass(frozen=True)
class ChapterFormulas:
    topic: str
    title: str
    formulas: list[Formula]


@dataclass(frozen=True)
class _StoredSheet:
    version: int
    chapters: list[ChapterFormulas]


def load_formulas(course_name: str) -> list[ChapterFormulas]:
    """Returns those of the chapters that the course covers, in its order."""
    return list({one.topic: one for name in earlier.all_handouts(course_name) for one in _formulas_of(name)}.values())


def _formulas_of(course_name: str) -> list[ChapterFormulas]:
    if is_handout(course_name) and (path := Path(course_name, NAME)).exists():
        return record.read(path, _StoredSheet, VERSION).chapters
    folder = Path() if course_name in BUILT_IN else sources.source_of(course_name).path.parent
    by_topic: dict[str, ChapterFormulas] = {}
    for chapter in map(_with_formulas, chapters_of(course_name)):
        if not isinstance(chapter.formulas, Path | str | None):
            raise InputError(labelled(chapter.file, _("`formulas` is the path of a TOML file.")))
        if chapter.formulas and (formulas := read_formulas(folder / chapter.formulas)):
            by_topic.setdefault(chapter.topic_name, ChapterFormulas(chapter.topic_name, chapter.title, formulas))
    return list(by_topic.values())


def _with_formulas(chapter: Chapter) -> Chapter:
    """A chapter that has none, and sets `topic` to one of the default course's, shows that topic's."""
    if chapter.formulas:
        return chapter
    return next((other for other in built_in(DEFAULT_COURSE).chapters if other.topic_name == chapter.topic), chapter)


def dump(course_name: str) -> bytes | None:
    chapters = load_formulas(course_name)
    return record.encode(_StoredSheet(VERSION, chapters)) if chapters else None


def read_formulas(file: Path) -> list[Formula]:
    formulas = []
    for id, entry in toml.read(file).items():
        if cause := _fault_in(entry, file):
            raise InputError(_("In {path}, {key}: {cause}").format(path=file, key=id, cause=cause))
        formulas.append(Formula(id, **entry))
    return formulas


def _fault_in(entry: Any, file: Path) -> str | None:
    if not isinstance(entry, dict) or not entry.get("name") or not any(map(entry.get, ("tex", "code", "note"))):
        return _("a formula is a table with a `name`, and with `tex`, `code` or a `note`.")
    toml.check(entry, _KEYS, file)
    formula = Formula("", **entry)
    if not all(isinstance(line, str) and line.strip() for line in (*formula.tex, *formula.code)):
        return _("each line of `tex` and `code` is a text.")
    if any("$" in line or not line.isprintable() for line in formula.tex):
        return _("write each line of `tex` in single quotes, which keep a backslash, and with no dollar signs.")
    if not is_well_formed(formula.name) or not is_well_formed(formula.note):
        return _("A dollar sign has no partner. To show one, put a backslash before it.")
    for text in (formula.name, *formula.lines, formula.note):
        try:
            mathml.to_html(text)
        except Exception:  # The converter of TeX has many kinds of error, with no common base.
            return _("this TeX cannot be shown: {text}").format(text=text)
    return None
