"""Runs every part of the audit on each exercise."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from grader.audit import answers, declarations
from grader.audit.findings import Audit, Mutants, Tally
from grader.audit.mutants import try_mutants
from grader.authoring import Exercise
from grader.catalog.sources import authors_error
from grader.errors import InputError
from grader.grading.student_function import StudentFunction
from grader.language import _, labelled
from grader.pipeline import Grader
from grader.submissions.reading import read


def audit(
    editions: Sequence[tuple[Grader, Sequence[Exercise]]],
    seed_count: int,
    mutant_limit: int | None,
    advance: Callable[[], None],
) -> Audit:
    """Each grader is for one edition of the course, and comes with the exercises to audit in it."""
    seeds = [f"audit-{number}" for number in range(seed_count)]
    declared = Tally("declarations", _("declarations are consistent"))
    stubs = Tally("stubs", _("stubs are todo"))
    solved = Tally("solutions", _("solutions pass with every seed"))
    others = Tally("right_answers", _("differently written right answers pass with every seed"))
    mistakes = Tally("mistakes", _("mistakes are caught, named as themselves, and score alike with every seed"))
    mutants = Mutants()

    homes: dict[tuple[Grader, Path], list[Exercise]] = defaultdict(list)
    for grader, exercises in editions:
        for exercise in exercises:
            homes[grader, grader.course.folder_of(grader.course.chapter_of(exercise))].append(exercise)
    for (grader, home), own in homes.items():
        for exercise, complaint in zip(own, answers.stub_complaints(grader, home, own), strict=True):
            stubs.record(exercise.id, complaint)
    submission_in = functools.cache(lambda folder: grader.open(read(folder)))
    for grader, home, exercise in ((*place, exercise) for place, own in homes.items() for exercise in own):
        tallies = {home / "solutions": solved} | dict.fromkeys(answers.right_answer_folders(home), others)
        # Alternatives that share a reference differ only in how the student's code is called.
        variants = {one.reference: one for one in reversed((exercise, *exercise.alternatives))}.values()
        complaints = [declarations.declaration_complaint(variant, grader.course.exercises) for variant in variants]
        try:
            for variant in variants if not any(complaints) else ():
                for complaint in declarations.mistake_complaints(variant, seeds):
                    mistakes.record(exercise.id, complaint)
        except Exception as error:  # which the author's functions raise only with some seeds
            complaints.append(authors_error(error))
        for complaint in complaints:
            declared.record(exercise.id, complaint)
        if any(complaints):
            continue
        for folder, tally in tallies.items():
            program = grader.find(submission_in(folder), exercise)
            if program is None:
                if tally is solved:
                    tally.record(exercise.id, _("It has no solution."))
                continue
            with grader.slot() as slot:
                student = StudentFunction(exercise, program, slot, grader.seconds)
                complaint = answers.right_answer_complaint(student, seeds, folder)
                tally.record(exercise.id, complaint)
                if tally is solved and not complaint and mutant_limit != 0:
                    try_mutants(student, mutant_limit, mutants)
        advance()
    return Audit(editions[0][0].course.name, seed_count, [declared, stubs, solved, others, mistakes], mutants)


def check_before_publishing(grader: Grader, exercises: Sequence[Exercise]) -> None:
    """The quick part of the audit, for an instructor's own exercises. A stub that passes would hand out its answer."""
    for exercise in exercises:
        complaint = declarations.declaration_complaint(exercise, grader.course.exercises)
        if not complaint:
            stubs = answers.stubs_in(grader.course.folder_of(grader.course.chapter_of(exercise)), grader.course)
            (result,) = grader.grade(stubs, [exercise], "", find_lines=False).exercises
            if result.status in ("passed", "missing"):
                complaint = _("Its stub is graded as {status}, not as todo.").format(status=result.status)
        if complaint:
            raise InputError(labelled(exercise.id, complaint) + " " + _("`grade audit` checks the whole course."))
