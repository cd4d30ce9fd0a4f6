"""Sets a function, a class or a variable of someone's notebook beside the solution's, on the same inputs.

A function's or a class's inputs are the calls that the tests make. A variable is the result of a function that is
made of the statements behind it. Its inputs come from those statements that both notebooks have, so that no value of
the solution's own ever reaches a student's code.
"""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.cells.explaining.dataflow import RANDOM_STATE, Action, Dataflow, needed_for
from grader.cells.explaining.excerpts import Excerpts
from grader.cells.explaining.nearby_calls import near
from grader.cells.explaining.solution import Solution, Solved
from grader.cells.statements import parsed, text_of
from grader.grading.parts import Args
from grader.source_notebooks.alignment import Code, own_solution
from grader.source_notebooks.model import Assignment, Question, Test
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel

_MAX_VARIED = 6


class Probe(NamedTuple):
    theirs: Program
    solution: Program
    public: Sequence[Solved]  # Students could work out the inputs of these themselves.
    hidden: Sequence[Solved] = ()
    varied: Sequence[Solved] = ()  # These are near the tests' calls, and tell a mend from a coincidence.
    elsewhere: Sequence[Solved] = ()  # Other questions' tests make these.
    is_variable: bool = False
    inputs: tuple[tuple[str, Action], ...] = ()  # A variable's function is given what these made.


class Probes:
    """What it learns of the solution serves a whole class."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self._assignment = solution, solution.assignment
        self._steps = own_solution(self._assignment).steps
        self.flow = functools.cache(self._flow)
        self.calls_to = functools.cache(self._calls_to)
        self._recorded = functools.cache(self._recorded_in)
        self._variable = functools.lru_cache(maxsize=64)(self._solved_variable)

    def subjects(self, tests: Sequence[Test]) -> list[str]:
        """Returns the names of the answers that the tests read, the latest first, and then of what is made of them."""
        sources = {name: one for test in tests for name, one in self.read_by(test, is_public=False).items()}
        names = [
            name
            for name, one in sources.items()
            if name.isidentifier()
            if any(part.is_work for part in ([one] if one.is_definition else needed_for([one])))
        ]
        return sorted(names, key=lambda name: (not sources[name].is_work, -sources[name].position))

    def probe(
        self, question: Question, name: str, flow: Dataflow, excerpts: Excerpts, also: Sequence[Action] = ()
    ) -> Probe | None:
        """`flow` is of the other notebook, up to the question's tests. A variable's code has to get past `also`."""
        right = self.flow(question.tests[0], True).latest.get(name)
        if right is None or name not in flow.latest:
            return None
        if not right.is_definition:
            return self._of_variable(question.tests[0], name, flow, excerpts, also)
        theirs = excerpts.as_written(needed_for(flow.sources_of([name]).values()), name)
        return self.calls_to(question, name)._replace(theirs=theirs)

    def _flow(self, test: Test, is_public: bool) -> Dataflow:
        return flow_of(self._assignment, self._steps[: self._steps.index(test)], is_public)

    def read_by(self, test: Test, is_public: bool) -> dict[str, Action]:
        statements = parsed(text_of(test, is_public)).statements
        names = {name for statement in statements for name in statement.uses}
        if test.judging == "function":  # It gets globals by its parameters' names, or looks them up in `env`.
            nodes = [node for statement in statements for node in statement.nodes]
            names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
            names |= {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        return self.flow(test, is_public).sources_of(names)

    def _calls_to(self, question: Question, name: str) -> Probe:
        """Returns the probe of the solution itself."""
        flow = self.flow(question.tests[0], True)
        program = self.solution.excerpts.as_written(needed_for(flow.sources_of([name]).values()), name)

        def calls_in(tests: Sequence[Test], is_public: bool) -> list[Args]:
            readers = [test for test in tests if name in self.read_by(test, is_public)]
            return [call for test in readers for target, call in self._recorded(test, is_public) if target == name]

        other_tests = [test for other in self._assignment.questions if other is not question for test in other.tests]
        public, every = calls_in(question.tests, True), calls_in(question.tests, False)
        elsewhere = calls_in(other_tests, False)[-_MAX_VARIED:]
        varied = list(near(every[-_MAX_VARIED:], program))
        solved = self.solution.solve(program, [*public, *every, *varied, *elsewhere])

        def among(calls: Sequence[Args]) -> list[Solved]:
            return [one for one in solved if any(one.args is call for call in calls)]

        return Probe(program, program, among(public), among(every), among(varied), among(elsewhere))

    def _recorded_in(self, test: Test, is_public: bool) -> list[tuple[str, Args]]:
        statements, sources = parsed(text_of(test, is_public)).statements, self.read_by(test, is_public)
        targets = [name for name, one in sources.items() if one.is_work and one.is_definition]
        actions = needed_for(sources.values())
        is_made_of_answers = any(one.is_work and not one.is_definition for one in actions)
        if not targets or (is_public and is_made_of_answers):
            return []
        # The test's imports are in the program too, so that its helper modules come along.
        imports = Dataflow((one, _of_test(test, is_public), -1) for one in statements if one.is_import).actions
        texts = [*(statement.text for statement in statements), *_call_of(test, statements)]
        args = (texts, targets, _attributes_in(statements))
        calls = self.solution.record([*actions, *imports], "record_test", args, is_public)
        return [(name, (script, arguments)) for name, script, arguments in calls or ()]

    def _of_variable(
        self, test: Test, name: str, flow: Dataflow, excerpts: Excerpts, also: Sequence[Action]
    ) -> Probe | None:
        right_flow = self.flow(test, True)
        ends = [*flow.sources_of([name]).values(), *also]
        right_ends = list(right_flow.sources_of([name]).values())
        twins = {one.key: one for one in right_flow.actions}
        shared = {one.key for one in flow.actions} & twins.keys()
        for common in (shared, set()):
            body, inputs = _split(ends, common, name)
            right_body, right_inputs = _split(right_ends, common, name)
            every = tuple(sorted({(one, twins[key]) for one, key in inputs | right_inputs}, key=lambda pair: pair[0]))
            if found := self._variable(test, name, tuple(right_body), every):
                theirs = excerpts.as_function(body, [one for one, _action in every], name)
                return Probe(theirs, *found, is_variable=True, inputs=every)
        return None

    def _solved_variable(
        self, test: Test, name: str, body: Sequence[Action], inputs: Sequence[tuple[str, Action]]
    ) -> tuple[Program, list[Solved]] | None:
        names, actions = [one for one, _action in inputs], needed_for(action for _one, action in inputs)
        last = {one: action for action in actions for one in action.writes}
        if any(last[one] is not action for one, action in inputs):  # One name would have to have two values.
            return None
        attributes = _attributes_in(parsed(test.public_text).statements)
        call = self.solution.record(actions, "record_variables", (names, attributes), is_public=True)
        program = self.solution.excerpts.as_function(body, names, name)
        return call and (program, self.solution.solve(program, [tuple(call)]))


def flow_of(assignment: Assignment, steps: Sequence[Code | Test], is_public: bool = True) -> Dataflow:
    """In nbgrader, what a test binds stays for later cells. Otter may set one variable to its seed."""
    variable = assignment.seed and assignment.seed.variable
    seed = Code(None, f"{variable} = {assignment.seed.value}" if assignment.seed and variable else "", 0)
    statements = [(one, seed, -1) for one in parsed(seed.text).statements]
    for index, step in enumerate(steps):
        if isinstance(step, Code) or step.judging == "cell":
            code = step if isinstance(step, Code) else _of_test(step, is_public)
            kept = [one for one in parsed(code.text).statements if one.binds or code is step]
            statements += [(one, code, index) for one in kept if one.binds != {variable}]
    return Dataflow(statements)


def _of_test(test: Test, is_public: bool) -> Code:
    return Code(None, text_of(test, is_public), first_line=0)


def _call_of(test: Test, statements: Sequence[TopLevel]) -> list[str]:
    functions = [one.node for one in statements if isinstance(one.node, ast.FunctionDef) and test.judging == "function"]
    if not functions:
        return []
    args = ["globals()" if one.arg == "env" else f"globals().get({one.arg!r})" for one in functions[-1].args.args]
    return [f"{functions[-1].name}({', '.join(args)})"]


def _attributes_in(statements: Sequence[TopLevel]) -> list[str]:
    return sorted({node.attr for one in statements for node in one.nodes if isinstance(node, ast.Attribute)})


def _split(ends: Sequence[Action], common: set[int], name: str) -> tuple[list[Action], set[tuple[str, int]]]:
    """Returns the statements behind a variable, and the name and the key of each value that they can be given."""
    cells = {one.step for one in ends if one.is_work or name in one.writes}
    every = needed_for(ends)
    given = {
        one
        for one in every
        if one.key in common and one.step not in cells and not (one.statement.is_import or one.reads_later)
        if not one.statement.defines
    }
    body = needed_for(ends, known=given)
    return body, set(_inputs(body, given))


def _inputs(body: Sequence[Action], given: set[Action]) -> Iterator[tuple[str, int]]:
    for action in body:
        yield from ((name, one.key) for name, one in action.sources.items() if one in given and name != RANDOM_STATE)
