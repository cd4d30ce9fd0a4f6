"""Says what a fact of a run is, and turns its remedy into a patch."""

import ast
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.diagnosis.trace import Step, Trace, variable_name
from grader.sandbox.messages import Code, Patch

ITSELF = "__statement__"  # In a remedy, a line with this name alone stands for the statement as it is.

Remedy = Mapping[Any, str]
"""This gives other code for some statements of one function. It is only ever run, and never shown."""


class Fact(NamedTuple):
    kind: str
    heading: str
    words: str  # These must be true of the run, whether or not it matters.
    step: Step
    remedies: Sequence[Remedy] = ()
    is_never_meant: bool = False  # Right code has no use for it, so it matters if the result depends on it at all.
    is_proven: bool = False  # The run alone shows that it matters.
    is_fixed_elsewhere: bool = False  # The lines that its remedy edits are likelier to be at fault than its own.


def first_runs(trace: Trace) -> Iterator[Step]:
    """Yield the first step of each statement."""
    return iter(sorted({step.node: step for step in reversed(trace.steps)}.values(), key=lambda step: step.index))


def names_read(node: ast.AST) -> set[str]:
    loads = (part for part in ast.walk(node) if isinstance(getattr(part, "ctx", None), ast.Load))
    return {name for part in loads if (name := variable_name(part))}


def patch_of(code: Code, path: str, remedy: Remedy) -> Patch:
    statements, line = code.modules[path].statements, next(iter(remedy)).lineno
    position = max(at for at, statement in enumerate(statements) if statement.line <= line)
    texts = {(node.lineno, node.col_offset): text for node, text in remedy.items()}

    class Editor(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            text = texts.get((node.lineno, node.col_offset)) if isinstance(node, ast.stmt) else None
            self.generic_visit(node)
            if text is None:
                return node
            return [node if ast.unparse(new) == ITSELF else new for new in ast.parse(text).body]

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.increment_lineno(ast.parse(statements[position].text), statements[position].line - 1)
        return Patch(path, position, ast.unparse(Editor().visit(tree)))
