"""What an audit found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple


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
