"""Says which chapters and topics a course covers, so that a student is asked nothing from beyond their handout."""

from __future__ import annotations

from pathlib import Path

from grader.authoring import Chapter
from grader.catalog import earlier, settings, sources
from grader.catalog.selection import BUILT_IN, built_in
from grader.problems.bank import ProblemBank, Topic


def chapters_covered(course_name: str) -> list[Chapter]:
    """These are the chapters of the exercises that course.toml picks, and those that have no exercises to pick."""
    return [chapter for name in earlier.all_handouts(course_name) for chapter in chapters_of(name)]


def chapters_of(course_name: str) -> list[Chapter]:
    """Leaves out those of a workspace's earlier handouts."""
    if course_name in BUILT_IN:
        return built_in(course_name).every_chapter
    source = sources.source_of(course_name)
    return [*settings.apply(source).every_chapter, *(chapter for chapter in source.own_chapters if not chapter.ids)]


def topics_covered(bank: ProblemBank, course_name: str) -> list[Topic]:
    names = {chapter.topic_name for chapter in chapters_covered(course_name)}
    if is_handout(course_name):  # It carries topics only for the chapters that it covers, but lists not all of those.
        names |= {topic.name for topic in bank.topics if not topic.is_built_in}
    return [topic for topic in bank.every_topic if topic.name in names]


def is_handout(course_name: str) -> bool:
    return course_name not in BUILT_IN and Path(course_name, sources.FROZEN).is_file()
