"""Runs parts of the instructor's solution, in workers that no student's code enters, to learn what is right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring import Check, Exercise
from grader.cells.explaining.dataflow import Action
from grader.cells.explaining.excerpts import Excerpts
from grader.grading.evaluation import Recorded
from grader.grading.parts import Args
from grader.grading.student_function import WorkerSlot
from grader.sandbox.calling import Returned
from grader.sandbox.cell_messages import REPLAYING
from grader.sandbox.messages import Call, Job
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.model import Assignment
from grader.submissions.program import Program
from grader.submissions.reading import given_modules
from grader.values.compare import difference
from grader.values.plain import Opaque, leaves

_SECONDS = 5.0  # A solution that needs longer is too slow to be set beside hundreds of edits.


def driver(name: str) -> str:
    return f"from {REPLAYING} import {name} as _driver_"


class Solved(NamedTuple):
    """This is a recorded call, with what the solution makes of it."""

    args: Args  # These are its script and its arguments, as sandbox/inside/notebooks/replaying.py has them.
    result: Any


class Solution:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment, self._sandbox = assignment, sandbox
        self.excerpts = Excerpts(False, given_modules(assignment.files))

    def record(self, actions: Sequence[Action], recorder: str, args: Args, is_public: bool) -> Any:
        """Runs the actions, and then the recorder. What `is_public` is made without any file that students lack."""
        withheld = self.assignment.private_files if is_public else ()
        files = {name: path for name, path in self.assignment.files.items() if name not in withheld}
        program = self.excerpts._replace(modules=given_modules(files)).with_globals(actions)
        return next(iter(self._results(program, recorder, [args], files)), None)

    def solve(self, program: Program, calls: Sequence[Args]) -> list[Solved]:
        """Leaves out each call whose result cannot be compared, or is not the same twice."""
        twice = [call for call in calls for _time in range(2)]
        results = self._results(program, "replay", twice, self.assignment.files)
        return [
            Solved(call, first)
            for call, first, second in zip(calls, results[::2], results[1::2], strict=False)
            if first is not None and Opaque not in map(type, leaves(first)) and not difference(second, first)
        ]

    def _results(self, program: Program, name: str, calls: Sequence[Args], files: Mapping[str, Path]) -> list[Any]:
        if not calls:
            return []
        with WorkerSlot(self._sandbox, files) as slot:
            run = slot.run(Job(program.code, list(map(Call, calls)), driver(name)), _SECONDS)
        return [outcome.value for outcome in run.outcomes]


def as_exercise(solution: Program, shown: Sequence[Solved], others: Sequence[Solved], is_variable: bool) -> Exercise:
    """The code is watched on the calls that are `shown`. An edit that mends it has to get the `others` right too."""
    every = [*shown, *others]
    results = {id(one.args[1]): Returned(one.result, None, {}) for one in every}
    counts = {len(one.result) if type(one.result) is tuple else 0 for one in every}
    name = solution.name if is_variable else "result"
    parts = [f"{name}[{position}]" for position in range(counts.pop() if len(counts) == 1 else 0)]
    return Exercise(
        id=solution.name,
        reference=Recorded(lambda script, arguments: results[id(arguments)], solution),
        takes={"<script>": "", "<arguments>": ""},
        returns=parts if 1 < len(parts) <= 8 else name,
        checks=[Check("", 1, lambda rng: [one.args for one in every], public=lambda rng: [one.args for one in shown])],
        valid=lambda script, arguments: id(arguments) in results,
        in_place=[],
        driver=driver("replay"),  # type: ignore[arg-type]  # It is text, as a handout's is.
    )
