"""Runs every part of the audit on each exercise."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grader.audit import answers, declarations
from grader.audit.findings import Tally
from grader.authoring import Exercise
from grader.grading.subject import Subject
from grader.language import _
from grader.pipeline import Grader
from grader.submissions.reading import read


def audit(grader: Grader, exercises: Sequence[Exercise], seed_count: int, advance: Callable[[], None]) -> list[Tally]:
    seeds = [f"audit-{number}" for number in range(seed_count)]
    declared = Tally("declarations", _("declarations are consistent"))
    stubs = Tally("stubs", _("stubs are todo"))
    solutions = Tally("solutions", _("solutions pass with every seed"))
    others = Tally("right_answers", _("differently written right answers pass with every seed"))
    mistakes = Tally("mistakes", _("mistakes are caught, named as themselves, and score alike with every seed"))

    for exercise, complaint in zip(exercises, answers.stub_complaints(grader, exercises), strict=True):
        stubs.record(exercise.id, complaint)
    folders = {grader.course.folder / "solutions": solutions} | dict.fromkeys(
        answers.right_answer_folders(grader), others
    )
    submissions = {folder: grader.open(read(folder)) for folder in folders}
    seat = grader.seat()
    for exercise in exercises:
        for variant in (exercise, *exercise.alternatives):
            declared.record(exercise.id, declarations.declaration_complaint(variant, grader.course.exercises))
            for complaint in declarations.mistake_complaints(variant, seeds):
                mistakes.record(exercise.id, complaint)
        for folder, tally in folders.items():
            if program := grader.find(submissions[folder], exercise):
                subject = Subject(exercise, program, seat, grader.seconds)
                tally.record(exercise.id, answers.right_answer_complaint(subject, seeds, folder))
            elif tally is solutions:
                tally.record(exercise.id, _("It has no solution."))
        seat.vacate()
        advance()
    return [declared, stubs, solutions, others, mistakes]
