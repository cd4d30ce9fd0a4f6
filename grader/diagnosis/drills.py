"""Gives each cause that comes from NumPy, and not from the mathematics, the drill of `arrays` that teaches it."""

from __future__ import annotations

from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.records import Cause, ExerciseResult

# These are the kinds of cause that the detectors find in any course. A known mistake names its drill itself, and
# so does a crash whose operands tell more than its kind.
KINDS_TAUGHT = {
    "samples_and_features": ["slip:length"],
    "shares": ["crash:casting", "fact:rounding_store"],
    "as_rows": ["crash:reshaping"],
    "channels_first": ["slip:reshaped", "slip:axes_order"],
    "append_column": ["crash:joining"],
    "sums_and_means": ["slip:axis", "slip:axes", "slip:missing_axis", "crash:missing_axis"],
    "normalize_rows": ["slip:broadcast"],
    "scale_and_shift": ["crash:broadcast"],
    "two_products": ["slip:product", "slip:transposed", "crash:product"],
    "crop": ["slip:index", "crash:too_many"],
    "values_between": ["crash:mask", "crash:truth"],
    "swap_rows": ["slip:shared", "fact:two_names", "fact:lost_store"],
}


def with_drills(result: ExerciseResult, course: Course, exercise: Exercise) -> ExerciseResult:
    drills = {kind: drill for drill, kinds in KINDS_TAUGHT.items() for kind in kinds}
    for variant in (exercise, *exercise.alternatives):
        drills |= {mistake.id: mistake.drill for mistake in variant.mistakes}

    def with_drill(cause: Cause) -> Cause:
        drill = (cause.drill or drills.get(cause.mistake or cause.kind, "")) if cause.message else ""
        return cause._replace(drill="" if drill in course.ids else drill)  # The student may be in that course already.

    return replace(result, causes=list(map(with_drill, result.causes)))
