"""Reads the formulas and conventions that a course's chapters own, and carries an instructor's in a handout."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.authoring.problems.notation import is_well_formed
from grader.catalog import earlier, sources
from grader.catalog.selection import DEFAULT_COURSE, built_in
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
    by_topic: dict[str, ChapterFormulas] = {}
    for name in earlier.all_handouts(course_name):  # A later handout's replace an earlier one's.
        by_topic |= _joined(_formulas_of(name))
    return list(by_topic.values())


def _joined(chapters: Iterable[ChapterFormulas]) -> dict[str, ChapterFormulas]:
    """Several chapters may share a topic, and then each of their formulas comes once."""
    by_topic: dict[str, ChapterFormulas] = {}
    for chapter in chapters:
        known = by_topic.setdefault(chapter.topic, chapter).formulas
        known += [formula for formula in chapter.formulas if formula not in known]
    return by_topic


def _formulas_of(course_name: str) -> Iterator[ChapterFormulas]:
    source = sources.source_of(course_name)  # This also loads the course's translations.
    if is_handout(course_name) and (path := Path(course_name, NAME)).exists():
        yield from record.read(path, _StoredSheet, VERSION).chapters
        return
    lenders = {one.topic_name: one for lender in (DEFAULT_COURSE, "networks") for one in built_in(lender).chapters}
    own_files = {chapter.file for chapter in source.own_chapters}
    for chapter in chapters_of(course_name):
        # An instructor's svm.py may have other conventions than ours, so it borrows only what it asks for.
        wanted = chapter.topic if chapter.file in own_files else chapter.topic_name
        owner = chapter if chapter.formulas else lenders.get(wanted, chapter)
        if not isinstance(owner.formulas, Path | str | None):
            raise InputError(labelled(chapter.file, _("`formulas` is the path of a TOML file.")))
        if owner.formulas and (formulas := read_formulas(source.path.parent / owner.formulas)):
            yield ChapterFormulas(owner.topic_name, owner.title, formulas)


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
