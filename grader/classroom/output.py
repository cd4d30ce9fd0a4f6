"""Writes a class's pages and sheets from its stored results. A file that a person has edited is set aside, not lost."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from grader.classroom import feedback_zip, gradebook, lms_files, override_checks, overrides, pages, review
from grader.classroom.batch import Batch
from grader.classroom.enrolment import label
from grader.classroom.handins import ReviewItem
from grader.classroom.lateness import Lateness
from grader.classroom.lessons import Lesson, Lessons
from grader.classroom.marks import Statistics, StudentMark, columns, mark_of, statistics
from grader.classroom.similar import files as similar
from grader.classroom.store import FILE, ClassStore
from grader.classroom.work import Work
from grader.classroom.written import marking, rendering, sheet
from grader.errors import InputError
from grader.language import _
from grader.records import Report
from grader.reports import page, plain_text
from grader.storage import spreadsheets
from grader.storage.outputs import Folder
from grader.storage.zipping import zipped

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
    written: list[marking.Progress]
    returned: Mapping[str, feedback_zip.Entry]  # This says what feedback.zip is to hold, by page.
    similar_pairs: int = 0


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
    written: marking.WrittenMarking
    assignment: lms_files.Assignment
    feedback: str
    no_imports: ReviewItem | None  # This says why no mark may go to an LMS.
    to_check: list[ReviewItem] = field(default_factory=list)

    def reports(self) -> Iterator[tuple[StudentMark, Report]]:
        names = pages.names([student.person.id for student in self.batch.students])
        for name, (student, report) in zip(names, self.batch.reports(), strict=True):
            report = self.written.entries.applied(student.person.id, report)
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
        imports, returned = self._imports(marks)
        sheets = {
            gradebook.NAME: gradebook.sheet(marks, maxima),
            gradebook.CHANGES: gradebook.changes_sheet(changes),
            **imports.files,
        }
        written = self.written.progress()
        all_pages = {CLASS_PAGE, *(mark.page for mark in marks), *(question.page for question in written)}
        self._write(sheets.items(), tidy=True, keep={TO_CHECK, *similar.NAMES, *all_pages})
        if written and changed is None:
            self._write(self.written.pages(self.assignment.title))

        figures = statistics(marks, maxima)
        summary = ClassSummary(
            marks, points, figures, lessons.commonest_first(), imports, not before, changes, [], written, returned
        )
        unmarked = {label(mark.student.person) for mark in marks if mark.score is None}
        while True:  # These two list what was set aside, so they are written again if one of them was.
            about_students = sorted(
                [*self.to_check, *doubts], key=lambda review_item: review_item.about not in unmarked
            )
            summary.to_check = [*imports.to_check, *about_students]
            to_check = spreadsheets.write([ReviewItem._fields, *summary.to_check])
            if not self._write([(TO_CHECK, to_check), (CLASS_PAGE, self._class_page(summary, maxima))]):
                return summary

    def write_similar(self, summary: ClassSummary) -> ClassSummary:
        """This comes after the explanations, since a mistake that two students share is evidence."""
        found = similar.make(self.batch, self.store, self.assignment.title)
        if self._write((name, text.encode()) for name, text in found.texts.items()):
            summary = self.write(changed=())
        return replace(summary, similar_pairs=found.pairs)

    def write_feedback(self, returned: Mapping[str, feedback_zip.Entry]) -> None:
        """This comes last, when the pages have their explanations. Until then there is no stale zip to upload."""

        def files() -> Iterator[tuple[str, bytes]]:
            for mark, report in self.reports():
                if entry := returned.get(mark.page):
                    shown = self._shown(mark, report, entry.group)
                    own_page = (self.store.folder / mark.page).read_bytes
                    html = partial(self._page, mark, shown) if entry.group else own_page
                    yield entry.name, feedback_zip.content(entry.name, html, partial(plain_text.whole, shown))

        if returned:
            self._write([(feedback_zip.NAME, zipped(files()))])

    def _imports(self, marks: Sequence[StudentMark]) -> tuple[lms_files.LmsImports, dict[str, feedback_zip.Entry]]:
        if self.no_imports:
            return lms_files.LmsImports(to_check=[self.no_imports]), {}
        layouts = {source.layout for source in self.store.sources().values()}
        imports = lms_files.make([mark.for_lms for mark in marks], self.assignment, layouts)
        if waiting := [mark.unmarked for mark in marks if mark.unmarked]:
            message = _(
                "Written answers that are still unmarked: {answers}. Students who are left out of the grades to import "
                "until theirs are marked: {students}. Their feedback says that their mark is not final. Mark the "
                "answers here or in {folder}/, and run this again."
            )
            words = message.format(answers=sum(waiting), students=len(waiting), folder=marking.FOLDER)
            imports.to_check.insert(0, ReviewItem(sheet.NAME, words))
        return imports, feedback_zip.plan([mark.for_feedback for mark in marks], imports)

    def _pages(
        self, marks: list[StudentMark], doubts: list[ReviewItem], lessons: Lessons, changed: Collection[Work] | None
    ) -> Iterator[tuple[str, bytes]]:
        """Adds to `marks`, `doubts` and `lessons` as it goes."""
        for mark, report in self.reports():
            student, held = mark.student, mark.held
            shown = self._shown(mark, report)
            marks.append(mark._replace(comment=plain_text.brief(shown)))
            lessons.add(mark, report)
            doubts += [
                ReviewItem(label(student.person), one) for one in review.doubts(student, report, mark.final, held)
            ]
            if changed is None or student.work in changed:
                yield mark.page, self._page(mark, shown)

    def _shown(self, mark: StudentMark, report: Report, title: str = "") -> Report:
        is_open = mark.held or mark.unmarked
        remarks = [_("This mark is not final: your instructor has yet to look at your work.")] if is_open else []
        shown = replace(report, title=title or label(mark.student.person), remarks=[*report.remarks, *remarks])
        return shown.limited_to(self.feedback)

    def _page(self, mark: StudentMark, shown: Report) -> bytes:
        code = pages.code_of(mark.student.work, self.store.file) if mark.student.work else []
        return page.render(shown, code, rendering.answers(shown)).encode()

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
