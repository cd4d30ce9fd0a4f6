"""Finds an exam's students on the roster that the LMS's files are made from, which may have other ids."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from grader.classroom.handins import Sender
from grader.classroom.matching import Match, Matcher
from grader.problems.model import ProblemSet
from grader.storage.roster import Person, Roster, identity


class People:
    def __init__(
        self, exam: ProblemSet, set_for: Roster | None, given: Roster | None, senders: Iterable[Sender]
    ) -> None:
        """`set_for` is the roster that the papers were set for, if it is still there, and `given` is --roster."""
        listed = {identity(person.id): person for person in set_for.people} if set_for else {}
        papers = exam.papers if exam.has_roster else ()
        self._sitters = {paper.id: listed.get(identity(paper.id)) or Person(paper.id, paper.name) for paper in papers}
        own = Roster(list(self._sitters.values()), None, None)
        self.roster = given or (set_for._replace(people=own.people) if set_for else own if papers else None)
        self._is_own_roster = given is None
        self._matcher = Matcher(self.roster or own, senders)
        self._confirmed: dict[str, tuple[Person, Sender]] = {}

    def match(self, sender: Sender) -> Match:
        return self._matcher.find(sender)

    def candidates(self, id: str, name: str) -> Sequence[Person]:
        """Gives those on the roster whom this student of the exam could be."""
        return self._on_roster(id, name).people

    def _on_roster(self, id: str, name: str) -> Match:
        sitter = self._sitters.get(id) or Person(id, name)
        return Match([sitter]) if self._is_own_roster else self.match(Sender(id, name or id, "any", sitter.email))

    def confirm(self, id: str, person: Person, sender: Sender) -> None:
        """Notes that the LMS had this student's file from this sender, which settles who they are there."""
        canvas_id = person.canvas_id or (sender.id if sender.kind == "canvas" else "")
        self._confirmed[id] = person._replace(canvas_id=canvas_id, email=person.email or sender.email), sender

    def in_lms(self, id: str, name: str) -> tuple[Person | None, Sender | None]:
        """The person is None where that is in doubt, since a mark must never go to someone else."""
        if id in self._confirmed:
            return self._confirmed[id]
        match = self._on_roster(id, name)
        return match.people[0] if match.is_sure and len(match.people) == 1 else None, None
