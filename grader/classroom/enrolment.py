"""Gives each hand-in to its students. Where that is in doubt it goes to nobody on the roster, and is listed."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from grader.classroom.handins import HandIn, Query, Sender
from grader.classroom.roster import Person
from grader.language import _
from grader.sheets.roster import identity


@dataclass
class Place:
    """One row of the gradebook."""

    person: Person
    handin: HandIn | None = None
    sender: Sender | None = None
    can_import: bool = True  # one student whom Moodle does not know would stop the whole import


def enrol(handins: Sequence[HandIn], people: Sequence[Person] | None, queries: list[Query]) -> list[Place]:
    sent = [(sender, handin) for handin in handins for sender in handin.senders]
    if people is None:
        places = [Place(_as_person(sender), handin, sender) for sender, handin in sent]
        places.sort(key=lambda place: (place.person.name.casefold(), place.person.id))
    else:
        places = _match(sent, people, queries)
    _make_ids_unique(places, len(people or ()), queries)
    return places


def label(who: Sender | Person) -> str:
    return who.id if who.name in ("", who.id) else f"{who.name} ({who.id})"


def _as_person(sender: Sender) -> Person:
    field = {"canvas": "canvas_id", "participant": "participant", "any": "sis_id"}.get(sender.kind)
    return Person(sender.id, sender.name, email=sender.email, **({field: sender.id} if field else {}))


def _match(sent: Sequence[tuple[Sender, HandIn]], people: Sequence[Person], queries: list[Query]) -> list[Place]:
    index = _Index(people)
    places = {person: Place(person) for person in people}
    claims = [(sender, handin, *index.find(sender)) for sender, handin in sent]
    claimed = Counter((person, is_group) for _s, _h, found, is_group in claims for person in found)
    namesakes = Counter(sender.name for sender, _handin in sent)
    others = []
    for sender, handin, found, is_group in sorted(claims, key=lambda claim: claim[3]):  # a student's own comes first
        if not found:
            cause = _("Not on the roster. Graded, but left out of the files to import.")
        elif any(claimed[person, is_group] > 1 for person in found) or (
            not is_group and (len(found) > 1 or _may_be_a_group(sender, found[0], namesakes))
        ):
            cause = _("Could be {names}, but not for certain. Graded, but left out of the files to import.")
            cause = cause.format(names=" / ".join(map(label, found)))
        else:
            for person in found:
                _seat(places[person], sender, handin, is_group, queries)
            continue
        queries.append(Query(label(sender), cause))
        others.append(Place(_as_person(sender), handin, sender, can_import=False))
    return [*places.values(), *others]


def _is_another_name(sender: Sender, person: Person) -> bool:
    theirs, ours = _spellings(sender.name), _words(person.name)
    is_alike = any(word in spelling for word in ours for spelling in theirs)
    return bool(theirs and ours) and not is_alike and sender.name != sender.id


def _may_be_a_group(sender: Sender, person: Person, namesakes: Counter[str]) -> bool:
    """Moodle puts a group's id where a participant's goes. With blind marking, everyone has the same name."""
    is_blind = namesakes[sender.name] > 1 or sender.name in ("Participant", "参与者")
    return sender.kind == "participant" and not is_blind and _is_another_name(sender, person)


def _seat(place: Place, sender: Sender, handin: HandIn, is_group: bool, queries: list[Query]) -> None:
    person = place.person
    if place.handin:
        message = _("Handed in alone and with {group}. Their own work counts.")
        queries.append(Query(label(person), message.format(group=sender.name)))
        return
    if _is_another_name(sender, person) and not is_group and sender.kind != "participant":
        message = _("Was given the work of {name}, whose id is the same but whose name is not.")
        queries.append(Query(label(person), message.format(name=sender.name)))
    if not is_group:
        known = _as_person(sender)
        place.person = person._replace(
            canvas_id=person.canvas_id or known.canvas_id,
            participant=person.participant or known.participant,
            email=person.email or known.email,
        )
    place.handin, place.sender = handin, sender


class _Index:
    def __init__(self, people: Sequence[Person]) -> None:
        def by(keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
            index = defaultdict(list)
            for person in people:
                for key in set(keys(person)) - {""}:
                    index[key].append(person)
            return dict(index)

        def any_id(person: Person) -> Iterable[str]:
            return map(identity, (person.id, person.sis_id, person.login, person.email, person.email.partition("@")[0]))

        self.by_id = {
            "any": by(any_id),
            "canvas": by(lambda person: [identity(person.canvas_id or person.id)]),
            "participant": by(lambda person: [person.participant]),  # never a user id, though it looks like one
            "anonymous": by(lambda person: [identity(person.id)]),
        }
        self.by_name = by(lambda person: _spellings(person.name))
        self.by_group = by(lambda person: ("".join(_words(one)) for one in (person.group, *person.group.split(","))))

    def find(self, sender: Sender) -> tuple[list[Person], bool]:
        """Also whether they are a group. Only work that is named for a group is its: the column may hold tutorials."""
        name = "".join(_words(sender.name))
        if name in self.by_group:
            return self.by_group[name], True
        by_id = self.by_id[sender.kind].get(identity(sender.id)) or self.by_id["any"].get(identity(sender.email))
        # A namesake whose id in this very LMS is another is someone else.
        own_id = {"canvas": "canvas_id", "participant": "participant"}.get(sender.kind, "")
        named = dict.fromkeys(person for key in _spellings(sender.name) for person in self.by_name.get(key, ()))
        return by_id or [person for person in named if not getattr(person, own_id, "")], False


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain)


def _spellings(name: str) -> list[str]:
    """Surname first or last, and without spaces, as Canvas writes it."""
    words = _words(name)
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def _make_ids_unique(places: Sequence[Place], on_roster: int, queries: list[Query]) -> None:
    counts = Counter(place.person.id for place in places)
    for number, place in enumerate(places[on_roster:], start=on_roster + 1):
        if counts[place.person.id] > 1:
            queries.append(Query(label(place.person), _("Someone else has this id. Left out of the files to import.")))
            place.person, place.can_import = place.person._replace(id=f"{place.person.id} #{number}"), False
