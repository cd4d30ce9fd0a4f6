"""Does the work of `grade mark`. The exam's folder remembers every download and setting, as a class's does."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom import feedback_zip, gradebook, listing, lms_files, overrides
from grader.classroom.handins import ReviewItem, Sender
from grader.classroom.settings import ClassSettings, Encodings, in_two_files, keep_copies, own_sheet, remembered_roster
from grader.classroom.sources import ClassSources
from grader.classroom.store import ClassStore, TotalMark
from grader.classroom.work import Work
from grader.errors import InputError
from grader.exams import hand_ins, output, scheme, scripts
from grader.exams.other_keys import Keys, mark_script
from grader.exams.people import People
from grader.exams.results import Result
from grader.exams.review import doubts
from grader.language import _, use_language
from grader.problems import record, responses
from grader.problems.model import ProblemSet
from grader.problems.responses import Script
from grader.storage import outputs
from grader.storage.roster import Person, Roster, read_roster
from grader.submissions.submitted_files import kind_of
from grader.text import say

_Placed = tuple[Result, Person, Sender | None]  # It is certain who this student is in the LMS.


@dataclass(frozen=True, kw_only=True)
class MarkRequest:
    record: Path
    sources: Sequence[Path]  # Each is a response sheet, a download, or one student's file.
    forget: Sequence[Path]
    output: Path
    settings: ClassSettings  # These are only the ones that were given now.
    layout: str | None
    encoding: str | None
    format: str
    force: bool


def mark(request: MarkRequest) -> int:
    """Returns the exit code."""
    folder = outputs.Folder(request.output, "mark", outputs.if_edited(request.force))
    exam = record.load(request.record)
    use_language(request.settings.language or exam.language)  # Its questions and solutions are in that language.
    if (request.output / record.NAME).exists():
        message = _("{path} holds a problem set. Give the marks a folder of their own.")
        raise InputError(message.format(path=request.output))
    store = ClassStore(request.record.parent)
    with outputs.locked(store.path.parent):
        marked = _mark(request, exam, store)
        folder.write(output.files(marked), tidy=True)
        # This comes last, so that a run which is cut short leaves its changes for the next one to list.
        store.put_noted("totals", _totals(marked.results))
    if request.format == "json":
        sys.stdout.buffer.write(output.as_json_document(marked))
    else:
        say("\n".join(output.overview(marked, request.output)))
    return 1 if any(result.status == "review" for result in marked.results) else 0


def _mark(request: MarkRequest, exam: ProblemSet, store: ClassStore) -> output.MarkedExam:
    sheets = [path for path in request.sources if _is_sheet(path)]
    if len(sheets) > 1:
        raise InputError(_("Give one response sheet. Paste the rows of the others into it."))
    given = replace(request.settings, sheet=str(sheets[0]) if sheets else "", language="")
    settings = ClassSettings.from_text(store.settings(), store.folder).updated(given)
    encodings = Encodings(request.encoding, store.noted("encodings", str))
    sources = ClassSources(store, (), hand_ins.may_hold_answers)
    for path in request.forget:
        sources.forget(path)
    for path in request.sources:
        if path not in sheets:
            sources.add(path, request.layout, request.encoding)
    roster = remembered_roster(settings.roster, store, encodings, is_given=bool(given.roster))
    people = People(exam, _roster_of_set(exam, store.folder), roster, [work.sender for work in sources.work])
    with store.reading_files() as contents:
        handed_in = hand_ins.read(exam, sources.sources, contents, people)
    sheet, rows = _read_sheet(exam, sheets, settings, store, encodings)
    if not sources.sources and not any(row.has_answers for row in rows):
        raise InputError(_("{path} holds no answers yet. Fill it in, and save it as CSV.").format(path=sheet))
    answered, held = scripts.combined(exam, rows, handed_in)
    if not answered:
        raise InputError(_("None of those files holds answers to this set."))
    by_hand = own_sheet(store, overrides.NAME, overrides.EXAM_BLANK)
    points = scheme.read(by_hand, encodings.of(by_hand), exam.papers[0], [script.id for script in answered])

    # All is in order. Until here, an error has left the exam as it was.
    results = _results(exam, answered, held, points, people)
    to_check = [*doubts(results, store), *handed_in.to_check]
    assignment = _assignment(exam, settings, points.points, people.roster)
    placed = list(_placed(results, people, to_check))
    imports = lms_files.make(list(_grades(placed)), assignment, {source.layout for source in sources.sources.values()})
    returned = _returned(placed, sources.work, imports)
    if imports.makes_new_assignment:
        settings = replace(settings, canvas_points=assignment.points_if_new)
    store.put_noted("encodings", encodings.used)
    store.put_noted("sources", sources.sources)
    store.put_settings(replace(settings, sheet=str(sheet.resolve())).as_text())
    keep_copies(settings, store)
    before = store.totals()
    changes = gradebook.changes(before, _totals(results)) if before else None
    return output.MarkedExam(exam, results, imports, changes, [*imports.to_check, *to_check], returned)


def _is_sheet(path: Path) -> bool:
    return not path.is_dir() and kind_of(path.name) != "archive" and not listing.is_json(path)


def _read_sheet(
    exam: ProblemSet, given: Sequence[Path], settings: ClassSettings, store: ClassStore, encodings: Encodings
) -> tuple[Path, list[Script]]:
    """If none is given, the set's own sheet counts, unless it is blank and another was marked before."""
    if given:
        return given[0], responses.read_sheet(given[0], exam, encodings.of(given[0]))
    own = store.folder / responses.NAME
    if (workbook := own.with_suffix(".xlsx")).is_file():
        if own.is_file() and any(row.has_answers for row in responses.read_sheet(own, exam, encodings.of(own))):
            raise in_two_files(own, workbook)
        own = workbook
    for path in filter(Path.is_file, dict.fromkeys([own.resolve(), Path(settings.sheet)])):
        rows = responses.read_sheet(own if path == own.resolve() else path, exam, encodings.of(path))
        if any(row.has_answers for row in rows):
            return path, rows
    if settings.sheet not in ("", str(own.resolve())) and not Path(settings.sheet).exists():
        message = _("This exam was marked from {path}, which is gone. Give its new place, or {own} to do without it.")
        raise InputError(message.format(path=settings.sheet, own=own))
    return own, []


def _roster_of_set(exam: ProblemSet, folder: Path) -> Roster | None:
    """It may say more about each student than the papers do. Marking does not depend on it."""
    try:
        return read_roster(folder / exam.settings["roster"], exam.settings.get("encoding"))
    except (KeyError, InputError):
        return None


def _results(
    exam: ProblemSet, answered: Sequence[Script], held: Mapping[str, str], points: scheme.Scheme, people: People
) -> list[Result]:
    keys, results = Keys(exam.versions), []
    for script in answered:
        marks = mark_script(script.paper, script.typed)
        doubt = keys.doubt(script, marks) or held.get(script.id, "")
        person, sender = people.in_lms(script.id, script.name)
        if person and sender and person.has_only_draft:
            doubt = _("Moodle has it as a draft that was never submitted.")
        results.append(Result(script, marks, points, doubt))
    return results


def _placed(results: Sequence[Result], people: People, to_check: list[ReviewItem]) -> Iterator[_Placed]:
    found = [(result, *people.in_lms(result.script.id, result.script.name)) for result in results]
    claims = Counter(person.id for result, person, _sender in found if person and result.score is not None)
    for result, person, sender in found:
        if person and claims[person.id] <= 1:
            yield result, person, sender
        elif result.score is not None:
            to_check.append(
                ReviewItem(result.label, _("Not found on the roster for certain, so left out of the files to import."))
            )


def _grades(placed: Sequence[_Placed]) -> Iterator[lms_files.Grade]:
    for result, person, sender in placed:
        score = result.score if result.status == "marked" else None
        yield lms_files.Grade(person, score, sender.kind if sender else None, result.final.is_excused)


def _returned(placed: Sequence[_Placed], work: Sequence[Work], imports: lms_files.LmsImports) -> dict[str, str]:
    """Returns the name in feedback.zip of each page. An exam that no LMS knows of needs no zip."""
    replies: dict[Sender | None, str] = {one.sender: one.reply_to for one in sorted(work, key=lambda one: one.upload)}
    recipients = [
        feedback_zip.Recipient(person, output.page_of(result), sender, replies.get(sender, ""), result.script.id)
        for result, person, sender in placed
    ]
    if not any(one.reply_to or one.person.participant for one in recipients):
        return {}
    return {page: entry.name for page, entry in feedback_zip.plan(recipients, imports).items()}


def _assignment(
    exam: ProblemSet, settings: ClassSettings, points: float, roster: Roster | None
) -> lms_files.Assignment:
    title = settings.title or exam.title
    # Canvas does not scale marks, and may have an assignment of this name with another maximum.
    if not settings.title and not settings.out_of and not (roster and roster.canvas_assignments is not None):
        title = f"{title} (gradlings)"
    return lms_files.Assignment(
        title=title,
        points=points,
        out_of=settings.out_of,
        is_title_ours=not settings.title,
        points_if_new=settings.canvas_points or points,
        roster=roster,
        is_title_given=bool(settings.title),
    )


def _totals(results: Sequence[Result]) -> dict[str, TotalMark]:
    return {r.script.id: TotalMark(r.script.name, r.score, r.scheme.points) for r in results if r.score is not None}
