"""Works out from a workspace's quiz and exercises what its student should revise."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from grader.authoring import Course
from grader.practice.reviews import MockMark, Reviews, now
from grader.practice.workspace import Workspace
from grader.records import Status

_WEAK_SHARE = 0.25  # A topic is weak once this much of what was asked in it stands as missed.


class QuizStanding(NamedTuple):
    """Each counter counts kinds of problem and questions, by topic."""

    asked: Counter[str]
    missed: Counter[str]
    due: Counter[str]
    next_due: datetime | None = None  # This is the first review that is not yet due.
    mock_marks: tuple[MockMark, ...] = ()
    mock_seconds_left: float | None = None  # It is None unless a mock exam is unfinished.

    @staticmethod
    def empty() -> QuizStanding:
        return QuizStanding(Counter(), Counter(), Counter())


class WeakTopic(NamedTuple):
    topic: str
    asked: int
    missed: int
    failing: list[str]  # These exercises are written, and do not pass.


def quiz_standing(workspace: Workspace) -> QuizStanding:
    """Counts only what a plain `grade quiz` asks, so that all of it can be worked off there."""
    reviews = Reviews(workspace)
    if not reviews.path.exists():
        return QuizStanding.empty()
    topics, misses, mock, time = _topics_by_item(workspace.course), reviews.misses(), reviews.unfinished_mock(), now()
    dates = {item: due for item, due in reviews.due_dates().items() if item in topics}
    return QuizStanding(
        asked=Counter(topic for item, topic in topics.items() if item in dates or item in misses),
        missed=Counter(topic for item, topic in topics.items() if item in misses),
        due=Counter(topic for item, topic in topics.items() if item in dates and dates[item] <= time),
        next_due=min((due for due in dates.values() if due > time), default=None),
        mock_marks=tuple(reviews.mock_marks()),
        mock_seconds_left=max(0, mock.seconds - mock.seconds_used) if mock else None,
    )


def _topics_by_item(course_name: str) -> dict[str, str]:
    # These are slow to import, and a student who has taken no quiz needs none of them.
    from grader.practice.quiz import pool_of
    from grader.problems.coverage import topics_covered
    from grader.problems.loading import load_bank

    bank = load_bank(course_name)
    return {item.id: item.topic for item in pool_of(bank, [topic.name for topic in topics_covered(bank, course_name)])}


def weak_topics(course: Course, statuses: Mapping[str, Status], quiz: QuizStanding) -> list[WeakTopic]:
    """The topic with the most to put right comes first."""
    failing: dict[str, list[str]] = {}
    for chapter in course.chapters:
        wrong = [id for id in chapter.ids if statuses.get(id) in ("failed", "error", "timeout")]
        failing.setdefault(chapter.topic_name, []).extend(wrong)
    topics = [
        WeakTopic(topic, quiz.asked[topic], quiz.missed[topic], failing.get(topic, []))
        for topic in dict.fromkeys([*failing, *quiz.asked])
    ]
    weak = [one for one in topics if one.failing or (one.missed and one.missed >= _WEAK_SHARE * one.asked)]
    return sorted(weak, key=lambda one: -one.missed - len(one.failing))
