"""Otter's comments in code, which say what students get of a cell."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.source_notebooks.regions import Markers, indent_of, regions_in, replaced
from grader.source_notebooks.saved_cells import SavedCell

SOLUTION = Markers("BEGIN SOLUTION", "END SOLUTION", r"^\s*#+ ?{}", r"# ?{}[\s#]*$")
SOLUTION_LINE = re.compile(r"# ?SOLUTION")
_IGNORED = Markers("BEGIN IGNORE", "# END IGNORE", r"(?i)^\s*#\s*{}", r"{}\s*$")
_PLUGIN = Markers("# BEGIN PLUGIN", "# END PLUGIN", r"{}( EXPORT)?\s*$", r"{}\s*$")
_DROPPED_LINES = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")
# An index holds no `=` of an assignment, so that `a[0] = b[1] = answer` gives away no more than `a[0] =`.
_TARGET = re.compile(r"\s*(?:[\w.]+(?![\w.])(?:\[(?:[^=]|[=<>!]=)*?\])?(?:,\s*)?){1,9}\s*=(?!=)")


def has_solution(cell: SavedCell) -> bool:
    return any(SOLUTION.begins(line) or SOLUTION_LINE.search(line) for line in cell.lines)


def as_run(cell: SavedCell) -> str:
    """Lines that are ignored become empty, so that the others keep their numbers."""
    ignored = _ignored_lines(cell)
    return "\n".join("" if index in ignored else line for index, line in enumerate(cell.lines))


def as_given(cell: SavedCell) -> SavedCell:
    ignored = _ignored_lines(cell)
    return replace(cell, text="\n".join(line for index, line in enumerate(cell.lines) if index not in ignored))


def _ignored_lines(cell: SavedCell) -> set[int]:
    lines = {index for markers in (_IGNORED, _PLUGIN) for region in regions_in(cell, markers) for index in region}
    return lines | {index for index, line in enumerate(cell.lines) if line.rstrip().endswith("# IGNORE")}


def without_solution(cell: SavedCell) -> str:
    lines, regions = cell.lines, regions_in(cell, SOLUTION)
    prompted = [region for region in regions if "NO PROMPT" not in lines[region.start]]
    for region in prompted:
        lines[region.start] = indent_of(lines[region.start]) + "..."
    removed = [region[1:] if region in prompted else region for region in regions]
    kept = replaced(lines, removed).split("\n")
    return "\n".join(_as_prompt(line) for line in kept if not line.rstrip().endswith(_DROPPED_LINES))


def _as_prompt(line: str) -> str:
    if not SOLUTION_LINE.search(line):
        return line
    target = _TARGET.match(line)
    return f"{target[0]} ..." if target else indent_of(line) + "..."
