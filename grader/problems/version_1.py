"""Works out what a record of version 1 left out, by drawing its problems again. They are all built-in ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from grader.errors import InputError
from grader.language import _
from grader.problems import record
from grader.problems.bank import ProblemBank
from grader.problems.loading import load_bank
from grader.problems.model import CONCEPT, DIFFICULTIES, Paper, Problem, ProblemSet, Slot
from grader.problems.papers import PaperSetter, Seen, draws
from grader.storage.roster import Student

_PAPERS_TO_CHECK, _MAX_REDRAWS = 8, 300


def completed(exam: ProblemSet) -> ProblemSet:
    bank = load_bank()
    slots = [_slot(bank, exam, index) for index in range(len(exam.papers[0].problems))]
    papers = [
        replace(paper, problems=[_restored(bank, problem) for problem in paper.problems]) for paper in exam.papers
    ]
    practice = PaperSetter(bank, exam.seed, slots).paper(Student("", ""), Seen())  # It was drawn as one more paper.
    return replace(exam, papers=papers, practice=practice, settings=_settings(bank, exam, slots), slots=slots)


def _settings(bank: ProblemBank, exam: ProblemSet, slots: Sequence[Slot]) -> dict[str, Any]:
    difficulties = {slot.difficulty for slot in slots}
    shared = {
        "difficulty": difficulties.pop() if len(difficulties) == 1 else "medium",
        "choices": {slot.choices for slot in slots if bank.choice_form(slot.kind, slot.difficulty)} == {True},
    }
    problems = [{name: value for name, value in slot._asdict().items() if value != shared.get(name)} for slot in slots]
    variants = {} if exam.has_roster else {"variants": len(exam.papers)}
    return {"title": exam.title, "problems": problems, **shared, **variants}


def _restored(bank: ProblemBank, problem: Problem) -> Problem:
    """Puts back the topic, and the pictures of the solutions."""
    if problem.kind == CONCEPT:
        return replace(problem, topic=_topic_of(bank, problem))
    fresh = bank.work(problem.kind, problem.given)
    parts = [replace(part, figure=new.figure) for part, new in zip(problem.parts, fresh.parts, strict=True)]
    return replace(problem, topic=fresh.topic, parts=parts)


def _topic_of(bank: ProblemBank, concept: Problem) -> str:
    question = bank.questions.get(concept.given.get("question", ""))
    return question.topic if question else ""


def _slot(bank: ProblemBank, exam: ProblemSet, index: int) -> Slot:
    problems = [paper.problems[index] for paper in exam.papers]
    kind = problems[0].kind
    names = [kind] if kind in bank.topic_of_kind else [CONCEPT, f"{CONCEPT}:{_topic_of(bank, problems[0])}"]
    choices = any(part.options and part.precision for problem in problems for part in problem.parts)
    for slot in (Slot(name, difficulty, False) for name in names for difficulty in DIFFICULTIES):
        if all(_draws(bank, slot, paper, index, exam.seed) for paper in exam.papers[:_PAPERS_TO_CHECK]):
            return slot._replace(choices=choices)
    message = _("The settings of problem {number} cannot be worked out from {name}. Choose another --output.")
    raise InputError(message.format(number=index + 1, name=record.NAME))


def _draws(bank: ProblemBank, slot: Slot, paper: Paper, index: int, seed: str) -> bool:
    """Tells whether the slot gives the problem that the paper has in that place."""

    def numbers(problem: Problem | None) -> object:
        return problem and (problem.given, [part.answer for part in problem.parts])

    beside = [(problem.kind, problem.given) for problem in paper.problems[:index]]
    tried = islice(draws(bank, paper.id, seed, slot), _MAX_REDRAWS)
    drawn = next((problem for problem in tried if (problem.kind, problem.given) not in beside), None)
    return numbers(drawn) == numbers(paper.problems[index])
