"""Otter's structure: the raw cells that begin and end blocks, and the YAML in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from grader.language import _
from grader.source_notebooks.model import Malformed
from grader.source_notebooks.saved_cells import SavedCell

_BOUNDARY = re.compile(r"#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)", re.I)
_FENCE = re.compile(r"^[ \t]*```otter[ \t]*$\n?(.*?)(^[ \t]*```[ \t]*$|\Z)", re.M | re.S)


def boundary_of(cell: SavedCell) -> tuple[str, str] | None:
    """Returns such as ("BEGIN", "QUESTION"), or ("ASSIGNMENT", "CONFIG"). An ordinary cell gives None."""
    found = _BOUNDARY.match(cell.text) if cell.kind == "raw" else None
    return found and ((found[1] or "assignment").upper(), (found[2] or "config").upper())


def unfenced(cell: SavedCell) -> Iterator[SavedCell]:
    """A fence whose language is `otter` stands for a raw cell, where an editor cannot make one."""
    if "```otter" not in cell.text:
        yield cell
        return
    start = 0
    for fence in _FENCE.finditer(cell.text):
        if not fence[2] or "```otter" in fence[1]:
            raise Malformed(cell.number, _("{begin} has no {end} after it.").format(begin="```otter", end="```"))
        yield from part_of(cell, "markdown", cell.text[start : fence.start()])
        yield from part_of(cell, "raw", fence[1])
        start = fence.end()
    yield from part_of(cell, "markdown", cell.text[start:]) if start else [cell]


def part_of(cell: SavedCell, kind: str, text: str) -> list[SavedCell]:
    return [replace(cell, kind=kind, text=text.strip("\n"), id=None)] if text.strip() else []


def settings_in(text: str, cell: int) -> Mapping[str, Any]:
    import yaml  # An nbgrader course starts sooner without it.

    try:
        settings = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        problem = getattr(error, "problem", None) or error
        raise Malformed(cell, _("Its settings are not valid YAML: {error}.").format(error=problem)) from error
    if not isinstance(settings, dict | None):
        raise Malformed(cell, _("Its settings have to be lines such as `name: q1`."))
    return settings or {}
