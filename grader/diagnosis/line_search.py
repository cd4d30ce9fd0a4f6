"""Finds the line: tries small edits of the student's own code, and sees whether one makes every case pass.

Each mutant first gets one failing case. The few that do better there get all of the public cases, and those
that pass these get the hidden ones. A function with two slips is mended one slip at a time.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from grader.diagnosis import catalogue
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.grading.cases import Case
from grader.grading.parts import Parts, has_all
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.language import _
from grader.mutations.changes import Kind
from grader.mutations.mutants import Mutant, mutants_of
from grader.records import Notice, Suspect
from grader.sandbox.messages import Call, Patch
from grader.values.plain import size_of

_MAX_MUTANTS = 2500
_MAX_SURVIVORS = 24
_MAX_STEPPING_STONES = 3
_MAX_SUSPECTS = 2
_BATCH = 250
_BATCH_SECONDS = 1.0
_STEP_FACTOR = 8  # An edit that makes the code this much longer to run is taken for an endless loop.


class _Repair(NamedTuple):
    suspects: list[Suspect]
    remaining: catalogue.MistakeCombination | None = None  # These known mistakes are left once the lines are mended.


def mended_lines(evidence: Evidence) -> Iterator[Finding]:
    if suspects := mending_lines(evidence):
        yield Finding(suspects=suspects)


def mending_lines(evidence: Evidence) -> list[Suspect]:
    repair = evidence.shared(_search)
    return repair.suspects if repair else []


def remaining_mistakes(evidence: Evidence) -> Iterator[Finding]:
    repair = evidence.shared(_search)
    if repair and repair.remaining:
        for mistake in repair.remaining.mistakes:
            yield Finding(mistake=Notice(mistake.id, _(mistake.message)))


def put_off(evidence: Evidence) -> Iterator[Finding]:
    """Say that a search is worth making later. A class is marked first, and searched afterwards."""
    if not evidence.find_lines:
        yield Finding(awaits_search=True)


def _search(evidence: Evidence) -> _Repair | None:
    return _Search(evidence).run(evidence.public_answers, None) if evidence.find_lines else None


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        public, hidden = evidence.public, evidence.hidden
        self.public = public._replace(seconds=min(public.seconds, _BATCH_SECONDS))
        self.hidden = hidden._replace(seconds=min(hidden.seconds, _BATCH_SECONDS))
        self.hidden_cases = [answer.case for answer in evidence.hidden_run.answers]
        self.budget = _MAX_MUTANTS
        self.max_steps = 0

    def run(self, answers: Sequence[CaseResult], base: Patch | None) -> _Repair | None:
        cases = [answer.case for answer in answers]
        before = _flaws(answers)
        survivors, others = self._sift(answers, base)
        improved = [
            (mutant, tried)
            for mutant in survivors
            if (tried := self._try(self.public, cases, mutant.patch)) and _flaws(tried) < before
        ]
        fixes = [mutant for mutant, tried in improved if not _flaws(tried)]
        if confirmed := self._confirmed(fixes):
            return _Repair([self._suspect(mutant, alone=base is None) for mutant in confirmed])
        if base is not None:
            return None
        if improved:
            mutant, tried = min(improved, key=lambda pair: len(_flaws(pair[1])))
            # Cutting out what raises always helps, and the mistake that is left is then the edit's own.
            if not _first_failure(answers).outcome.raised and (combination := self._mistakes_after(mutant)):
                return _Repair([self._suspect(mutant, alone=False)], combination)
            # An edit may mend every public case and still fail a hidden one.
            if _flaws(tried) and (repair := self._with_second_edit(mutant, tried)):
                return repair
        return self._by_way_of_known_mistake(self._stepping_stones(others, _first_failure(answers)), cases)

    def _mistakes_after(self, mutant: Mutant) -> catalogue.MistakeCombination | None:
        hidden = self._try(self.hidden, self.hidden_cases, mutant.patch)
        return catalogue.identify(self.public.exercise, hidden) if hidden else None

    def _with_second_edit(self, mutant: Mutant, tried: Sequence[CaseResult]) -> _Repair | None:
        first = self._suspect(mutant, alone=False)
        second = self.run(tried, mutant.patch)
        if second is None:
            return None
        # After a move, or an edit of a statement that spans lines, the lines are no longer the student's.
        others = second.suspects[:1] if "\n" not in mutant.edit.was + mutant.edit.now else []
        return _Repair([first, *(suspect for suspect in others if suspect.place != first.place)])

    def _by_way_of_known_mistake(self, stepping_stones: Iterator[Mutant], cases: Sequence[Case]) -> _Repair | None:
        """A known mistake that spoils every case, such as a missing root, hides that an edit has helped.

        But an edit can also bring a known mistake in. So this counts only if a second edit then mends that.
        """
        for mutant in islice(stepping_stones, _MAX_STEPPING_STONES):
            combination = self._mistakes_after(mutant)
            tried = self._try(self.public, cases, mutant.patch) if combination else None
            if tried and _flaws(tried) and (repair := self._with_second_edit(mutant, tried)):
                return repair
        return None

    def _stepping_stones(self, others: Mapping[Mutant, Parts], probe: CaseResult) -> Iterator[Mutant]:
        """Yields the edits that turn the result of one case into that of a known mistake."""
        exercise = self.public.exercise
        results = catalogue.results_of_mistakes(exercise, probe.case)
        known = [parts for parts in results if not has_all(exercise, probe.parts, parts)]
        return (mutant for mutant, theirs in others.items() if any(has_all(exercise, theirs, one) for one in known))

    def _sift(self, answers: Sequence[CaseResult], base: Patch | None) -> tuple[list[Mutant], dict[Mutant, Parts]]:
        """Returns the edits that do better on one case, and the results of those that give other wrong values."""
        exercise, probe = self.public.exercise, _first_failure(answers)
        others = {}
        lines = self._lines_run(answers, base)
        mutants = mutants_of(self.public.program, lines, base)[: self.budget]
        self.budget -= len(mutants)
        survivors: list[tuple[int, Mutant]] = []
        position = stops = 0
        while position < len(mutants) and stops < 2:
            batch = mutants[position : position + _BATCH]
            run = self.public.run([Call(probe.case.args, None, patch, self.max_steps) for patch, _edit in batch])
            for mutant, outcome in zip(batch, run.outcomes, strict=False):
                if not outcome.raised:
                    answer = judge(exercise, probe.case, outcome)
                    if answer.flaws.keys() < probe.flaws.keys():
                        survivors.append((len(answer.flaws), mutant))
                    elif set(answer.flaws.values()) == {"value"}:
                        others[mutant] = answer.parts
            position += len(run.outcomes)
            if run.stop:
                position += 1  # Skip the mutant that killed its worker.
                stops += 1
        return self._promising(survivors, answers, probe), others

    def _promising(
        self, survivors: list[tuple[int, Mutant]], answers: Sequence[CaseResult], probe: CaseResult
    ) -> list[Mutant]:
        """Where answers are few, such as labels, many edits get one case right by luck. Two more sort them out."""
        if len(survivors) > _MAX_SURVIVORS:
            others = [answer for answer in answers if answer is not probe]
            others.sort(key=lambda answer: (not answer.flaws, -size_of(answer.case.args)))
            cases = [answer.case for answer in others[:2]]
            retried = [
                (flaws + len(_flaws(tried)), mutant)
                for flaws, mutant in survivors[: 10 * _MAX_SURVIVORS]
                if (tried := self._try(self.public, cases, mutant.patch))
            ]
            survivors = retried or survivors
        fewest_flaws_first = sorted(survivors, key=lambda pair: pair[0])
        return [mutant for _count, mutant in fewest_flaws_first[:_MAX_SURVIVORS]]

    def _lines_run(self, answers: Sequence[CaseResult], base: Patch | None) -> set[tuple[str, int]]:
        statements = self.public.program.code.modules
        patch = base and base._replace(line=statements[base.module].statements[base.position].line)
        run = self.public.run([Call(answer.case.args, "lines", patch) for answer in answers])
        counts = [outcome.watched.lines for outcome in run.outcomes]
        longest = max((sum(count.times for count in lines) for lines in counts), default=0)
        # Code that crashes early says little about how long it would take, hence the floor.
        self.max_steps = _STEP_FACTOR * max(longest, 5_000)
        return {(count.path, count.line) for lines in counts for count in lines}

    def _try(self, student: StudentFunction, cases: Sequence[Case], patch: Patch) -> list[CaseResult] | None:
        answers, stop = student.answer(cases, patch=patch, max_steps=self.max_steps)
        return None if stop else answers

    def _confirmed(self, fixes: Sequence[Mutant]) -> list[Mutant]:
        by_line: dict[tuple[str, int, int], Mutant] = {}
        for mutant in sorted(fixes, key=lambda fix: fix.edit.rank):
            line = (mutant.patch.module, mutant.patch.position, mutant.edit.line)
            if line in by_line or any(other.edit.rank < mutant.edit.rank for other in by_line.values()):
                continue
            tried = self._try(self.hidden, self.hidden_cases, mutant.patch)
            if tried and not _flaws(tried):
                by_line[line] = mutant
        return list(by_line.values())[:_MAX_SUSPECTS]

    def _suspect(self, mutant: Mutant, alone: bool) -> Suspect:
        reason = (
            _("one small change here makes every case pass: {slip}") if alone else _("one of the slips is here: {slip}")
        )
        return Suspect(mutant.place(self.public.program), reason.format(slip=_slip(mutant.edit.kind)))


def _flaws(answers: Sequence[CaseResult]) -> set[tuple[int, str]]:
    return {(position, part) for position, answer in enumerate(answers) for part in answer.flaws}


def _first_failure(answers: Sequence[CaseResult]) -> CaseResult:
    """Pick the first failure: exercises list their plainest cases first, where a second slip interferes least."""
    return next(answer for answer in answers if answer.flaws)


def _slip(kind: Kind) -> str:
    return {
        "operator": _("look at the operators and signs"),
        "constant": _("look at the numbers"),
        "axis": _("look at the axes and shapes"),
        "index": _("look at the indices"),
        "variable": _("look at which variables it uses"),
        "bracket": _("look at the brackets"),
        "assignment": _("look at how the result is stored"),
        "call": _("look at which functions it calls, and how"),
        "indentation": _("look at its indentation, and at its place among the other lines"),
        "loop": _("look at how the loop goes on"),
        "term": _("something is missing, or is there that should not be"),
    }[kind]
