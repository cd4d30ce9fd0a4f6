"""Tries a packed course as its user will: in a fresh process, away from the folder that it came from."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.audit.answers import stubs_in
from grader.authoring import Course, Exercise
from grader.catalog import dependencies, fresh_process
from grader.catalog.given_files import is_imported
from grader.catalog.loading import load_course
from grader.catalog.selection import in_edition
from grader.catalog.sources import FROZEN, source_of
from grader.catalog.student_work import inferred_edition
from grader.errors import GraderFault, InputError
from grader.language import _, labelled, listed
from grader.pipeline import Grader
from grader.publishing.packing import PackedCourse
from grader.records import ExerciseResult
from grader.reports import wording
from grader.sandbox.processes import Sandbox
from grader.storage.disk import write_file
from grader.submissions.reading import read
from grader.submissions.submission import Files


class _Answers(NamedTuple):
    ids: list[str]
    stubs: Files
    solutions: Files


def try_out(name: str, packed: PackedCourse, course: Course, exercises: Sequence[Exercise]) -> list[str]:
    """Refuses unless every solution gets full marks. Returns a note on the exercises that have none."""
    # The wheel holds a built-in course as it is, and a notebook's solution was tried with no files but those packed.
    if not packed.files or course.assignment:
        return []
    ids_by_home: dict[Path, list[str]] = {}
    for exercise in exercises:
        if exercise.id not in packed.unfrozen:
            ids_by_home.setdefault(course.folder_of(course.chapter_of(exercise)), []).append(exercise.id)
    own = source_of(name).custom_course
    answers = [_answers_in(home, ids, course, own) for home, ids in ids_by_home.items()]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for file, data in packed.files.items():
            write_file(root / file, data)
        try:
            untried = fresh_process.call(_grade, root, packed.place, packed.edition, answers, folder=root)
        except (InputError, GraderFault) as error:
            message = _("Nothing was written, since the course does not work once it is packed.")
            raise InputError(message + "\n" + str(error).replace(f"{root}/", "")) from error
    return [_("There is no solution for {ids}, so none was tried.").format(ids=listed(untried))] if untried else []


def _answers_in(home: Path, ids: list[str], course: Course, own: Course | None) -> _Answers:
    stubs = stubs_in(home, course)
    solutions = read(home / "solutions").graded if (home / "solutions").is_dir() else []
    if own and home == own.folder:  # Of a module that the stubs import, a student has only the given copy.
        chapters, code = {chapter.file for chapter in own.every_chapter}, "".join(stub.text for stub in stubs.graded)
        solutions = [
            source
            for source in solutions
            if source.path in chapters or not (source.path in course.given or is_imported(source.path, code))
        ]
    return _Answers(ids, stubs, Files(solutions))


def _grade(root: Path, place: str, edition: str | None, answers: list[_Answers]) -> list[str]:
    name = str(root / place)
    sys.path.insert(0, name)  # The packed copy of a library must win over the one on this machine.
    for path in sorted(dependencies.watch(name).watched):
        if root not in path.parents:
            message = _("It reads {path}, which will not be there. Build the path from Path(__file__).parent.")
            raise InputError(message.format(path=path))
    course = load_course(name)
    course = replace(course, policy=replace(course.policy, feedback="full"))
    untried = []
    with Sandbox() as sandbox:
        for ids, stubs, solutions in answers:
            chosen, exercises = in_edition(course, ",".join(ids), edition or inferred_edition(course, Files([])))
            grader = Grader(chosen, sandbox)
            for exercise in exercises:
                is_solved = grader.find(grader.open(solutions), exercise) is not None
                (result,) = grader.grade(solutions if is_solved else stubs, [exercise], "", find_lines=False).exercises
                if result.status == "grader_error" or (is_solved and result.status != "passed"):
                    raise InputError(_failure(result, is_frozen=Path(name, FROZEN).exists()))
                if not is_solved:
                    untried.append(exercise.id)
    return untried


def _failure(result: ExerciseResult, is_frozen: bool) -> str:
    message = _("The solution gets {score} of {max_score} points.")
    points = message.format(score=result.score, max_score=result.max_score)
    lines = [labelled(result.id, f"{points} {result.summary or wording.headline(result)}")]
    if is_frozen and result.status == "failed":
        lines.append(_("If `grade audit` passes, the practice cases are unfit. Give `valid`, or `public` cases."))
    return "\n".join(lines)
