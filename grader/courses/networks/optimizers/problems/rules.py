"""The problems on update rules take their slips from the exercises' own models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from grader.authoring import Exercise, Mistake
from grader.authoring.problems import Slips, results_of


class Step(NamedTuple):
    """One call of an update rule, on a single weight."""

    exercise: Exercise
    w: float
    gradient: float
    config: dict[str, Any]

    def result(self) -> dict[str, Any]:
        """Returns the new config, with the new weight under "w"."""
        w, config = self.exercise.reference(self.w, self.gradient, self.config)
        return {**config, "w": w}

    def slips(self, key: str, mistakes: Iterable[Mistake]) -> Slips:
        for mistake, (w, config) in results_of(self.exercise, mistakes, self.w, self.gradient, self.config):
            yield mistake, {**config, "w": w}[key]
