"""Problems and papers as JSON. Keys may be added, but never change their meaning."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from grader.authoring.problems.figures import Figure
from grader.authoring.problems.parts import LETTERS, Block, DataTable, Part, Values
from grader.problems.formats.pictures import svg
from grader.problems.model import CONCEPT, OWN_QUESTION, Paper, Problem, ProblemSet
from grader.records import total

SCHEMA = 1


def dumps(document: dict[str, Any]) -> bytes:
    return json.dumps({"schema": SCHEMA, **document}, ensure_ascii=False).encode() + b"\n"


def render(exam: ProblemSet, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    entries = []
    for paper in papers:
        problems = [_problem(problem, with_solutions) for problem in paper.problems]
        if not paper.code:  # It stands for a problem on its own.
            return dumps(problems[0])
        heading = {"id": paper.id, "name": paper.name, "code": paper.code, "version": paper.version or None}
        entries.append(heading | {"points": paper.points, "problems": problems})
    return dumps({"title": exam.title, "instructions": exam.instructions, "papers": entries})


def _problem(posed: Problem, with_solution: bool) -> dict[str, Any]:
    return {
        "kind": posed.kind,
        "title": posed.title,
        "topic": posed.topic,
        "points": total([posed.points]),
        # A concept question's id can be its answer, as "occlusion" is.
        "given": posed.given if with_solution or posed.kind not in (CONCEPT, OWN_QUESTION) else {},
        "statement": list(map(_block, posed.statement)),
        "parts": [
            _question(label, part) | (_solution(part) if with_solution else {}) for label, part in posed.labelled
        ],
    }


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, Figure):
        return {"svg": svg(block)}
    return {"table": block._asdict()} if isinstance(block, DataTable) else {"text": block}


def _question(label: str, part: Part) -> dict[str, Any]:
    return {
        "label": label,
        "prompt": part.prompt,
        "instruction": part.instruction,
        "options": {letter: option.text for letter, option in zip(LETTERS, part.options, strict=False)},
    }


def _solution(part: Part) -> dict[str, Any]:
    return {
        "answer": _answer(part, part.answer),
        "letter": part.letter(part.answer) if part.options else None,
        "tolerance": part.precision.tolerance(part.answer[0]) if part.precision else 0,
        "steps": part.steps,
        "mistakes": [{"id": s.id, "answer": _answer(part, s.values), "message": s.message} for s in part.slips],
    }


def _answer(part: Part, values: Values) -> Any:
    numbers = [int(value) if value.is_integer() else value for value in values]
    if part.columns:
        return [numbers[i : i + part.columns] for i in range(0, len(numbers), part.columns)]
    return numbers if len(numbers) > 1 else numbers[0]
