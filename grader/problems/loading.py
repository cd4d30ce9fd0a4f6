"""Turns the value of --course into a bank of problems and questions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.authoring import Chapter, ProblemModules
from grader.authoring.problems import ProblemKind
from grader.catalog import earlier, settings, sources
from grader.catalog.selection import BUILT_IN, DEFAULT_COURSE, built_in
from grader.errors import InputError
from grader.language import _, labelled
from grader.problems import handed_out
from grader.problems.bank import ProblemBank, Topic
from grader.problems.model import CONCEPT
from grader.problems.questions import read_questions
from grader.source_notebooks.file_names import is_source_file


def load_bank(course_name: str | None = None) -> ProblemBank:
    """Two built-in courses lend their topics to every other. A course with none of its own asks the default's."""
    default, further = (_topics(built_in(name).chapters, is_built_in=True) for name in (DEFAULT_COURSE, "networks"))
    topics = [] if course_name in (None, DEFAULT_COURSE) else _topics_so_far(str(course_name))
    _check_ids(topics)
    return ProblemBank(topics or default, default, further)


def _topics_so_far(name: str) -> list[Topic]:
    """A topic of an earlier handout stays, unless a later one has its name or one of its ids."""

    def keys(topic: Topic) -> set[str]:
        return {f"topic {topic.name}", *topic.kind_ids, *(question.id for question in topic.questions)}

    topics: list[Topic] = []
    for later in map(_topics_of_course, earlier.all_handouts(name)):
        topics = [topic for topic in topics if all(keys(topic).isdisjoint(keys(other)) for other in later)] + later
    return topics


def _topics_of_course(name: str) -> list[Topic]:
    if name in BUILT_IN:
        return _topics(built_in(name).every_chapter, is_built_in=True)
    if is_source_file(name):
        return []
    source = sources.source_of(name)
    if source.path.name == sources.FROZEN:
        own = handed_out.read(source.path.with_name(handed_out.NAME))
    else:
        own = _topics(source.own_chapters, is_built_in=False, folder=source.path.parent)
    own_files = {chapter.file for chapter in source.own_chapters}
    from_base = [chapter for chapter in settings.apply(source).chapters if chapter.file not in own_files]
    is_lent = source.settings.get("base", DEFAULT_COURSE) == DEFAULT_COURSE
    return [] if is_lent and not own else [*_topics(from_base, is_built_in=True), *own]


def _topics(chapters: Iterable[Chapter], is_built_in: bool, folder: Path = Path()) -> list[Topic]:
    topics = []
    for chapter in chapters:
        name, ids = chapter.topic_name, _kind_ids(chapter)
        if not isinstance(chapter.questions, Path | str | None):
            raise InputError(labelled(chapter.file, _("`questions` is the path of a TOML file.")))
        questions = read_questions(folder / chapter.questions, name) if chapter.questions else []
        if ids or questions:
            topics.append(Topic(name, ids, chapter.problems, questions, is_built_in))
    return topics


def _kind_ids(chapter: Chapter) -> Sequence[str]:
    kinds = chapter.problems
    if isinstance(kinds, ProblemModules):
        return kinds.ids
    if not isinstance(kinds, list | tuple) or not all(isinstance(kind, ProblemKind) for kind in kinds):
        raise InputError(labelled(chapter.file, _("`problems` is a list of ProblemKind, or ProblemModules.")))
    return [kind.id for kind in kinds]


def _check_ids(topics: Sequence[Topic]) -> None:
    """Kinds and questions share one review schedule, so no id may serve both."""
    kind_ids = [id for topic in topics for id in topic.kind_ids]
    for id in kind_ids:
        if not isinstance(id, str) or not re.fullmatch(r"\w[\w-]*", id) or id == CONCEPT:
            message = _("A kind of problem cannot have the id “{id}”. Use letters, digits and hyphens.")
            raise InputError(message.format(id=id))
    question_ids = [question.id for topic in topics for question in topic.questions]
    for id, count in Counter([*kind_ids, *question_ids]).items():
        if count > 1:
            raise InputError(_("Two kinds of problem or questions have the id {id}. Rename one.").format(id=id))
