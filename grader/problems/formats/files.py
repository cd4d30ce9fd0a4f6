"""Which files each format makes of a problem set, or of one problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from grader.problems.formats import as_json, canvas, documents, moodle, pdf, terminal
from grader.problems.model import Paper, Problem, ProblemSet

SUFFIXES = {"html": "html", "pdf": "pdf", "markdown": "md", "latex": "tex", "json": "json"}
Track = Callable[[Sequence[Paper]], Iterable[Paper]]  # goes through the papers, showing progress


def passes(name: str) -> int:
    """How many times a format goes through the papers."""
    return 2 if name in SUFFIXES else 1


def of_set(name: str, exam: ProblemSet, track: Track) -> dict[str, bytes]:
    if name in SUFFIXES:
        return {
            f"{stem}.{SUFFIXES[name]}": _papers(name, exam.title, track(exam.papers), is_key)
            for stem, is_key in (("papers", False), ("key", True))
        }
    papers = list(track(exam.papers))
    if name == "moodle":
        return {"moodle.xml": moodle.render(exam.title, papers)}
    if name == "canvas":
        return {"canvas.zip": canvas.render(exam.title, papers)}
    return {"practice.html": documents.practice_page(exam.title, exam.practice).encode()}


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
