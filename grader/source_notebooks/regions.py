"""Finds the runs of lines that a pair of markers encloses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.language import _
from grader.source_notebooks.model import Malformed
from grader.source_notebooks.saved_cells import SavedCell


class Markers(NamedTuple):
    begin: str
    end: str
    # These patterns are searched for in a line, and `{}` stands for the marker.
    begin_pattern: str = "{}"
    end_pattern: str = "{}"
    needs_begin: bool = True  # Without that, a stray end closes a region that has all since the region before.

    def begins(self, line: str) -> bool:
        return re.search(self.begin_pattern.format(re.escape(self.begin)), line) is not None

    def ends(self, line: str) -> bool:
        return re.search(self.end_pattern.format(re.escape(self.end)), line) is not None


def regions_in(cell: SavedCell, markers: Markers) -> list[range]:
    """Each holds the indexes of its lines, with the markers' own."""
    regions: list[range] = []
    start = None
    names = {"begin": markers.begin, "end": markers.end}
    for index, line in enumerate(cell.lines):
        if markers.begins(line):
            if start is not None:
                raise Malformed(cell.number, _("{begin} comes again before its {end}.").format(**names))
            start = index
        elif markers.ends(line):
            if start is None and markers.needs_begin:
                raise Malformed(cell.number, _("{end} has no {begin} before it.").format(**names))
            earliest = regions[-1].stop if regions else 0
            regions.append(range(earliest if start is None else start, index + 1))
            start = None
    if start is not None:
        raise Malformed(cell.number, _("{begin} has no {end} after it.").format(**names))
    return regions


def replaced(lines: Sequence[str], regions: Sequence[range], stub: str = "") -> str:
    """Puts the stub in place of each region, indented like its first line."""
    result: list[str] = []
    start = 0
    for region in regions:
        indent = indent_of(lines[region.start])
        result += [*lines[start : region.start], *(indent + line for line in stub.splitlines())]
        start = region.stop
    return "\n".join([*result, *lines[start:]])


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
