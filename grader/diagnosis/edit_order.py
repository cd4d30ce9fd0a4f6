"""Decides in which order edits are tried, and leaves out those that the trace shows to be pointless."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.diagnosis.matching import Matching
from grader.diagnosis.trace import Step, Value
from grader.mutations.edits import Edit
from grader.mutations.mutants import Mutant, mutants_of
from grader.sandbox.messages import Code

_DELAYS = (0, 2, 4, 6)  # An edit of each rank waits until this many more lines have had their turn.
_DELAY_IF_RIGHT = 6  # So does one inside an expression whose value the solution has too.
_FEWEST_AXES = {"transposed": 2, "broadcast": 1, "missing_sum": 1, "missing_mean": 1, "reshaped": 1}


def waves(code: Code, matching: Matching, steps: Sequence[Step]) -> Iterator[tuple[list[Mutant], bool]]:
    """Yields batches, and whether every line has had a turn. Each adds a line, and rarer edits of earlier ones."""
    lines: dict[tuple[str, int], Step | None] = {(step.path, step.line): step for step in steps}
    for path, statements in code.modules.values():
        lines |= {
            (path, one.line): None for one in statements if not one.text.startswith(("def ", "class ", "import "))
        }
    waiting: dict[int, list[Mutant]] = defaultdict(list)
    for turn, (line, step) in enumerate(lines.items()):
        for mutant in mutants_of(code, [line]):
            first_line = code.modules[mutant.patch.module].statements[mutant.patch.position].line
            delay = _delay(mutant.edit, first_line, step, matching) if step else 0
            if delay is not None:
                waiting[turn + delay].append(mutant)
        yield waiting.pop(turn, []), False
    for turn in sorted(waiting):
        yield waiting[turn], True


def _delay(edit: Edit, first_line: int, step: Step, matching: Matching) -> int | None:
    line, start, end = edit.line + first_line - 1, *edit.columns
    value, is_right = None, False
    for node, quantity in matching.expressions[step.node].items():
        if node.lineno == node.end_lineno == line and node.col_offset <= start and end <= (node.end_col_offset or 0):
            if (node.col_offset, node.end_col_offset) == (start, end):
                value = quantity.values[-1]
            elif quantity.digits and node in matching.right_expressions:
                is_right = True
    if value and _is_pointless(edit, value, step):
        return None
    return _DELAYS[edit.rank] + (_DELAY_IF_RIGHT if is_right else 0)


def _is_pointless(edit: Edit, value: Value, step: Step) -> bool:
    """`value` is that of the expression that is edited."""
    if edit.kind == "variable" and not any(isinstance(node, ast.comprehension) for node in ast.walk(step.node)):
        other = step.before.get(edit.now)
        return other is None or other is value or (value.shape == ()) != (other.shape == ())
    if value.shape is None:  # On a list, most of these would mend only by making an array of it.
        return edit.kind.startswith("missing_") and edit.kind not in ("missing_sum", "missing_mean", "missing_index")
    is_float = value.type.startswith("float") or getattr(value.data, "dtype", None) == "float64"
    if edit.kind in ("number_type", "missing_lookup"):
        return is_float
    if edit.kind in ("missing_sqrt", "missing_log", "missing_exp", "missing_clip", "missing_abs", "missing_square"):
        return value.type == "int"
    if edit.kind == "missing_index":
        return not value.shape
    return (
        len(value.shape) < _FEWEST_AXES.get(edit.kind, 0)
        and not isinstance(step.node, ast.For)
        and "keepdims" not in edit.now
    )
