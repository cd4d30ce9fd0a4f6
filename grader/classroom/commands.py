"""Does the work of `grade class`: takes in the sources, checks all that was given, grades, and writes the results."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.authoring import Course
from grader.catalog.dependencies import files_used, secret_paths
from grader.catalog.loading import load_any_course
from grader.catalog.selection import BUILT_IN
from grader.catalog.student_work import without_old_copies
from grader.classroom import (
    changed_ids,
    editions,
    enrolment,
    gradebook,
    lms_files,
    output,
    overrides,
    owners,
    terminal,
    timings,
    upgrade,
)
from grader.classroom.batch import Batch
from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.handins import ReviewItem
from grader.classroom.lateness import LateRule
from grader.classroom.settings import (
    LATE_RULE,
    ClassSettings,
    Encodings,
    keep_copies,
    own_sheet,
    remembered_file,
    remembered_roster,
)
from grader.classroom.sources import ClassSources
from grader.classroom.store import ClassStore
from grader.classroom.submission_grader import SubmissionGrader, course_and_exercises
from grader.classroom.work import files_of, work_for
from grader.classroom.written import sheet as written_sheet
from grader.classroom.written.marking import WrittenMarking
from grader.diagnosis.evidence import FindLines
from grader.errors import InputError
from grader.language import _, current_language, listed, use_language
from grader.problems.parallel import cores
from grader.sandbox import probe
from grader.sandbox.processes import Sandbox
from grader.storage.outputs import locked
from grader.storage.roster import Roster
from grader.text import say, warn


@dataclass(frozen=True, kw_only=True)
class ClassRequest:
    sources: Sequence[Path]
    forget: Sequence[Path]
    folder: Path
    settings: ClassSettings  # These are only the ones that were given now.
    layout: str | None
    encoding: str | None
    jobs: int | None
    find_lines: FindLines
    allow_unconfined: bool


def grade_class(request: ClassRequest, sandbox: Sandbox) -> int:
    """Returns the exit code."""
    if sandbox.settled_level() != "sandbox" and not request.allow_unconfined:
        raise _no_sandbox()
    output.check_is_free(request.folder, request.sources)
    store = ClassStore(request.folder)
    with locked(store.path.parent), contextlib.ExitStack() as cleanup:
        settings, writer = _prepare(request, store, sandbox)
        cleanup.callback(writer.batch.pool.close)
        sandbox.close()  # Each grading process starts its own.
        say(_describe(settings, writer))
        count = writer.batch.mark()
        writer.to_check += writer.written.update()
        if settings.pages:
            upgrade.check_limits(store, settings, writer.reports())
            writer.to_check += upgrade.take_over_files(store, settings)
            settings = replace(settings, pages="")
        summary = writer.write()
        if summary.imports.makes_new_assignment:
            settings = replace(settings, canvas_points=writer.assignment.points_if_new)
        store.put_settings(settings.as_text())
        layouts = listed(dict.fromkeys(source.layout for source in store.sources().values()))
        message = _("Marks are written. Students: {students} ({layout}). Newly graded: {count}.")
        say(message.format(students=len(summary.marks), layout=layouts, count=count))
        explained = writer.batch.explain(request.find_lines)
        writer.batch.pool.close()  # What follows needs their memory.
        if explained:
            summary = writer.write(explained)
        summary = writer.write_similar(summary)
        writer.write_feedback(summary.returned)
        # This comes last, so that a run which is cut short leaves its changes for the next one to list.
        store.put_noted("totals", gradebook.totals(summary.marks, summary.max_score))
    terminal.print_summary(summary, request.folder, sandbox.level)
    return 3 if any(mark.status == "grader_error" for mark in summary.marks) else 0


def _no_sandbox() -> InputError:
    message = _(
        "There is no sandbox here, so students' code could read and change your files. On macOS and Windows, "
        "grade in a container:\n\n{recipe}\n\nTo go on without a sandbox, add --allow-unconfined. Inside the "
        "container that puts only the mounted folder at risk."
    )
    recipe = [
        "grade export container --output box",
        "docker build -t gradlings box",
        'docker run --rm --network none -v "${PWD}:/class" gradlings class SOURCE --output DIR',
    ]
    return InputError(message.format(recipe="\n".join(f"    {line}" for line in recipe)))


def _prepare(request: ClassRequest, store: ClassStore, sandbox: Sandbox) -> tuple[ClassSettings, output.ResultsWriter]:
    settings = _settings(request.settings, store)
    course = load_any_course(settings.course)
    if not course.editions and not request.settings.edition:
        settings = replace(settings, edition=None)
    course_and_exercises(settings)  # A slip in --only or --edition is told before anything is stored.
    rule = LateRule.of(settings)
    encodings = Encodings(request.encoding, store.noted("encodings", str))
    people = remembered_roster(settings.roster, store, encodings, is_given=bool(request.settings.roster))

    class_sources = ClassSources(store, list(dict.fromkeys(one.file for one in course.every_chapter)))
    for path in request.forget:
        class_sources.forget(path)
    for path in request.sources:
        class_sources.add(path, request.layout, request.encoding)
    if not class_sources.sources:
        raise InputError(_("Give a SOURCE: an LMS's download, or a folder of students."))
    to_check = [item for source in class_sources.sources.values() for item in source.to_check]
    owners_file = own_sheet(store, enrolment.OWNERS, owners.BLANK)
    last_run = changed_ids.last_run(store, class_sources.work)
    students = owners.enrol(owners_file, encodings.of(owners_file), class_sources.work, people, last_run, to_check)
    for student in students:
        enrolment.choose_work(student, store.file, to_check)
    if settings.pages:
        upgrade.check_nothing_is_lost(store, settings, students)

    if not settings.edition:
        settings = replace(settings, edition=editions.decide(course, settings.only, _texts(course, students, store)))
    to_check += editions.strays(course, settings.only, settings.edition, _texts(course, students, store))
    course_files = files_used(settings.course)
    private = [store.folder, *map(Path, class_sources.sources), *secret_paths(settings.course, course_files)]
    exposed = _exposed(sandbox, private)
    grader = SubmissionGrader(settings, sandbox)
    for warning in grader.grader.warnings():
        warn(warning)
    by_hand = Path(settings.overrides) if settings.overrides not in ("", overrides.NAME) else None
    by_hand = by_hand or own_sheet(store, overrides.NAME, overrides.BLANK)
    ids, known = changed_ids.ClassIds(students, last_run), [exercise.id for exercise in course.exercises]
    set_by_hand = overrides.read(by_hand, encodings.of(by_hand), ids, known, due=rule.due, zone=rule.zone)
    sheets_of_times = [timings.in_roster(people, students, ids, rule)]
    if settings.times:
        file = remembered_file(settings.times, "times", store, is_given=bool(request.settings.times))
        sheets_of_times.insert(0, timings.in_file(file, encodings.of(file), students, ids, rule, settings.title))

    marked_sheets = {path: encodings.of(path) for path in written_sheet.paths(store.folder)}

    # All is in order. Until here, an error has left the class as it was.
    ids.save(store)
    store.put_noted("encodings", encodings.used)
    store.put_noted("sources", class_sources.sources)
    enrolment.find_stale_drafts(students, store)
    store.put_settings(settings.as_text())
    keep_copies(settings, store)
    timed = timings.of_class(students, sheets_of_times, set_by_hand, rule, store, to_check)
    points = grader.absent().max_score
    digest = grader.digest(course_files, is_exposed=exposed is not None)
    mark_schemes = {one.id: one.mark_scheme for one in course.assignment.questions} if course.assignment else {}
    batch = Batch(grader, digest, students, store, request.jobs or cores())
    writer = output.ResultsWriter(
        batch=batch,
        store=store,
        overrides=set_by_hand,
        lateness={id: rule.assess(timing, points) for id, timing in timed.items()},
        written=WrittenMarking(batch, store, marked_sheets, settings.names == "hidden", mark_schemes),
        assignment=_assignment(settings, course, points, people),
        feedback=course.policy.feedback,
        no_imports=exposed,
        to_check=to_check,
    )
    return settings, writer


def _settings(given: ClassSettings, store: ClassStore) -> ClassSettings:
    stored = ClassSettings.from_text(store.settings(), store.folder)
    settings = stored.updated(given)
    if language := settings.language or upgrade.language_of(store):
        use_language(language)
    if not stored.course:
        settings = upgrade.recover(store, settings)
    if not given.course and stored.course not in ("", *BUILT_IN) and not Path(stored.course).exists():
        message = _("This class is graded with the course {path}, which is gone. Give its new place as --course.")
        raise InputError(message.format(path=stored.course))
    return replace(settings, course=settings.course or "basics", language=current_language())


def _texts(
    course: Course, students: Sequence[EnrolledStudent], store: ClassStore
) -> Iterator[tuple[str, dict[str, str]]]:
    for student in students:
        files = files_of(student.work.load_files(store.file) if student.work else [], {}, "")
        if sources := work_for(course, files).graded:
            yield student.person.id, without_old_copies(course, sources)


def _exposed(sandbox: Sandbox, private: Sequence[Path]) -> ReviewItem | None:
    """Where there is no sandbox, marks count only if students' code cannot read the answers or each other."""
    found = probe.exposed(sandbox, filter(Path.exists, private))
    if not found:
        return None
    message = _(
        "Not written: there is no sandbox here, and students' code could read the answers or each other's work in "
        "{folders}. For marks that count, grade on Linux 5.13 or later, or as root after `chmod go-rwx` on those."
    )
    return ReviewItem(listed(lms_files.NAMES), message.format(folders=listed(map(str, probe.outermost_folders(found)))))


def _assignment(settings: ClassSettings, course: Course, points: float, people: Roster | None) -> lms_files.Assignment:
    title = settings.title or course.name
    return lms_files.Assignment(
        title=title,
        points=points,
        out_of=settings.out_of,
        is_title_ours=title in BUILT_IN and not settings.title,
        points_if_new=settings.canvas_points or points,
        roster=people,
        is_title_given=bool(settings.title),
    )


def _describe(settings: ClassSettings, writer: output.ResultsWriter) -> str:
    """Says how the class is graded, since much of that may be remembered rather than given."""
    shown = ("course", "only", "edition", "timeout", "memory", "out_of", *LATE_RULE)
    flags = " ".join(f"--{name.replace('_', '-')} {text}" for name, text in settings.as_text().items() if name in shown)
    count = sum(student.work is not None for student in writer.batch.students)
    message = _("Submissions: {count}, each out of {points}, with {flags}")
    return message.format(count=count, points=writer.assignment.points, flags=flags)
