"""Makes a chapter's notebook from its stub: for each exercise the idea, the stub as it stands, and a check."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator

from grader.authoring import Chapter, Course
from grader.catalog.selection import BUILT_IN
from grader.language import _, current_language
from grader.practice.notebooks.document import NotebookCell, dump, new_cell, new_notebook
from grader.practice.notebooks.markdown import blocks_of, prose
from grader.practice.stubs import name_in_stub
from grader.storage.disk import checksum
from grader.submissions.source import from_python
from grader.submissions.statements import DEFINITIONS, ParsedFile


def as_written(name: str, course: Course, chapter: Chapter, stub: bytes) -> bytes:
    """Returns the stub in the form that a file of that name takes."""
    return dump(new_notebook(list(_cells(course, chapter, stub)))) if name.endswith(".ipynb") else stub


def _cells(course: Course, chapter: Chapter, stub: bytes) -> Iterator[NotebookCell]:
    """Each cell's id stays the same from one handout to the next, which is how `grade update` finds it."""
    file = ParsedFile(from_python(chapter.file, stub))
    lines = _without_packages(file.source.text, course).split("\n")
    module = ast.Module([statement.node for statement in file.statements], [])
    idea = ast.get_docstring(module) or ""
    if idea:
        first = module.body[0]
        lines[first.lineno - 1 : first.end_lineno] = [""] * len(lines[first.lineno - 1 : first.end_lineno])
    yield new_cell("markdown", "idea", _introduction(_(chapter.title) or chapter.file, idea))
    yield new_cell("code", "start", _start(course, chapter))
    graded = set(map(name_in_stub, chapter.exercises))
    done = 0
    for statement in file.statements:
        name = next(iter(statement.binds & graded), None)
        if name is None or statement.is_import or statement is not file.binding[name][-1]:
            continue
        start = statement.line - 1
        while start > done and lines[start - 1].startswith("#"):
            start -= 1
        yield from _code(cell_id("before", name) if done else "imports", lines[done:start])
        done = statement.node.end_lineno or len(lines)
        while done < len(lines) and lines[done].startswith((" ", "\t")):  # A comment may end the body.
            done += 1
        docstring = ast.get_docstring(statement.node) if isinstance(statement.node, DEFINITIONS) else None
        yield new_cell("markdown", cell_id("about", name), _about(name, docstring or ""))
        yield from _code(cell_id("stub", name), lines[start:done])
        hint = _("For a hint: {call}").format(call=f"grader.hint({name})")
        yield new_cell("code", cell_id("check", name), f"grader.check({name})  # {hint}")
    yield from _code("end", lines[done:])


def _without_packages(text: str, course: Course) -> str:
    """A notebook is in no package, so it imports the chapters beside it by their bare names."""
    packages = "|".join(["", *map(re.escape, course.import_folders)])
    return re.sub(rf"^from (?:(?:{packages})\.)+(?=\w+ import )", "from ", text, flags=re.M)


def cell_id(kind: str, name: str) -> str:
    """Jupyter allows 64 letters of ASCII."""
    return f"{kind}-{name if name.isascii() and len(name) < 50 else checksum(name.encode())[:16]}"


def _code(id: str, lines: list[str]) -> Iterator[NotebookCell]:
    if text := "\n".join(lines).strip("\n"):
        yield new_cell("code", id, text)


def _start(course: Course, chapter: Chapter) -> str:
    """It names what a workspace would tell, since a notebook may be opened alone, as in Colab."""
    arguments = [json.dumps(chapter.file.removesuffix(".py"), ensure_ascii=False)]
    if course.name in BUILT_IN:
        arguments.append(f'course="{course.name}"')
    if current_language() != "en":
        arguments.append(f'lang="{current_language()}"')
    return f"import grader\n\ngrader.start({', '.join(arguments)})"


def _introduction(title: str, idea: str) -> str:
    blocks = [block.markdown for block in blocks_of(idea)]
    if blocks and blocks[0].rstrip(".。") == prose(title):
        del blocks[0]
    how = _(
        "Run each cell with Shift+Enter, from the top. Fill in a stub and run it, then run the check below it. "
        "Save the notebook before you hand it in."
    )
    return "\n\n".join([f"# {prose(title)}", *blocks, f"> {how}"])


def _about(name: str, docstring: str) -> str:
    """It goes as far as the last formula. The stub below has the shapes, the conventions and the example."""
    blocks = list(blocks_of(docstring))
    last = max((number for number, block in enumerate(blocks) if block.is_formula), default=0)
    return "\n\n".join([f"## `{name}`", *(block.markdown for block in blocks[: last + 1])])
