"""Marks code that calls other exercises, so that a fault in one of those is charged there and not here again."""

from __future__ import annotations

from dataclasses import replace

from grader.authoring import Check, Course, Exercise
from grader.grading.drivers import shipped
from grader.grading.hidden_run import HiddenRun
from grader.grading.readings import Reading, best_reading
from grader.grading.top_level import TopLevelCode
from grader.submissions.program import Program


def fair_reading(course: Course, exercise: Exercise, program: Program, top_level: TopLevelCode, seed: str) -> Reading:
    def read(exercise: Exercise, program: Program) -> Reading:
        reading = best_reading(exercise, program, top_level, seed, course.chapter_of(exercise).python2)
        if program.replaced:
            top_level.slot.reset()  # No other exercise may run in a worker that has seen the course's functions.
        return reading

    def fails(helper: Exercise) -> bool:
        target = helper.target or helper.id
        name = target.partition(".")[0]
        if name not in program.defined_names():
            return True
        own = replace(program.helper(name), target=target, replaced={}).with_functions(helper.uses)
        return read(helper, own).hidden_runs[0].status != "passed"

    reading = read(exercise, program)
    if not exercise.builds_on or reading.hidden_runs[0].status == "passed":
        return reading
    mentioned = program.mentioned_names()
    called = {id: right for id, right in exercise.builds_on.items() if id.rpartition(".")[2] in mentioned}
    if not called:
        return reading
    again = read(exercise, program.replacing(shipped(called)))
    if not again.hidden_runs[0].answers or again.merit < reading.merit:
        return reading
    if failing := next(filter(fails, course.exercises_among(called)), None):
        return again._replace(failing_helper=failing.id)
    # The helpers are right, so diagnosis is spared their lines, unless it needs them to explain a crash.
    is_alike = reading.hidden_runs[0].status == "failed" and _flaws(again) == _flaws(reading)
    return again if is_alike else reading


def _flaws(reading: Reading) -> list[object]:
    return [answer.flaws for answer in reading.hidden_runs[0].answers]


def awaited(run: HiddenRun, program: Program) -> list[set[str]]:
    """Returns, for each check that failed, the exercises that it needs and that the code does not call yet."""
    failed = [check for check in run.exercise.checks if check.points and not run.verdicts.get(check.name)]
    needs = [set(check.needs) if isinstance(check, Check) else set() for check in failed]
    return [ids - program.mentioned_names() for ids in needs] if all(needs) and not run.stop else []
