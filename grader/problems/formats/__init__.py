"""Every format that problems are written in. To add one, write a module here and give it a row in FORMATS."""

from __future__ import annotations

import pkgutil
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from grader.problems.model import Problem, ProblemSet


class Format(NamedTuple):
    """Functions are named as "module:function" within this package, and are imported only when they are used."""

    render: str
    """render(title, papers, with_solutions) returns a document as bytes."""

    papers_file: str | None
    """A set gets this file without the solutions. A format that marks answers cannot do without them, and has none."""

    key_file: str | None
    """A set gets this file with the solutions. A format with neither file is for single problems."""

    is_binary: bool = False
    shows_practice: bool = False  # It holds the practice problems in place of the papers.
    check: str = ""  # check() raises an InputError if the format cannot be made here, before any paper is drawn.
    notes: str = ""  # notes(exam, document) yields what the instructor should know.

    @property
    def files(self) -> list[str]:
        return [name for name in (self.papers_file, self.key_file) if name]

    @property
    def needs_solutions(self) -> bool:
        return bool(self.key_file and not self.papers_file)


FORMATS = {
    "text": Format("terminal:render", None, None),
    "html": Format("documents:html", "papers.html", "key.html"),
    "pdf": Format("pdf:render", "papers.pdf", "key.pdf", is_binary=True, check="pdf:find_browser"),
    "markdown": Format("documents:markdown", "papers.md", "key.md"),
    "latex": Format("documents:latex", "papers.tex", "key.tex", notes="documents:latex_notes"),
    "json": Format("as_json:render", "papers.json", "key.json"),
    "practice": Format("practice:render", None, "practice.html", shows_practice=True, notes="practice:notes"),
    "moodle": Format("moodle:render", None, "moodle.xml", notes="moodle:notes"),
    "canvas": Format("canvas:render", None, "canvas.zip", is_binary=True),
}
SET_FORMATS = [name for name, format in FORMATS.items() if format.files]


def check(name: str) -> None:
    if FORMATS[name].check:
        _function(FORMATS[name].check)()


def of_problem(name: str, problem: Problem, with_solution: bool) -> bytes:
    """A paper with no code stands for a problem on its own."""
    from grader.problems.model import Paper

    document: bytes = _function(FORMATS[name].render)(problem.title, [Paper("", "", "", [problem])], with_solution)
    return document


def of_set(name: str, exam: ProblemSet) -> dict[str, bytes]:
    from grader.reports.meter import track

    format, documents = FORMATS[name], {}
    papers = [exam.practice] if format.shows_practice else exam.papers
    for file in format.files:
        documents[file] = _function(format.render)(exam.title, track(papers, file), file == format.key_file)
    return documents


def notes_on(name: str, exam: ProblemSet, documents: dict[str, bytes]) -> list[str]:
    format = FORMATS[name]
    return list(_function(format.notes)(exam, documents[format.files[0]])) if format.notes else []


def _function(name: str) -> Any:
    return pkgutil.resolve_name(f"{__name__}.{name}")
