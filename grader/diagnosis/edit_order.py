"""Decides in which order edits are tried, and leaves out those that the trace shows to be pointless."""

import ast
import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.diagnosis.matching import Matching
from grader.diagnosis.suspicion import Ranked
from grader.diagnosis.trace import Step, Value
from grader.mutations.edits import Edit
from grader.mutations.mutants import Mutant, mutants_of
from grader.sandbox.messages import Code

_SHARES = (0.6, 0.2, 0.15, 0.05)  # About this share of slips is mended by an edit of each rank.
_SHARE_IF_RIGHT = 0.15  # An edit is this much as likely inside an expression whose value the solution has too.
_LEAST_CHANCE = 0.02  # Even a line that seems right is worth its likeliest edits.
_FEWEST_EDITS = 10  # A line is taken to have this many, until they are written out.
_WAVE = 24
_FEWEST_AXES = {"transposed": 2, "broadcast": 1, "missing_sum": 1, "missing_mean": 1, "reshaped": 1}


def waves(code: Code, matching: Matching, ranked: Sequence[Ranked]) -> Iterator[tuple[list[Mutant], bool]]:
    """Yields the edits in batches, likeliest first, and whether every line has had a turn."""
    lines: dict[tuple[str, int], tuple[Step | None, float]] = {}
    # An edit that fails speaks against its line, so the search must not dwell on one as long as its chance suggests.
    total = sum(math.sqrt(one.chance) for one in ranked)
    for one in (one for one in ranked if not matching.is_lent(one.step.node)):
        # No value shows that a loop has the wrong rounds, so only an edit can.
        least = _LEAST_CHANCE * (4 if isinstance(one.step.node, ast.For) else 1)
        lines.setdefault((one.step.path, one.step.line), (one.step, math.sqrt(one.chance) / total + least))
    for path, statements in code.modules.values():
        constants = (one for one in statements if not one.text.startswith(("def ", "class ", "import ", "from ")))
        lines |= {(path, one.line): (None, _LEAST_CHANCE) for one in constants}
    unopened = sorted(lines, key=lambda line: -lines[line][1])[::-1]
    waiting: list[tuple[float, int, Mutant]] = []
    count = 0
    while unopened or waiting:
        wave: list[Mutant] = []
        while len(wave) < _WAVE and (unopened or waiting):
            if waiting and (not unopened or -waiting[0][0] >= lines[unopened[-1]][1] * _SHARES[0] / _FEWEST_EDITS):
                wave.append(heapq.heappop(waiting)[2])
                continue
            step, chance = lines[line := unopened.pop()]
            for mutant, share in _shares(code, line, step, matching):
                heapq.heappush(waiting, (-chance * share, count := count + 1, mutant))
        yield wave, not unopened


def _shares(code: Code, line: tuple[str, int], step: Step | None, matching: Matching) -> list[tuple[Mutant, float]]:
    """Gives each edit of a line the chance that it is the one, if the fault is on that line."""
    by_rank = defaultdict(list)
    for mutant in mutants_of(code, [line]):
        first_line = code.modules[mutant.patch.module].statements[mutant.patch.position].line
        if weight := _weight(mutant.edit, first_line, step, matching) if step else 1:
            by_rank[mutant.edit.rank].append((mutant, weight))
    totals = {rank: max(sum(weight for _one, weight in edits), _FEWEST_EDITS) for rank, edits in by_rank.items()}
    return [
        (mutant, _SHARES[rank] * weight / totals[rank]) for rank, edits in by_rank.items() for mutant, weight in edits
    ]


def _weight(edit: Edit, first_line: int, step: Step, matching: Matching) -> float:
    line, start, end = edit.line + first_line - 1, *edit.columns
    value, is_right = None, False
    for node, quantity in matching.expressions[step.node].items():
        if node.lineno == node.end_lineno == line and node.col_offset <= start and end <= (node.end_col_offset or 0):
            if (node.col_offset, node.end_col_offset) == (start, end):
                value = quantity.values[-1]
            elif quantity.digits and node in matching.right_expressions:
                is_right = True
    if value and _is_pointless(edit, value, step):
        return 0
    return _SHARE_IF_RIGHT if is_right and edit.kind != "key" else 1


def _is_pointless(edit: Edit, value: Value, step: Step) -> bool:
    """`value` is that of the expression that is edited."""
    if edit.kind == "variable" and not any(isinstance(node, ast.comprehension) for node in ast.walk(step.node)):
        other = step.before.get(edit.now)
        return other is None or (other is value and not step.rounds) or (value.shape == ()) != (other.shape == ())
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
