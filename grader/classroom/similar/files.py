"""Compares a class's hand-ins, and makes similar.csv and the page that shows each pair side by side."""

from __future__ import annotations

import hashlib
from array import array
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from grader.classroom.batch import Batch
from grader.classroom.enrolment import EnrolledStudent, label
from grader.classroom.similar.answers import Answer, Answers, FunctionAnswers, NotebookAnswers
from grader.classroom.similar.features import is_style
from grader.classroom.similar.pairs import Comparison, Fault, Reason, SimilarPair, faults_in
from grader.classroom.store import ClassStore
from grader.classroom.work import Contents, Work, files_of, work_for
from grader.language import _, labelled, listed
from grader.problems.parallel import mapped
from grader.records import SourceLocation
from grader.reports import page
from grader.storage import spreadsheets

SHEET, PAGE = NAMES = "similar.csv", "similar.html"
_MAX_PAIRS_SHOWN, _MAX_EXERCISES_SHOWN, _MAX_LINES_SHOWN = 100, 8, 150


class SimilarFiles(NamedTuple):
    pairs: int
    texts: dict[str, str]  # by the file's name


class _HandIn(NamedTuple):
    work: Work
    students: list[EnrolledStudent]  # A group has several.
    graded_files: dict[str, str]  # by the id of each exercise that was started
    faults: dict[str, Fault]

    @property
    def label(self) -> str:
        return listed([label(student.person) for student in self.students])


class _Line(NamedTuple):
    place: SourceLocation
    indent: int
    is_shared: bool


def make(batch: Batch, store: ClassStore, title: str) -> SimilarFiles:
    """They are made again only if a hand-in, a name or the course has changed."""
    state = hashlib.sha256(repr((title, batch.stages())).encode())
    for student in batch.students:
        state.update(repr((student.person, [(work.sender, work.partners) for work in student.versions])).encode())
    key = state.hexdigest()
    made: dict[str, SimilarFiles] = store.noted("similar", SimilarFiles)
    if key not in made:
        made = {key: _Class(batch, store.file).files(title)}
        store.put_noted("similar", made)
    return made[key]


class _Class:
    def __init__(self, batch: Batch, contents: Contents) -> None:
        self._course, self._contents = batch.grader.grader.course, contents
        exercises, assignment = batch.grader.exercises, self._course.assignment
        ids = [exercise.id for exercise in exercises]
        self._reader = NotebookAnswers(assignment, ids) if assignment else FunctionAnswers(self._course, exercises)
        self._comparison = Comparison()
        self._handins = _handins(batch)
        self._unread: list[str] = []
        with mapped(self._features, self._handins, batch.jobs) as features:
            for who, (handin, answers) in enumerate(zip(self._handins, features, strict=True)):
                for id, answer in answers.items():
                    if answer:
                        self._comparison.add(who, id, answer, handin.faults.get(id))
                if unread := [id for id, answer in answers.items() if answer is None]:
                    self._unread.append(labelled(handin.label, listed(unread)))

    def _features(self, handin: _HandIn) -> dict[str, array[int] | None]:
        return {id: answer.numbers if answer else None for id, answer in self._answers(handin).items()}

    def _answers(self, handin: _HandIn) -> Answers:
        files = work_for(self._course, files_of(handin.work.load_files(self._contents), {}, ""))
        return self._reader.of_student(files, handin.graded_files)

    def _public(self, id: str) -> set[int]:
        return {feature for answer in self._reader.public(id) if answer for feature in answer.numbers}

    def files(self, title: str) -> SimilarFiles:
        pairs = [one for one in self._comparison.pairs(self._public) if not self._were_partners(one)]
        rows = [("id_a", "id_b", "name_a", "name_b", "strength", "why"), *self._rows(pairs)]
        html = page.TEMPLATES.get_template(PAGE).render(
            title=title,
            pairs=[(one, [self._handins[who] for who in one.pair]) for one in pairs[:_MAX_PAIRS_SHOWN]],
            more=len(pairs[_MAX_PAIRS_SHOWN:]),
            unread=self._unread,
            words=_words,
            side_by_side=self._side_by_side,
        )
        return SimilarFiles(len(pairs), {SHEET: spreadsheets.write(rows).decode(), PAGE: html})

    def _were_partners(self, one: SimilarPair) -> bool:
        """One member of a group may have handed in again alone."""
        a, b = (
            {_group(work) for member in self._handins[who].students for work in member.versions} for who in one.pair
        )
        return not a.isdisjoint(b)

    def _rows(self, pairs: Sequence[SimilarPair]) -> Iterator[list[str | float]]:
        for one in pairs:
            why = _summary(one.reasons)
            for a, b in product(*(self._handins[who].students for who in one.pair)):
                yield [a.person.id, b.person.id, a.person.name, b.person.name, round(one.strength, 1), why]

    def _side_by_side(self, one: SimilarPair) -> Iterator[tuple[Reason, list[list[_Line]]]]:
        """The weaker reasons come without their code."""
        both = [self._answers(self._handins[who]) for who in one.pair]
        for rank, reason in enumerate(one.reasons):
            answers = [answers[reason.exercise] for answers in both if rank < _MAX_EXERCISES_SHOWN]
            yield reason, [_lines(answer, reason) for answer in answers if answer]


def _handins(batch: Batch) -> list[_HandIn]:
    by_group: dict[Hashable, _HandIn] = {}
    for student, report in batch.reports():
        if work := student.work:
            started = [result for result in report.exercises if result.status not in ("todo", "missing")]
            handin = _HandIn(work, [], {result.id: result.file for result in started}, faults_in(started))
            by_group.setdefault(_group(work), handin).students.append(student)
    return list(by_group.values())


def _group(work: Work) -> Hashable:
    """It is the same for all who handed the work in together."""
    return tuple(work.partners) or work


def _lines(answer: Answer, reason: Reason) -> list[_Line]:
    telling = (value for feature, value in answer.features if feature in reason.shared and not is_style(feature))
    shared = {value.place for value in telling}
    return [
        _Line(place, file.source.indent(line), (file, line) in shared)
        for file, line in answer.flow.lines[:_MAX_LINES_SHOWN]
        if (place := file.source.place(line)).code
    ]


def _summary(reasons: Sequence[Reason]) -> str:
    kinds = {
        _("The same steps"): [reason.exercise for reason in reasons if reason.structure],
        _("The same rare wrong results"): [reason.exercise for reason in reasons if reason.fault],
    }
    return _("; ").join(labelled(kind, listed(ids)) for kind, ids in kinds.items() if ids)


def _words(reason: Reason) -> str:
    sentences = []
    if likeness := reason.structure:
        message = _("They take the same steps. Other students who come close: {count}.")
        sentences.append(message.format(count=likeness.others))
    if likeness := reason.fault:
        message = _("They give the same wrong results. Other students who do: {count}.")
        sentences.append(message.format(count=likeness.others))
    return " ".join(sentences)
