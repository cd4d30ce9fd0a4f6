"""Finds what would make a drafted problem unreadable, or its marks wrong."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from grader.authoring.problems import Draft
from grader.authoring.problems.figures import Figure
from grader.authoring.problems.notation import is_well_formed
from grader.authoring.problems.parts import LABELS, DataTable, Part
from grader.language import _
from grader.problems.carrying import follow
from grader.problems.model import Problem


def faults_in(draft: Draft | Problem) -> Iterator[str]:
    """Each check relies on those before it, so take only the first fault."""
    if not isinstance(draft, Draft | Problem) or not 1 <= len(draft.parts) <= len(LABELS):
        yield _("`pose` has to return a Draft with from 1 to {limit} parts.").format(limit=len(LABELS))
    lists = [draft.statement, *(part.steps for part in draft.parts)]
    if not all(isinstance(texts, list | tuple) for texts in lists):
        yield _("The statement and each part's steps are lists, even of one entry.")
    for table in draft.statement:
        if isinstance(table, DataTable) and any(len(row) != len(table.header) for row in table.rows):
            yield _("Each row of a table needs a cell for each heading.")
    for figure in (*draft.statement, *(part.figure for part in draft.parts)):
        if isinstance(figure, Figure) and not _fits(figure):
            yield _("A figure has a point outside its width and height.")
    for text in _texts(draft):
        if not isinstance(text, str):
            yield _("{value} stands where a string is needed.").format(value=repr(text))
        elif not is_well_formed(text):
            yield f"“{text}” " + _("A dollar sign has no partner. To show one, put a backslash before it.")
    for index, part in enumerate(draft.parts):
        for fault in _faults_in_part(part, draft.parts[:index]):
            yield f"({LABELS[index]}) {fault}"


def _fits(figure: Figure) -> bool:
    points = [*(point for line in figure.lines for point in line.points), *(spot.at for spot in figure.spots)]
    return all(0 <= x <= figure.width and 0 <= y <= figure.height for x, y in points)


def _texts(draft: Draft | Problem) -> Iterator[object]:
    for block in draft.statement:
        if isinstance(block, DataTable):
            yield from (cell for row in (block.header, *block.rows) for cell in row)
        elif not isinstance(block, Figure):
            yield block
    for part in draft.parts:
        yield from (part.prompt, *part.steps, *part.follows)
        yield from (option.text for option in part.options)
        yield from (slip.message for slip in part.slips)


def _faults_in_part(part: Part, earlier: Sequence[Part]) -> Iterator[str]:
    if not part.answer or not all(map(math.isfinite, part.answer)):
        yield _("The answer is not a finite number.")
    if any(len(slip.values) != len(part.answer) for slip in part.slips):
        yield _("Each slip needs as many values as the answer has.")
    if part.precision is None:
        indices = [(option.value,) for option in part.options]
        if part.answer not in indices or not 2 <= len({option.text for option in part.options}) == len(indices) <= 26:
            yield _("A choice needs from 2 to 26 different names, and the index of one as its answer.")
    if part.follows:
        right = dict(zip(LABELS, (source.answer for source in earlier), strict=False))
        values = follow(part, right)
        if not values or len(values) != len(part.answer) or not part.matches(values, part.answer):
            yield _("`follows` does not lead from the right answers of earlier parts to the right answer of this one.")
