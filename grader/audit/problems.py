"""Audits a course's kinds of problem, by drawing each many times at every difficulty."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from grader.audit.findings import Tally
from grader.authoring import Chapter, Course
from grader.errors import GraderFault
from grader.language import _, labelled
from grader.problems import formats
from grader.problems.bank import BrokenKind, ProblemBank, Topic
from grader.problems.faults import faults_in
from grader.problems.model import DIFFICULTIES, Problem

_MIN_DRAWS = 5


def topics_to_audit(bank: ProblemBank, course: Course, chosen: Sequence[Chapter] | None) -> list[Topic]:
    """With --only, these are the topics of the chosen exercises' chapters."""
    if chosen is None:
        return bank.topics_in(course)
    names = {chapter.topic_name for chapter in chosen}
    return [topic for topic in bank.topics_in(course) if topic.name in names]


def audit_problems(bank: ProblemBank, topics: Sequence[Topic], seed_count: int) -> Tally:
    tally = Tally("problems", _("kinds of problem and questions can be drawn, shown and marked"))
    for topic in topics:
        for id in topic.kind_ids:
            try:
                tally.record(id, next(_complaints(bank, id, max(seed_count, _MIN_DRAWS)), None))
            except (BrokenKind, GraderFault) as error:
                tally.record(id, str(error).removeprefix(labelled(id, "")))
        for question in topic.questions:
            tally.record(question.id, _display_complaint(question.pose(Random(0))))
    return tally


def _complaints(bank: ProblemBank, id: str, count: int) -> Iterator[str]:
    shown = [bank.classic(id)] if bank.kind(id).classic else []
    for difficulty in DIFFICULTIES:
        draws = [bank.generate(id, f"audit-{number}", difficulty) for number in range(count)]
        for problem in draws:
            yield from faults_in(problem)
        bank.check_same_parts(draws)
        if any(bank.generate(id, f"audit-{number}", difficulty) != draws[number] for number in range(_MIN_DRAWS)):
            yield _("One seed gives different problems. Take all randomness from `rng`.")
        if all(problem.given == draws[0].given for problem in draws):
            yield _("Every seed gives the same numbers, so every paper would have the same answers.")
        shown.append(bank.generate(id, "audit", difficulty, choices=True))
    yield from filter(None, map(_display_complaint, shown))


def _display_complaint(problem: Problem) -> str | None:
    try:
        for name in ("text", "html"):
            formats.of_problem(name, problem, with_solution=True)
    except Exception as error:  # The converter of TeX has many kinds of error, with no common base.
        return _("Its TeX or a figure cannot be shown ({reason}).").format(reason=type(error).__name__)
    return None
