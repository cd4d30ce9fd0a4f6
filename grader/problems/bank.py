"""A bank holds the kinds of problem and the questions that a course can ask, and draws one from a seed."""

from __future__ import annotations

import contextlib
import json
import traceback
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from grader import courses
from grader.authoring import Course
from grader.authoring.problems import CsvFile, Draft, Given, ProblemKind, RejectedDraw
from grader.errors import GraderFault, InputError
from grader.installation import is_installed
from grader.language import _, labelled, listed
from grader.problems import options
from grader.problems.answers import read_number
from grader.problems.faults import faults_in
from grader.problems.model import CONCEPT, DIFFICULTIES, Problem
from grader.problems.questions import Question
from grader.text import did_you_mean

_MAX_DRAWS = 5000
_SAMPLES = 20


class Topic(NamedTuple):
    """What one chapter can ask."""

    name: str
    kind_ids: Sequence[str]
    kinds: Sequence[ProblemKind]  # Taking one may import it.
    questions: Sequence[Question]
    is_built_in: bool


class BrokenKind(InputError):
    """An instructor's kind of problem has raised an error, or has written what cannot be marked."""


class ProblemBank:
    def __init__(self, topics: Sequence[Topic], borrowed: Sequence[Topic] = (), further: Sequence[Topic] = ()) -> None:
        """Borrowed topics are asked only by name, and give way where the course has the same name or id.

        So do the further ones. But if the course has no questions, a bare `concept` draws from the borrowed alone.
        """
        self.topics, self._further = topics, further
        taken = {topic.name for topic in topics}
        self.every_topic = [*topics, *(topic for topic in (*borrowed, *further) if topic.name not in taken)]
        self.topic_of_kind: dict[str, Topic] = {}
        self.questions: dict[str, Question] = {}
        for topic in self.every_topic:
            for id in topic.kind_ids:
                self.topic_of_kind.setdefault(id, topic)
            for question in topic.questions:
                self.questions.setdefault(question.id, question)
        self._forms: dict[tuple[str, str], options.Form] = {}

    def kind(self, id: str) -> ProblemKind:
        topic = self.topic_of_kind[id]
        with self._blaming(id):
            kind = topic.kinds[topic.kind_ids.index(id)]
            if kind.id != id:
                raise self._broken(id, _("Its module declares the id {other}.").format(other=kind.id))
        return kind

    def topics_in(self, course: Course) -> list[Topic]:
        """Leaves out the topics that the course is only lent."""
        own = {chapter.topic_name for chapter in course.chapters if chapter.problems or chapter.questions}
        return [topic for topic in self.topics if topic.name in own or not topic.is_built_in]

    def names(self) -> list[str]:
        """Lists all that `generate` takes, but for the ids of single questions."""
        topics = dict.fromkeys(question.topic for question in self.questions.values())
        return [*self.topic_of_kind, CONCEPT, *(f"{CONCEPT}:{topic}" for topic in topics)]

    def check_kind(self, name: str) -> str:
        """A question may be named by its id, with or without `concept:` before it."""
        names, id = self.names(), name.strip().removeprefix(f"{CONCEPT}:")
        if id in self.questions and name.strip() not in names:
            return id
        return check_name(name, names, _("There is no kind of problem called “{name}”."), self.questions)

    def check_question(self, name: str) -> str:
        complaint = _("There is no question called “{name}”. `grade problem --questions` lists them.")
        return check_name(name.removeprefix(f"{CONCEPT}:"), (), complaint, self.questions)

    def is_question(self, name: str) -> bool:
        return name in self.questions and name not in self.topic_of_kind

    def questions_for(self, name: str) -> list[Question]:
        """Lists the questions that `concept`, `concept:TOPIC` or a question's id draws from."""
        if self.is_question(name):
            return [self.questions[name]]
        if wanted := name.partition(":")[2]:
            return [question for question in self.questions.values() if question.topic == wanted]
        further = {topic.name for topic in self._further}
        own = [question for topic in self.topics for question in topic.questions]
        return own or [question for question in self.questions.values() if question.topic not in further]

    def generate(self, name: str, seed: str, difficulty: str = "medium", choices: bool = False) -> Problem:
        rng = Random(f"{name}/{difficulty}/{seed}")
        if name not in self.topic_of_kind:
            return rng.choice(self.questions_for(name)).pose(rng)
        problem = self._draw(self.kind(name), rng, DIFFICULTIES.index(difficulty))
        with self._blaming(name):
            return options.with_options(problem, self.choice_form(name, difficulty), rng) if choices else problem

    def samples(self, id: str, difficulty: str, purpose: str) -> list[Problem]:
        """Makes the same few draws each time."""
        return [self.generate(id, f"{purpose}/{i}", difficulty) for i in range(_SAMPLES)]

    def choice_form(self, name: str, difficulty: str) -> options.Form:
        """Decides which parts --choices converts, in a way on which every paper agrees."""
        if name in self.topic_of_kind and (name, difficulty) not in self._forms:
            samples = self.samples(name, difficulty, "form")
            self.check_same_parts(samples)
            self._forms[name, difficulty] = options.form_of(samples)
        return self._forms.get((name, difficulty), {})

    def handed_out(self, name: str, difficulty: str) -> list[Problem]:
        """Lists what a handout of the course carries under this name."""
        if name in self.topic_of_kind:
            return self.samples(name, difficulty, "handout") if self.kind(name).practice else []
        return [question.pose(Random(0)) for question in self.questions_for(name) if question.practice]

    def classic(self, name: str) -> Problem:
        given = self.kind(name).classic if name in self.topic_of_kind else None
        if given is None:
            others = listed(id for id in self.topic_of_kind if self.kind(id).classic)
            raise InputError(_("{kind} has no classic. These have one: {others}.").format(kind=name, others=others))
        return self.work(name, given)

    def from_csv(self, name: str, path: Path, encoding: str | None = None) -> Problem:
        read = self.kind(name).from_csv if name in self.topic_of_kind else None
        if read is None:
            others = listed(id for id in self.topic_of_kind if self.kind(id).from_csv)
            raise InputError(_("--table goes with these kinds: {kinds}.").format(kinds=others))
        with self._blaming(name):
            return self.work(name, read(CsvFile(path, encoding, read_number)))

    def work(self, id: str, given: Given) -> Problem:
        """Poses the problem with these numbers, whether or not a draw would have passed them."""
        kind = self.kind(id)
        with self._blaming(id):
            given = _as_stored(given)
            return self._finish(kind, given, kind.pose(**given))

    def check_same_parts(self, draws: Sequence[Problem]) -> None:
        """Draws for one place on the papers have to fit one response sheet."""
        if len({tuple(len(part.answer) for part in problem.parts) for problem in draws}) > 1:
            cause = _("At one difficulty, every draw has to ask the same parts, with as many values in each.")
            raise self._broken(draws[0].kind, cause)

    def _draw(self, kind: ProblemKind, rng: Random, level: int) -> Problem:
        with self._blaming(kind.id):
            for _attempt in range(_MAX_DRAWS):
                with contextlib.suppress(RejectedDraw):
                    given = _as_stored(kind.draw(rng, level))
                    draft = kind.pose(**given)
                    if not isinstance(draft, Draft) or not draft.is_unfair:
                        return self._finish(kind, given, draft)
        cause = _(
            "None of {count} draws was fair. Either `require` rejects each, a slip gives the right answer, or the "
            "answer is too near a rounding boundary."
        )
        raise self._broken(kind.id, cause.format(count=_MAX_DRAWS))

    def _finish(self, kind: ProblemKind, given: Given, draft: Draft) -> Problem:
        topic = self.topic_of_kind[kind.id]
        # The audit has checked the built-in kinds, which saves the time for each problem of a large class.
        if not topic.is_built_in and (fault := next(faults_in(draft), None)):
            raise self._broken(kind.id, fault)
        return Problem(kind.id, _(kind.title), topic.name, given, draft.statement, draft.parts)

    @contextlib.contextmanager
    def _blaming(self, id: str) -> Iterator[None]:
        """Reports an error in a kind with the last of the course's lines that it passed through."""
        try:
            yield
        except (InputError, GraderFault):
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"{frame.filename}:{frame.lineno}" for frame in frames if _is_in_a_course(frame.filename)]
            raise self._broken(id, ": ".join([*lines[-1:], type(error).__name__, str(error)])) from error

    def _broken(self, id: str, cause: str) -> Exception:
        error = GraderFault if self.topic_of_kind[id].is_built_in else BrokenKind
        return error(labelled(id, cause))


def check_name(name: str, known: Collection[str], complaint: str, unlisted: Collection[str] = ()) -> str:
    """Returns the name as it is spelt here. The complaint, for one that is not known, has a place for it.

    `unlisted` names are known too, but are too many to list.
    """
    spellings = {choice.lower().replace("_", "-"): choice for choice in (*unlisted, *known)}
    wanted = name.strip().lower().removesuffix(".py").replace("_", "-")
    if wanted in spellings:
        return name if name in known else spellings[wanted]
    advice = did_you_mean(wanted, [*known, *unlisted], likeness=0.6)
    if known and not advice:
        advice = " " + _("Try: {choices}.").format(choices=listed(known))
    raise InputError(complaint.format(name=name) + advice)


def _is_in_a_course(file: str) -> bool:
    return Path(file).is_file() and (not is_installed(file) or Path(courses.__file__).parent in Path(file).parents)


def _as_stored(given: Given) -> Given:
    """Turns arrays and tuples into lists, so that a problem compares equal to its record."""
    if not isinstance(given, dict):
        raise TypeError(_("`draw` has to return a dict of numbers, strings, lists and arrays."))
    stored: Given = json.loads(json.dumps(given, default=_as_list, allow_nan=False))
    return stored


def _as_list(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(_("`draw` has to return a dict of numbers, strings, lists and arrays."))
    return value.tolist()
