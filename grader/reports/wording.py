"""The words and number layouts that the terminal and the page share."""

from __future__ import annotations

from typing import Any

from grader.language import _, labelled, listed
from grader.records import Example, ExerciseResult, Report, Status, total
from grader.values.show import TextSpan, digits_to_tell_apart, show, spans

_MAX_OUTPUT_LINES = 4
_MAX_OUTPUT_WIDTH = 72
_COSTLY = ("file_not_read", "other_version")


def status_word(status: Status) -> str:
    return {
        "passed": _("passed"),
        "failed": _("failed"),
        "error": _("error"),
        "timeout": _("timed out"),
        "todo": _("to do"),
        "missing": _("missing"),
        "grader_error": _("not graded"),
        "needs_marking": _("needs marking"),
    }[status]


def verdict(result: ExerciseResult) -> str:
    """A written answer that lacks half a point has not failed."""
    return _("marked") if result.written and result.status in ("passed", "failed") else status_word(result.status)


def points(result: ExerciseResult) -> str:
    return f"{'?' if result.awaits_marking else result.score}/{result.max_score}"


def status_class(status: Status) -> str:
    """Returns the class that colours it on a page."""
    return {"passed": "good", "todo": "faint", "missing": "faint", "needs_marking": "faint"}.get(status, "bad")


def isolation_words(level: str) -> str:
    return _("run in a sandbox") if level == "sandbox" else _("run in a separate process, without a sandbox")


def outcome(report: Report) -> str:
    if report.exit_code == 3:
        return _("The grader failed, so there is no mark")
    tested = [one for one in report.exercises if not one.written or one.status in ("todo", "missing")]
    passed = sum(result.status == "passed" for result in tested)
    waiting = [result.max_score for result in report.exercises if result.awaits_marking]
    message = _("{score}/{max_score} points, {passed} of {count} passed")
    words = message.format(score=report.score, max_score=report.max_score, passed=passed, count=len(tested))
    return words + _("; ") + to_be_marked(total(waiting)) if waiting else words


def to_be_marked(waiting: float) -> str:
    return _("points still to be marked by hand: {points}").format(points=waiting)


def overview(report: Report) -> str:
    """Returns all that is about the submission as a whole."""
    heading = outcome(report) + _(" ({aside})").format(aside=isolation_words(report.isolation))
    return "\n".join([heading, *warnings(report), *(note.message for note in report.notes if note.id not in _COSTLY)])


def warnings(report: Report) -> list[str]:
    """Returns what may have cost points, though it is about no one exercise."""
    lines = [note.message for note in report.notes if note.id in _COSTLY]
    lines += [labelled(one.id, one.summary) for one in report.exercises if one.awaits_marking and one.summary]
    if all(result.status == "missing" for result in report.exercises):
        files = listed(dict.fromkeys(result.chapter for result in report.exercises))
        lines.append(_("None of the functions was found. They belong in: {files}").format(files=files))
    return lines


def headline(result: ExerciseResult) -> str:
    messages = (cause.message for cause in result.causes if cause.message)
    return next(messages, result.summary.split("\n")[0] or status_word(result.status))


def needs_explaining(result: ExerciseResult) -> bool:
    evidence = result.summary or result.causes or result.example or failed_checks(result)
    return result.status not in ("passed", "needs_marking") and bool(evidence)


def failed_checks(result: ExerciseResult) -> list[str]:
    """Returns none if all failed, since their names then tell nothing."""
    return [check.name for check in result.checks if not check.score] if result.score else []


def drill_advice(result: ExerciseResult) -> str:
    message = _("NumPy drill for this: {drills}. Get it with `grade init ../drills --course arrays`.")
    return message.format(drills=listed(f"`{drill}`" for drill in result.drills))


def start_of(output: str) -> str:
    lines = output.strip("\n").split("\n")
    shown = [line if len(line) <= _MAX_OUTPUT_WIDTH else line[: _MAX_OUTPUT_WIDTH - 3] + "..." for line in lines]
    if len(shown) > _MAX_OUTPUT_LINES:
        shown[_MAX_OUTPUT_LINES:] = ["..."]
    return "\n".join(shown)


def grouped_notes(report: Report) -> list[tuple[str, str]]:
    """Returns each note once, with the exercises that it is about."""
    about: dict[str, list[str]] = {}
    for result in report.exercises:
        for note in result.notes:
            about.setdefault(note.message, []).append(result.id)
    return [(listed(ids), message) for message, ids in about.items()] + [
        ("", n.message) for n in report.notes if n.id not in _COSTLY
    ]


def digits_for(example: Example) -> int:
    return digits_to_tell_apart(example.actual, example.expected, example.wrong)


def rows_of(value: Any, wrong: Any = None, digits: int = 4) -> list[list[TextSpan]] | None:
    """A matrix as its rows. None for a value of any other shape."""
    is_matrix = isinstance(value, list) and value and all(isinstance(row, list) and row for row in value)
    if not is_matrix or isinstance(value[0][0], list):
        return None
    return [
        [TextSpan(show(number, digits), bool(wrong and wrong[i][j])) for j, number in enumerate(row)]
        for i, row in enumerate(value)
    ]


def pieces_of(value: Any, wrong: Any = None, digits: int = 4) -> list[TextSpan]:
    """Writes one of an example's values on one line, in pieces so that the wrong numbers can be marked."""
    return [TextSpan(value)] if isinstance(value, str) else list(spans(value, wrong, digits))
