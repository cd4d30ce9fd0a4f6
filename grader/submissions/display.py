"""Takes printing, logging and plotting out of a program, so that they cannot count against it.

Taking out too much is safe, since the quiet program counts only where it does better, and so has to be right.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.sandbox.messages import DISPLAY_MODULES
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel, root_name, statements_in

_DISPLAYS = {"print", "display", "timeit", "ax"}
_METHODS = {
    *("debug", "info", "warning", "error", "plot", "imshow", "set_postfix", "set_description"),
    *("write", "write_text", "writerow", "writerows", "save", "savez", "savetxt", "dump", "to_csv"),
    *("show", "imwrite", "waitKey", "add_scalar", "add_scalars", "add_histogram", "add_image"),
}
_READING = ("read", "load", "listdir", "scandir", "iterdir")
_BLOCKS = (ast.For, ast.If, ast.With)
_LOOPS = (ast.For, ast.While)
_ENDLESS = ("count", "cycle", "repeat")
_LONGEST_PAUSE = 1


def quiet(program: Program, loops_end: bool = False) -> Program | None:
    """Returns None if its functions display nothing.

    Once a run has shown that its loops end, any loop goes too whose variables are wanted only for display.
    """
    displays = set(_DISPLAYS)
    for node in (node for statement in program.running for node in statement.nodes):
        displays.update(_displays_made_by(node, displays))
    changed = {s: new for s in program.running if s.defines and (new := _quiet(s, displays, loops_end)) is not s}
    everything, running = ([changed.get(s, s) for s in some] for some in (program.everything, program.running))
    return replace(program, everything=everything, running=running) if changed else None


def _displays_made_by(node: ast.AST, displays: set[str]) -> list[str]:
    """Returns the names that it binds to a logger, a plot, a progress bar or a function that only displays."""
    match node:
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            module = getattr(node, "module", None)
            chosen = [alias for alias in aliases if (module or alias.name).partition(".")[0] in DISPLAY_MODULES]
            return [alias.asname or alias.name.partition(".")[0] for alias in chosen]
        case ast.Assign([target], value) | ast.withitem(value, ast.expr() as target) if root_name(value) in displays:
            return [part.id for part in ast.walk(target) if isinstance(part, ast.Name)]
        case ast.FunctionDef(name) if _only_displays(node, displays):
            return [name]
    return []


def _only_displays(function: ast.FunctionDef, displays: set[str]) -> bool:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return _displaying(function, displays).issuperset(body)


def _quiet(statement: TopLevel, displays: set[str], loops_end: bool) -> TopLevel:
    """Every line keeps its number."""
    functions = [node for node in statement.nodes if isinstance(node, ast.FunctionDef)]
    found = {node for function in functions for node in _displaying(function, displays, loops_end)}
    found -= {inner for node in found for inner in ast.walk(node) if inner is not node}
    if not found:
        return statement
    lines = statement.text.encode().split(b"\n")
    for node in sorted(found, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = node.lineno - statement.line, (node.end_lineno or node.lineno) - statement.line
        nothing = b"else: pass" if lines[first].startswith(b"elif ", node.col_offset) else b"pass"
        line = lines[first][: node.col_offset] + nothing + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [line, *(b"" for _line in range(first, last))]
    try:
        return next(statements_in(statement.source, b"\n".join(lines).decode(), statement.line))
    except (SyntaxError, UnicodeError):
        return statement


def _displaying(function: ast.FunctionDef, displays: set[str], loops_end: bool = False) -> set[ast.stmt]:
    """Returns the statements that display something, or that work out what is only displayed."""
    statements = [node for node in _statements(function) if not _reads_files(node)]
    statements = [node for node in statements if loops_end or not _may_be_endless(node)]
    found: set[ast.stmt] = {node for node in statements if _is_display(node, displays)}
    if any(isinstance(node, ast.Name) and node.id in displays for node in ast.walk(function)):
        found |= {node for node in statements if _serves_display(node) or _is_idle_loop(node, set())}
    reads = {node for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    reads -= {part for node in statements if _is_method_call(node) for part in ast.walk(vars(node)["value"].func)}
    while found:
        shown = reads & {part for node in found for part in ast.walk(node)}
        only_shown = {name.id for name in shown} - {name.id for name in reads - shown}
        more = {node for node in statements if (names := set(_written_by(node))) and names <= only_shown}
        more |= {node for node in statements if isinstance(node, _BLOCKS) and found.issuperset(_inner(node))}
        for loop in (node for node in statements if isinstance(node, _LOOPS)):
            if _is_idle_loop(loop, found | _working_for_itself(loop, reads - shown) if loops_end else found):
                more.add(loop)
        if more <= found:
            break
        found |= more
    return found


def _is_display(node: ast.stmt, displays: set[str]) -> bool:
    match node:
        case ast.Expr(ast.Call(call) | ast.ListComp(ast.Call(call))):
            prints = any(isinstance(part, ast.Name) and part.id == "print" for part in ast.walk(node))
            return prints or root_name(call) in displays or getattr(call, "attr", "") in _METHODS
    return False


def _serves_display(node: ast.stmt) -> bool:
    """It is a short pause in which to see something, or it makes a folder to save that in."""
    match node:
        case ast.Expr(ast.Call(args=[ast.Constant(int() | float() as seconds)]) as call) if _called(call) == "sleep":
            return seconds <= _LONGEST_PAUSE
        case ast.Expr(call):
            return _called(call) in ("makedirs", "mkdir")
    return False


def _is_idle_loop(node: ast.stmt, found: set[ast.stmt]) -> bool:
    """Beside what is found, it only moves a progress bar, skips rounds, or repeats a formula in order to time it."""

    def is_idle(inner: ast.stmt) -> bool:
        is_formula = isinstance(inner, ast.Expr) and isinstance(inner.value, ast.BinOp)
        return inner in found or is_formula or isinstance(inner, (*_BLOCKS, ast.While, ast.Pass, ast.Continue))

    return isinstance(node, _LOOPS) and all(map(is_idle, _statements(node)))


def _working_for_itself(loop: ast.stmt, reads: set[ast.Name]) -> set[ast.stmt]:
    """Returns the statements of a loop that end it, or that write nothing which is read outside it, as `i += 1`."""
    wanted = {name.id for name in reads.difference(ast.walk(loop))}
    ending = {node for node in _statements(loop) if isinstance(node, ast.Break | ast.Try)}
    return ending | {node for node in _statements(loop) if (names := set(_written_by(node))) and not names & wanted}


def _may_be_endless(node: ast.stmt) -> bool:
    """A loop that never ends is a fault whatever it prints."""
    return any(
        isinstance(inner, ast.While) or (isinstance(inner, ast.For) and _called(inner.iter) in _ENDLESS)
        for inner in _statements(node)
    )


def _reads_files(node: ast.stmt) -> bool:
    """A refused attempt to look at other files is a fault even in a print."""
    return any(getattr(part, "attr", "").startswith(_READING) for part in ast.walk(node))


def _called(node: ast.expr) -> str:
    return getattr(node.func, "attr", getattr(node.func, "id", "")) if isinstance(node, ast.Call) else ""


def _is_method_call(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "func", None), ast.Attribute)


def _written_by(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Assign(targets):
            yield from (root_name(part) for target in targets for part in getattr(target, "elts", [target]))
        case ast.AugAssign(target) | ast.Expr(ast.Call(ast.Attribute(target, "append" | "pop"))):
            yield root_name(target)


def _statements(node: ast.AST) -> list[ast.stmt]:
    return [part for part in ast.walk(node) if isinstance(part, ast.stmt)]


def _inner(block: ast.stmt) -> list[ast.stmt]:
    return [node for node in ast.iter_child_nodes(block) if isinstance(node, ast.stmt)]
