"""Writes a class's pages and sheets from its stored results. A file that a person has edited is set aside, not lost."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.classroom import gradebook, lms_files, override_checks, overrides, pages, review
from grader.classroom.batch import Batch
from grader.classroom.enrolment import label
from grader.classroom.handins import ReviewItem
from grader.classroom.lateness import Lateness
from grader.classroom.lessons import Lesson, Lessons
from grader.classroom.marks import Statistics, StudentMark, columns, mark_of, statistics
from grader.classroom.store import FILE, ClassStore
from grader.classroom.work import Work
from grader.errors import InputError
from grader.language import _
from grader.records import Report
from grader.reports import page
from grader.storage import spreadsheets
from grader.storage.outputs import Folder

CLASS_PAGE, TO_CHECK = "class.html", "to-check.csv"


@dataclass
class ClassSummary:
    marks: list[StudentMark]
    max_score: float
    statistics: Statistics | None
    lessons: list[Lesson]  # The commonest comes first.
    imports: lms_files.LmsImports
    is_first: bool  # There are no earlier marks to compare with.
    changes: list[gradebook.MarkChange]
    to_check: list[ReviewItem]


def check_is_free(folder: Path, sources: Sequence[Path]) -> None:
    if folder.resolve() in map(Path.resolve, sources) or (folder.exists() and not folder.is_dir()):
        raise InputError(_("--output needs a folder of its own."))
    if not (folder / FILE).exists():
        for name in (pages.FOLDER, CLASS_PAGE, TO_CHECK, gradebook.NAME, gradebook.CHANGES, *lms_files.NAMES):
            if (folder / name).exists():
                raise InputError(_("{path} is there already. Choose a new folder.").format(path=folder / name))


@dataclass
class ResultsWriter:
    batch: Batch
    store: ClassStore
    overrides: overrides.Overrides
    lateness: Mapping[str, Lateness]  # This is by student, for those who handed in.
    assignment: lms_files.Assignment
    feedback: str
    no_imports: ReviewItem | None  # This says why no mark may go to an LMS.
    to_check: list[ReviewItem] = field(default_factory=list)

    def reports(self) -> Iterator[tuple[StudentMark, Report]]:
        names = pages.names([student.person.id for student in self.batch.students])
        for name, (student, report) in zip(names, self.batch.reports(), strict=True):
            mark = mark_of(student, report, self.overrides, self.lateness.get(student.person.id, Lateness()), name)
            yield mark, mark.applied_to(report)

    def write(self, changed: Collection[Work] | None = None) -> ClassSummary:
        """If `changed` is given, the pages of all other work are up to date."""
        marks: list[StudentMark] = []
        doubts: list[ReviewItem] = []
        lessons = Lessons()
        self._write(self._pages(marks, doubts, lessons, changed))
        doubts += override_checks.doubts(
            ((m.student.person.id, label(m.student.person), m.final) for m in marks), self.store
        )
        maxima = {result.id: result.max_score for result in self.batch.grader.absent().exercises}
        points, before = self.assignment.points, self.store.totals()
        changes = gradebook.changes(before, gradebook.totals(marks, points)) if before else []
        imports = lms_files.make([mark.for_lms for mark in marks], self.assignment)
        if self.no_imports:
            imports = lms_files.LmsImports(to_check=[self.no_imports])
        sheets = {
            gradebook.NAME: gradebook.sheet(marks, maxima),
            gradebook.CHANGES: gradebook.changes_sheet(changes),
            **imports.files,
        }
        self._write(sheets.items(), tidy=True, keep={CLASS_PAGE, TO_CHECK, *(mark.page for mark in marks)})

        figures = statistics(marks, maxima)
        summary = ClassSummary(marks, points, figures, lessons.commonest_first(), imports, not before, changes, [])
        unmarked = {label(mark.student.person) for mark in marks if mark.score is None}
        while True:  # These two list what was set aside, so they are written again if one of them was.
            about_students = sorted(
                [*self.to_check, *doubts], key=lambda review_item: review_item.about not in unmarked
            )
            summary.to_check = [*imports.to_check, *about_students]
            to_check = spreadsheets.write([ReviewItem._fields, *summary.to_check])
            if not self._write([(TO_CHECK, to_check), (CLASS_PAGE, self._class_page(summary, maxima))]):
                return summary

    def _pages(
        self, marks: list[StudentMark], doubts: list[ReviewItem], lessons: Lessons, changed: Collection[Work] | None
    ) -> Iterator[tuple[str, bytes]]:
        """Adds to `marks`, `doubts` and `lessons` as it goes."""
        for mark, report in self.reports():
            student, held = mark.student, mark.held
            marks.append(mark)
            lessons.add(mark, report)
            doubts += [
                ReviewItem(label(student.person), one) for one in review.doubts(student, report, mark.final, held)
            ]
            if changed is not None and student.work not in changed:
                continue
            remarks = [_("This mark is not final: your instructor has yet to look at your work.")] if held else []
            shown = replace(report, title=label(student.person), remarks=[*report.remarks, *remarks])
            code = pages.code_of(student.work, self.store.file) if student.work else []
            yield mark.page, page.render(shown.limited_to(self.feedback), code).encode()

    def _class_page(self, summary: ClassSummary, maxima: dict[str, float]) -> bytes:
        values = {"title": self.assignment.title, "isolation": self.batch.grader.level, "label": label}
        template = page.TEMPLATES.get_template(CLASS_PAGE)
        return template.render(**values, **vars(summary), columns=columns(summary.marks, maxima)).encode()

    def _write(self, files: Iterable[tuple[str, bytes]], tidy: bool = False, keep: Collection[str] = ()) -> bool:
        """Tells whether an edited file was set aside."""
        copies = Folder(self.store.folder, "class", "set aside").write(files, tidy, keep)
        message = _("It had been edited, and is kept as {copy}. To change a mark for good, use {overrides}.")
        for name, copy in copies.items():
            self.to_check.append(ReviewItem(name, message.format(copy=copy, overrides=overrides.NAME)))
        return bool(copies)
