"""Checks all that an instructor gave before any grading starts, and makes a batch of it."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.authoring import Course
from grader.classroom import enrolment, layouts, output, overrides, roster, source
from grader.classroom.batch import Batch
from grader.classroom.examiner import Examiner, Terms
from grader.classroom.handins import Bundle, HandIn, Query
from grader.classroom.store import FILE, Store
from grader.errors import InputError
from grader.language import _
from grader.loading import load_course
from grader.sandbox.processes import Sandbox

_SAMPLE_FOR_EDITION = 25


@dataclass(frozen=True, kw_only=True)
class Request:
    source: Path
    folder: Path
    terms: Terms  # its seed is settled here, and its edition if that was not given
    seed: str | None
    layout: str | None
    roster: Path | None
    overrides: Path | None
    title: str | None
    due: datetime | None
    jobs: int


@contextlib.contextmanager
def prepared(request: Request, sandbox: Sandbox) -> Iterator[tuple[Batch, str]]:
    """The batch, and the layout that the source was found to have."""
    course = load_course(request.terms.course)
    output.check_is_free(request.folder, request.source)
    is_rerun = (request.folder / FILE).exists()
    roster_file = request.roster or (Store(request.folder).remembered("roster", None, "") if is_rerun else "")
    people = roster.read(Path(roster_file)) if roster_file else None
    queries: list[Query] = []
    with source.opened(request.source, request.folder, queries) as entries:
        chapters = [chapter.file for chapter in course.chapters]
        layout, download = layouts.sort(entries, request.layout, chapters, request.source.is_file())
        if not download.handins:
            raise InputError(_("{path} holds nobody's work.").format(path=request.source))
        queries += [Query(path, _("Could not be placed with any student.")) for path in download.strays]
        queries += download.queries
        places = enrolment.enrol(download.handins, people.people if people else None, queries)
        terms = request.terms._replace(edition=request.terms.edition or _commonest_edition(course, download.handins))
        graded = [exercise.id for exercise in terms.load()[1]]
        store = Store(request.folder)
        path = _overrides_file(request, store)
        ids, known = [place.person.id for place in places], [exercise.id for exercise in course.exercises]
        set_by_hand = overrides.read(request.folder / path, ids, graded, known)
        store.remembered("overrides", path, "")
        store.remembered("roster", str(request.roster.resolve()) if request.roster else None, "")
        batch = Batch(
            examiner=Examiner(terms._replace(seed=store.seed(request.seed)), sandbox),
            places=places,
            queries=queries,
            overrides=set_by_hand,
            folder=request.folder,
            store=store,
            title=store.remembered("title", request.title, "") or course.name,
            feedback=course.policy.feedback,
            roster=people,
            due=request.due,
            jobs=request.jobs,
        )
        sandbox.close()  # each process starts its own
        yield batch, layout


def _overrides_file(request: Request, store: Store) -> str:
    """One that was given once holds for later runs too, so that forgetting the flag undoes no mark."""
    path = (
        str(request.overrides.resolve()) if request.overrides else store.remembered("overrides", None, output.OVERRIDES)
    )
    if path == output.OVERRIDES and not (request.folder / path).exists():
        output.write_if_changed(request.folder / path, overrides.BLANK)
    return path


def _commonest_edition(course: Course, handins: Sequence[HandIn]) -> str | None:
    if course.infer_edition is None:
        return None
    samples = (Bundle.of(handin).files("").graded for handin in handins[:_SAMPLE_FOR_EDITION])
    votes = Counter(course.infer_edition({file.name: file.text for file in files}) for files in samples)
    return max(sorted(votes), key=votes.__getitem__)
