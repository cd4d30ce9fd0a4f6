"""Decides how much room to work each part gets on paper, from the length of its solution."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.authoring.problems.parts import Part
from grader.problems.model import CONCEPT, Paper, Problem

_SAMPLES = 8
_FEWEST_LINES, _MOST_LINES, _LINES_IF_UNSOLVED = 2, 12, 4
_CHARACTERS_IN_A_LINE = 45  # This is handwriting.
_UNWRITTEN = re.compile(r"\\(?:begin|end)\{\w+\}|(?<=\\)[a-zA-Z]+|[ ${}^_]")


def with_room(papers: Sequence[Paper]) -> list[Paper]:
    """Every paper gets the same room in one place, or its size would hint at the answer."""
    rooms = [_rooms(draws) for draws in zip(*(paper.problems for paper in papers[:_SAMPLES]), strict=True)]
    return [replace(paper, problems=list(map(_given, paper.problems, rooms))) for paper in papers]


def _rooms(draws: Sequence[Problem]) -> list[int]:
    if draws[0].kind == CONCEPT:
        return [0]
    rooms = []
    for parts in zip(*(problem.parts for problem in draws), strict=True):
        settled = next((part.room for part in parts if part.room is not None), None)
        rooms.append(max(map(_lines, parts)) if settled is None else settled)
    return rooms


def _given(problem: Problem, rooms: Sequence[int]) -> Problem:
    return replace(problem, parts=[replace(part, room=room) for part, room in zip(problem.parts, rooms, strict=True)])


def _lines(part: Part) -> int:
    if part.is_markdown and (part.options or not part.steps):
        return 0 if part.options else _LINES_IF_UNSOLVED
    lines = 0
    for step in (line for text in part.steps for line in text.splitlines() if line.strip()):
        rows = max((matrix.count(r"\\") for matrix in step.split(r"\end")), default=0)
        lines += 1 + rows + len(_UNWRITTEN.sub("", step)) // (_CHARACTERS_IN_A_LINE * (1 + rows))
    return min(max(lines + 1, _FEWEST_LINES), _MOST_LINES)
