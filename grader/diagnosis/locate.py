"""Finds the line: tries small edits of the student's own code, and sees whether one makes every case pass.

Each candidate first gets one failing case. The few that do better there get all of the public cases, and those
that pass these get the hidden ones. A function with two slips is mended one slip at a time.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.diagnosis import catalogue
from grader.diagnosis.broken_rules import line_counts
from grader.diagnosis.edits import Edit, edits_of
from grader.diagnosis.edits.changes import Kind
from grader.grading.cases import Case
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.language import _
from grader.records import SourceLocation, Suspect
from grader.sandbox.messages import Call, Patch
from grader.submissions.program import Program

MAX_CANDIDATES = 2500
_MAX_SURVIVORS = 24
_MAX_STEPPING_STONES = 3
_MAX_SUSPECTS = 2
_BATCH = 250
_BATCH_SECONDS = 1.0
_STEP_FACTOR = 8  # an edit that makes the code this much longer to run is taken for an endless loop


class Candidate(NamedTuple):
    patch: Patch
    edit: Edit

    def place(self, program: Program) -> SourceLocation:
        first_line = program.statements[self.patch.module][self.patch.position].line
        return program.files[self.patch.module].source.place(first_line + self.edit.line - 1)


class Location(NamedTuple):
    suspects: list[Suspect]
    remaining: catalogue.MistakeCombination | None = None  # the known mistakes that are left once the line is mended


def candidates_for(
    student: StudentFunction, lines: set[tuple[str, int]] | None, base: Patch | None = None
) -> list[Candidate]:
    """The likeliest first. With a `base`, further edits of that patch."""
    found: dict[Patch, Candidate] = {}
    for module, (path, statements) in student.program.code.modules.items():
        for position, statement in enumerate(statements):
            if base and (base.module, base.position) != (module, position):
                continue
            own = None if lines is None else {line - statement.line + 1 for file, line in lines if file == path}
            for edit in edits_of(base.text if base else statement.text, own):
                patch = Patch(module, position, edit.text)
                found.setdefault(patch, Candidate(patch, edit))
                if len(found) > 4 * MAX_CANDIDATES:
                    break
    return sorted(found.values(), key=lambda candidate: (candidate.edit.rank, candidate.edit.kind == "variable"))


class _Search:
    def __init__(self, public: StudentFunction, hidden: StudentFunction, hidden_cases: Sequence[Case]) -> None:
        self.public = public._replace(seconds=min(public.seconds, _BATCH_SECONDS))
        self.hidden = hidden._replace(seconds=min(hidden.seconds, _BATCH_SECONDS))
        self.hidden_cases = hidden_cases
        self.budget = MAX_CANDIDATES
        self.max_steps = 0

    def run(self, answers: Sequence[CaseResult], base: Patch | None) -> Location | None:
        cases = [answer.case for answer in answers]
        before = _flaws(answers)
        survivors, stepping_stones = self._sift(answers, base)
        improved = [
            (candidate, tried)
            for candidate in survivors
            if (tried := self._try(self.public, cases, candidate.patch)) and _flaws(tried) < before
        ]
        fixes = [candidate for candidate, tried in improved if not _flaws(tried)]
        if confirmed := self._confirmed(fixes):
            return Location([self._suspect(candidate, alone=base is None) for candidate in confirmed])
        if base is not None:
            return None
        if improved:
            candidate, tried = min(improved, key=lambda pair: len(_flaws(pair[1])))
            # Cutting out what raises always helps, and the mistake that is left is then the edit's own.
            if not _probe(answers).outcome.raised and (combination := self._theory_after(candidate)):
                return Location([self._suspect(candidate, alone=False)], combination)
            if location := self._with_second_edit(candidate, tried):
                return location
        return self._by_way_of(stepping_stones, cases)

    def _theory_after(self, candidate: Candidate) -> catalogue.MistakeCombination | None:
        hidden = self._try(self.hidden, self.hidden_cases, candidate.patch)
        return catalogue.identify(self.public.exercise, hidden) if hidden else None

    def _with_second_edit(self, candidate: Candidate, tried: Sequence[CaseResult]) -> Location | None:
        first = self._suspect(candidate, alone=False)
        second = self.run(tried, candidate.patch)
        if second is None:
            return None
        # After a move, or an edit of a statement that spans lines, the lines are no longer the student's.
        others = second.suspects[:1] if "\n" not in candidate.edit.was + candidate.edit.now else []
        return Location([first, *(suspect for suspect in others if suspect.place != first.place)])

    def _by_way_of(self, stepping_stones: Sequence[Candidate], cases: Sequence[Case]) -> Location | None:
        """A known mistake that spoils every case, such as a missing root, hides that an edit has helped.

        But an edit can also bring a known mistake in. So this counts only if a second edit then mends that.
        """
        for candidate in stepping_stones[:_MAX_STEPPING_STONES]:
            combination = self._theory_after(candidate)
            tried = self._try(self.public, cases, candidate.patch) if combination else None
            if tried and _flaws(tried) and (location := self._with_second_edit(candidate, tried)):
                return location
        return None

    def _sift(self, answers: Sequence[CaseResult], base: Patch | None) -> tuple[list[Candidate], list[Candidate]]:
        """The edits that do better on one case, and those that turn it into the result of a known mistake."""
        exercise, probe = self.public.exercise, _probe(answers)
        known = set() if base else catalogue.results_of_mistakes(exercise, probe.case) - {catalogue.key_of(probe)}
        stepping_stones = []
        lines = self._lines_run(answers, base)
        candidates = candidates_for(self.public, lines, base)[: self.budget]
        self.budget -= len(candidates)
        survivors: list[tuple[int, Candidate]] = []
        position = stops = 0
        while position < len(candidates) and stops < 2:
            batch = candidates[position : position + _BATCH]
            run = self.public.run([Call(probe.case.args, None, patch, self.max_steps) for patch, _edit in batch])
            for candidate, outcome in zip(batch, run.outcomes, strict=False):
                if not outcome.raised:
                    answer = judge(exercise, probe.case, outcome)
                    if answer.flaws.keys() < probe.flaws.keys():
                        survivors.append((len(answer.flaws), candidate))
                    elif known and catalogue.key_of(answer) in known:
                        stepping_stones.append(candidate)
            position += len(run.outcomes) + bool(run.stop)  # past the candidate that killed its worker
            stops += bool(run.stop)
        return self._promising(survivors, answers, probe), stepping_stones

    def _promising(
        self, survivors: list[tuple[int, Candidate]], answers: Sequence[CaseResult], probe: CaseResult
    ) -> list[Candidate]:
        """Where answers are few, such as labels, many edits get one case right by luck. Two more sort them out."""
        others = [answer for answer in answers if answer is not probe]
        checks = sorted(others, key=lambda answer: (not answer.flaws, -_size(answer)))[:2]
        ranked = []
        for flaws, candidate in survivors[: 10 * _MAX_SURVIVORS] if len(survivors) > _MAX_SURVIVORS else ():
            tried = self._try(self.public, [answer.case for answer in checks], candidate.patch)
            ranked += [(flaws + len(_flaws(tried)), candidate)] if tried else []
        return [candidate for _flaws, candidate in sorted(ranked or survivors, key=lambda pair: pair[0])][
            :_MAX_SURVIVORS
        ]

    def _lines_run(self, answers: Sequence[CaseResult], base: Patch | None) -> set[tuple[str, int]]:
        statements = self.public.program.code.modules
        patch = base and base._replace(line=statements[base.module].statements[base.position].line)
        run = self.public.run([Call(answer.case.args, "lines", patch) for answer in answers])
        counts = [dict(line_counts(outcome.watched)) for outcome in run.outcomes]
        # Code that crashes early says little about how long it would take, hence the floor.
        self.max_steps = _STEP_FACTOR * max([5_000, *(sum(count.values()) for count in counts)])
        return {place for count in counts for place in count}

    def _try(self, student: StudentFunction, cases: Sequence[Case], patch: Patch) -> list[CaseResult] | None:
        answers, stop = student.answer(cases, patch=patch, max_steps=self.max_steps)
        return None if stop else answers

    def _confirmed(self, fixes: Sequence[Candidate]) -> list[Candidate]:
        by_line: dict[tuple[str, int, int], Candidate] = {}
        for candidate in sorted(fixes, key=lambda fix: fix.edit.rank):
            line = (candidate.patch.module, candidate.patch.position, candidate.edit.line)
            if line in by_line or any(other.edit.rank < candidate.edit.rank for other in by_line.values()):
                continue
            tried = self._try(self.hidden, self.hidden_cases, candidate.patch)
            if tried and not _flaws(tried):
                by_line[line] = candidate
        return list(by_line.values())[:_MAX_SUSPECTS]

    def _suspect(self, candidate: Candidate, alone: bool) -> Suspect:
        reason = (
            _("one small change here makes every case pass: {slip}") if alone else _("one of the slips is here: {slip}")
        )
        return Suspect(candidate.place(self.public.program), reason.format(slip=_slip(candidate.edit.kind)))


def locate(
    public: StudentFunction,
    answers: Sequence[CaseResult],
    hidden: StudentFunction,
    hidden_answers: Sequence[CaseResult],
) -> Location | None:
    """`answers` are the student's, on the public cases."""
    return _Search(public, hidden, [answer.case for answer in hidden_answers]).run(answers, None)


def _flaws(answers: Sequence[CaseResult]) -> set[tuple[int, str]]:
    return {(position, part) for position, answer in enumerate(answers) for part in answer.flaws}


def _size(answer: CaseResult) -> int:
    return sum(getattr(arg, "size", 0) for arg in answer.case.args)


def _probe(answers: Sequence[CaseResult]) -> CaseResult:
    """The first failure: exercises list their plainest cases first, where a second mistake is least in the way."""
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
