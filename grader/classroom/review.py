"""What a person has to look at in one student's result: marks that are held back, and zeros that they may rescue."""

from __future__ import annotations

from collections.abc import Iterator

from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.final_mark import FinalMark
from grader.language import _, first_few, labelled, listed
from grader.records import ExerciseResult, Report
from grader.submissions.notes import PASSED_OVER

NO_CODE = "no_code"
# Each of these costs a whole exercise, though the mathematics in it may be right.
_TRIVIAL_ERRORS = ("SyntaxError", "IndentationError", "TabError", "ModuleNotFoundError", "ImportError", "NameError")
_TRIVIAL_MISTAKES = ("returns_nothing", "results_swapped", "results_miscounted")
_NOTES_TO_CHECK = ("file_not_read", "other_version", PASSED_OVER)
_TEXT_ENDINGS = (".txt", ".rtf", ".doc", ".docx", ".odt")
_NOT_CODE = ("readme", "requirements", "licen", "makefile")
_FILES_SHOWN = 5


def reason_to_hold(student: EnrolledStudent, report: Report, final: FinalMark) -> str:
    """Says why the mark must not reach the LMS. It is empty if it may, as it does once an override has settled it."""
    if student.work is None or "" in final.fixed:
        return ""
    if student.person.has_only_draft and not final.has_own_score:
        return _("Moodle has it as a draft that was never submitted.")
    if student.has_stale_draft and not final.has_own_score:
        return _("It was a draft when it was downloaded. Download it again, under a new name.")
    if all(result.status == "passed" or result.id in final.fixed for result in report.exercises):
        return ""
    absent = [result for result in report.exercises if result.status in ("missing", "todo")]
    unread = [note.message for note in report.notes if note.id == "file_not_read"]
    if unread and (absent or not student.was_mended):
        return " ".join(unread[:_FILES_SHOWN])
    others, code = student.work.others, [path for path, _digest in student.work.files]
    if not others and not code:
        return _("It holds no file.")
    if len(absent) == len(report.exercises) and (others or any(note.id == NO_CODE for note in report.notes)):
        return _("None of the functions was found in: {files}").format(files=first_few([*others, *code], _FILES_SHOWN))
    if named := [path for path in others if any(_may_hold(path, result) for result in absent)]:
        message = _("Some functions are missing, and these files were not read: {files}")
        return message.format(files=first_few(named, _FILES_SHOWN))
    return ""


def doubts(student: EnrolledStudent, report: Report, final: FinalMark, held: str) -> Iterator[str]:
    if student.work is None:
        if not final.is_excused:
            yield _("Missing: nothing was handed in.")
        return
    if held:
        message = _("Held out of the files to import, with {score} points as it is. {reason}")
        advice = "" if final.deduction is None else " " + _("An override of the total releases it.")
        yield message.format(reason=held, score=final.score) + advice
    yield from dict.fromkeys(result.summary for result in report.exercises if result.status == "grader_error")
    if held or "" in final.fixed:
        return
    yield from (note.message for note in report.notes if note.id in _NOTES_TO_CHECK)
    zeros = [result for result in report.exercises if result.score == 0 and result.id not in final.fixed]
    missing = [result for result in zeros if result.status == "missing"]
    if len(missing) == len(report.exercises):
        files = first_few([path for path, _digest in student.work.files], _FILES_SHOWN)
        yield _("None of the functions was found in: {files}").format(files=files)
    elif missing and student.work.others:
        message = _("Some functions are missing, and these files were not read: {files}")
        yield message.format(files=first_few(student.work.others, _FILES_SHOWN))
    if missing:
        yield from (note.message for note in report.notes if note.id == "syntax_error")
    causes: dict[str, list[str]] = {}
    for result in zeros:
        if cause := _cause_to_rescue(result):
            causes.setdefault(cause, []).append(result.id)
    for cause, ids in causes.items():
        yield labelled(_("0 for {ids}").format(ids=listed(ids)), cause)


def _may_hold(path: str, absent: ExerciseResult) -> bool:
    """Tells whether a file that we cannot read may be where the student wrote that exercise."""
    name = path.rpartition("/")[2].casefold()
    is_text = ("." not in name or name.endswith(_TEXT_ENDINGS)) and not name.startswith(_NOT_CODE)
    return _stem(path) in (_stem(absent.chapter), absent.id.casefold()) or (is_text and absent.status == "missing")


def _cause_to_rescue(result: ExerciseResult) -> str:
    if result.status in ("missing", "timeout"):
        return result.summary
    if result.status == "error" and (result.summary.startswith(_TRIVIAL_ERRORS) or not result.traceback):
        return result.summary.replace("\n", " ")
    return next((mistake.message for mistake in result.mistakes if mistake.id in _TRIVIAL_MISTAKES), "")


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0].casefold()
