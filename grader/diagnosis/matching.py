"""Matches the values in a student's trace with the solution's steps, and so ranks the lines to suspect.

Students take many right paths, so a value that matches no step is not yet wrong. It is cleared if a value that was
made from it does match. The departure is the first value on the way to the wrong result that nothing clears.
"""

from __future__ import annotations

import ast
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis import quantities
from grader.diagnosis.flow import Flow
from grader.diagnosis.quantities import Quantity, distinctive, numbers_of
from grader.diagnosis.solution_steps import SolutionSteps
from grader.diagnosis.trace import Step, Trace, variable_name
from grader.grading.parts import is_within
from grader.records import SourceLocation
from grader.submissions.program import computes

_FEW = 3  # An array with fewer different numbers than this must agree in its size too.
_FAR = 20  # This is the distance of a statement that does not lead to the other at all.


class Departure(NamedTuple):
    step: Step
    quantity: Quantity
    last_right: tuple[Step, Quantity, Quantity] | None  # This is a step before it, with their value and the solution's.


class Matching:
    def __init__(
        self, exercise: Exercise, trace: Trace, solution: SolutionSteps, lines_of_failure: Collection[tuple[str, int]]
    ) -> None:
        self.lines_of_failure = lines_of_failure
        self.exercise = exercise
        self.trace = trace
        self.solution = solution
        self.flow = Flow(trace)
        self.outputs: dict[ast.stmt, list[Quantity]] = {}
        self.reached: list[Quantity] = []  # These are all the quantities that the student's code makes.
        self.expressions: dict[ast.stmt, dict[ast.expr, Quantity]] = {}
        self.right_expressions: set[ast.expr] = set()
        right: set[ast.stmt] = set()  # Their own values match.
        vouched: set[ast.stmt] = set()  # These led to a match that cannot be luck.
        for statement, steps in self.flow.runs.items():
            self.expressions[statement] = expressions = dict(quantities.of_expressions(steps))
            self.outputs[statement] = outputs = (
                [] if hasattr(statement, "body") else list(quantities.of_variables(steps))
            )
            self.reached += [*outputs, *expressions.values()]
            matched = [one for one in outputs if self.twin(one)]
            if outputs and {one.name for one in matched} == {one.name for one in outputs}:
                (vouched if any(one.is_telling for one in matched) else right).add(statement)
            for node, quantity in expressions.items():
                is_half_built = len(steps) > 1 and variable_name(node) in (steps[0].bound | steps[0].changed)
                if self.twin(quantity) and not is_half_built:
                    self.right_expressions.add(node)
                    sources = self.flow.sources_of_part(statement, node) if quantity.is_telling else ()
                    vouched.update(source for source in sources if self.flow.is_before(source, statement))
            if isinstance(statement, ast.Return):
                outputs += [expressions[part] for part in _returned(statement) if part in expressions]
        self.cleared = right | self.flow.upstream(vouched, across_rounds=False).keys()

    def twin(self, quantity: Quantity) -> Quantity | None:
        """Returns the solution's step with the same numbers, unless it has them in one shape and another order."""
        twins = self.solution.by_fingerprint.get(quantity.fingerprint, [])
        if quantity.shape and len(quantity.digits) < _FEW:
            twins = [twin for twin in twins if not twin.digits or len(twin.numbers) == len(quantity.numbers)]
        alike = [twin for twin in twins if quantity.shape and twin.shape == quantity.shape]
        if alike and not any(np.allclose(twin.numbers, quantity.numbers, equal_nan=True) for twin in alike):
            return None
        return twins[0] if twins else None

    @cached_property
    def unreached_digits(self) -> frozenset[float]:
        return self.solution.digits.difference(*(quantity.digits for quantity in self.reached))

    def departure(self, parts: Collection[str]) -> Departure | None:
        """Returns where the values first leave the solution's, on the way to those parts of the result."""
        found = [
            (self._first_to_leave(statement, unknown[0]), unknown[0])
            for statement in self._path_to(parts).keys() - self.cleared
            if (unknown := [one for one in self._outputs(statement, parts) if self._is_unknown(one)])
        ]
        if self.exercise.observe and any(step.rounds for step in self.trace.steps):
            # Right answers differ here, and above all in how they set out.
            found = [pair for pair in found if pair[0].rounds or (pair[0].caller and pair[0].caller.rounds)]
        if not found or not self.solution.quantities:
            return None
        step, quantity = min(found, key=lambda pair: self.flow.end_of(pair[0]))
        return Departure(step, quantity, self._last_right(step.node))

    def ranked(self, parts: Collection[str]) -> list[Step]:
        """Returns a step of each statement, the likeliest to be at fault first."""
        departure, crash, path = self.departure(parts), self.trace.crash, self._path_to(parts)
        departed = departure.step.node if departure else None
        distances = self.flow.upstream([departed]) if departed and not crash else path

        def unlikeliness(statement: ast.stmt) -> tuple[int, ...]:
            step, distance = self.flow.runs[statement][0], distances.get(statement, _FAR)
            if self._only_hands_over(statement, parts) and not crash:
                group = 3
            elif distance == 0 or statement is departed or (step.path, step.line) in self.lines_of_failure:
                group = 0
            elif isinstance(getattr(statement, "body", [statement])[0], ast.Break | ast.Continue):
                group, distance = 1, 1
            elif statement in self.cleared:
                group = 1 if distance == 1 else 4
            else:
                group = 1 if distance < _FAR else 2
            return group, distance + (statement in self.cleared), not step.rounds, step.index

        statements = [node for node, steps in self.flow.runs.items() if steps[0] is not steps[0].call]
        return [self.flow.runs[statement][-1] for statement in sorted(statements, key=unlikeliness)]

    def shortlist(self, parts: Collection[str]) -> list[Step]:
        """Ranks them for when no edit helps, as one nearly always does on a line that works nothing out."""
        ranked, path = self.ranked(parts), self._path_to(parts)
        used = {source for statement in self.flow.runs for source in self.flow.sources(statement)}
        working = [step for step in ranked if _computes(step.node) and not self._only_hands_over(step.node, parts)]
        on_path = [step for step in working if step.node in path]
        if not on_path:
            # Nothing that is worked out reaches the result, so look at what is lost, and at what is returned instead.
            lost = [step for step in working if step.node not in used and not isinstance(step.node, ast.If | ast.While)]
            return sorted(lost, key=lambda step: step.index)[-1:] + [step for step in ranked if step.node in path]
        # The departure may be a right step that no solution takes, and a missing term shows only at the end.
        first, *others = working
        sources = [step for step in others if step.node in self.flow.sources(first.node) - self.cleared]
        users = [step for step in others if first.node in self.flow.sources(step.node) and step.line > first.line]
        made = first.bound | first.changed
        is_halfway = not any(quantity.digits for quantity in self.outputs[first.node])
        likelier = [
            *(
                step
                for step in sources
                if isinstance(getattr(step.node, "value", None), ast.BinOp | ast.Subscript | ast.ListComp)
                or any(map(self._is_unknown, self.outputs[step.node]))
            ),
            *(step for step in users if is_halfway or not made.keys().isdisjoint(step.changed)),
            min(on_path, key=lambda step: (path[step.node], -step.index)),
        ]
        return list(dict.fromkeys([first, *likelier, *others]))

    def is_unused(self, name: str) -> bool:
        return not any(name in step.read for step in self.trace.steps)

    def origin(self, place: SourceLocation, expression: str) -> SourceLocation | None:
        """Returns the line that made the value of a variable, or of a call of the student's function, at this one."""
        step = next((step for step in reversed(self.trace.steps) if step.place == place), None)
        if not step:
            return None
        returns = (one for one in self.trace.steps if one.caller is step and isinstance(one.node, ast.Return))
        origin = self.trace.origin(step, expression)
        origin = origin or next((one for one in returns if expression.startswith(f"{one.function}(")), None)
        return origin.place if origin and origin is not origin.call and origin.place != place else None

    def next_use(self, place: SourceLocation) -> SourceLocation | None:
        """Returns the first line below that depends on what this one makes."""
        made = [node for node, steps in self.flow.runs.items() if steps[0].place == place]
        users = (steps[0] for node, steps in self.flow.runs.items() if not self.flow.sources(node).isdisjoint(made))
        return next((step.place for step in users if made and step.line > made[0].lineno), None)

    def _path_to(self, parts: Collection[str]) -> dict[ast.stmt, int]:
        """Returns the statements that lead to those parts of the result, each with its distance from the end."""
        if self.trace.crash:
            return self.flow.upstream([self.trace.crash.node])
        ends = {step.call: step for step in self.trace.steps if not step.caller}
        end = list(ends.values())[-1].node
        if len(ends) > 1 or not isinstance(end, ast.Return) or self.trace.answer.case.in_place:
            return dict.fromkeys(self.flow.runs, 1)  # The result may come about in any way.
        wanted = self._wanted(end, parts)
        sources = self.flow.sources(end) if len(wanted) == len(_returned(end)) else set()
        sources = sources.union(*(self.flow.sources_of_part(end, part) for part in wanted))
        offset = 0 if self._only_hands_over(end, parts) else 1
        return {node: distance + offset for node, distance in self.flow.upstream(sources).items()} | {end: 0}

    def _only_hands_over(self, statement: ast.stmt, parts: Collection[str]) -> bool:
        """Tells whether it returns or collects a value that another statement made."""
        match statement:
            case ast.Return(ast.Call(ast.Attribute(_, "array"), [ast.Name()])):
                return True
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [ast.Name()])):
                return True
            case ast.Return():
                return all(isinstance(part, ast.Name) for part in self._wanted(statement, parts))
        return False

    def _wanted(self, end: ast.Return, parts: Collection[str]) -> list[ast.expr]:
        names, returned = self.exercise.returns, _returned(end)
        if isinstance(names, str) or len(names) != len(returned) or self.flow.runs[end][0].caller:
            return returned
        pairs = zip(names, returned, strict=True)
        return [node for name, node in pairs if any(is_within(part, name) for part in parts)] or returned

    def _outputs(self, statement: ast.stmt, parts: Collection[str]) -> list[Quantity]:
        outputs = self.outputs[statement]
        if isinstance(statement, ast.Return) and len(outputs) == len(returned := _returned(statement)):
            wanted = self._wanted(statement, parts)
            return [one for one, node in zip(outputs, returned, strict=True) if node in wanted]
        return outputs

    def _first_to_leave(self, statement: ast.stmt, quantity: Quantity) -> Step:
        """A total is judged by what is added to it, since right answers may add in any order."""
        steps = self.flow.runs[statement]
        for step in steps:
            made = step.value_of(getattr(statement, "value", statement))
            if made and distinctive(numbers_of(made)) - self.solution.digits:
                return step
        return steps[0] if len(quantity.values) > 1 and not quantity.digits else steps[-1]

    def _is_unknown(self, quantity: Quantity) -> bool:
        """Whole numbers that a loop goes through one by one are mostly its own bookkeeping."""
        is_bookkeeping = (
            not quantity.digits
            and len(quantity.values) > 1
            and quantity.values[0].shape is not None
            and len(quantity.numbers) == len(quantity.values)
        )
        return bool(quantity.fingerprint) and not is_bookkeeping and not self.twin(quantity)

    def _last_right(self, statement: ast.stmt) -> tuple[Step, Quantity, Quantity] | None:
        distances = self.flow.upstream(self.flow.sources(statement) - {statement})
        for source in sorted(distances, key=lambda node: (distances[node], -node.lineno)):
            for quantity in self.outputs[source]:
                if quantity.is_variable and quantity.digits and (twin := self.twin(quantity)):
                    return self.flow.runs[source][-1], quantity, twin
        return None


def _computes(statement: ast.stmt) -> bool:
    header = getattr(statement, "test", statement)
    nodes = [] if isinstance(statement, ast.For) else list(ast.walk(header))
    picks = [node.value for node in nodes if isinstance(node, ast.Subscript)]
    return any(map(computes, nodes)) or any(getattr(array, "attr", "") != "shape" for array in picks)


def _returned(statement: ast.Return) -> list[ast.expr]:
    value = statement.value
    return value.elts if isinstance(value, ast.Tuple) else list(filter(None, [value]))
