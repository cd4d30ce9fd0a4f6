"""Cuts a script into cells, and gives roles to cells that have markers but no metadata."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, takewhile
from typing import Any

from grader.language import _
from grader.source_notebooks.model import Malformed
from grader.source_notebooks.nbgrader_config import Config
from grader.source_notebooks.otter import cases, markers
from grader.source_notebooks.otter.blocks import boundary_of
from grader.source_notebooks.regions import regions_in
from grader.source_notebooks.saved_cells import SavedCell
from grader.submissions.repair import top_level_pieces

# Jupytext's two formats, and Jupyter's own export, begin a cell with one of these.
_CELL_START = re.compile(r"# ?%%(?: .*)?$|# \+(?: [\[\w].*[=\]].*)?$|# In ?\[[\d *]*\]:$|# -$")
_KIND = re.compile(r"^# ?\S+ (?:[^=]* )?\[(markdown|md|raw)\]")
_METADATA_KEY = re.compile(r" ([\w.]+)=")
_SETTING = re.compile(r"#( +(- |[a-z_]+:( |$))|  ).*")
_ASSERTS = re.compile(r"^(?!def |class |@|import |from )(?=\S).*(\n[ \t]+.*|\n(?=\n))*", re.M)
_TESTS = re.compile(r"^[^#\n]*\bassert|^ *[Tt]est\w*\(", re.M)
_TEST_SETTING = re.compile(r"^#+ *(name|points): *(\S+) *$", re.M)
_TEST_FUNCTION = re.compile(r"^(?:def (test\w*)|class (Test\w*))", re.M)
_DEFINED = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.M)


def cells_of(text: str) -> list[SavedCell]:
    """A script with no marks between its cells is one cell."""
    lines = text.removesuffix("\n").split("\n")
    starts = [index for index, line in enumerate(lines) if _CELL_START.match(line.rstrip())]
    cells = [SavedCell(1, "code", "\n".join(lines[: starts[0]] if starts else lines))]
    if starts and cells[0].text.startswith("# ---\n"):  # This is jupytext's header.
        cells = []
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        kind = _KIND.match(lines[start])
        body = [re.sub("^# ?", "", line) if kind else line for line in lines[start + 1 : stop]]
        name = "code" if not kind else "raw" if kind[1] == "raw" else "markdown"
        cells.append(SavedCell(start + 2, name, "\n".join(body), metadata=_metadata_in(lines[start])))
    return [_trimmed(cell) for cell in cells if cell.text.strip() or cell.metadata]


def _metadata_in(line: str) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    for key in _METADATA_KEY.finditer(line):
        with contextlib.suppress(ValueError, RecursionError):
            metadata[key[1]] = json.JSONDecoder().raw_decode(line, key.end())[0]
    return metadata


def _trimmed(cell: SavedCell) -> SavedCell:
    text = cell.text.lstrip("\n")
    return replace(cell, number=cell.number + len(cell.text) - len(text), text=text.rstrip())


def _cut(cell: SavedCell, start: int, stop: int | None) -> list[SavedCell]:
    part = _trimmed(SavedCell(cell.number + start, "code", "\n".join(cell.lines[start:stop])))
    return [part] if part.text else []


def statements_of(cell: SavedCell) -> list[SavedCell]:
    """Each has the comments that follow it."""
    statements, number = [], cell.number
    for piece in top_level_pieces(cell.text + "\n"):
        statements.append(_trimmed(SavedCell(number, "code", piece)))
        number += piece.count("\n")
    return [statement for statement in statements if statement.text]


def split_comments(statement: str) -> tuple[str, str]:
    """Returns its code, and the comments that follow it in the first column."""
    lines = statement.split("\n")
    stop = len(lines)
    while stop and (not lines[stop - 1].strip() or lines[stop - 1].startswith("#")):
        stop -= 1
    return "\n".join(lines[:stop]), "\n".join(lines[stop:])


def cells_of_source(text: str, config: Config) -> list[SavedCell]:
    cells = cells_of(text)
    if any(map(boundary_of, cells)):
        return cells
    if re.search(r"(?im)^#\s+begin\s+question", text):
        return list(_otter_cells(cells))
    return list(_nbgrader_cells(cells[0], config)) if len(cells) == 1 and not cells[0].metadata else cells


def _otter_cells(cells: Sequence[SavedCell]) -> Iterator[SavedCell]:
    """Comments stand for the raw cells. Within a solution block, the same words mark a region of it."""
    block, depth = "", 0
    for cell in cells:
        lines, start = cell.lines, 0
        for index, line in enumerate(lines if cell.kind == "code" else ()):
            marker = SavedCell(cell.number + index, "raw", line)
            edge, name = boundary_of(marker) or ("", "")
            is_nested = block == "SOLUTION" and name in ("SOLUTION", "PROMPT")
            depth += (1 if edge == "BEGIN" else -1) if is_nested else 0
            if not edge or (is_nested and depth >= 0):
                continue
            yield from _in_block(_cut(cell, start, index), block)
            has_settings = name == "CONFIG" or (edge, name) == ("BEGIN", "QUESTION")
            settings = list(takewhile(_SETTING.match, lines[index + 1 :])) if has_settings else []
            yield replace(marker, text="\n".join([line, *(setting[2:] for setting in settings)]))
            block, depth, start = name if edge == "BEGIN" else "", 0, index + 1 + len(settings)
        yield from _in_block(_cut(cell, start, None), block) if cell.kind == "code" else [cell]


def _in_block(cells: Sequence[SavedCell], block: str) -> Iterator[SavedCell]:
    for cell in cells:
        is_prose = all(line.startswith("#") or not line for line in cell.lines)
        if block == "TESTS":
            yield from _otter_tests(cell)
        elif block and is_prose:
            yield replace(cell, kind="markdown", text=re.sub("(?m)^# ?", "", cell.text))
        elif block == "SOLUTION" and not markers.has_solution(cell):  # Its own markers enclose all that there is.
            yield replace(cell, number=cell.number - 1, text=f"# BEGIN SOLUTION\n{cell.text}\n# END SOLUTION")
        else:
            yield cell


def _otter_tests(cell: SavedCell) -> Iterator[SavedCell]:
    """A test begins with its settings, with a comment such as `# HIDDEN`, or with a function of its own."""
    lines, starts = cell.lines, [0]
    for index, line in enumerate(lines):
        is_function = line.startswith("def test") and any(
            one.startswith("def test") for one in lines[starts[-1] : index]
        )
        if is_function or cases.CONFIG.begins(line) or re.match(r"(?i)#+\s*(hidden|hidden test|test)[\s#]*$", line):
            starts.append(index)
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        yield from (part for part in _cut(cell, start, stop) if re.search(r"(?m)^[^#\n]", part.text))


def _nbgrader_cells(script: SavedCell, config: Config) -> Iterator[SavedCell]:
    """Each answer is a cell, and so are the tests between two answers. A name or points begin another cell of tests."""
    lines = script.lines
    solutions, hidden = regions_in(script, config.solution), regions_in(script, config.hidden_tests)
    inside = {index for region in (*solutions, *hidden) for index in region[1:]}
    firsts = [region.start for region in (*solutions, *hidden) if lines[region.start].startswith("#")]
    starts = {0}
    for start in (*firsts, *(statement.number - 1 for statement in statements_of(script))):
        while start and start - 1 not in inside and lines[start - 1].startswith("#"):
            start -= 1  # A comment belongs to what is below it.
        starts.add(start)
    cuts = sorted(starts - inside)
    parts = [part for start, stop in zip(cuts, [*cuts[1:], None], strict=True) for part in _cut(script, start, stop)]
    roles = "".join(_role_of(part, config)[0] for part in parts)
    marked = zip(roles, parts, strict=True)
    roles = "".join("T" if role != "a" and _TEST_SETTING.search(part.text) else role for role, part in marked)
    for run in re.finditer("a|[Tt]([tp]*t)?|p+", roles):
        stop = parts[run.end()].number - 1 if run.end() < len(parts) else None
        yield from _cut(script, parts[run.start()].number - 1, stop)


def _role_of(cell: SavedCell, config: Config) -> str:
    if any(map(config.solution.begins, cell.lines)):
        return "answer"
    statements = "\n".join(found[0] for found in _ASSERTS.finditer(cell.text))
    is_test = any(map(config.hidden_tests.begins, cell.lines)) or _TESTS.search(statements)
    return "test" if is_test and cell.kind == "code" else "plain"


def with_roles(cells: Sequence[SavedCell], config: Config) -> list[SavedCell]:
    """A test has 1 point and the name of the answer above it, unless its comments give `points:` and `name:`."""
    result: list[SavedCell] = []
    name, taken = "", set()
    for cell in cells:
        role = _role_of(cell, config)
        if role != "answer" and cell.kind == "code" and "assert" in cell.text:
            _refuse_uncalled_tests(cell, cells)
        flags: dict[str, Any] = {}
        if role == "answer":
            defined = _DEFINED.search(cell.text)
            name, flags = (defined[1] or defined[2]) if defined else "answer", {"solution": True}
        elif role == "test" and name:
            given = dict(_TEST_SETTING.findall(cell.text))
            names = (name if number == 1 else f"{name}_{number}" for number in count(1))
            id = given.get("name") or next(one for one in names if one not in taken)
            flags = {"grade": True, "grade_id": id, "points": given.get("points", 1)}
            taken.add(id)
        result.append(replace(cell, metadata={**cell.metadata, "nbgrader": flags}) if flags else cell)
    return result


def _refuse_uncalled_tests(cell: SavedCell, cells: Sequence[SavedCell]) -> None:
    """Written for pytest or unittest to find, they would pass for everyone here."""
    for name in map("".join, _TEST_FUNCTION.findall(cell.text)):
        if sum(len(re.findall(rf"\b{name}\b", one.text)) for one in cells) == 1:
            message = _("{name} is never called, so it tests nothing. Call it, or move its assertions out of it.")
            raise Malformed(cell.number, message.format(name=name))
