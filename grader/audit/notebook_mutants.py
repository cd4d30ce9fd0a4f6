"""Makes small edits of a notebook's solution, and finds the wrong ones that its tests let through."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from grader.audit.findings import Mutants, Survivor
from grader.audit.inputs import changes_to
from grader.audit.mutants import MAX_STEPS, sample, words_for
from grader.cells.explaining.dataflow import needed_for
from grader.cells.explaining.probes import Probe, Probes, flow_of
from grader.cells.explaining.solution import Solution, Solved, driver
from grader.cells.grader import NotebookGrader
from grader.cells.outcomes import share_earned
from grader.cells.statements import parsed
from grader.grading.student_function import WorkerSlot
from grader.language import _
from grader.mutations.cells import edits_of_cell
from grader.mutations.changes import ADDS_VARIABLE
from grader.mutations.edits import Edit
from grader.records import SourceLocation
from grader.sandbox.messages import Call, Job
from grader.source_notebooks.alignment import Code, own_solution
from grader.source_notebooks.model import Question, Test, is_script
from grader.submissions.program import Program
from grader.values.compare import difference
from grader.values.show import brief

Steps = Sequence[Code | Test]

_SECONDS = 1.0
_WIDENED_CALLS, _DRAWS = 6, 3


def answered_together(steps: Steps, questions: Sequence[Question]) -> Iterator[tuple[list[int], list[Question]]]:
    """Yields the steps of each run of answer cells, with the questions that are tested before the next one."""
    groups: list[tuple[list[int], set[str]]] = [([], set())]
    for index, step in enumerate(steps):
        if isinstance(step, Test):
            groups[-1][1].add(step.question)
        elif step.origin and step.origin.role == "answer":
            if groups[-1][1]:
                groups.append(([], set()))
            groups[-1][0].append(index)
    for answers, ids in groups:
        if own := [question for question in questions if question.id in ids]:
            yield answers, own


class _Result(NamedTuple):
    """This is what a mutant makes of one of the answers that a question's tests read."""

    question: Question
    probe: Probe
    values: list[Any]  # for the calls that the tests make


class NotebookMutants:
    def __init__(self, grader: NotebookGrader, sound: Collection[Test], totals: Mutants) -> None:
        self._assignment, self._sound, self._totals = grader.assignment, sound, totals
        self._steps = own_solution(grader.assignment).steps
        # A mutant has no designs on the tests, so they can run beside it, which is far quicker.
        in_kernel = {test: replace(one, in_kernel=True) for test, one in grader.trial.tests.items()}
        self._runner = replace(grader.trial, tests=in_kernel).runner(grader.assignment, grader.sandbox, _SECONDS)
        self._probes = Probes(Solution(grader.assignment, grader.sandbox))
        self._slot = WorkerSlot(grader.sandbox, grader.assignment.files)
        self._wider = functools.cache(self._wider_calls)

    def __enter__(self) -> NotebookMutants:
        return self

    def __exit__(self, *error: object) -> None:
        self._slot.reset()

    def try_answers(self, answers: Sequence[int], questions: Sequence[Question], limit: int | None) -> None:
        tests = [test for question in questions for test in question.tests if test in self._sound]
        if not tests:
            return
        kept, full_marks = self._steps_for(tests, answers)
        codes = {index: step for index in answers if isinstance(step := self._steps[index], Code)}
        edits = [(index, edit) for index, code in codes.items() for edit in _edits_of(code)]
        seen = set()
        for index, edit in sample(edits, limit):
            steps = [*self._steps[:index], codes[index]._replace(text=edit.text), *self._steps[index + 1 :]]
            results = self._results(steps, questions)
            if results is None:
                self._totals.crashed += 1
                continue
            wrong = next(filter(None, map(_wrong_on_the_tests_input, results)), None)
            behaviour = repr([one.values for one in results]) if wrong else edit.text
            if (edit.line, behaviour) in seen:  # Another edit of the line gave the same wrong results.
                continue
            seen.add((edit.line, behaviour))
            if self._marks([steps[at] for at in kept], tests) < full_marks:
                self._totals.caught += 1
            elif wrong := wrong or next(filter(None, map(self._wrong_on_other_input, results)), None):
                place = self._place(codes[index], edit.line)
                self._totals.survivors.append(Survivor(wrong[0].id, place, _in_short(edit), wrong[1]))
            else:
                self._totals.equivalent += 1

    def _steps_for(self, tests: Sequence[Test], answers: Sequence[int]) -> tuple[Sequence[int], float]:
        """Leaves out the cells that the tests do not need, if the solution passes without them. Adds its marks."""
        own = [self._steps.index(test) for test in tests]
        needed = needed_for(one for test in tests for one in self._probes.read_by(test, is_public=False).values())
        needed += needed_for(one for one in self._probes.flow(tests[-1], False).actions if one.step in answers)
        kept = sorted({*own, *answers, *(action.step for action in needed)} - {-1})
        if self._marks([self._steps[at] for at in kept], tests) == len(tests):
            return kept, len(tests)
        return range(max(own) + 1), self._marks(self._steps[: max(own) + 1], tests)

    def _marks(self, steps: Steps, tests: Sequence[Test]) -> float:
        outcomes = self._runner.run(steps, "audit-0").outcomes
        return sum(share_earned(test, self._runner.trials[test], outcomes[test]) for test in tests)

    def _results(self, steps: Steps, questions: Sequence[Question]) -> list[_Result] | None:
        """Returns None if the mutant crashes or never ends, which any test would see."""
        results = []
        for question in questions:
            first = question.tests[0]
            flow, right = flow_of(self._assignment, steps[: steps.index(first)]), self._probes.flow(first, True)
            for name in self._probes.subjects(question.tests):
                if name not in flow.latest and name in right.latest:
                    return None
                is_changed = flow.key_of(name) != right.key_of(name)
                if probe := is_changed and self._probes.probe(question, name, flow, self._probes.solution.excerpts):
                    values = self._values(probe.theirs, _calls_of(probe))
                    if len(values) < len(_calls_of(probe)):
                        return None
                    results.append(_Result(question, probe, values))
        return results

    def _values(self, program: Program, calls: Sequence[Solved]) -> list[Any]:
        """Returns the results up to the first crash."""
        job = Job(program.code, [Call(one.args, max_steps=MAX_STEPS) for one in calls], driver("replay"))
        outcomes = self._slot.run(job, self._runner.seconds).outcomes if calls else []
        crashes = [position for position, outcome in enumerate(outcomes) if outcome.raised]
        return [outcome.value for outcome in outcomes[: min(crashes, default=None)]]

    def _wrong_on_other_input(self, result: _Result) -> tuple[Question, str] | None:
        """A variable has only the one value, but a function should be right for inputs that no test has."""
        wider = [] if result.probe.is_variable else self._wider(result.question, result.probe.solution.name)
        values = self._values(result.probe.theirs, [one for _words, one in wider])
        for position, (words, one) in enumerate(wider):
            if position >= len(values) or difference(values[position], one.result):
                return result.question, f"{result.probe.solution.name}: {words}"
        return None

    def _wider_calls(self, question: Question, name: str) -> list[tuple[str, Solved]]:
        probe, rng = self._probes.calls_to(question, name), np.random.default_rng(0)
        wider = [
            (words, (script, arguments | {key: other}))
            for script, arguments in (one.args for one in probe.hidden[-_WIDENED_CALLS:])
            for key, value in arguments.items()
            for words, other in _others(key, value, rng)
        ]
        words_of = {id(call): words for words, call in wider}
        solved = self._probes.solution.solve(probe.solution, [call for _words, call in wider])
        return [(words_of[id(one.args)], one) for one in solved]

    def _place(self, code: Code, line: int) -> SourceLocation:
        path, text = self._assignment.path, code.text.split("\n")[line - 1].strip()
        if is_script(path):
            return SourceLocation(path.name, (code.number or 1) + line - 1, None, text)
        return SourceLocation(path.name, line, code.number, text)


def _edits_of(code: Code) -> list[Edit]:
    """The lines that students are given stay as they are. Few slips bring in a variable that has no part there."""
    given = {line.strip() for line in ((code.origin and code.origin.student_text) or "").split("\n")}
    lines = {number for number, line in enumerate(code.text.split("\n"), start=1) if line.strip() not in given}
    edits = edits_of_cell(parsed(code.text).statements, lines) if not code.text.startswith("%%writefile") else ()
    return sorted((edit for edit in edits if edit.rank < ADDS_VARIABLE), key=lambda edit: (edit.line, edit.rank))


def _in_short(edit: Edit) -> str:
    """An edit is written in brackets, which it needs only in its place."""
    with contextlib.suppress(SyntaxError):
        edit = edit._replace(now=ast.unparse(ast.parse(edit.now)).replace("'numpy'", '"numpy"'))
    return words_for(edit)


def _calls_of(probe: Probe) -> Sequence[Solved]:
    return probe.hidden or probe.public


def _wrong_on_the_tests_input(result: _Result) -> tuple[Question, str] | None:
    if not any(
        difference(value, one.result) for value, one in zip(result.values, _calls_of(result.probe), strict=True)
    ):
        return None
    message = _("the value of {name}") if result.probe.is_variable else _("{name}: the tests' own calls")
    return result.question, message.format(name=result.probe.solution.name)


def _others(name: str, value: Any, rng: np.random.Generator) -> Iterator[tuple[str, Any]]:
    if type(value) is list and value and {type(item) for item in value} <= {int, float}:
        yield from ((words, other.tolist()) for words, other in _others(name, np.array(value), rng))
        yield _("{name} without its last item").format(name=name), value[:-1]
    for words, change in changes_to(value, rng):
        if type(value) in (int, float):
            yield from ((f"{name} = {brief(other)}", other) for other in {change() for _draw in range(_DRAWS)})
        else:
            yield words.format(name=name), change()
