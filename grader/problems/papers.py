"""Draws the papers of a set, and the practice problems that are kept off them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence

from grader.errors import InputError
from grader.language import _
from grader.problems.bank import ProblemBank
from grader.problems.model import CONCEPT, Paper, Problem, Slot
from grader.storage.roster import Student, identity

_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # They make no word, number or date that a spreadsheet would change.
_MAX_REDRAWS = 300


def draw_paper(
    bank: ProblemBank, student: Student, seed: str, slots: Sequence[Slot], avoided: Sequence[Problem]
) -> Paper:
    """The paper depends on this student's id, and on nobody else in the class."""
    problems = _draw(bank, student.id, seed, slots, avoided)
    return Paper(student.id, student.name, _code(student, problems), problems)


def draw_practice(bank: ProblemBank, seed: str, slots: Sequence[Slot]) -> list[Problem]:
    """These come before any paper, so that a student who is added later gets nothing that the class has practised.

    A trial paper shows which of them the papers cannot do without.
    """
    practice = _draw(bank, "", seed, slots, [])
    return apart_from(practice, _draw(bank, "trial", seed, slots, practice))


def apart_from(problems: Sequence[Problem], others: Sequence[Problem]) -> list[Problem]:
    return [problem for problem in problems if not any(_is_same_question(problem, other) for other in others)]


def candidates(
    bank: ProblemBank, student_id: str, seed: str, slot: Slot, beside: Sequence[Problem]
) -> Iterator[Problem]:
    """Yields a student's draws for a slot, in their fixed order, but for those that are on the paper already."""
    for attempt in range(_MAX_REDRAWS):
        problem = bank.generate(slot.kind, f"{seed}/{identity(student_id)}/{attempt}", slot.difficulty, slot.choices)
        if all((other.kind, other.given) != (problem.kind, problem.given) for other in beside):
            yield problem


def _draw(
    bank: ProblemBank, student_id: str, seed: str, slots: Sequence[Slot], avoided: Sequence[Problem]
) -> list[Problem]:
    """Takes an avoided problem only where there is no other."""
    drawn: dict[int, Problem] = {}
    # Questions from the whole bank come last, since they could use up a topic that another slot needs.
    for index, slot in sorted(enumerate(slots), key=lambda entry: entry[1].kind == CONCEPT):
        for problem in candidates(bank, student_id, seed, slot, list(drawn.values())):
            drawn[index] = problem
            if apart_from([problem], avoided):
                break
        if index not in drawn:
            raise InputError(_("There are not that many different problems of the kind {kind}.").format(kind=slot.kind))
    return [drawn[index] for index in range(len(slots))]


def _is_same_question(a: Problem, b: Problem) -> bool:
    """Problems that open with the same two answers count as one, though a later part may have other numbers."""
    if a.kind != b.kind:
        return False
    numerical = [(p.answer, q.answer) for p, q in zip(a.parts, b.parts, strict=False) if p.precision]
    return a.given == b.given or (len(numerical) > 1 and all(ours == theirs for ours, theirs in numerical[:2]))


def _code(student: Student, problems: Sequence[Problem]) -> str:
    """Goes by the numbers and not by the words, so that the code is the same in any language."""
    content = [(p.kind, p.given, [[round(o.value, 6) for o in part.options] for part in p.parts]) for p in problems]
    answers = [[round(value, 6) for value in part.answer] for problem in problems for part in problem.parts]
    digest = hashlib.sha256(repr((identity(student.id), content, answers)).encode()).digest()
    return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:8])
