"""Reads a question's test cells, and shares its points among them."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.language import _
from grader.source_notebooks.model import Judging, Malformed, Test
from grader.source_notebooks.otter.blocks import settings_in
from grader.source_notebooks.regions import Markers, regions_in
from grader.source_notebooks.saved_cells import SavedCell, as_mapping, as_text
from grader.submissions.syntax import syntax_error

CONFIG = Markers("BEGIN TEST CONFIG", "END TEST CONFIG", r"""(?i)^(.\s*=\s*)?["']+\s*#\s*{}""", r"(?i)^\S*\s*#\s*{}")
HIDDEN = re.compile(r"[ \t]*#.*\bhidden\b", re.I)
_ANSWERS_YES_OR_NO = re.compile(r"(^|\.)(is[a-z_]+|all|any|allclose|\w*_?equals?|callable|hasattr)$")


def tests_of(id: str, heading: int, points: object, cells: Sequence[SavedCell], are_doctests: bool) -> list[Test]:
    read = [_test(id, cell, are_doctests) for cell in cells]
    shares = _shares(points, [own for _one, own in read], heading)
    return [replace(test, points=share) for (test, _own), share in zip(read, shares, strict=True)]


def checked_points(points: Any, cell: int) -> float:
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < 1e100:
        raise Malformed(cell, _("Points have to be a number from 0 up, not {points}.").format(points=points))
    return float(points)


def _shares(total: object, own: Sequence[float | None], cell: int) -> list[float]:
    """Cases without points of their own share what the others leave."""
    if isinstance(total, list):
        if len(total) != len(own):
            message = _("It lists {given} points for {count} tests.")
            raise Malformed(cell, message.format(given=len(total), count=len(own)))
        own, total = [None if points is None else checked_points(points, cell) for points in total], None
    elif isinstance(total, dict):
        total = checked_points(total.get("each", 1), cell) * len(own)
    taken = math.fsum(points or 0 for points in own)
    whole = (taken or 1) if total is None else checked_points(total, cell)
    if taken > whole + 1e-9:
        message = _("Its tests have {taken:g} points, which is more than its own {points:g}.")
        raise Malformed(cell, message.format(taken=taken, points=whole))
    return [max(whole - taken, 0) / own.count(None) if points is None else points for points in own]


def _test(id: str, cell: SavedCell, are_doctests: bool) -> tuple[Test, float | None]:
    """Also returns the points that it gives itself."""
    if cell.kind != "code":
        raise Malformed(cell.number, _("Only code may stand between BEGIN TESTS and END TESTS."))
    lines = cell.lines
    settings: Mapping[str, Any] = {}
    for region in regions_in(cell, CONFIG)[:1]:
        settings = settings_in("\n".join(lines[region.start + 1 : region.stop - 1]), cell.number)
        lines[region.start : region.stop] = [""] * len(region)
    text = "\n".join(lines)
    if problem := syntax_error(text):
        message = _("The test is not valid Python: {error}, on its line {line}.")
        raise Malformed(cell.number, message.format(error=problem.message, line=problem.line))
    judging, text = _judging(cell, text, are_doctests)
    is_hidden = settings.get("hidden", HIDDEN.match(cell.text.lstrip("\n")))
    test = Test(
        id,
        cell.number,
        text,
        0,
        judging,
        frozenset(range(1, len(lines) + 1) if is_hidden else ()),
        "".join(map(_shown_by, cell.outputs or ())) if judging == "doctest" else "",
        str(settings.get("success_message") or ""),
        str(settings.get("failure_message") or ""),
    )
    return test, None if settings.get("points") is None else checked_points(settings["points"], cell.number)


def _judging(cell: SavedCell, text: str, are_doctests: bool) -> tuple[Judging, str]:
    """Also returns the text to run."""
    if are_doctests and cell.outputs is not None:
        return "doctest", text
    body = ast.parse(text).body
    function = body[0] if len(body) in (1, 2) else None
    if isinstance(function, ast.FunctionDef) and (not are_doctests or function.name.startswith("test")):
        return "function", "\n".join(text.split("\n")[: function.end_lineno])
    if not are_doctests:
        raise Malformed(cell.number, _("With `ok_format: false`, a test has to be one function and at most its call."))
    return "cell", _asserted(cell, text, body)


def _asserted(cell: SavedCell, text: str, body: Sequence[ast.stmt]) -> str:
    """A script saves no outputs, so a bare question in it has to be true, and any other bare value tests nothing."""
    lines = text.split("\n")
    for node in body:
        if not isinstance(node, ast.Expr) or isinstance(node.value, ast.Constant):
            continue
        called = ast.unparse(node.value.func) if isinstance(node.value, ast.Call) else ""
        is_question = isinstance(node.value, ast.Compare | ast.BoolOp | ast.UnaryOp) or _ANSWERS_YES_OR_NO.search(
            called
        )
        if is_question and not node.col_offset and "assert" not in called:
            lines[node.lineno - 1] = f"assert {lines[node.lineno - 1]}"
    result = "\n".join(lines)
    if body and not re.search(r"assert|raise", result):
        raise Malformed(cell.number, _("A script saves no output to compare with, so this test needs an `assert`."))
    return result


def _shown_by(output: Mapping[str, Any]) -> str:
    return as_text(output.get("text")) + as_text(as_mapping(output.get("data")).get("text/plain"))
