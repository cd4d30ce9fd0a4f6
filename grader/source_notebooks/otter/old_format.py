"""Turns the format of Otter before 4.0, in which a cell's role follows from its place, into the present one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.source_notebooks.saved_cells import SavedCell

HEADING = re.compile(r"^[ \t]*```\w*\s*\n\s*BEGIN (QUESTION|ASSIGNMENT)[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.M | re.S)
_TEST = re.compile(r"""\s*(##?\s*(hidden\s*)?test\b|(.\s*=\s*)?"+\s*#\s*begin\s*test\s*config)""", re.I)
_WRITTEN_SOLUTION = re.compile(r"^(<strong>|\*\*)solution:?(</strong>|\*\*)", re.I | re.M)


def is_heading(cell: SavedCell) -> bool:
    return cell.kind != "code" and HEADING.search(cell.text) is not None


def converted(cells: Sequence[SavedCell]) -> Iterator[SavedCell]:
    waiting = list(reversed(cells))
    while waiting:
        cell = waiting.pop()
        heading = HEADING.search(cell.text) if cell.kind != "code" else None
        if heading and heading[1] == "ASSIGNMENT":
            yield _raw(cell, f"# ASSIGNMENT CONFIG\n{heading[2]}")
        elif heading:
            yield _raw(cell, f"# BEGIN QUESTION\n{heading[2]}")
            yield replace(cell, text=HEADING.sub("", cell.text).strip("\n"))
            body = []
            while waiting and not is_heading(waiting[-1]):
                body.append(waiting.pop())
            length = _length_of_question(body, is_manual=bool(re.search(r"(?i)manual:\s*(true|yes)", heading[2])))
            yield from _in_blocks(body[:length])
            yield _raw(cell, "# END QUESTION")
            waiting += reversed(body[length:])
        elif not _is_written_solution(cell):
            yield cell


def _length_of_question(cells: Sequence[SavedCell], is_manual: bool) -> int:
    """A question has its answer, perhaps after a prompt, and goes on to its last test."""
    prompts = 0
    while is_manual and prompts < len(cells) and _block_of(cells[prompts]) == "PROMPT":
        prompts += 1
    is_answered = prompts < len(cells) and _block_of(cells[prompts]) != "PROMPT"
    length = prompts + 1 if is_answered else min(prompts, 1)
    return max([length, *(index + 1 for index, cell in enumerate(cells) if _block_of(cell) == "TESTS")])


def _in_blocks(cells: Sequence[SavedCell]) -> Iterator[SavedCell]:
    for cell in cells:
        block = _block_of(cell)
        yield from (_raw(cell, f"# BEGIN {block}"), cell, _raw(cell, f"# END {block}"))


def _block_of(cell: SavedCell) -> str:
    if cell.kind == "code":
        return "TESTS" if _TEST.match(cell.text) else "SOLUTION"
    return "SOLUTION" if _is_written_solution(cell) else "PROMPT"


def _is_written_solution(cell: SavedCell) -> bool:
    return cell.kind == "markdown" and _WRITTEN_SOLUTION.search(cell.text) is not None


def _raw(beside: SavedCell, text: str) -> SavedCell:
    return SavedCell(beside.number, "raw", text)
