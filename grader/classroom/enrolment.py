"""Gives each hand-in to its students. Where that is in doubt it goes to nobody on the roster, and is listed."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.classroom.handins import ReviewItem, Sender
from grader.classroom.matching import Matcher, has_another_name
from grader.classroom.store import ClassStore
from grader.classroom.work import Contents, Work, files_of, merged, newest_first
from grader.language import _, listed
from grader.storage.roster import Person, Roster

OWNERS = "owners.csv"


@dataclass(eq=False)
class EnrolledStudent:
    """One row of the gradebook."""

    person: Person
    versions: list[Work] = field(default_factory=list)  # This is all that they handed in.
    work: Work | None = None  # This is what counts of it.
    was_mended: bool = False  # They handed in again, and all of that could be read.
    has_stale_draft: bool = False  # All that we have of theirs was downloaded while it was a draft.
    can_import: bool = True  # One student whom Moodle does not know would stop the whole import.
    ids_without_roster: set[str] = field(default_factory=set)  # The downloads call them by these.


def label(who: Sender | Person) -> str:
    return who.id if who.name in ("", who.id) else f"{who.name} ({who.id})"


def enrol(work: Sequence[Work], roster: Roster | None, to_check: list[ReviewItem]) -> list[EnrolledStudent]:
    """The roster's students come first, in its order."""
    strays = [one.sender.id for one in work if one.sender.kind == "unplaced" and (one.is_in_source or one.files)]
    message = _("Could not be placed with any student. Say whose it is in {owners}.").format(owners=OWNERS)
    to_check += [ReviewItem(path, message) for path in dict.fromkeys(strays)]
    sent = [one for one in work if one.sender.kind != "unplaced"]
    if roster is None:
        students = sorted(_by_id(sent), key=lambda student: (student.person.name.casefold(), student.person.id))
    else:
        students = _on_roster(sent, roster, to_check)
    _make_ids_unique(students, len(roster.people) if roster else 0, to_check)
    return students


def choose_work(student: EnrolledStudent, contents: Contents, to_check: list[ReviewItem]) -> None:
    """Settles what counts, for a student who may have handed in more than once."""
    if not student.versions:
        return
    newest, *earlier = newest_first(student.versions)
    student.work, seen = newest, {newest.digest}
    student.was_mended = bool(earlier) and not files_of(newest.load_files(contents), newest.refused, "").refused
    for older in earlier:
        if older.digest not in seen:
            seen.add(older.digest)
            count = len(student.work.files)
            student.work = merged(student.work, older, contents)
            if (older.source, older.sender) == (newest.source, newest.sender):
                if gone := [path for path, _digest in student.work.files[count:]]:
                    message = _("No longer in {source}, but still counted: {files}")
                    words = message.format(source=os.path.basename(older.source), files=listed(gone))
                    to_check.append(ReviewItem(label(student.person), words))
            elif any(file not in student.work.files for file in older.files):
                message = _("The work in {newer} replaces that in {older}.")
                names = {"newer": _origin(newest, beside=older), "older": _origin(older, beside=newest)}
                to_check.append(ReviewItem(label(student.person), message.format(**names)))
    if not any(version.is_in_source for version in student.versions) and os.path.isdir(newest.source):
        message = _("Their work is gone from {source}, and still counts. {owners} can give it to nobody.")
        to_check.append(ReviewItem(label(student.person), message.format(source=newest.source, owners=OWNERS)))


def _origin(work: Work, beside: Work) -> str:
    """Names the work by what tells it from the other: its source, or else what it is called there."""
    if work.source == beside.source:
        return label(work.sender)
    name = os.path.basename(work.source)
    return work.source if name == os.path.basename(beside.source) else name


def as_person(sender: Sender) -> Person:
    return Person(
        sender.id,
        sender.name,
        canvas_id=sender.id if sender.kind == "canvas" else "",
        sis_id=sender.id if sender.kind == "any" else "",
        participant=sender.id if sender.kind == "participant" else "",
        email=sender.email,
    )


def _by_id(sent: Sequence[Work]) -> list[EnrolledStudent]:
    """Work under one id is one student's, unless a single source gives that id to two people."""
    rivals = Counter((one.source, one.sender.id) for one in sent if one.is_in_source)
    shared = {id for (_source, id), count in rivals.items() if count > 1}
    students: dict[Sender | str, EnrolledStudent] = {}
    for one in sorted(sent, key=lambda one: one.sender.kind == "any"):  # An LMS says more about who it is.
        key = one.sender if one.sender.id in shared else one.sender.id
        students.setdefault(key, EnrolledStudent(as_person(one.sender))).versions.append(one)
    return list(students.values())


def _on_roster(sent: Sequence[Work], roster: Roster, to_check: list[ReviewItem]) -> list[EnrolledStudent]:
    matcher = Matcher(roster, (one.sender for one in sent))
    matches = {one: matcher.find(one.sender) for one in sent}
    rivals = Counter(
        (one.source, person, match.is_group)
        for one, match in matches.items()
        for person in match.people
        if one.is_in_source and match.is_sure
    )
    students = {person: EnrolledStudent(person) for person in roster.people}
    doubts: dict[Work, str] = {}
    alone: set[Person] = set()
    for one, match in sorted(matches.items(), key=lambda pair: pair[1].is_group):  # A student's own comes first.
        if not match.people:
            doubts[one] = _("Not on the roster.")
        elif not match.is_sure or any(rivals[one.source, person, match.is_group] > 1 for person in match.people):
            doubts[one] = _("Could be {names}, but not for certain.").format(names=" / ".join(map(label, match.people)))
        elif match.is_group:
            for person in match.people:
                if person in alone:
                    message = _("Handed in alone and with {group}. Their own work counts.")
                    to_check.append(ReviewItem(label(person), message.format(group=one.sender.name)))
                else:
                    students[person].versions.append(one)
        else:
            alone.add(match.people[0])
            _give(students[match.people[0]], one, to_check)
    others = _by_id(list(doubts))
    for student in others:
        student.can_import = False
        advice = _("Graded, but left out of the files to import. Say whose it is in {owners}.").format(owners=OWNERS)
        to_check.append(ReviewItem(label(student.person), f"{doubts[student.versions[0]]} {advice}"))
    return [*students.values(), *others]


def _give(student: EnrolledStudent, work: Work, to_check: list[ReviewItem]) -> None:
    person, known = student.person, as_person(work.sender)
    is_lms_id = work.sender.kind == "participant" or bool(known.canvas_id and known.canvas_id == person.canvas_id)
    if has_another_name(work.sender, person) and not is_lms_id:
        message = _("Was given the work of {name}, whose id is the same but whose name is not.")
        to_check.append(ReviewItem(label(person), message.format(name=work.sender.name)))
    student.person = person._replace(canvas_id=person.canvas_id or known.canvas_id, email=person.email or known.email)
    student.versions.append(work)
    student.ids_without_roster.add(work.sender.id)


def _make_ids_unique(students: Sequence[EnrolledStudent], on_roster: int, to_check: list[ReviewItem]) -> None:
    counts = Counter(student.person.id for student in students)
    for number, student in enumerate(students[on_roster:], start=on_roster + 1):
        if counts[student.person.id] > 1:
            to_check.append(
                ReviewItem(label(student.person), _("Someone else has this id. Left out of the files to import."))
            )
            student.person, student.can_import = student.person._replace(id=f"{student.person.id} #{number}"), False


def find_stale_drafts(students: Sequence[EnrolledStudent], store: ClassStore) -> None:
    """A newer worksheet may say that a draft was submitted, while we still have only the draft."""
    earlier, drafts = store.noted("drafts", str), {}
    for student in students:
        held = repr(sorted((version.source, version.digest, version.upload) for version in student.versions))
        student.has_stale_draft = earlier.get(student.person.id) == held
        if student.work and (student.person.has_only_draft or student.has_stale_draft):
            drafts[student.person.id] = held
    store.put_noted("drafts", drafts)
