"""Finds the people on a roster whom a name or an id in a download could mean."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.classroom.handins import Sender
from grader.storage.roster import Person, Roster, identity


class Match(NamedTuple):
    people: Sequence[Person]
    is_group: bool = False
    is_sure: bool = True


class Matcher:
    def __init__(self, roster: Roster, senders: Iterable[Sender]) -> None:
        def by(keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
            index = defaultdict(list)
            for person in roster.people:
                for key in set(keys(person)) - {""}:
                    index[key].append(person)
            return dict(index)

        def any_id(person: Person) -> Iterable[str]:
            ids = (person.id, person.sis_id, person.login, person.email, person.email.partition("@")[0])
            return map(identity, (*ids, *person.other_logins))

        self._by_id = {
            "any": by(any_id),
            "canvas": by(lambda person: [identity(person.canvas_id or person.id)]),
            "participant": by(lambda person: [person.participant]),  # It is never a user id, though it looks like one.
            "anonymous": by(lambda person: [identity(person.id)]),
        }
        self._by_name = by(lambda person: _spellings(person.name))
        self._by_group = by(lambda person: map(_joined, (person.group, *person.group.split(","))))
        self._blind_name = roster.worksheet.word if roster.worksheet else None
        self._prefixes = self._find_prefixes({sender.id for sender in senders if sender.kind == "any"})

    def find(self, sender: Sender) -> Match:
        # Only work that is named for a group is that group's, since the column may hold tutorials.
        if group := self._by_group.get(_joined(sender.name)):
            return Match(group, is_group=True)
        namesakes = dict.fromkeys(person for key in _spellings(sender.name) for person in self._by_name.get(key, ()))
        # A namesake whose id in this very LMS is another is someone else.
        named = [person for person in namesakes if not _id_in_lms(person, sender)]
        found = self._by_id[sender.kind].get(identity(sender.id)) or self._by_id["any"].get(identity(sender.email))
        if found and sender.kind == "participant":
            return Match(found, is_sure=found[0] in namesakes or self._is_blind(sender, found[0]))
        if found and sender.kind == "canvas" and not found[0].canvas_id and has_another_name(sender, found[0]):
            # The roster's ids may be the university's own, and equal one of Canvas's by chance.
            return Match(named, is_sure=len(named) == 1) if named else Match(found, is_sure=False)
        if found or named:
            return Match(found or named, is_sure=len(found or named) == 1)
        endings = dict(self._endings(sender.id)) if sender.kind == "any" else {}
        for prefix in self._prefixes:
            if prefix in endings:
                return Match(endings[prefix], is_sure=len(endings[prefix]) == 1)
        return Match(next(iter(endings.values()), ()), is_sure=False)

    def _is_blind(self, sender: Sender, person: Person) -> bool:
        """Moodle puts a group's number where a participant's goes, so only a name or blind marking confirms one."""
        return not person.group and _joined(sender.name) == _joined(self._blind_name or "")

    def _endings(self, name: str) -> Iterator[tuple[str, list[Person]]]:
        """Gives each way to read a name as an assignment's prefix and then someone's id."""
        for separator in re.finditer("[-_ ]", name):
            if people := self._by_id["any"].get(identity(name[separator.end() :])):
                yield name[: separator.end()].casefold(), people

    def _find_prefixes(self, names: set[str]) -> list[str]:
        """A prefix needs evidence, or the work of a stranger called mary-ann would go to ann."""
        unknown = [name for name in names if identity(name) not in self._by_id["any"]]
        votes = Counter(prefix for name in unknown for prefix, _people in self._endings(name))
        ranked = sorted(votes, key=lambda prefix: (-votes[prefix], len(prefix), prefix))
        return [
            prefix
            for prefix in ranked
            if votes[prefix] > 1 or (prefix == ranked[0] and (len(names) == 1 or re.search("[0-9]", prefix)))
        ]


def _id_in_lms(person: Person, sender: Sender) -> str:
    return {"canvas": person.canvas_id, "participant": person.participant}.get(sender.kind, "")


def has_another_name(sender: Sender, person: Person) -> bool:
    theirs, ours = _spellings(sender.name), _words(person.name)
    is_alike = any(word in spelling for word in ours for spelling in theirs)
    return bool(theirs and ours) and not is_alike and sender.name != sender.id


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain)


def _joined(name: str) -> str:
    return "".join(_words(name))


def _spellings(name: str) -> list[str]:
    """Gives the name with the surname first or last, and without spaces, as Canvas writes it."""
    words = _words(name)
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]
