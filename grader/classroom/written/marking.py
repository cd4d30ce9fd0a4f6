"""Brings a class's written answers and their marks together, and makes what the markers work with."""

from __future__ import annotations

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from grader.classroom import pages
from grader.classroom.batch import Batch
from grader.classroom.enrolment import label
from grader.classroom.handins import ReviewItem
from grader.classroom.store import ClassStore
from grader.classroom.written import rendering, sheet
from grader.classroom.written.entries import Entries, Entry
from grader.classroom.written.hiding import without_name
from grader.errors import InputError
from grader.language import _
from grader.records import AnswerPart, ExerciseResult
from grader.reports import page
from grader.storage.disk import write_file

FOLDER = "written"


class Progress(NamedTuple):
    exercise: str
    page: str
    answers: int
    unmarked: int


class _Card(NamedTuple):
    """A card shows one answer, which several students may have given word for word and been marked alike for."""

    answer: Markup
    remark: str
    entries: list[Entry]


class WrittenMarking:
    def __init__(
        self,
        batch: Batch,
        store: ClassStore,
        encodings: Mapping[Path, str | None],
        hides_names: bool,
        mark_schemes: Mapping[str, str],
    ) -> None:
        """`encodings` has each sheet of marks."""
        self._batch, self._store, self._encodings = batch, store, encodings
        self._hides_names, self._mark_schemes = hides_names, mark_schemes
        self._people = {student.person.id: student.person for student in batch.students}
        self._questions = [result for result in batch.grader.absent().exercises if result.written]
        self._pages = pages.names([question.id for question in self._questions], FOLDER)
        self.entries = Entries(store)

    def update(self) -> list[ReviewItem]:
        """Reads the sheets and writes written.csv, with no slow work between, since a person may save it meanwhile."""
        if not self._questions and not self.entries.by_code:
            return []
        self.entries.take_in(self._batch.reports(), self._people)
        marks, path = sheet.MarkingSheet(self.entries, self._store), self._store.folder / sheet.NAME
        marks.read({one: self._encodings.get(one) for one in sheet.paths(self._store.folder)})
        message = _(
            "The answer to {id}, or its points, changed after it was marked. The mark of {score} still counts. "
            "In {sheet}, give another, or clear the row's status to confirm it."
        )
        to_check = [
            ReviewItem(self._label(entry), message.format(id=entry.exercise, score=entry.score, sheet=sheet.NAME))
            for entry in self._in_order()
            if entry.state == "changed"
        ]
        content = marks.content(self._in_order(), self._shown)
        try:
            if not path.is_file() or path.read_bytes() != content:
                write_file(path.resolve(), content)
        except InputError as error:
            to_check.append(ReviewItem(sheet.NAME, _("Its marks count, but it lacks any new answers.") + f" {error}"))
        return to_check

    def progress(self) -> list[Progress]:
        counts = Counter((entry.exercise, entry.state == "needs_marking") for entry in self.entries if entry.is_graded)
        return [
            Progress(
                question.id, name, counts[question.id, False] + counts[question.id, True], counts[question.id, True]
            )
            for question, name in zip(self._questions, self._pages, strict=True)
        ]

    def pages(self, title: str) -> Iterator[tuple[str, bytes]]:
        """The results are read again for each question, since all of a class's pictures might not fit in memory."""
        progress, script = self.progress(), page.TEMPLATES.get_template("written.js").render()
        script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        for question, name in zip(self._questions, self._pages, strict=True):
            html = page.TEMPLATES.get_template("written.html").render(
                title=title,
                question=question,
                file_name=Path(name).stem,
                prompt=rendering.prompt(question.written.prompt if question.written else ""),
                mark_scheme=rendering.prose(self._mark_schemes.get(question.id, "")),
                cards=self._cards(question),
                progress=progress,
                label=self._label,
                ref=sheet.ref,
                script=Markup(script),
                script_hash=f"sha256-{script_hash}",  # No other script may run.
            )
            yield name, html.encode()

    def _cards(self, question: ExerciseResult) -> list[_Card]:
        results = {
            student.person.id: result
            for student, report in self._batch.reports()
            for result in report.exercises
            if result.id == question.id
        }
        cards: dict[object, _Card] = {}
        for entry in self._in_order():
            if entry.exercise != question.id or not entry.is_graded:
                continue
            result = results[entry.student]
            parts = [self._part(part, entry) for part in result.written.parts] if result.written else []
            remark = "" if parts else _("Left blank.") if entry.is_blank else _("There is no answer in the notebook.")
            remark = remark if self._hides_names else result.summary or remark  # A summary names the student's file.
            # A task with no answer here was done elsewhere, by each student in their own way.
            same = (*parts, entry.state, *entry.typed.values()) if parts or entry.is_blank else entry.code
            cards.setdefault(same, _Card(rendering.parts(parts), remark, [])).entries.append(entry)
        return list(cards.values())

    def _in_order(self) -> list[Entry]:
        """The sheet and the pages have the same order. Those who left the class are kept only if they were marked."""
        questions = {question.id: place for place, question in enumerate(self._questions)}
        places = {} if self._hides_names else {id: place for place, id in enumerate(self._people)}
        kept = [entry for entry in self.entries if entry.student in self._people or any(entry.typed.values())]
        return sorted(
            kept,
            key=lambda e: (not e.is_graded, questions.get(e.exercise, 0), e.exercise, places.get(e.student, 0), e.code),
        )

    def _shown(self, entry: Entry) -> tuple[str, str, str]:
        person = self._people.get(entry.student)
        if self._hides_names:
            return entry.code, "", without_name(entry.excerpt, person) if person else ""
        return entry.student, person.name if person else "", entry.excerpt

    def _part(self, part: AnswerPart, entry: Entry) -> AnswerPart:
        if not self._hides_names or part.kind == "picture":
            return part
        return part._replace(text=without_name(part.text, self._people[entry.student]))

    def _label(self, entry: Entry) -> str:
        return entry.code if self._hides_names else label(self._people[entry.student])
