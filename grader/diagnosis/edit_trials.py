"""Tries edits on the input that was traced, and tells which of them mend a fault, or seem to.

Code with two faults passes after no single edit. But an edit that mends one of them shows: a part of the result turns
right, or the result becomes that of a known mistake, or a variable takes on numbers that only the solution had.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.diagnosis.catalogue import MistakeCombination, combinations_of
from grader.diagnosis.examples import MAX_STEPS
from grader.diagnosis.matching import Matching
from grader.diagnosis.quantities import distinctive, numbers_in, rounded
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.mutations.changes import ADDS
from grader.mutations.mutants import Mutant
from grader.sandbox.messages import Call, Watch
from grader.values.plain import size_of

_MORE_CASES = 3
_MAX_RETRIES = 60
_MEMORY_MB = 32  # An edit may make a list hold itself, which NumPy then unfolds without end.


class Lead(NamedTuple):
    """This says what speaks for an edit, with the weightiest first."""

    passes: bool  # It got every input right that it was tried on.
    is_firm: bool  # It did better on them.
    new_numbers: int


def cuts_out(mutant: Mutant) -> bool:
    """Tells whether an edit does away with some of the work, which can turn any fault into a known one."""
    return mutant.edit.kind.startswith(("extra_", "condition")) or mutant.edit.rank > ADDS


class Prober:
    def __init__(
        self,
        student: StudentFunction,
        public: Sequence[CaseResult],
        combination: MistakeCombination | None,
        matching: Matching,
    ) -> None:
        self.student = student
        self.combination = combination
        self.probe = matching.trace.answer
        self.max_steps = matching.trace.max_steps
        self.unreached = matching.unreached_digits
        failing = [answer for answer in public if answer.flaws and answer.case is not self.probe.case]
        failing.sort(key=lambda answer: size_of(answer.case.args))
        self.more = failing[len(failing) // 4 :][:_MORE_CASES]
        self.retries_left = _MAX_RETRIES
        self.stops = 0
        self._unchanged = rounded(self.probe.parts)

    def sift(self, mutants: Sequence[Mutant]) -> Iterator[tuple[Mutant, Lead]]:
        for mutant, answer in sorted(self._answers(mutants), key=lambda pair: bool(pair[1].flaws)):
            if answer.outcome.raised or self._is_worse(answer):
                continue
            passes = is_firm = False
            if self.retries_left and self._has_improved(mutant, [answer], [self.probe]):
                # Where answers are few, such as labels, many edits get one input right by luck.
                self.retries_left -= 1
                cases = [before.case for before in self.more]
                tried, stop = self.student.answer(cases, patch=mutant.patch, max_steps=MAX_STEPS)
                is_firm = not stop and self._has_improved(mutant, [answer, *tried], [self.probe, *self.more])
                # Many digits are never right by luck, so the other inputs may show another fault.
                mended = self.probe.flaws.keys() - answer.flaws.keys()
                is_firm |= (
                    not stop
                    and mutant.edit.kind != "extra_statement"
                    and bool(distinctive(numbers_in([answer.parts.get(part) for part in mended])))
                )
                passes = is_firm and not any(one.flaws for one in (answer, *tried))
            is_changed = rounded(answer.parts) != self._unchanged
            if any(lead := Lead(passes, is_firm, self._new_numbers(answer) if is_changed else 0)):
                yield mutant, lead

    def _is_worse(self, answer: CaseResult) -> bool:
        """Tells whether a part that was right is wrong, or one that had only wrong numbers has lost its form."""
        before = self.probe.flaws
        has_lost_form = any(
            before.get(part) == "value" and flaw in ("type", "shape") for part, flaw in answer.flaws.items()
        )
        return has_lost_form or not answer.flaws.keys() <= before.keys()

    def _has_improved(self, mutant: Mutant, answers: Sequence[CaseResult], earlier: Sequence[CaseResult]) -> bool:
        """Tells whether each answer has fewer wrong parts, or all of them are those of the mistakes that are left."""
        pairs = list(zip(answers, earlier, strict=True))
        if any(answer.outcome.raised for answer in answers):
            return False
        if all(answer.flaws.keys() < before.flaws.keys() for answer, before in pairs):
            return True
        if not (self.combination and self.combination.steps):
            # One known mistake is the whole fault, unless a wrong shape hides another.
            is_whole = self.combination and set(self.probe.flaws.values()) == {"value"}
            if is_whole or cuts_out(mutant):
                return False
        if (key := rounded(answers[0].parts)) == self._unchanged:
            return False
        return any(
            all(self._result(rest, one) == rounded(one.parts) for one in answers[1:])
            for rest in self._left_by_one_mend.get(key, ())
        )

    @cached_property
    def _left_by_one_mend(self) -> dict[bytes, list[MistakeCombination]]:
        """These are the rest of the known mistakes, or else each single one, by the result that they give."""
        exercise, known = self.student.exercise, self.combination
        if known and known.steps:
            candidates = [rest for mistake in known.mistakes if (rest := known.without(exercise, mistake))]
        else:
            candidates = combinations_of(exercise, 1)
        by_result = defaultdict(list)
        for candidate in candidates:
            by_result[self._result(candidate, self.probe)].append(candidate)
        return by_result

    def _result(self, combination: MistakeCombination, answer: CaseResult) -> bytes:
        return rounded(combination.answer(self.student.exercise, answer.case).parts)

    def _new_numbers(self, answer: CaseResult) -> int:
        numbers = answer.outcome.watched.numbers
        is_array = isinstance(numbers, np.ndarray) and numbers.dtype == float and numbers.ndim == 1
        return len(distinctive(numbers) & self.unreached) if is_array else 0

    def _answers(self, mutants: Sequence[Mutant]) -> Iterator[tuple[Mutant, CaseResult]]:
        case = self.probe.case
        watch: Watch | None = None if self.combination else "numbers"
        while mutants and self.stops < 2:
            calls = [Call(case.args, watch, mutant.patch, self.max_steps) for mutant in mutants]
            run = self.student.run(calls, memory_mb=_MEMORY_MB)
            for mutant, outcome in zip(mutants, run.outcomes, strict=False):
                yield mutant, judge(self.student.exercise, case, outcome)
            self.stops += bool(run.stop)
            mutants = mutants[len(run.outcomes) + 1 :]  # That skips an edit that killed its worker.
