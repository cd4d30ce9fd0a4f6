"""The files that marking leaves: scores, answers to review, each student's feedback, and the page on the class."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from grader.classroom import feedback_zip, gradebook
from grader.classroom.handins import ReviewItem
from grader.classroom.lms_files import LmsImports
from grader.classroom.marks import histogram
from grader.exams import items
from grader.exams.feedback import problems, remarks, short
from grader.exams.results import PartResult, Result
from grader.language import _, first_few, labelled
from grader.problems import parallel
from grader.problems.file_names import page_name
from grader.problems.formats import as_json, documents, own_texts
from grader.problems.formats.plain import to_plain
from grader.problems.model import ProblemSet
from grader.records import total
from grader.storage import spreadsheets
from grader.storage.zipping import zipped
from grader.text import printable

JSON, REVIEW, TO_CHECK, CLASS_PAGE = "marks.json", "review.csv", "to-check.csv", "class.html"
_MAX_SHOWN, _MAX_SLIPS = 12, 5


@dataclass(frozen=True)
class MarkedExam:
    exam: ProblemSet
    results: Sequence[Result]
    imports: LmsImports
    changes: Sequence[gradebook.MarkChange] | None  # It is None if there are no earlier marks to compare with.
    to_check: Sequence[ReviewItem]
    returned: Mapping[str, str]  # This gives the name in feedback.zip of each page that goes there.

    @property
    def points(self) -> float:
        return self.results[0].scheme.points

    @property
    def scores(self) -> list[float]:
        return [result.score for result in self.results if result.score is not None]

    @functools.cached_property
    def slips(self) -> list[items.CommonSlip]:
        return items.commonest_slips(items.counted(self.results))


def files(marked: MarkedExam) -> Iterator[tuple[str, bytes]]:
    results, present = marked.results, items.counted(marked.results)
    with parallel.mapped(functools.partial(feedback, marked.exam), present) as pages:
        yield "scores.csv", _scores(results)
        yield REVIEW, _review(results)
        yield TO_CHECK, spreadsheets.write([ReviewItem._fields, *marked.to_check])
        yield gradebook.CHANGES, gradebook.changes_sheet(marked.changes or ())
        yield JSON, as_json_document(marked)
        yield CLASS_PAGE, _class_page(marked)
        yield from marked.imports.files.items()
        returned = {}
        for name, page in zip(map(page_of, present), pages, strict=True):
            yield name, page
            if name in marked.returned:
                returned[marked.returned[name]] = page
        if returned:
            yield feedback_zip.NAME, zipped(returned)


def page_of(result: Result) -> str:
    return page_name("feedback", result.script.id) if result.has_feedback else ""


@functools.cache
def _environment() -> jinja2.Environment:
    shared = documents.html_environment()
    assert shared.loader
    jinja = shared.overlay(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(Path(__file__).parent / "templates"), shared.loader])
    )
    jinja.filters["short"] = short
    return jinja


def _page(template: str, exam: ProblemSet, **values: object) -> bytes:
    page = _environment().get_template(template).render(exam=exam, **values)
    return own_texts.with_pictures(page, exam.pictures).encode()


def feedback(exam: ProblemSet, result: Result) -> bytes:
    return _page("feedback.html", exam, result=result, problems=problems(result), remarks=remarks(result, ""))


def _link(result: Result) -> Markup:
    link = Markup('<a href="{page}">{label}</a>' if result.has_feedback else "{label}")
    return link.format(page=quote(page_of(result)), label=printable(result.label))


def _class_page(marked: MarkedExam) -> bytes:
    counted, scores = items.counted(marked.results), marked.scores
    return _page(
        "exam.html",
        marked.exam,
        marked=marked,
        counted=counted,
        links={result.script.id: _link(result) for result in marked.results},
        mean=mean(scores or [0]),
        median=median(scores or [0]),
        histogram=histogram(scores, marked.points),
        figures=items.figures(counted) if counted else [],
        choices=items.choices(counted),
    )


def _scores(results: Sequence[Result]) -> bytes:
    numbers = [f"problem_{number}" for number in range(1, len(results[0].problems) + 1)]
    rows: list[list[str | float | None]] = [
        [
            "id",
            "name",
            "paper",
            "status",
            "score",
            "max_score",
            "to_review",
            *numbers,
            "feedback",
            "raw_score",
            "adjustment",
            "reason",
        ]
    ]
    for r in results:
        who = r.script.id, r.script.name, r.script.paper.code
        pending = len(r.to_review) + bool(r.held)
        steps = (None, None) if r.score is None else (r.final.raw, r.final.adjustment)
        rows.append(
            [
                *who,
                r.status,
                r.score,
                r.scheme.points,
                pending,
                *r.problem_scores,
                page_of(r),
                *steps,
                " | ".join(r.final.comments),
            ]
        )
    return spreadsheets.write(rows)


def _review(results: Sequence[Result]) -> bytes:
    rows: list[list[str | int | None]] = [["row", "id", "name", "part", "typed", "question"]]
    for result in results:
        who = result.script.row, result.script.id, result.script.name
        if result.held:
            rows.append([*who, "", "", result.held])
        rows += [[*who, part.name[1:], part.mark.typed[:1000], part.mark.message] for part in result.to_review]
    return spreadsheets.write(rows)


def as_json_document(marked: MarkedExam) -> bytes:
    students = [
        {
            "id": result.script.id,
            "name": result.script.name,
            "paper": result.script.paper.code,
            "status": result.status,
            "held": result.held or None,
            "score": result.score,
            "max_score": marked.points,
            "parts": list(map(_part_as_json, result.parts)),
        }
        for result in marked.results
    ]
    to_check = [item._asdict() for item in marked.to_check]
    return as_json.dumps({"title": marked.exam.title, "students": students, "to_check": to_check})


_plain = functools.cache(to_plain)


@functools.cache
def _rounded(points: float) -> float:
    return total([points])


def _part_as_json(part: PartResult) -> dict[str, Any]:
    mark = part.mark
    return {
        "part": part.name[1:],
        "typed": mark.typed,
        "status": mark.status,
        "score": _rounded(part.score),
        "max_score": _rounded(part.maximum),
        "overridden": part.is_overridden,
        "mistake": mark.slip,
        "message": mark.message if mark.status == "review" else _plain(mark.message),
    }


def overview(marked: MarkedExam, folder: Path) -> Iterator[str]:
    results, scores = marked.results, marked.scores
    words = _("Marked {count} of {total} papers. The mean is {mean:.1f} of {max_score} points.")
    yield words.format(count=len(scores), total=len(results), mean=mean(scores or [0]), max_score=marked.points)
    if absent := [result.script.id for result in results if result.status == "absent"]:
        yield _("No answers, and so no score: {ids}").format(ids=first_few(absent))
    if marked.slips:
        yield _("The commonest mistakes, by number of students:")
        for slip in marked.slips[:_MAX_SLIPS]:
            places = first_few(sorted(slip.places))
            yield f"{len(slip.students):>5}  {labelled(slip.id, to_plain(slip.message))} ({places})"
    if marked.changes is not None:
        heading = _("Marks that changed: {count}").format(count=len(marked.changes))
        yield from _section(heading, [(change.label, change.words) for change in marked.changes], gradebook.CHANGES)
    if marked.to_check:
        yield from _section(_("To check"), marked.to_check, TO_CHECK)
    if marked.imports.notes:
        yield from _section(_("To import"), marked.imports.notes, "")
    yield "\n" + _("Scores and feedback are in {path}.").format(path=folder)
    if pending := sum(len(result.to_review) for result in results):
        words = _(
            "Answers that could not be marked: {count}. See {path}, settle each in the sheet or in overrides.csv, "
            "and mark again. Until then those students are left out of the files to import."
        )
        yield words.format(count=pending, path=folder / REVIEW)


def _section(heading: str, entries: Sequence[tuple[str, str]], file: str) -> Iterator[str]:
    yield "\n" + heading
    yield from (labelled(about, words).replace("\n", " ") for about, words in entries[:_MAX_SHOWN])
    if len(entries) > _MAX_SHOWN:
        yield _("... and {count} more in {file}.").format(count=len(entries) - _MAX_SHOWN, file=file)
