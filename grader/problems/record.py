"""The record of what was set. It holds all that marking needs, so marking never runs a generator again."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.problems.figures import Figure, Line, Spot
from grader.problems.model import Block, Option, Paper, Part, Problem, ProblemSet, Slip, Table, Values
from grader.problems.precision import Precision
from grader.storage.disk import damaged, read_versioned

NAME, VERSION = "record.json", 2
_MAX_MEGABYTES = 300


def dump(exam: ProblemSet) -> bytes:
    messages: dict[str, int] = {}  # the same few, many thousands of times

    def number_of(message: str) -> int:
        return messages.setdefault(message, len(messages))

    papers = [
        {
            "id": paper.id,
            "name": paper.name,
            "code": paper.code,
            "problems": [
                {
                    "kind": p.kind,
                    "title": p.title,
                    "given": p.given,
                    "statement": [block if isinstance(block, str) else vars(block) for block in p.statement],
                    "parts": [_part(part, number_of) for part in p.parts],
                }
                for p in paper.problems
            ],
        }
        for paper in exam.papers
    ]
    heading = {"version": VERSION, "title": exam.title, "seed": exam.seed, "has_roster": exam.has_roster}
    document = heading | {"language": exam.language, "settings": exam.settings}
    document |= {"papers": papers, "messages": list(messages)}
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()


def _part(part: Part, store: Callable[[str], Any]) -> dict[str, Any]:
    return {"prompt": part.prompt, "steps": part.steps, "columns": part.columns} | marking_rules(part, store)


def marking_rules(part: Part, store: Callable[[str], Any]) -> dict[str, Any]:
    return {
        "values": part.answer,
        "precision": part.precision and {"digits": part.precision.digits, "significant": part.precision.significant},
        "slips": [{"id": slip.id, "values": slip.values, "message": store(slip.message)} for slip in part.slips],
        "follows": part.follows,
        "options": [{"text": option.text, "value": option.value} for option in part.options],
    }


def load(path: Path) -> ProblemSet:
    document = read_versioned(path, VERSION, _MAX_MEGABYTES)
    try:
        papers = [
            Paper(
                str(p["id"]), str(p["name"]), str(p["code"]), [_problem(q, document["messages"]) for q in p["problems"]]
            )
            for p in document["papers"]
        ]
        (_layout,) = {tuple(len(problem.parts) for problem in paper.problems) for paper in papers}
        title, seed, language = str(document["title"]), str(document["seed"]), str(document.get("language", "en"))
        settings = dict(document["settings"]) if document["version"] > 1 else {}
        return ProblemSet(title, seed, document["has_roster"], papers, papers[0], language, settings)
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(path) from error


def in_folder(folder: Path) -> ProblemSet | None:
    return load(folder / NAME) if (folder / NAME).exists() else None


def _problem(entry: dict[str, Any], messages: list[str]) -> Problem:
    parts = [
        Part(
            part["prompt"],
            _values(part["values"]),
            part["precision"] and Precision(**part["precision"]),
            part["steps"],
            [Slip(slip["id"], _values(slip["values"]), messages[slip["message"]]) for slip in part["slips"]],
            part["follows"],
            [Option(**option) for option in part["options"]],
            part["columns"],
        )
        for part in entry["parts"]
    ]
    return Problem(
        entry["kind"], entry["title"], "", entry["given"], list(map(_block, entry.get("statement", ()))), parts
    )


def _block(stored: Any) -> Block:
    if isinstance(stored, str):
        return stored
    if "header" in stored:
        return Table(**stored)
    return Figure(
        **{**stored, "lines": list(map(Line._make, stored["lines"])), "spots": list(map(Spot._make, stored["spots"]))}
    )


def _values(numbers: list[float]) -> Values:
    return tuple(map(float, numbers))
