"""Makes a file with syntax errors parse, by swapping each broken definition for one that raises its error.

Every line keeps its number, and the rest of the file is graded as usual.
"""

from __future__ import annotations

import ast
import re
import warnings

from grader.compat import python2
from grader.sandbox.messages import RAISE_SYNTAX_ERROR
from grader.submissions.syntax import SyntaxIssue, syntax_error

_STATEMENT_START = re.compile(r"^(?!(?:else|elif|except|finally)\b)[^\s#)\]}]", re.M)
_DEFINITION = re.compile(r"(?:\s*(?:@|#).*\n)*\s*(?:async +)?(def|class|Def|DEF) +([^\W\d]\w*)")
_BINDING = re.compile(r"([A-Za-z_]\w*) *[=(]", re.A)
_CONTINUES = re.compile("unterminated triple|never closed|unexpected EOF|expected an indented block")
_MAX_JOINS = 60
_CLASS = "class _:\n"


def repaired(text: str, first_line: int, is_legacy: bool) -> tuple[str, list[SyntaxIssue]]:
    """Text that parses, and the errors in it that belong to no definition."""
    if is_legacy and (syntax_error(text) or python2.OLD_METHODS.search(text)):
        text = python2.converted(python2.with_tabs_expanded(text))
    if not syntax_error(text):
        return text, []
    result = []
    loose: list[SyntaxIssue] = []
    line = first_line
    for piece in top_level_pieces(text):
        if is_legacy and syntax_error(piece):
            piece = python2.converted(piece)
        problem = syntax_error(piece)
        if problem and piece.startswith("class "):
            mended = _with_methods_repaired(piece, line, is_legacy)
            piece, problem = (piece, problem) if syntax_error(mended) else (mended, None)
        result.append(_stand_in(piece, problem, line, loose) if problem else piece)
        line += piece.count("\n")
    return "".join(result), loose


def _split(text: str, start: re.Pattern[str]) -> list[str]:
    cuts = sorted({0, len(text), *(match.start() for match in start.finditer(text))})
    return [text[begin:end] for begin, end in zip(cuts, cuts[1:], strict=False)]


def top_level_pieces(text: str) -> list[str]:
    """The top-level statements, as well as can be told without parsing them."""
    remaining = _split(text, _STATEMENT_START)[::-1]
    pieces: list[str] = []
    budget = 20 * len(text) + 100_000  # characters to try joining, so that the time stays linear
    while remaining:
        piece = remaining.pop()
        while piece.startswith("@") and remaining and not _DEFINITION.match(piece):
            piece += remaining.pop()
        problem = syntax_error(piece)
        if problem and _CONTINUES.search(problem.message):
            # A string or a bracket may run on over lines that start in the first column.
            for count in range(1, min(len(remaining), _MAX_JOINS) + 1):
                joined = piece + "".join(remaining[: -count - 1 : -1]) if budget > 0 else ""
                budget -= len(joined)
                if joined and not syntax_error(joined):
                    piece, problem = joined, None
                    del remaining[-count:]
                    break
        if problem and (cut := _misplaced_definition(piece, problem)) and budget > 0:
            budget -= len(piece)
            remaining.append(piece[cut:])
            piece = piece[:cut]
        elif problem and (count := _fell_out_of(pieces[-_MAX_JOINS:], piece)):
            piece = "".join(pieces[-count:]) + piece
            del pieces[-count:]
        pieces.append(piece)
    return pieces


def _misplaced_definition(piece: str, problem: SyntaxIssue) -> int:
    """Where a `def` starts that is indented by accident, and so would break the function above it too."""
    offset = sum(len(line) + 1 for line in piece.split("\n")[: problem.line - 1])
    is_misplaced = problem.message.startswith("IndentationError") and "expected" not in problem.message.split()
    return offset if is_misplaced and not piece.startswith("class") and _DEFINITION.match(piece, offset) else 0


def _fell_out_of(before: list[str], piece: str) -> int:
    """If this is the end of a function with lines that lost their indentation, how many pieces back that starts."""
    if _DEFINITION.match(piece) or not re.search(r"^\s*return\b", piece, re.M):
        return 0
    count = next((count for count, other in enumerate(reversed(before), 1) if _DEFINITION.match(other)), 0)
    function = before[-count] if count else ""
    if not function.startswith("def ") or syntax_error(function):
        return count if function.startswith("def ") and count == 1 else 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        last = vars(ast.parse(function).body[0])["body"][-1]
    return 0 if any(isinstance(node, ast.Return | ast.Raise) for node in ast.walk(last)) else count


def _stand_in(piece: str, problem: SyntaxIssue, line: int, loose: list[SyntaxIssue]) -> str:
    problem = problem._replace(line=line + problem.line - 1)
    fail = f"{RAISE_SYNTAX_ERROR}({problem.message!r}, {problem.line})"
    definition = _DEFINITION.match(piece)
    binding = _BINDING.match(piece)
    if definition and definition[1] != "class":
        stand_in = f"def {definition[2]}(*args, **kwargs): {fail}"
    elif definition:
        stand_in = f"{definition[2]} = {fail}"
    else:
        loose.append(problem)
        stand_in = f"{binding[1]} = {fail}" if binding and binding[0].endswith("=") else ""
    return ("" if syntax_error(stand_in) else stand_in) + "\n" * piece.count("\n")


def _with_methods_repaired(piece: str, line: int, is_legacy: bool) -> str:
    first_method = re.search(r"^([ \t]+)def ", piece, re.M)
    if not first_method:
        return piece
    indent = first_method[1]
    head, *methods = _split(piece, re.compile(rf"^(?:{indent}@.*\n)*{indent}def ", re.M))
    result = [head]
    line += head.count("\n")
    for method in methods:
        if is_legacy and syntax_error(_CLASS + method):
            method = python2.converted(_CLASS + method).removeprefix(_CLASS)
        problem = syntax_error(_CLASS + method)
        result.append(indent + _stand_in(method, problem, line - 1, []) if problem else method)
        line += method.count("\n")
    return "".join(result)
