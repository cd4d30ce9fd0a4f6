"""Grades the notebook that is running, as `grade run` will once it is saved, and says where the kernel differs."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.authoring import Exercise
from grader.language import _, listed
from grader.pipeline import Grader
from grader.practice.notebooks.kernel import CodeCell, Kernel, source_of
from grader.practice.session import WorkspaceSession
from grader.practice.stubs import name_in_stub
from grader.records import Notice, Report, SourceLocation
from grader.submissions.program import Program
from grader.submissions.reading import modules_beside
from grader.submissions.submission import Files
from grader.values.codec import NotPlain, to_json

_MAX_CONSTANT_BYTES = 200_000


Explained = dict[tuple[str, ...], tuple[list[SourceLocation], Report]]
"""For the ids of one check, this holds its last report on wrong code, and where that code stood."""


class LiveNotebook:
    def __init__(self, kernel: Kernel, grader: Grader, session: WorkspaceSession | None, explained: Explained) -> None:
        self._kernel, self._grader, self._session, self._explained = kernel, grader, session, explained
        self._name = kernel.path.name if kernel.path else _("notebook")
        if session:
            if kernel.path and session.workspace.holds(kernel.path):
                self._name = kernel.path.resolve().relative_to(session.workspace.root).as_posix()
            self._saved = session.files()
        else:
            names = [path.name for path in Path.cwd().glob("*.py")] + [c.file for c in grader.course.chapters]
            self._saved = Files([], modules_beside(Path.cwd() / self._name, names))

    def grade(self, exercises: Sequence[Exercise], on_marked: Callable[[Report], None]) -> Report:
        """The report is on the functions that the kernel holds. What the workspace remembers is the notebook's mark."""
        cells = self._kernel.cells()
        handed_in = self._handed_in(cells)
        programs = self._programs(handed_in, exercises)
        names = {*map(name_in_stub, exercises), *(name for program in programs for name in program.defined_names())}
        ran = self._kernel.as_run(cells, sorted(names))
        in_kernel = [program for program in programs if program.name in self._kernel.shell.user_ns]
        if ran == cells and all(program.path == self._name for program in in_kernel):
            report = official = self._report(handed_in, exercises, on_marked)
        else:
            report = self._report(self._alone(ran), exercises, on_marked)
            official = self._grader.grade(handed_in, exercises, "", find_lines=False)
        if self._session:
            self._session.remember(official, unsaved_in=self._saved)
        live = self._with_live_values(ran, exercises) if report.exit_code else None
        if live and live.score > report.score:
            live.notes.append(_rests_on_live_values(official))
            return live
        if live and live.score == report.score:
            report = live  # Its cause is in the code, rather than in a value that is missing.
        if _marks(official) != _marks(report):
            report.notes.append(_difference(official))
        elif self._session:
            report.notes.extend(_way_on(self._session, exercises[-1]))
        return report

    def _report(self, files: Files, exercises: Sequence[Exercise], on_marked: Callable[[Report], None]) -> Report:
        """Finding a cause takes longer than marking, so Run All does not repeat it for code that has not changed."""
        ids, submission = tuple(exercise.id for exercise in exercises), self._grader.open(files)
        places = [s.source.place(s.line) for program in self._programs(files, exercises) for s in program.running]
        known_places, report = self._explained.pop(ids, (None, None))
        results = zip(report.exercises, exercises, strict=True) if report else ()
        is_current = all(self._grader.is_current(result.fingerprint, submission, e) for result, e in results)
        if report is None or known_places != places or not is_current:
            report = self._grader.grade(files, exercises, "", on_marked)
        if all(result.status in ("failed", "error") for result in report.exercises):
            self._explained[ids] = places, report
        return replace(report, notes=list(report.notes))

    def _handed_in(self, cells: Sequence[CodeCell]) -> Files:
        others = [source for source in self._saved.graded if source.path != self._name]
        return Files([source_of(self._name, cells), *others], self._saved.importable)

    def _alone(self, cells: Sequence[CodeCell]) -> Files:
        """The other files can be imported, but not stand in for the notebook."""
        own, *others = self._handed_in(cells).graded
        return Files([own], [*others, *self._saved.importable])

    def _programs(self, files: Files, exercises: Sequence[Exercise]) -> list[Program]:
        submission = self._grader.open(files)
        return [program for exercise in exercises if (program := self._grader.find(submission, exercise))]

    def _with_live_values(self, cells: Sequence[CodeCell], exercises: Sequence[Exercise]) -> Report | None:
        """A constant may have come from a file or a form, which running its cell again in a worker would not give."""
        needed = [
            statement for program in self._programs(self._alone(cells), exercises) for statement in program.needed
        ]
        constants = "".join(_assignments(self._kernel.shell.user_ns, {name for s in needed for name in s.uses}))
        if not constants:
            return None
        return self._grader.grade(self._alone([*cells, CodeCell(cells[-1].number + 1, "", constants)]), exercises, "")


def _marks(report: Report) -> list[tuple[float, str]]:
    """Wrong code and the stub that `grade reset` put in its place may both have no points."""
    return [(result.score, result.status) for result in report.exercises]


def _way_on(session: WorkspaceSession, checked: Exercise) -> Iterator[Notice]:
    """Jupyter lists notebooks by name, so the last check of a finished chapter says which comes next."""
    exercises = session.course.chapter_of(checked).exercises
    if checked.id == exercises[-1].id and all(map(session.has_passed, exercises)) and (following := session.up_next()):
        file = session.workspace.file_for(session.course.chapter_of(following).file)
        yield Notice("next_chapter", _("This chapter is done. Save it, and go on with {file}.").format(file=file))


def _rests_on_live_values(official: Report) -> Notice:
    message = _(
        "This mark rests on values that your cells do not give when they are run again without your files. "
        "Handed in as it is, the notebook would get {score:g}. Write those values into a cell."
    )
    return Notice("live_values", message.format(score=official.score))


def _difference(official: Report) -> Notice:
    if missing := [result.id for result in official.exercises if result.status == "missing"]:
        message = _(
            "That is the mark of the code that you ran last. The saved notebook no longer defines {ids}, so handed in "
            "it gets no points for that. Put the code back into a cell."
        )
        return Notice("other_version", message.format(ids=listed(missing)))
    message = _(
        "That is the mark of the code that you ran last. Handed in, your work gets {score:g}/{max_score:g}, from "
        "{places}: a notebook is graded from top to bottom, and the last definition counts. "
        "Run that code, or delete it."
    )
    places = listed(dict.fromkeys(str(result.definition or result.file) for result in official.exercises))
    return Notice("other_version", message.format(score=official.score, max_score=official.max_score, places=places))


def _assignments(namespace: Mapping[str, Any], names: set[str]) -> Iterator[str]:
    for name in sorted(names & namespace.keys() - {"__file__", "__name__"}):
        if _is_small_data(namespace[name]) and len(data := pickle.dumps(namespace[name])) <= _MAX_CONSTANT_BYTES:
            yield f"{name} = __import__('pickle').loads({data!r})\n"


def _is_small_data(value: Any) -> bool:
    """Data is what a handout could store. That leaves out functions, modules and iterators."""
    try:
        if getattr(value, "size", 0) > _MAX_CONSTANT_BYTES:
            return False
        to_json(value)
    except (NotPlain, TypeError, RecursionError):
        return False
    return True
