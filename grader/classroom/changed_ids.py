"""Follows each student from one run to the next, since a roster may give them another id, even a classmate's."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from grader.classroom.enrolment import EnrolledStudent, enrol, label
from grader.classroom.store import ClassStore, Topic
from grader.classroom.work import Work
from grader.classroom.written.entries import Entry
from grader.errors import InputError
from grader.language import _
from grader.storage.roster import Ids

_NOTED_BY_ID: tuple[Topic, ...] = ("totals", "fixed_scores", "times", "drafts")


class KnownStudent(NamedTuple):
    """What a run notes down, so that the next can tell who this was."""

    full_label: str  # A sheet may call them by this where their id alone is in doubt.
    aliases: list[str]
    senders: list[str]
    details: list[str]  # These are their email, logins and name.


def _known(students: Sequence[EnrolledStudent]) -> dict[str, KnownStudent]:
    known = {}
    for student in students:
        who = student.person
        details = list(filter(None, [who.email, who.login, *who.other_logins, who.name]))
        full_label = f"{details[-1] if details else 'student'} ({who.id})"
        senders = [label(work.sender) for work in student.versions]
        aliases = [full_label, who.canvas_id, who.sis_id, who.login, who.email, who.participant]
        known[who.id] = KnownStudent(full_label, [*aliases, *student.ids_without_roster], senders, details)
    return known


def last_run(store: ClassStore, work: Sequence[Work]) -> dict[str, KnownStudent]:
    """Returns its students by id. A folder from before they were noted had the download's ids, if it had no roster."""
    noted = store.noted("students", KnownStudent)
    if noted or not store.totals() or "roster" in store.settings():
        return noted
    return _known(enrol(work, None, []))


def _aliases(known: Mapping[str, KnownStudent]) -> list[tuple[str, str]]:
    return [(alias, id) for id, one in known.items() for alias in one.aliases]


class ClassIds(Ids):
    """A sheet may call a student by any id that they have, unless the last run took it for someone else."""

    def __init__(self, students: Sequence[EnrolledStudent], before: Mapping[str, KnownStudent]) -> None:
        self._before, self._now = before, _known(students)
        super().__init__(self._now, _aliases(self._now))
        self._ids_before = Ids(before, _aliases(before))
        self._by_clue: dict[str, set[str]] = defaultdict(set)
        for id, one in self._now.items():
            for clue in (*one.senders, *one.details):
                self._by_clue[clue].add(id)
        self._successors = {id: self._recognise(id, one) for id, one in before.items()}
        self._taken = {new for ids in self._successors.values() for new in ids}

    def find(self, typed: str) -> str | None:
        old, new = self._ids_before.find(typed), super().find(typed)
        if old is None or new is None or new in self._ids_now_of(old):
            return new
        successors = [self._now[id] for id in sorted(self._ids_now_of(old))] or [self._before[old]]
        message = _(
            "the ids have changed since the last run, when {id} was the student who is now “{before}”. Now it is "
            "“{now}”. In place of {id}, write the whole of whichever you mean."
        )
        raise InputError(message.format(id=typed, before=successors[0].full_label, now=self._now[new].full_label))

    def save(self, store: ClassStore) -> None:
        """Moves all that is noted about each student to their new id. It is one step, so that nothing moves twice."""
        entries = store.noted("written", Entry)
        new_ids = self._new_ids({entry.student for entry in entries.values()})
        for entry in entries.values():
            entry.move_to(new_ids[entry.student])
        notes: dict[Topic, Mapping[str, object]] = {"students": self._now, "written": entries}
        for topic in _NOTED_BY_ID:
            noted = store.noted(topic, Any)
            notes[topic] = {new: noted[old] for old, new in self._new_ids(noted).items()}
        store.put_all_noted(notes)

    def _recognise(self, id: str, earlier: KnownStudent) -> set[str]:
        """Goes by whose work they have, and then by who they are. A group may have become several students."""
        if id in self._now and earlier.details and self._now[id].details == earlier.details:
            return {id}
        found: set[str] = set()
        for clue in (*earlier.senders, *earlier.details):
            ids = self._by_clue.get(clue, set())
            found = found & ids or found or ids
        return {id} if id in found else found

    def _ids_now_of(self, old: str) -> set[str]:
        """A student whom nothing identifies keeps their id, unless it has gone to a classmate."""
        return self._successors.get(old) or (set() if old in self._taken else {old})

    def _new_ids(self, old_ids: Collection[str]) -> dict[str, str]:
        """What has no one student to go to stays where it is, or makes way for whoever has that id now."""
        claims = Counter(new for old in old_ids for new in self._ids_now_of(old))
        new_ids = {}
        for old in old_ids:
            new, *others = self._ids_now_of(old) or [""]
            is_clear = new and not others and (new == old or claims[new] == 1)
            new_ids[old] = new if is_clear else f"{old} #0" if old in self._now else old
        return new_ids
