"""Keeps a hidden test's values, and the answers themselves, out of an explanation.

If only a hidden test's calls go wrong, the code is watched on those, and could have chosen any text in the trace. So
then a report has only lines, and words that were made without the trace.
"""

from __future__ import annotations

import ast
import posixpath
import re

from grader.cells.explaining.probes import Probe
from grader.language import _
from grader.records import Cause
from grader.source_notebooks.model import Assignment

_GIVES_A_NUMBER = re.compile(r"^length$|:(factor|shift)$")
_COLLECTS = re.compile(r"(array|Series|list|tuple|set|dict)$")


def is_only_typed_in(probe: Probe) -> bool:
    """Of `answer = 3`, anything that could be said would give the right one away."""
    body = getattr(probe.theirs.definition, "body", [])[:-1]
    return probe.is_variable and all(isinstance(one, ast.Assign) and _is_literal(one.value) for one in body)


def _is_literal(node: ast.expr) -> bool:
    match node:
        case ast.Call(function, items) if _COLLECTS.search(ast.unparse(function)):
            return all(map(_is_literal, items))
    return not any(isinstance(part, ast.Name | ast.BinOp) for part in ast.walk(node))


def names_private_file(probe: Probe, assignment: Assignment) -> bool:
    texts = [file.source.text for file in probe.theirs.files.values()]
    private = assignment.private_files - assignment.student_files
    return any(posixpath.basename(name).removesuffix(".py") in text for name in private for text in texts)


def as_told(cause: Cause, probe: Probe, is_public: bool) -> Cause:
    """An example has the solution's result. A heading is made for a whole class, and so holds no value."""
    cause = cause._replace(example=None, drill="")
    is_one_value = len({repr(one.result) for one in (*probe.public, *probe.hidden, *probe.varied)}) == 1
    if is_public and (not is_one_value or cause.kind.startswith("differs")):
        return cause
    if not is_public:
        reasons = [one._replace(reason="" if "`" in one.reason else one.reason, variable="") for one in cause.suspects]
        cause = cause._replace(suspects=reasons)
    if re.search("['\"]", cause.kind):  # It names a key of the solution's dict.
        return Cause(message=_("Here the values leave those of the solution."), suspects=cause.suspects)
    is_safe = not _GIVES_A_NUMBER.search(cause.kind) if is_public else cause.mistake or cause.kind.startswith("slip:")
    if is_safe or not cause.message:
        return cause
    return cause._replace(message=_("{clause}.").format(clause=cause.heading))
