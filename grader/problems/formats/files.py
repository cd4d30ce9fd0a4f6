"""Which files each format makes of a problem set, or of one problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from grader.problems.formats import as_json, canvas, documents, moodle, pdf, terminal
from grader.problems.model import Paper, Problem, ProblemSet

SUFFIXES = {"html": "html", "pdf": "pdf", "markdown": "md", "latex": "tex", "json": "json"}
_SINGLE_FILES = {"practice": "practice.html", "moodle": "moodle.xml", "canvas": "canvas.zip"}
Track = Callable[[Sequence[Paper]], Iterable[Paper]]  # goes through the papers, showing progress


def names(name: str) -> list[str]:
    """Gives the files that a format makes of a set."""
    return [f"{stem}.{SUFFIXES[name]}" for stem in ("papers", "key")] if name in SUFFIXES else [_SINGLE_FILES[name]]


def of_set(name: str, exam: ProblemSet, track: Track) -> dict[str, bytes]:
    if name in SUFFIXES:
        contents = [_papers(name, exam.title, track(exam.papers), is_key) for is_key in (False, True)]
    elif name == "practice":
        contents = [documents.practice_page(exam.title, exam.practice).encode()]
    else:
        contents = [(moodle if name == "moodle" else canvas).render(exam.title, list(track(exam.papers)))]
    return dict(zip(names(name), contents, strict=True))


def of_problem(name: str, problem: Problem, with_solution: bool) -> bytes:
    paper = Paper("", "", "", [problem])
    if name == "text":
        return terminal.render(problem, with_solution).encode()
    if name == "json":
        return as_json.dumps(as_json.problem(problem, with_solution)).encode()
    if name in SUFFIXES:
        return _papers(name, problem.title, [paper], with_solution)
    (document,) = of_set(name, ProblemSet(problem.title, "", False, [paper], paper), list).values()
    return document


def _papers(name: str, title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    if name == "json":
        return as_json.papers(title, papers, with_solutions).encode()
    syntax: documents.Syntax = "md" if name == "markdown" else "tex" if name == "latex" else "html"
    document = documents.papers(syntax, title, papers, with_solutions)
    return pdf.from_html(document) if name == "pdf" else document.encode()
