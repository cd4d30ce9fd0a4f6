"""Does the work of `grade quiz`: finds what may be asked, and starts a quiz or a mock exam."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from grader.catalog.loading import load_course
from grader.errors import InputError, Unavailable
from grader.language import _, listed
from grader.practice import mock_exam, mock_paper
from grader.practice.progress import Progress
from grader.practice.quiz import QuizItem, failures_by_topic, pool_of
from grader.practice.quiz_console import QuizConsole
from grader.practice.quiz_session import QuizSession
from grader.practice.reviews import Reviews
from grader.practice.workspace import Workspace, find, require
from grader.problems.bank import ProblemBank
from grader.problems.coverage import chapters_covered, topics_covered
from grader.problems.loading import load_bank
from grader.text import say

_USUAL_COUNT = 10


@dataclass(frozen=True)
class QuizOptions:
    course_name: str | None
    names: Sequence[str]
    sort: str
    count: int | None
    difficulty: str
    choices: bool
    seed: str | None
    only_missed: bool
    mock_minutes: float | None


def quiz(options: QuizOptions) -> None:
    workspace = require() if options.only_missed else find()
    screen = QuizConsole(workspace)
    if options.mock_minutes and mock_exam.resume(screen):
        return
    course_name = options.course_name or (workspace.course if workspace else "basics")
    bank, rng = load_bank(course_name), Random(options.seed)
    pool = _pool(bank, course_name, options)
    if workspace and options.only_missed:
        pool = _missed(pool, bank, Reviews(workspace).misses())
        if not pool:
            return
    if options.mock_minutes is None:
        count = min(options.count or len(pool), len(pool)) if options.only_missed else options.count or _USUAL_COUNT
        QuizSession(bank, screen, options.difficulty, options.choices).run(pool, count, _failures(workspace), rng)
    else:
        titles = {one.topic_name: _(one.title) for one in chapters_covered(course_name) if one.title}
        problems = mock_paper.draw(bank, pool, options.mock_minutes, options.difficulty, options.choices, rng)
        mock_exam.begin(screen, mock_paper.MockPaper(problems, titles), 60 * options.mock_minutes)


def _pool(bank: ProblemBank, course_name: str, options: QuizOptions) -> list[QuizItem]:
    names = options.names or [topic.name for topic in topics_covered(bank, course_name)]
    if not names:
        message = _("This course's chapters have no problems or questions. You can name other topics: {topics}.")
        raise InputError(message.format(topics=listed(topic.name for topic in bank.every_topic)))
    pool = pool_of(bank, names, options.sort)
    if not pool:
        raise InputError(_("Those topics have no such questions. Leave out --questions."))
    return pool


def _missed(pool: Sequence[QuizItem], bank: ProblemBank, misses: Mapping[str, str]) -> list[QuizItem]:
    """If there is none, it says so, and says where there are some."""
    missed = [item for item in pool if item.id in misses]
    if not missed:
        say(_("Nothing that you missed is left to ask."))
        everything = pool_of(bank, [topic.name for topic in bank.every_topic])
        if topics := dict.fromkeys(item.topic for item in everything if item.id in misses):
            say(_("For what you missed elsewhere, run `grade quiz --missed {topics}`.").format(topics=" ".join(topics)))
    return missed


def _failures(workspace: Workspace | None) -> dict[str, int]:
    with contextlib.suppress(Unavailable):  # Failures only tilt the choice of topics.
        if workspace:
            return failures_by_topic(load_course(workspace.course), Progress(workspace).failures_by_chapter())
    return {}
