"""The files that marking leaves: scores, answers to review, and each student's feedback."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from grader.language import _, first_few, labelled
from grader.problems.formats import as_json, documents
from grader.problems.formats.plain import to_plain
from grader.problems.responses import Result
from grader.storage import spreadsheets


def files(title: str, results: Sequence[Result]) -> dict[str, bytes]:
    pages = {_page_name(r.id): documents.fill("feedback.html", title=title, result=r) for r in results if r.is_present}
    return {
        "scores.csv": _scores(results),
        "review.csv": _review(results),
        "marks.json": _as_json(title, results),
        **pages,
    }


def _page_name(student: str) -> str:
    """Ids that differ never share a name, even where file names ignore case."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_]{0,39}", student) and not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", student):
        return f"feedback/{student}.html"
    safe = re.sub(r"\W", "_", student)[:40]
    return f"feedback/{safe}-{hashlib.sha256(student.encode()).hexdigest()[:8]}.html"


def _scores(results: Sequence[Result]) -> bytes:
    numbers = [f"problem_{number}" for number in range(1, len(results[0].marks) + 1)]
    rows: list[list[str | int]] = [
        ["id", "name", "paper", "status", "score", "max_score", "to_review", *numbers, "feedback"]
    ]
    for r in results:
        # Whoever handed in nothing gets an empty cell, so that the instructor decides what that is worth.
        points: list[str | int] = [sum(mark.points for mark in marks) if r.is_present else "" for marks in r.marks]
        score, page = (r.score, _page_name(r.id)) if r.is_present else ("", "")
        rows.append([r.id, r.name, r.paper.code, r.status, score, r.paper.points, len(r.to_review), *points, page])
    return spreadsheets.write(rows)


def _review(results: Sequence[Result]) -> bytes:
    rows: list[list[str | int]] = [["row", "id", "name", "part", "typed", "question"]]
    rows += [[r.row, r.id, r.name, name, mark.typed, mark.message] for r in results for name, mark in r.to_review]
    return spreadsheets.write(rows)


def _as_json(title: str, results: Sequence[Result]) -> bytes:
    students = [
        {
            "id": result.id,
            "name": result.name,
            "paper": result.paper.code,
            "status": result.status,
            "score": result.score if result.is_present else None,
            "max_score": result.paper.points,
            "parts": [
                {
                    "part": name,
                    "typed": m.typed,
                    "status": m.status,
                    "score": m.points,
                    "mistake": m.slip,
                    "message": m.message if m.status == "review" else to_plain(m.message),
                }
                for name, m in result.named_marks
            ],
        }
        for result in results
    ]
    return as_json.dumps({"title": title, "students": students})


def overview(results: Sequence[Result]) -> list[str]:
    present = [result for result in results if result.is_present]
    mean = sum(result.score for result in present) / max(1, len(present))
    words = _("Marked {count} of {total} papers. The mean is {mean:.1f} of {max_score} points.")
    lines = [words.format(count=len(present), total=len(results), mean=mean, max_score=results[0].paper.points)]
    if absent := [result.id for result in results if not result.is_present]:
        lines.append(_("No answers, and so no score: {ids}").format(ids=first_few(absent)))
    return lines + _commonest_mistakes(present)


def _commonest_mistakes(results: Sequence[Result]) -> list[str]:
    students: Counter[tuple[str, str]] = Counter()
    for result in results:
        students.update(sorted({(mark.slip, mark.message) for _name, mark in result.named_marks if mark.slip}))
    lines = [f"{count:>5}  {labelled(slip, to_plain(message))}" for (slip, message), count in students.most_common(5)]
    return [_("The commonest mistakes, by number of students:"), *lines] if lines else []
