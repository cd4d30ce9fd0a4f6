"""Draws the papers of a set, and the practice problems that are kept off them."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from grader.errors import InputError
from grader.language import _
from grader.problems import own_questions
from grader.problems.bank import ProblemBank
from grader.problems.model import CONCEPT, Paper, Problem, Slot
from grader.storage.roster import Student, identity

_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # They make no word, number or date that a spreadsheet would change.
_MAX_REDRAWS = 300
_VERSIONS_KEPT_APART = 3  # A kind may have too few different draws for more.


class Seen:
    """Problems that count as asked already. Looking one up takes the same time however many there are."""

    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self._marks = {mark for problem in problems for mark in _fingerprints(problem)}

    def __contains__(self, problem: object) -> bool:
        return isinstance(problem, Problem) and not self._marks.isdisjoint(_fingerprints(problem))


def _fingerprints(problem: Problem) -> Iterator[Hashable]:
    """Problems that open with the same two answers count as one, though a later part may have other numbers."""
    yield _numbers(problem)
    answers = [part.answer for part in problem.parts if part.precision]
    if len(answers) > 1:
        yield problem.kind, *answers[:2]


def _numbers(problem: Problem) -> tuple[str, str]:
    return problem.kind, repr(problem.given)


def apart_from(problems: Sequence[Problem], others: Iterable[Problem]) -> list[Problem]:
    seen = Seen(others)
    return [problem for problem in problems if problem not in seen]


@dataclass(frozen=True)
class PaperSetter:
    bank: ProblemBank
    seed: str
    slots: Sequence[Slot]
    excluded: Collection[str] = ()  # These are ids of the bank's questions.

    def paper(self, student: Student, avoided: Seen) -> Paper:
        """The paper depends on this student's id, and on nobody else in the class."""
        return self._paper(student, self._draw(student.id, avoided))

    def version(self, number: int, earlier: Sequence[Paper], avoided: Seen) -> Paper:
        """A version asks the questions of the first one, with its own numbers and its own order of options."""
        student = Student(f"v{number}", "")
        asked = [p.given["question"] if p.kind == CONCEPT else None for p in earlier[0].problems] if earlier else None
        used = Seen(problem for paper in earlier[-_VERSIONS_KEPT_APART:] for problem in paper.problems)
        problems = self._draw(student.id, avoided, asked, used)
        for index, problem in enumerate(problems):
            if problem.kind == CONCEPT:
                question = self.bank.questions[problem.given["question"]]
                problems[index] = question.pose(self._rng_of_versions(index), number - 1)
        return self._paper(student, problems, number)

    def again(self, paper: Paper) -> Paper:
        """Gives a printed paper the plan's points, and the plan's answers to the instructor's own questions."""
        return replace(paper, problems=self._completed(paper.id, paper.problems, paper.version))

    def practice(self) -> list[Problem]:
        """These come before any paper, so that a student who is added later gets nothing that the class has practised.

        A trial paper shows which of them the papers cannot do without.
        """
        drawn = self._completed("", self._draw("", Seen()))
        needed = Seen(self._draw("trial", Seen(drawn)))
        return [
            problem
            for slot, problem in zip(self.slots, drawn, strict=True)
            if (slot.own.is_for_practice if slot.own else problem not in needed)
        ]

    def _paper(self, student: Student, drawn: Sequence[Problem], version: int = 0) -> Paper:
        problems = self._completed(student.id, drawn, version)
        return Paper(student.id, student.name, _code(student, problems, self.slots), problems, version)

    def _completed(self, student_id: str, drawn: Sequence[Problem], version: int = 0) -> list[Problem]:
        problems = []
        for index, (slot, problem) in enumerate(zip(self.slots, drawn, strict=True)):
            if slot.own and version:
                problem = own_questions.pose(slot.own, self.seed, self._rng_of_versions(index), version - 1)
            elif slot.own:
                problem = own_questions.pose(slot.own, self.seed, Random(f"{self.seed}/{identity(student_id)}/{index}"))
            problems.append(replace(problem, given_points=slot.points))
        return problems

    def _rng_of_versions(self, index: int) -> Random:
        return Random(f"{self.seed}/versions/{index}")

    def _draw(
        self, student_id: str, avoided: Seen, asked: Sequence[str | None] | None = None, used: Container[Problem] = ()
    ) -> list[Problem]:
        """`asked` has a question's id for each slot that has to hold that question. `used` is on other versions."""
        slots = [
            slot._replace(kind=id) if id in self.bank.questions else slot
            for slot, id in zip(self.slots, asked or [""] * len(self.slots), strict=True)
        ]
        taken: set[Hashable] = {(CONCEPT, repr({"question": id})) for id in self.excluded}
        streams: dict[Slot, Iterator[Problem]] = {}
        drawn: dict[int, Problem] = {}
        # A pinned question comes first, and one from the whole bank last, since it could use up what another needs.
        order = sorted(
            range(len(slots)), key=lambda i: (not self.bank.is_question(slots[i].kind), slots[i].kind == CONCEPT)
        )
        for index in order:
            slot = slots[index]._replace(points=None)
            if slot.own:
                drawn[index] = own_questions.pose(slot.own, self.seed, Random(0))
                continue
            if slot not in streams:
                unwanted = () if self.bank.is_question(slot.kind) else (avoided, used)
                streams[slot] = _unused(draws(self.bank, student_id, self.seed, slot), taken, unwanted)
            if (problem := next(streams[slot], None)) is None:
                message = _("There are not that many different problems of the kind {kind}.")
                raise InputError(message.format(kind=slot.kind))
            drawn[index] = problem
            taken.add(_numbers(problem))
        return [drawn[index] for index in range(len(slots))]


def draws(bank: ProblemBank, student_id: str, seed: str, slot: Slot) -> Iterator[Problem]:
    """Yields a student's draws for a slot, in their fixed order and without end."""
    for attempt in count():
        yield bank.generate(slot.kind, f"{seed}/{identity(student_id)}/{attempt}", slot.difficulty, slot.choices)


def _unused(
    problems: Iterator[Problem], taken: Collection[Hashable], unwanted: Sequence[Container[Problem]]
) -> Iterator[Problem]:
    """Yields those that the paper lacks. An unwanted one comes when no other turns up, the first group's last."""
    spares, failures = [], 0
    while failures < _MAX_REDRAWS:
        problem, failures = next(problems), failures + 1
        if any(problem in group for group in unwanted):
            spares.append(problem)
        elif _numbers(problem) not in taken:
            failures = 0
            yield problem
    spares.sort(key=lambda spare: [spare in group for group in unwanted])
    yield from (problem for problem in spares if _numbers(problem) not in taken)


def _code(student: Student, problems: Sequence[Problem], slots: Sequence[Slot]) -> str:
    """Goes by the numbers and not by the words, so that the code is the same in any language."""
    content = [(p.kind, p.given, [[round(o.value, 6) for o in part.options] for part in p.parts]) for p in problems]
    drawn = [problem for slot, problem in zip(slots, problems, strict=True) if not slot.own]
    answers = [[round(value, 6) for value in part.answer] for problem in drawn for part in problem.parts]
    digest = hashlib.sha256(repr((identity(student.id), content, answers)).encode()).digest()
    return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:8])
