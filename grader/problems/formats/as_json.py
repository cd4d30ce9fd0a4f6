"""Problems and papers as JSON. Keys may be added, but never change their meaning."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from grader.problems.figures import Figure
from grader.problems.formats.pictures import svg
from grader.problems.model import LETTERS, Block, Paper, Part, Problem, Table, Values

SCHEMA = 1


def dumps(document: dict[str, Any]) -> str:
    return json.dumps({"schema": SCHEMA, **document}, ensure_ascii=False) + "\n"


def papers(title: str, sheets: Iterable[Paper], with_solutions: bool) -> str:
    entries = [
        {"id": p.id, "name": p.name, "code": p.code, "problems": [problem(each, with_solutions) for each in p.problems]}
        for p in sheets
    ]
    return dumps({"title": title, "papers": entries})


def problem(posed: Problem, with_solution: bool) -> dict[str, Any]:
    return {
        "kind": posed.kind,
        "title": posed.title,
        "topic": posed.topic,
        # A concept question's id can be its answer, as "occlusion" is.
        "given": posed.given if with_solution or posed.kind != "concept" else {},
        "statement": list(map(_block, posed.statement)),
        "parts": [
            _question(label, part) | (_solution(part) if with_solution else {}) for label, part in posed.labelled
        ],
    }


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, Figure):
        return {"svg": svg(block)}
    return {"table": asdict(block)} if isinstance(block, Table) else {"text": block}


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
