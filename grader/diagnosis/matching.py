"""Matches the values in a student's trace with the solution's steps.

Students take many right paths, so a value that matches no step is not yet wrong. It is cleared if a value that was
made from it does match. The departure is the first value on the way to the wrong result that nothing clears.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis import quantities
from grader.diagnosis.flow import Flow
from grader.diagnosis.quantities import Quantity, distinctive, numbers_in, numbers_of
from grader.diagnosis.solution_steps import SolutionSteps
from grader.diagnosis.trace import Step, Trace, variable_name
from grader.grading.parts import is_within

_FEW = 3  # An array with fewer different numbers than this must agree in its size too.


class Departure(NamedTuple):
    step: Step
    quantity: Quantity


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
        self._right = right = set[ast.stmt]()  # Their own values match.
        self._vouched = vouched = set[ast.stmt]()  # These led to a match that cannot be luck.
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
                is_half_built = len(steps) > 1 and variable_name(node) in steps[0].stored
                if self.twin(quantity) and not is_half_built:
                    self.right_expressions.add(node)
                    sources = self.flow.sources_of_part(statement, node) if quantity.is_telling else ()
                    vouched.update(source for source in sources if self.flow.is_before(source, statement))
            if isinstance(statement, ast.Return):
                outputs += [expressions[part] for part in _returned(statement) if part in expressions]
        self.cleared = self._cleared()

    def knowing_wrong(self, statement: ast.stmt) -> Matching:
        """A wrong value can lead to a right one, where its error cancels. It then clears nothing before it."""
        other = copy.copy(self)
        other.cleared = self._cleared(barred={statement})
        return other

    def _cleared(self, barred: Collection[ast.stmt] = ()) -> set[ast.stmt]:
        """What is right in the rounds and branches that ran does not show that those were the right ones to run."""
        upstream = self.flow.upstream(self._vouched, across_rounds=False, barred=barred)
        return {one for one in (*self._right, *upstream) if not hasattr(one, "body") and one not in barred}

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

    def departures(self, parts: Collection[str]) -> list[Departure]:
        """Returns the values on the way to those parts of the result that nothing clears, in the order of the run."""
        if self.exercise.observe or not self.solution.quantities:
            return []  # Where right answers differ, the solution's numbers prove nothing.
        found = [
            Departure(self._first_to_leave(statement, unknown[0]), unknown[0])
            for statement in self.path_to(parts).keys() - self.cleared
            if (unknown := self.unknown_outputs(statement, parts)) and not self.is_lent(statement)
        ]
        # Right answers often take a sum where the solution takes a mean, and divide later.
        return sorted(found, key=lambda one: (self.solution.has_multiple_of(one.quantity), self.flow.end_of(one.step)))

    def unknown_outputs(self, statement: ast.stmt, parts: Collection[str]) -> list[Quantity]:
        outputs = [] if self.only_hands_over(statement, parts) else self._outputs(statement, parts)
        return [one for one in outputs if self._is_unknown(one)]

    def is_lent(self, statement: ast.stmt) -> bool:
        """Tells whether it is in the function of another exercise, which is judged by itself."""
        return self.flow.runs[statement][0].function in self.solution.other_exercises

    def path_to(self, parts: Collection[str]) -> dict[ast.stmt, int]:
        """Returns the statements that lead to those parts of the result, each with its distance from the end."""
        if self.trace.crash:
            return self.flow.upstream([self.trace.crash.node])
        end = self._end
        if not isinstance(end, ast.Return) or self.trace.answer.case.in_place:
            return dict.fromkeys(self.flow.runs, 1)  # The result may come about in any way.
        makers = self.makers_of(parts)
        sources = {source for part in self._wanted(end, parts) for source in self.flow.sources_of_part(end, part)}
        if not self.exercise.driver:
            sources |= self.flow.sources(end) if self._wanted(end, parts) == _returned(end) else set()
        elif end not in makers:
            sources = set()
        offset = 0 if self.only_hands_over(end, parts) else 1
        distances = self.flow.upstream(sources.union(makers) - {end})
        return {node: distance + offset for node, distance in distances.items()} | {end: 0}

    def makers_of(self, parts: Collection[str]) -> list[ast.stmt]:
        """Returns the last statement to work on each part."""
        return [maker for part in parts for maker in self._by_numbers(part) or self._by_name(part)]

    def _by_numbers(self, part: str) -> list[ast.stmt]:
        """This finds it whatever way the part then takes to the caller, as in a dict or through a driver."""
        answer = self.trace.answer
        digits = distinctive(numbers_in(answer.parts.get(part)))
        digits = digits - distinctive(numbers_in(answer.case.expected.get(part))) or digits
        holders = [
            steps[-1]
            for statement, steps in self.flow.runs.items()
            if any(digits & one.digits for one in self._outputs(statement, [part]))
            and not self.only_hands_over(statement, [part])
        ]
        return [max(holders, key=self.flow.end_of).node] if holders else []

    def _by_name(self, part: str) -> list[ast.stmt]:
        end = self._end
        if not isinstance(end, ast.Return):
            return []
        wanted = self._wanted(end, [part])
        if len(wanted) > 1 or not self.only_hands_over(end, [part]):
            return [end]
        names = set(map(variable_name, wanted))
        skipping = [
            guard
            for guard in self.flow.runs
            if isinstance(guard, ast.If) and guard.body[0] not in self.flow.runs
            if any(isinstance(node, ast.Name) and node.id in names for one in guard.body for node in ast.walk(one))
        ]
        return [*skipping, *(source for node in wanted for source in self.flow.sources_of_part(end, node))]

    @cached_property
    def _end(self) -> ast.stmt:
        return next(step.node for step in reversed(self.trace.steps) if not step.caller)

    def only_hands_over(self, statement: ast.stmt, parts: Collection[str]) -> bool:
        """Tells whether it returns or collects a value that another statement made."""
        match statement:
            case ast.Return(ast.Call(ast.Attribute(_, "array"), [ast.Name()])):
                return True
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [ast.Name()])):
                return True
            case ast.Assign([ast.Name()], ast.Tuple(items) | ast.Dict(_, items)) if items:
                return all(isinstance(item, ast.Name) for item in items)
            case ast.Assign([ast.Tuple()], ast.Name()):
                return True
            case ast.Return():
                return all(isinstance(part, ast.Name | ast.Tuple) for part in self._wanted(statement, parts))
        return False

    def _wanted(self, end: ast.Return, parts: Collection[str]) -> list[ast.expr]:
        names, returned = self.exercise.returns, _returned(end)
        if (
            isinstance(names, str)
            or len(names) != len(returned)
            or self.flow.runs[end][0].caller
            or end is not self._end
        ):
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

    def last_right(self, statement: ast.stmt) -> tuple[Step, Quantity, Quantity] | None:
        """Returns the nearest step before it that matches, with the student's value and the solution's."""
        distances = self.flow.upstream(self.flow.sources(statement) - {statement})
        for source in sorted(distances, key=lambda node: (distances[node], -node.lineno)):
            for quantity in self.outputs[source]:
                if quantity.is_variable and quantity.digits and (twin := self.twin(quantity)):
                    return self.flow.runs[source][-1], quantity, twin
        return None


def _returned(statement: ast.Return) -> list[ast.expr]:
    value = statement.value
    return value.elts if isinstance(value, ast.Tuple) else list(filter(None, [value]))
