"""Does the work of `grade formulas`: shows a course's formulas in the terminal, on a page or as JSON."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from rich.console import Console, Group
from rich.padding import Padding

from grader.catalog.loading import load_course
from grader.errors import InputError
from grader.language import _
from grader.practice.workspace import find
from grader.problems.bank import check_name
from grader.problems.formats.plain import to_plain
from grader.problems.formulas import ChapterFormulas, load_formulas
from grader.reports.console import new_console, text
from grader.reports.writer import write
from grader.storage import outputs
from grader.text import warn

_FORMAT_OF_SUFFIX = {".html": "html", ".htm": "html", ".pdf": "pdf", ".json": "json"}


def formulas(
    course_name: str | None, topics: Sequence[str], format: str | None, output: Path | None, force: bool
) -> None:
    format = format or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "text")
    if format == "pdf" and output is None:
        raise InputError(_("The format {format} needs --output FILE.").format(format=format))
    here = None if course_name else find()
    course_name = course_name or (here.course if here else "basics")
    chapters = list(map(_translated, _chosen(load_formulas(course_name), topics)))
    if format == "text" and output is None:
        _print(chapters, new_console())
        return
    document = _document(format, load_course(course_name).name, chapters)
    write(document, outputs.File(output, "formulas", outputs.if_edited(force)) if output else None)
    if output:
        warn(_("Wrote {path}.").format(path=output))


def _chosen(chapters: list[ChapterFormulas], topics: Sequence[str]) -> list[ChapterFormulas]:
    if not chapters:
        raise InputError(_("This course has no formulas. `--course basics` shows those of the default course."))
    known = [chapter.topic for chapter in chapters]
    wanted = [check_name(name, known, _("There is no topic called “{name}”.")) for name in topics] or known
    return [chapter for chapter in chapters if chapter.topic in wanted]


def _translated(chapter: ChapterFormulas) -> ChapterFormulas:
    formulas = [replace(one, name=_(one.name), note=one.note and _(one.note)) for one in chapter.formulas]
    return replace(chapter, title=chapter.title and _(chapter.title), formulas=formulas)


def _document(format: str, course: str, chapters: Sequence[ChapterFormulas]) -> str | bytes:
    if format == "json":
        return json.dumps({"schema": 1, "course": course, "chapters": list(map(asdict, chapters))}, indent=2) + "\n"
    if format == "text":
        file = io.StringIO()
        _print(chapters, new_console(file))
        return "".join(line.rstrip() + "\n" for line in file.getvalue().splitlines())
    from grader.problems.formats import documents, pdf  # The terminal needs no templates.

    page = documents.fill("formulas.html", title=_("Formulas: {course}").format(course=course), chapters=chapters)
    return pdf.print_page(page) if format == "pdf" else page


def _print(chapters: Sequence[ChapterFormulas], console: Console) -> None:
    for chapter in chapters:
        console.print(text(chapter.title, "bold underline") + text(f"  {chapter.topic}", "not bold not underline dim"))
        for formula in chapter.formulas:
            lines = [text(line, "cyan") for line in (*map(to_plain, formula.lines), *formula.code)]
            if formula.note:
                lines.append(text(to_plain(formula.note)))
            console.print(Padding(text(to_plain(formula.name), "bold"), (0, 0, 0, 2), expand=False))
            console.print(Padding(Group(*lines), (0, 0, 0, 6), expand=False))
        console.print()
