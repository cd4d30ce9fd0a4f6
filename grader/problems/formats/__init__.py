"""Every format that problems are written in. To add one, write a module here and give it a row in FORMATS."""

from __future__ import annotations

import pkgutil
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from grader.problems.model import Problem, ProblemSet


class Format(NamedTuple):
    """Functions are named as "module:function" within this package, and are imported only when they are used."""

    render: str
    """render(exam, papers, with_solutions) returns a document as bytes."""

    papers_file: str | None
    """A set gets this file without the solutions. A format that marks answers cannot do without them, and has none."""

    key_file: str | None
    """A set gets this file with the solutions. A format with neither file is for single problems."""

    short_key: str = ""  # short_key(exam) returns the answers alone.
    is_binary: bool = False
    shows_practice: bool = False  # It holds the practice problems in place of the papers.
    has_a_key_for_each_student: bool = False  # Otherwise those who sit one version share its key.
    has_a_page_for_each_student: bool = False  # Its `papers_file` is then a folder.
    links_pictures: bool = False  # The instructor's pictures lie beside it, and not in it.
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
    "html": Format("documents:html", "papers.html", "key.html", "documents:html_answers"),
    "pdf": Format("pdf:render", "papers.pdf", "key.pdf", "pdf:answers", is_binary=True, check="pdf:find_browser"),
    "markdown": Format("documents:markdown", "papers.md", "key.md", "documents:markdown_answers", links_pictures=True),
    "latex": Format("latex:render", "papers.tex", "key.tex", "latex:answers", links_pictures=True, notes="latex:notes"),
    "json": Format("as_json:render", "papers.json", "key.json", has_a_key_for_each_student=True, links_pictures=True),
    "online": Format("online:render", "online", None, has_a_page_for_each_student=True),
    "practice": Format("practice:render", None, "practice.html", shows_practice=True, notes="practice:notes"),
    "moodle": Format("moodle:render", None, "moodle.xml", notes="moodle:notes"),
    "canvas": Format("canvas:render", None, "canvas.zip", is_binary=True),
}
SET_FORMATS = [name for name, format in FORMATS.items() if format.files]
PROBLEM_FORMATS = [name for name, format in FORMATS.items() if not format.has_a_page_for_each_student]


def check(name: str) -> None:
    if FORMATS[name].check:
        _function(FORMATS[name].check)()


def of_problem(name: str, problem: Problem, with_solution: bool) -> bytes:
    """A paper with no code stands for a problem on its own."""
    from grader.problems.model import Paper, ProblemSet
    from grader.problems.room import with_room

    papers = with_room([Paper("", "", "", [problem])])
    exam = ProblemSet(problem.title, "", False, papers, papers[0])
    document: bytes = _function(FORMATS[name].render)(exam, papers, with_solution)
    return document


def of_set(name: str, exam: ProblemSet) -> dict[str, bytes]:
    from grader.problems.file_names import page_name
    from grader.reports.meter import track

    format, documents = FORMATS[name], dict[str, bytes]()
    render = _function(format.render)
    for file in format.files:
        is_key = file == format.key_file
        papers = exam.versions if is_key and not format.has_a_key_for_each_student else exam.papers
        if format.has_a_page_for_each_student:
            documents |= {page_name(file, paper.id): render(exam, [paper], is_key) for paper in track(papers, file)}
        else:
            documents[file] = render(exam, track([exam.practice] if format.shows_practice else papers, file), is_key)
    return documents


def companions(name: str, exam: ProblemSet) -> dict[str, bytes]:
    """Gives the files that go with the papers and the key: the key of answers alone, and the pictures."""
    format = FORMATS[name]
    files = dict(exam.pictures) if format.links_pictures else {}
    if format.key_file and format.short_key:
        files[format.key_file.replace(".", "-answers.")] = _function(format.short_key)(exam)
    return files


def notes_on(name: str, exam: ProblemSet, documents: dict[str, bytes]) -> list[str]:
    format = FORMATS[name]
    return list(_function(format.notes)(exam, documents[format.files[0]])) if format.notes else []


def _function(name: str) -> Any:
    return pkgutil.resolve_name(f"{__name__}.{name}")
