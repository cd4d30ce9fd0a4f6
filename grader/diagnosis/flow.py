"""Works out from a trace which statements fed which."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from grader.diagnosis.trace import Step, Trace, variable_name

_ANY = ""  # This stands for what a statement depends on other than by a name: its guards, and the functions it calls.


class Flow:
    def __init__(self, trace: Trace) -> None:
        self.runs: dict[ast.stmt, list[Step]] = defaultdict(list)  # The statements are in the order of their first run.
        self._sources: dict[ast.stmt, dict[str, set[ast.stmt]]] = defaultdict(lambda: defaultdict(set))
        self._ends: dict[Step, tuple[int, int]] = {}
        # For each variable, this has the statement that made it, and those that have since stored its entries.
        origins: dict[tuple[Step | None, str], dict[str, ast.stmt]] = defaultdict(dict)
        returns: dict[str, ast.stmt] = {}  # A driver may pass on what another function has returned.
        for step in trace.steps:
            node, sources = step.node, self._sources[step.node]
            if node not in self.runs and step is not step.call:
                for inner in ast.walk(node):
                    if isinstance(inner, ast.stmt) and inner is not node:
                        self._sources[inner][_ANY].add(node)
                for guard, skipped in _skipped_by_jumps(node):
                    self._sources[skipped][_ANY].add(guard)
            self.runs[node].append(step)
            caller = step.caller
            while caller:
                self._ends[caller], caller = (step.index, -caller.index), caller.caller
            for name in step.read | step.changed.keys():
                made = origins[_owner(step, name), name]
                is_by_entry = any(one.startswith(f"{name}[") for one in (*step.entries_read, *step.stored))
                sources[name].update(made[one] for one in made if not is_by_entry or one in (name, *step.entries_read))
            for entry in step.stored:
                name = entry.partition("[")[0]
                made = origins[_owner(step, name), name]
                if entry == name and (step is not step.call or _owner(step, name) or not made):
                    made.clear()
                if entry != name or not made:
                    made[entry] = node
            if step.caller and step is step.call:
                sources[_ANY] |= self.sources(step.caller.node, step.caller.read)
            elif step is step.call:
                sources[_ANY].update(end for function, end in returns.items() if function != step.function)
            elif step.caller and (step.changed or isinstance(node, ast.Return)):
                self._sources[step.caller.node][_ANY].add(node)
            elif isinstance(node, ast.Return):
                returns[step.function] = node

    def end_of(self, step: Step) -> tuple[int, int]:
        """Returns a key to sort by. A step that calls a function ends after all of that function's steps."""
        return self._ends.get(step, (step.index, -step.index))

    def is_before(self, first: ast.stmt, second: ast.stmt) -> bool:
        """Tells whether a source of a statement comes before it in the same round of a loop."""
        return self.runs[first][0].call.node is not self.runs[second][0].call.node or first.lineno < second.lineno

    def sources(self, statement: ast.stmt, names: Iterable[str] | None = None) -> set[ast.stmt]:
        """Returns the statements that it depends on directly, or only those that made these variables for it."""
        by_name = self._sources[statement]
        return {source for name in (by_name if names is None else names) for source in by_name.get(name, ())}

    def sources_of_part(self, statement: ast.stmt, part: ast.AST) -> set[ast.stmt]:
        return self.sources(statement, filter(None, map(variable_name, ast.walk(part))))

    def guards(self, statement: ast.stmt) -> set[ast.stmt]:
        return {source for source in self._sources[statement][_ANY] if isinstance(source, ast.If | ast.While)}

    def upstream(
        self, start: Iterable[ast.stmt], across_rounds: bool = True, barred: Collection[ast.stmt] = ()
    ) -> dict[ast.stmt, int]:
        """Returns these statements and all that led to them, each with its distance."""
        distances = {statement: 0 for statement in start if statement not in barred}
        pending = list(distances)
        for statement in pending:
            for source in self.sources(statement) - distances.keys():
                if source not in barred and (across_rounds or self.is_before(source, statement)):
                    distances[source] = distances[statement] + 1
                    pending.append(source)
        return distances


def _skipped_by_jumps(block: ast.stmt) -> Iterator[tuple[ast.If, ast.stmt]]:
    """Pairs each `if` of the block that ends in `continue` or `break` with the statements after it."""
    body = getattr(block, "body", [])
    for position, guard in enumerate(body):
        if isinstance(guard, ast.If) and isinstance(guard.body[-1], ast.Continue | ast.Break):
            yield from ((guard, skipped) for skipped in body[position + 1 :])


def _owner(step: Step, name: str) -> Step | None:
    """A variable belongs to one call, but an attribute of `self` outlives it."""
    return None if name.startswith("self.") else step.call
