"""Takes a student from what their work earned to their final mark. Classes and exams share it.

The order is: overrides of exercises, the late deduction, and adjustments of the total. A student's own fixed score is
final, so nothing is added to it or taken off. No mark falls below 0, and none is capped.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from grader.classroom.lateness import Lateness
from grader.classroom.overrides import Override
from grader.language import _
from grader.records import total

_NO_DUE_TIME = Lateness()


class Step(NamedTuple):
    """One thing that was done to a mark, or said about it."""

    kind: Literal["set", "excused", "adjusted", "late", "comment"]
    row: Override
    before: float
    after: float
    maximum: float
    what: str

    @property
    def words(self) -> str:
        return f"{self.what} {self.row.reason}".strip()


@dataclass
class FinalMark:
    scores: dict[str, float]  # These are by exercise, after their own overrides.
    raw: float = 0  # This is their sum.
    deduction: float | None = 0  # It is None if the work may be late, and what that costs is unknown.
    adjustment: float = 0
    score: float = 0
    is_excused: bool = False
    fixed: set[str] = field(default_factory=set)  # A person has settled these exercises. The total is "".
    steps: list[Step] = field(default_factory=list)
    unused: list[tuple[Override, str]] = field(default_factory=list)  # Each row has the reason why it has no effect.

    @property
    def comments(self) -> list[str]:
        return [step.words for step in sorted(self.steps, key=lambda step: step.kind == "comment")]

    @property
    def has_own_score(self) -> bool:
        return self.is_excused or any(step.row.gives_mark for step in self.steps)

    @cached_property
    def overridden(self) -> set[str]:
        return {step.row.exercise for step in self.steps if step.kind not in ("late", "comment")}


def settle(
    earned: Mapping[str, float],
    maxima: Mapping[str, float],
    rows: Sequence[Override],
    *,
    has_work: bool,
    lateness: Lateness = _NO_DUE_TIME,
    groups: Mapping[str, Sequence[str]] | None = None,
) -> FinalMark:
    """`groups` gives the parts of each of an exam's problems, which a row may name as a whole."""
    settler = _Settler(FinalMark(dict(earned)), maxima)
    if not has_work and not any(row.gives_mark for row in rows):
        settler.mark.unused += [(row, _("nothing was handed in")) for row in rows if row.adjust]
        rows = [row for row in rows if not row.adjust]
    covered = {name: [name] for name in earned} | dict(groups or {})
    # Scores come before adjustments. Among them a student's own wins over everyone's, and a problem's over a part's.
    rows = sorted(rows, key=lambda row: (not row.sets_mark, row.is_own, len(covered.get(row.exercise, ()))))
    for row in rows:
        if row.exercise:
            settler.change_exercises(row, covered.get(row.exercise, ()))
    settler.add_up()
    settler.change_total([row for row in rows if not row.exercise], lateness)
    return settler.mark


class _Settler:
    def __init__(self, mark: FinalMark, maxima: Mapping[str, float]) -> None:
        self.mark, self._maxima, self._maximum = mark, maxima, total(maxima.values())
        self._excused: set[str] = set()
        self._final: set[str] = set()  # No adjustment applies to these.

    def change_exercises(self, row: Override, names: Sequence[str]) -> None:
        scores = self.mark.scores
        if not names:
            self.mark.unused.append((row, _("that exercise is not being graded")))
            return
        if row.adjust and not (names := [name for name in names if name not in self._final]):
            self.mark.unused.append((row, _("that mark is fixed")))
            return
        before = sum(scores[name] for name in names)
        after = self._step(row, before, sum(self._maxima[name] for name in names))
        for name in names:
            if row.score is not None:
                scores[name] = after / len(names)
            elif after < before:
                scores[name] *= after / before
            else:
                scores[name] += (after - before) / len(names)
        if row.sets_mark:
            self.mark.fixed.update(names)
            self._excused = self._excused.union(names) if row.is_excused else self._excused.difference(names)
            if row.is_own or row.is_excused:
                self._final.update(names)

    def add_up(self) -> None:
        """An exercise that is excused gets the share that the rest earned, so that it neither helps nor harms."""
        mark = self.mark
        if self._excused:
            rest = [name for name in mark.scores if name not in self._excused]
            earned, maximum = sum(mark.scores[name] for name in rest), sum(self._maxima[name] for name in rest)
            mark.scores |= {name: self._maxima[name] * earned / (maximum or 1) for name in self._excused}
            mark.is_excused = not maximum
        mark.raw = mark.score = total(mark.scores.values())

    def change_total(self, rows: Sequence[Override], lateness: Lateness) -> None:
        mark = self.mark
        for row in rows:
            if row.sets_mark:
                mark.score, mark.is_excused = self._step(row, mark.raw, self._maximum), row.is_excused
        if is_final := mark.is_excused or any(row.gives_mark for row in rows):
            mark.fixed.add("")
            if lateness.least_cost and not mark.is_excused:
                self._note_late(lateness, mark.score, _("The total is fixed, so nothing is taken off it."))
        else:
            self._deduct(lateness)
        before = mark.score
        change = 0.0  # It is summed apart from the mark, so that the order of the rows does not matter near 0.
        for row in rows:
            if row.adjust and is_final:
                if row.is_own or not mark.is_excused:
                    mark.unused.append((row, _("that mark is fixed")))
            elif not row.sets_mark:
                mark.score = self._step(row, mark.score, self._maximum)
                change += row.adjust.of(self._maximum) if row.adjust else 0
        mark.score = total([max(before + change, 0)])
        mark.adjustment = total([mark.score - before])

    def _deduct(self, lateness: Lateness) -> None:
        mark = self.mark
        deduction = lateness.deduction(mark.score)
        mark.deduction = None if deduction is None else total([deduction])
        if mark.deduction is not None and lateness.least_cost:
            words = _("Points taken off: {points}.").format(points=mark.deduction)
            if lateness.floor and mark.deduction < total([lateness.least_cost]):
                words += " " + _("Lateness takes no mark below {floor}.").format(floor=total([lateness.floor]))
            self._note_late(lateness, total([mark.score - mark.deduction]), words)

    def _note_late(self, lateness: Lateness, after: float, outcome: str) -> None:
        no_row, words = Override("", "", is_own=True), f"{lateness.words} {outcome}"
        self.mark.steps.append(Step("late", no_row, self.mark.score, after, self._maximum, words))
        self.mark.score = after

    def _step(self, row: Override, before: float, maximum: float) -> float:
        """Notes what the row does to a mark, and returns that mark."""
        step = Step("comment", row, total([before]), before, total([maximum]), row.exercise and f"{row.exercise}:")
        if row.is_excused:
            what = _("You are excused from {id}, so the rest of your work counts in its place.")
            step = step._replace(kind="excused", what=what if row.exercise else _("You are excused from this work."))
        elif row.score is not None:
            what = _("Your instructor set {id} to {score}.")
            what = what if row.exercise else _("Your instructor set the total to {score}.")
            step = step._replace(kind="set", after=row.score, what=what)
        elif row.adjust:
            what = _("{id} is adjusted by {points}.") if row.exercise else _("The total is adjusted by {points}.")
            step = step._replace(kind="adjusted", after=max(before + row.adjust.of(maximum), 0), what=what)
        if step.kind != "comment":
            points = f"{total([row.adjust.of(maximum)]):+}" if row.adjust else ""
            step = step._replace(what=step.what.format(id=row.exercise, score=row.score, points=points))
        if step.kind != "comment" or row.reason:
            self.mark.steps.append(step._replace(after=total([step.after])))
        return step.after
