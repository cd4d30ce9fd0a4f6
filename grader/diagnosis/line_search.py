"""Proves a line: tries small edits of the student's own code, and sees whether one makes every case pass.

The lines are taken in the order in which the trace suspects them. If no single edit will do, the search goes on from
one that seems to mend a fault. Its bound is a count, so that it repeats.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.diagnosis import catalogue, coverage, edit_order, suspicion, traced_input
from grader.diagnosis.edit_trials import Lead, Prober, cuts_out
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.matching import Matching
from grader.diagnosis.quantities import distinctive, numbers_in
from grader.diagnosis.solution_steps import SolutionSteps
from grader.diagnosis.substitution import first_substitution
from grader.diagnosis.tracing import trace_of
from grader.grading.student_function import CaseResult, StudentFunction
from grader.language import _
from grader.mutations.changes import ADDS, ADDS_VARIABLE, ALTERS, RENAMES
from grader.mutations.mutants import Mutant
from grader.mutations.statements import MOVES
from grader.records import SourceLocation, Suspect
from grader.sandbox.messages import Code, Patch

_BUDGET = 900  # An edit costs 1, and more if the code runs long.
_COST_OF_ALL_CASES = 40
_MAX_EDITS = 3
_MAX_LEADS = 3
_FEW_NUMBERS = 12
_MAX_EXTREME_STEPS = 1000
_WORSE = 1.5  # An edit that multiplies the failures by this much has mended nothing.
_FIRST_WAVES = 4
_MAX_RIVALS = 150
_LEAST_CHANCE = 0.05
_SECONDS = 1.0


class Version(NamedTuple):
    """This is the student's code after some edits, with what is known of it."""

    code: Code
    edits: tuple[Mutant, ...]
    public: Sequence[CaseResult]
    hidden: Sequence[CaseResult]
    combination: catalogue.MistakeCombination | None
    previous: Version | None = None
    matching: Matching | None = None  # This is of the edited code, if that was traced.

    @property
    def flaws(self) -> set[tuple[int, str]]:
        return {(at, part) for at, answer in enumerate((*self.public, *self.hidden)) for part in answer.flaws}

    @property
    def wrong_parts(self) -> set[str]:
        return {part for _position, part in self.flaws}

    @property
    def mistakes(self) -> set[str]:
        return {mistake.id for mistake in self.combination.mistakes} if self.combination else set()

    @property
    def crashes(self) -> bool:
        return any(answer.outcome.raised for answer in (*self.public, *self.hidden))


class Mend(NamedTuple):
    """This is one edit, with the code before and after it, and the lines to tell of."""

    before: Version
    after: Version
    suspects: list[Suspect]


def best_version(evidence: Evidence) -> Version:
    """Returns the code mended as far as can be shown, which may be not at all."""
    return evidence.shared(_search)


def mends(evidence: Evidence) -> list[Mend]:
    found: list[Mend] = []
    best = after = best_version(evidence)
    if best.flaws:
        reason = _("one small change here mends a part of what is wrong")
    elif len(best.edits) > 1:
        reason = _("one of {count} small changes that together mend it").format(count=len(best.edits))
    else:
        reason = _("one small change here mends it")
    while after.previous and evidence.matching:
        mutant = after.edits[-1]
        place = mutant.place(evidence.public.program)
        others = _other_end(mutant, place, evidence.matching) if len(best.edits) == 1 and not best.flaws else []
        suspects = [Suspect(place, reason), *others]
        found.insert(0, Mend(after.previous, after, suspects))
        after = after.previous
    # Two edits of one line may be two halves of one, and then what lies between them is no fault of the student's.
    return [
        mend
        for count, mend in enumerate(found)
        if evidence.combination or all(mend.suspects[0] != earlier.suspects[0] for earlier in found[:count])
    ]


def _other_end(mutant: Mutant, place: SourceLocation, matching: Matching) -> list[Suspect]:
    """Many slips can be mended either where a value is made or where it is used. An edit shows only one."""
    parts, edit = matching.trace.answer.flaws, mutant.edit
    ranked = suspicion.ranked(matching, parts)
    is_movable = edit.rank > ALTERS or edit.kind.startswith(("sign", "extra_", "in_place"))
    for edited in (one.step for one in ranked if one.step.place == place):
        for step, chance, signs in ranked:
            if not step.place or step.place == place or chance < _LEAST_CHANCE or "hands over" in signs:
                continue
            if "has a fact" in signs:
                return [Suspect(step.place, suspicion.seen(signs))]
            if "departs" in signs and step.node in matching.flow.upstream([edited.node]):
                return [Suspect(step.place, _("the value comes from here"))]
            if (
                is_movable
                and "is cleared" not in signs
                and not hasattr(step.node, "body")
                and (reason := suspicion.link(matching, edited, step))
            ):
                return [Suspect(step.place, reason)]
    return []


def mending_lines(evidence: Evidence) -> list[Suspect]:
    """Returns the lines of an edit that puts an end to the crash, if that is shown."""
    return [one for mend in mends(evidence) if mend.before.crashes and not mend.after.crashes for one in mend.suspects]


def _fails_only_slowly(evidence: Evidence) -> bool:
    """An extreme case may take too long to be run for each of hundreds of edits."""
    case = evidence.failure and evidence.failure.case
    if not case or not case.is_extreme:
        return False
    answers, _stop = evidence.public.answer([case], max_steps=_MAX_EXTREME_STEPS)
    return case.is_long or all(answer.outcome.raised for answer in answers)


def _search(evidence: Evidence) -> Version:
    code, hidden = evidence.public.program.code, evidence.hidden_run.answers
    if not evidence.find_lines or _fails_only_slowly(evidence) or not evidence.matching:
        return Version(code, (), (), hidden, evidence.combination)
    start = Version(code, (), evidence.public_answers, hidden, evidence.combination)
    search = _Search(evidence)
    found = search.mend(start, evidence.matching, _BUDGET)
    return found if not found.edits or len(start.mistakes) > 1 else search.plainer(start, found, evidence.matching)


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.exercise = evidence.exercise
        self.spent = 0.0
        # Two edits together can bring about any few whole numbers, which may be all that a notebook's test has.
        right = numbers_in([dict(answer.case.expected) for answer in evidence.hidden_run.answers])
        self.leads_left = _MAX_LEADS if len(right) >= _FEW_NUMBERS or distinctive(right) else 0
        self.tried: set[Patch] = set()

    def student(self, code: Code, is_hidden: bool = False) -> StudentFunction:
        student = self.evidence.hidden if is_hidden else self.evidence.public
        return student._replace(code=code, seconds=min(student.seconds, _SECONDS))

    def mend(self, version: Version, matching: Matching, limit: float) -> Version:
        """Searches until `limit` is spent in all."""
        best, leads = version, dict[Mutant, Lead]()
        prober = Prober(self.student(version.code), version.public, version.combination, matching)
        # One edit is likelier than two, so even a firm lead has to wait unless two mistakes are known.
        start, room = self.spent, limit - self.spent
        firm_from = start if len(version.mistakes) > 1 else start + room / 4
        for wave, is_last in self.waves(version, matching):
            wave = wave[: int((limit - self.spent) / matching.trace.cost) + 1]
            self.spent += len(wave) * matching.trace.cost
            for mutant, lead in prober.sift(sorted(wave, key=lambda mutant: mutant.edit.rank)):
                if lead.passes and (edited := self.after(version, mutant)) and not edited.flaws:
                    return edited
                if lead.is_firm or mutant.edit.rank < ADDS_VARIABLE:
                    leads[mutant] = lead._replace(passes=False)
            is_late = is_last or self.spent >= start + room / 2
            takes_firm, takes_any = is_late or self.spent >= firm_from, is_late and not version.edits
            ready = [one for one, lead in leads.items() if takes_any or (takes_firm and lead.is_firm)]
            if ready and self.leads_left:
                chosen = max(ready, key=leads.__getitem__)
                found = self.follow(version, chosen, matching, limit)
                leads = {other: lead for other, lead in leads.items() if other.edit.line != chosen.edit.line}
                if found and not found.flaws:
                    return found
                best = found if found and best is version else best
            if self.spent >= limit:
                break
        return best

    def waves(self, version: Version, matching: Matching) -> Iterator[tuple[list[Mutant], bool]]:
        """If the likeliest edits fail, a substitution tells better where to go on."""
        parts, tried = matching.trace.answer.flaws, self.tried if not version.edits else set()
        message = " ".join(mistake.message for mistake in version.combination.mistakes) if version.combination else ""
        plain = edit_order.waves(version.code, matching, suspicion.ranked(matching, parts, message))
        for wave, is_last in itertools.islice(plain, _FIRST_WAVES):
            tried.update(mutant.patch for mutant in wave)
            yield wave, is_last
        first_part = parts if matching.trace.crash else list(parts)[:1]
        found = first_substitution(self.student(version.code), matching, first_part)
        if found and found.step.node not in matching.makers_of(first_part):
            plain = edit_order.waves(version.code, matching, suspicion.ranked(matching, parts, message, found.step))
        for wave, is_last in plain:
            wave = [mutant for mutant in wave if mutant.patch not in tried]
            tried.update(mutant.patch for mutant in wave)
            yield wave, is_last

    def plainer(self, start: Version, found: Version, matching: Matching) -> Version:
        """An edit may only make up for a slip nearby. Looks for that slip, if the edits give reason to."""
        flow, places = matching.flow, {mutant.place(self.evidence.public.program) for mutant in found.edits}
        edited = {node for node, steps in flow.runs.items() if steps[0].place in places}
        near = {node for node, distance in flow.upstream(edited).items() if distance <= 2}
        near |= {node for node in flow.runs if flow.sources(node) & edited}
        ranked = [one for one in suspicion.ranked(matching, matching.trace.answer.flaws) if one.step.node in near]
        departed = [one for one in ranked if "departs" in one.signs and one.step.node not in edited]
        is_roundabout = len(found.edits) > 1 or found.edits[0].edit.rank in (ADDS, ADDS_VARIABLE)

        def edits_of(lines: Sequence[suspicion.Ranked], ranks: Sequence[int]) -> list[Mutant]:
            waves = edit_order.waves(start.code, matching, lines) if lines else ()
            return [mutant for wave, _is_last in waves for mutant in wave if mutant.edit.rank in ranks]

        rivals = edits_of(departed, (ALTERS, ADDS) if is_roundabout else (ALTERS,))
        if is_roundabout:
            rivals += [mutant for mutant in edits_of(ranked, (ALTERS, RENAMES)) if mutant.patch not in self.tried]
        prober = Prober(self.student(start.code), start.public, start.combination, matching)
        for mutant, lead in prober.sift(rivals[: int(_MAX_RIVALS / matching.trace.cost)]):
            if lead.passes and (mended := self.after(start, mutant)) and not mended.flaws:
                return mended
        return found

    def follow(self, version: Version, mutant: Mutant, matching: Matching, limit: float) -> Version | None:
        """Goes on from an edit. It counts only if it is shown to help, or if further edits mend the rest."""
        edited = self.after(version, mutant)
        if not edited or edited.crashes or not edited.wrong_parts <= version.wrong_parts:
            return None
        # A crash of shapes can be ended by turning any operand, which only moves the fault to the result.
        has_moved = version.crashes and any("shape" in answer.flaws.values() for answer in edited.hidden)
        if has_moved or len(edited.flaws) > _WORSE * len(version.flaws):
            return None
        has_helped = _has_helped(version, edited)
        if len(version.mistakes) > 1 and not has_helped:
            return None
        # After a move, the lines are no longer the student's.
        may_go_on = edited.flaws and len(edited.edits) < _MAX_EDITS and mutant.edit.kind not in MOVES
        if may_go_on and (again := self.match_again(edited, matching)):
            self.leads_left -= 1
            edited = edited._replace(matching=again)
            found = self.mend(edited, again, limit if has_helped else min(limit, self.spent + _BUDGET / 4))
            if has_helped or not found.flaws:
                return found
        return edited if has_helped else None

    def after(self, version: Version, mutant: Mutant) -> Version | None:
        self.spent += _COST_OF_ALL_CASES
        code, edits = mutant.applied_to(version.code), (*version.edits, mutant)
        hidden, stop = self.student(code, is_hidden=True).answer([answer.case for answer in version.hidden])
        if stop:
            return None
        if not any(answer.flaws for answer in hidden):
            return Version(code, edits, (), hidden, None, version)
        public, stop = self.student(code).answer([answer.case for answer in version.public])
        combination = catalogue.identify(self.exercise, hidden, most=max(len(version.mistakes) - 1, 1))
        return None if stop else Version(code, edits, public, hidden, combination, version)

    def match_again(self, version: Version, earlier: Matching) -> Matching | None:
        student = self.student(version.code)
        again = [answer for answer in student.answer([earlier.trace.answer.case])[0] if answer.flaws]
        answer = again[0] if again else traced_input.small_failure(student, version.public)
        trace = answer and trace_of(student, answer)
        if not trace:
            return None
        solution = earlier.solution if again else SolutionSteps(self.evidence.course, student, trace.answer.case)
        return Matching(self.exercise, trace, solution, coverage.lines_of_failure(student, version.public, trace))


def _has_helped(before: Version, after: Version) -> bool:
    if not after.flaws:
        return True
    if before.combination:
        is_all_known = after.mistakes or after.wrong_parts <= before.combination.unexplained
        return bool(is_all_known) and after.mistakes < before.mistakes
    # Cutting out what raises always helps, and the fault that is left is then the edit's own.
    if before.crashes:
        return False
    edit = after.edits[-1]
    # With few possible results, such as labels, two faults may have cancelled on some inputs.
    has_gained = len(after.flaws) < len(before.flaws) and edit.edit.rank == ALTERS
    if after.flaws <= before.flaws:
        has_gained = after.flaws < before.flaws or edit.edit.kind in ("inside", "outside")
        if after.wrong_parts < before.wrong_parts:
            return True
    return bool(after.combination and has_gained and not cuts_out(edit))
