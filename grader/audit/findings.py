"""What an audit found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.records import SourceLocation

_REQUIRED_PERCENT = 99


class Complaint(NamedTuple):
    exercise: str
    message: str


@dataclass
class Tally:
    """One claim about the course, how often it was tried, and where it did not hold."""

    id: str
    claim: str
    tried: int = 0
    complaints: list[Complaint] = field(default_factory=list)

    def record(self, exercise: str, complaint: str | None) -> None:
        self.tried += 1
        if complaint:
            self.complaints.append(Complaint(exercise, complaint))


class Survivor(NamedTuple):
    exercise: str
    place: SourceLocation
    change: str
    differs_on: str


@dataclass
class Mutants:
    crashed: int = 0  # caught, though any case at all might have done that
    caught: int = 0  # by a wrong result
    equivalent: int = 0  # no input was found on which they differ
    survivors: list[Survivor] = field(default_factory=list)
    gaps: list[Survivor] = field(default_factory=list)  # These shortcuts pass, which is right if the stub allows them.

    @property
    def are_enough_caught(self) -> bool:
        """Of those that change behaviour without crashing, which is the harder test."""
        return 100 * self.caught >= _REQUIRED_PERCENT * (self.caught + len(self.survivors))


class Audit(NamedTuple):
    course: str
    seeds: int
    tallies: list[Tally]
    mutants: Mutants
    in_worker: Sequence[Complaint] = ()  # These tests of a notebook run beside the student's code.
    remarks: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        return self.mutants.are_enough_caught and not any(tally.complaints for tally in self.tallies)
