"""One run over a class: grade what the store lacks, write everything out, and then search for lines."""

from __future__ import annotations

import contextlib
import hashlib
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.classroom import gradebooks, output, overrides, pool
from grader.classroom.enrolment import Place, label
from grader.classroom.examiner import Examiner, Task
from grader.classroom.handins import Bundle, HandIn, Query
from grader.classroom.marks import Mark, Statistics, mark_of, statistics
from grader.classroom.roster import Roster
from grader.classroom.store import Store
from grader.language import _, listed
from grader.records import Report, total
from grader.reports import meter, page
from grader.sheets import spreadsheets
from grader.submissions.reading import is_code_or_zip

_SAVE_SECONDS = 0.5


@dataclass
class Outcome:
    marks: list[Mark]
    max_score: float
    statistics: Statistics | None
    queries: list[Query]
    files: list[str]


@dataclass
class Batch:
    examiner: Examiner
    places: Sequence[Place]
    queries: list[Query]
    overrides: Mapping[str, Sequence[overrides.Override]]
    folder: Path
    store: Store
    title: str
    feedback: str
    roster: Roster | None
    due: datetime | None
    jobs: int

    def __post_init__(self) -> None:
        terms = self.examiner.terms.digest()
        handins = dict.fromkeys(place.handin for place in self.places if place.handin)
        self.keys = {h: hashlib.sha256((terms + Bundle.of(h).digest()).encode()).hexdigest() for h in handins}
        self.handins: dict[str, HandIn] = {key: handin for handin, key in self.keys.items()}

    def mark(self) -> int:
        """Returns how many different hand-ins had to be graded."""
        stages = self.store.stages()
        keys = [key for key in self.handins if stages.get(key, "fault") == "fault"]
        self._examine(_("Grading"), keys, (Task(key, Bundle.of(self.handins[key])) for key in keys))
        return len(keys)

    def find_lines(self) -> int:
        stages = self.store.stages()
        keys = [key for key in self.handins if stages[key] == "marked"]
        tasks = (Task(key, Bundle.of(self.handins[key]), *self.store.reports([key])) for key in keys)
        self._examine(_("Finding lines"), keys, tasks)
        return len(keys)

    def _examine(self, what: str, keys: Sequence[str], tasks: Iterator[Task]) -> None:
        if not keys:
            return
        unsaved, saved_at = [], time.monotonic()
        answers = pool.examine_all(tasks, self.examiner, self.jobs)
        with meter.showing(what, len(keys)) as advance, contextlib.closing(answers):
            try:
                for row in answers:
                    unsaved.append(row)
                    advance()
                    if time.monotonic() - saved_at > _SAVE_SECONDS:
                        self.store.put(unsaved)
                        unsaved, saved_at = [], time.monotonic()
            finally:
                self.store.put(unsaved)

    def write(self) -> Outcome:
        absent = self.examiner.absent()
        maxima = {result.id: result.max_score for result in absent.exercises}
        names = output.page_names([place.person.id for place in self.places])
        output.tidy(self.folder, names, json.loads(self.store.remembered("pages", None, "[]")))
        self.store.remembered("pages", json.dumps(names), "")
        marks, queries = [], []
        with contextlib.closing(self.store.reports(self.keys[p.handin] for p in self.places if p.handin)) as reports:
            for place, name in zip(self.places, names, strict=True):
                report = overrides.applied(
                    next(reports) if place.handin else absent, self.overrides.get(place.person.id, ())
                )
                marks.append(mark_of(place, report, name))
                queries += [Query(label(place.person), message) for message in _doubts(place, report)]
                shown = replace(report.limited_to(self.feedback), title=label(place.person))
                output.write_if_changed(self.folder / name, page.render(shown).encode())
        files = gradebooks.files(marks, maxima, self.title, self.roster, self.due)
        self.queries += output.write_gradebooks(self.folder, files, self.store)
        queries = [*gradebooks.doubts(maxima, self.title, self.roster), *self.queries, *queries]
        outcome = Outcome(marks, total(maxima.values()), statistics(marks, maxima), queries, list(files))
        output.write_if_changed(self.folder / output.QUERIES, spreadsheets.write([Query._fields, *queries]))
        document = page.environment().get_template("class.html")
        values = {"title": self.title, "isolation": self.examiner.terms.level, "due": self.due}
        html = document.render(**values, **vars(outcome), label=label, is_late=gradebooks.is_late)
        output.write_if_changed(self.folder / output.CLASS_PAGE, html.encode())
        return outcome


def _doubts(place: Place, report: Report) -> Iterator[str]:
    for score, maximum in [*((r.override, r.max_score) for r in report.exercises), (report.override, report.max_score)]:
        if score is not None and score > maximum:
            message = _("An override gives {score} of {max_score} points. Is that meant?")
            yield message.format(score=score, max_score=maximum)
    if place.handin is None:
        yield _("Missing: nothing was handed in.")
        return
    yield from (note.message for note in report.notes if note.id in ("file_not_read", "other_version"))
    yield from dict.fromkeys(result.summary for result in report.exercises if result.status == "grader_error")
    paths = [entry.path for entry in place.handin.entries if entry.path and not entry.path.endswith("/")]
    unread = [path for path in paths if not is_code_or_zip(path)]
    if all(result.status == "missing" for result in report.exercises):
        message = _("None of the functions was found in: {files}") if paths else _("It holds no file.")
        yield message.format(files=_first_few(paths))
    elif unread and any(result.status == "missing" for result in report.exercises):
        yield _("Some functions are missing, and these files were not read: {files}").format(files=_first_few(unread))


def _first_few(paths: Sequence[str]) -> str:
    return listed([*paths[:5], *["..."] * (len(paths) > 5)])
