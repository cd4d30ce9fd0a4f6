"""Gives each file that was handed in to its student. The file says whose it is, and the LMS says who sent it."""

from __future__ import annotations

import io
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from grader.classroom.enrolment import as_person, label
from grader.classroom.handins import ReviewItem, Sender
from grader.classroom.matching import has_another_name
from grader.classroom.store import StoredSource
from grader.classroom.work import Contents, Work, newest_first
from grader.errors import InputError
from grader.exams.people import People
from grader.language import _, labelled, listed
from grader.problems import answer_files
from grader.problems.answer_files import AnswerFile
from grader.problems.model import Paper, ProblemSet
from grader.problems.responses import Script
from grader.storage.roster import Person, identity
from grader.submissions import archives
from grader.submissions.submitted_files import SubmittedFile, content, kind_of

_MAX_MEMBERS = 20  # A student's own zip needs to hold only one file.
_FAULTS_SHOWN = 5
_MOST_NAMESAKES = 2  # If more senders share a name, it is the LMS's word for a student under blind marking.


def may_hold_answers(file: SubmittedFile) -> bool:
    """Any name will do, since phones and mail programs rename files."""
    return file.size <= answer_files.MAX_BYTES and not file.path.endswith("/")


class _Found(NamedTuple):
    work: Work
    where: str
    saved: str
    script: Script
    uploader: Person | None = None  # This is who they are in the LMS, if one sent the file and that can be told.
    is_unverified: bool = False  # An LMS sent it, and its sender could not be shown to be its owner.


@dataclass
class HandIns:
    scripts: dict[str, Script] = field(default_factory=dict)
    held: dict[str, str] = field(default_factory=dict)  # This says by id why a student's hand-in cannot count yet.
    names: dict[str, str] = field(default_factory=dict)  # With no roster, this has those who sent nothing readable.
    to_check: list[ReviewItem] = field(default_factory=list)


def read(exam: ProblemSet, sources: Mapping[str, StoredSource], contents: Contents, people: People) -> HandIns:
    reader = _Reader(exam, people, [work.sender for source in sources.values() for work in source.work])
    for source in sources.values():
        reader.hand_ins.to_check += source.to_check
        for work in source.work:
            reader.take(work, contents, is_from_lms=source.layout != "folders" and work.sender.kind != "unplaced")
    return reader.settle()


class _Reader:
    def __init__(self, exam: ProblemSet, people: People, senders: Sequence[Sender]) -> None:
        self.hand_ins = HandIns()
        self._exam, self._people = exam, people
        self._papers = {identity(paper.id) if exam.has_roster else paper.code: paper for paper in exam.papers}
        self._sender_names = Counter(sender.name for sender in set(senders))
        self._ids: dict[Person, list[str]] = defaultdict(list)
        for paper in exam.papers if exam.has_roster else ():
            for person in people.candidates(paper.id, paper.name):
                self._ids[person].append(paper.id)
        self._typed_ids: dict[str, str] = {}  # 007 and 7 are one student.
        self._found: dict[str, list[_Found]] = defaultdict(list)
        self._failed: dict[str, dict[Work, str]] = defaultdict(dict)  # These hand-ins gave their sender no script.

    def take(self, work: Work, contents: Contents, is_from_lms: bool) -> None:
        sender, faults, scripts = work.sender, [], []
        match = self._people.match(sender) if sender.kind != "unplaced" else None
        # A folder's name counts only if it is surely a student's, since a folder may as well hold the whole class.
        uploaders = match.people if match and (match.is_sure or is_from_lms) else ()
        for path, file in _answer_files(work, contents):
            try:
                if isinstance(file, InputError):
                    raise file
                paper = self._paper_of(file)
                script = Script(paper.id, paper.name, paper, [file.answers.get(name, "") for name in paper.part_names])
                place = self._with_owner if self._exam.has_roster else self._with_sender
                found = place(_Found(work, _place(work, path), file.saved, script), file, uploaders, is_from_lms)
                self._found[found.script.id].append(found)
                scripts.append(found.script)
            except InputError as error:
                faults.append(labelled(path, str(error)) if path != sender.id else str(error))
        ids = [] if scripts else self._ids_of(sender, uploaders, is_from_lms)
        for id in ids:
            self._failed[id][work] = " ".join(faults[:_FAULTS_SHOWN]) or _("It holds no file.")
        if work.is_in_source and not ids:
            who = Sender(scripts[0].id, scripts[0].name) if scripts and is_from_lms else sender
            self.hand_ins.to_check += [ReviewItem(label(who), fault) for fault in faults]

    def _ids_of(self, sender: Sender, uploaders: Sequence[Person], is_from_lms: bool) -> list[str]:
        if self._exam.has_roster and uploaders:
            ids = [id for person in uploaders for id in self._ids[person]]
            return ids if len(ids) == 1 else []  # A namesake must not be held for it.
        if self._exam.has_roster:  # A loose file that cannot be read still has its name.
            id, code = answer_files.id_and_code_in(sender.id)
            paper = self._papers.get(identity(id))
            return [paper.id] if paper and paper.code == code else []
        who = uploaders[0] if len(uploaders) == 1 else sender if is_from_lms else None
        if who:
            self.hand_ins.names[who.id] = who.name
        return [who.id] if who else []

    def _paper_of(self, file: AnswerFile) -> Paper:
        paper = self._papers.get(identity(file.id) if self._exam.has_roster else file.paper)
        if paper is None or paper.code != file.paper or set(file.answers) - set(paper.part_names):
            message = _("It answers paper {code} of “{title}” for {id}, which this set does not have.")
            raise InputError(message.format(code=file.paper, title=file.title[:100], id=file.id))
        return paper

    def _with_owner(self, found: _Found, _file: AnswerFile, uploaders: Sequence[Person], is_from_lms: bool) -> _Found:
        """Raises an error if the file was sent by anyone but the student whose paper it answers."""
        sender, owner = found.work.sender, Person(found.script.id, found.script.name)
        candidates = self._people.candidates(owner.id, owner.name)
        agreed = [person for person in uploaders if person in candidates]
        is_named = is_from_lms and self._sender_names[sender.name] <= _MOST_NAMESAKES
        is_another = any(self._ids[person] for person in uploaders) or bool(uploaders and candidates)
        if not agreed and (is_another or (is_named and has_another_name(sender, owner))):
            raise InputError(_not_theirs(found.script))
        possible = agreed or uploaders or candidates
        uploader = possible[0] if is_from_lms and len(possible) == 1 else None
        return found._replace(uploader=uploader, is_unverified=is_from_lms and not (agreed and len(uploaders) == 1))

    def _with_sender(self, found: _Found, file: AnswerFile, uploaders: Sequence[Person], is_from_lms: bool) -> _Found:
        """Where papers have no names, the LMS knows better whose a file is than what was typed into it."""
        if len(uploaders) == 1 or is_from_lms:
            person = uploaders[0] if len(uploaders) == 1 else as_person(found.work.sender)
            uploader = person if len(uploaders) == 1 or self._people.roster is None else None
            return found._replace(script=replace(found.script, id=person.id, name=person.name), uploader=uploader)
        if not file.id.strip():
            raise InputError(_("It does not say whose it is."))
        id, name = (" ".join(typed.split()) for typed in (file.id, file.name))
        return found._replace(script=replace(found.script, id=self._typed_ids.setdefault(identity(id), id), name=name))

    def _trusted(self, found: Sequence[_Found]) -> Sequence[_Found]:
        """A student's own upload is never displaced by a copy of their file that someone unknown has sent."""
        if not any(one.uploader and not one.is_unverified for one in found):
            return found
        for one in found:
            if one.is_unverified:
                fault = labelled(one.where, _not_theirs(one.script))
                self.hand_ins.to_check.append(ReviewItem(label(one.work.sender), fault))
        return [one for one in found if not one.is_unverified]

    def _confirm_sender(self, found: Sequence[_Found], owners: Counter[Work]) -> None:
        """The mark goes to the sender's account, unless it is in doubt which sender is this student."""
        counted = found[0]
        senders = {one.work.sender for one in found if one.is_unverified and one.work.source == counted.work.source}
        if len(senders) > 1:
            message = _("Their file was handed in by {senders}. Give the right one alone as a SOURCE.")
            self.hand_ins.held[counted.script.id] = message.format(senders=listed(sorted(map(label, senders))))
            return
        for one in reversed(found):
            if one.uploader and (not one.is_unverified or (one is counted and owners[one.work] == 1)):
                self._people.confirm(one.script.id, one.uploader, one.work.sender)

    def settle(self) -> HandIns:
        """A student's latest hand-in counts. If it cannot be read, an earlier one does not quietly stand in."""
        trusted = {id: self._trusted(found) for id, found in self._found.items()}
        owners = Counter(work for found in trusted.values() for work in {one.work for one in found})
        for id in dict.fromkeys([*trusted, *self._failed]):
            found, failed = trusted.get(id, ()), self._failed[id]
            age = _ages([*(one.work for one in found), *failed])
            if found := sorted(found, key=lambda one: (-age[one.work], one.saved, one.where), reverse=True):
                self._count(id, found)
                self._confirm_sender(found, owners)
            for work, fault in failed.items():
                if age[work] == 0:
                    self.hand_ins.held[id] = fault
                elif work.is_in_source:
                    self.hand_ins.to_check.append(ReviewItem(label(work.sender), fault))
        return self.hand_ins

    def _count(self, id: str, latest_first: Sequence[_Found]) -> None:
        counted, *others = latest_first
        self.hand_ins.scripts[id] = script = counted.script
        message = _("There is a second file. {counted} counts as the later, and {other} does not.")
        for other in others:
            # A later download repeats the files of an earlier one, which is no news.
            is_beside_it = other.work.source == counted.work.source and other.work.is_in_source
            if is_beside_it or other.script.typed != script.typed:
                words = message.format(counted=counted.where, other=other.where)
                self.hand_ins.to_check.append(ReviewItem(label(Sender(id, script.name)), words))
        if counted.work.is_late:
            late = _("Handed in late, which costs nothing unless you override the mark.")
            self.hand_ins.to_check.append(ReviewItem(label(Sender(id, script.name)), late))
        if not script.has_answers:
            self.hand_ins.held[id] = _("The file that was handed in holds no answer.")


def _not_theirs(script: Script) -> str:
    message = _("It is the file of {owner}. If it should count for them, give it alone as a SOURCE.")
    return message.format(owner=label(Sender(script.id, script.name)))


def _ages(works: Sequence[Work]) -> dict[Work, int]:
    """The newest has the age 0, and so have any that came with it and that no LMS has put in order."""
    ordered = newest_first(works)
    moments = [(work.arrival, work.time, work.upload) for work in ordered]
    return {work: moments.index(moment) for work, moment in zip(ordered, moments, strict=True)}


def _place(work: Work, path: str) -> str:
    return path if os.path.basename(work.source) == path else f"{os.path.basename(work.source)}: {path}"


def _answer_files(work: Work, contents: Contents) -> Iterator[tuple[str, AnswerFile | InputError]]:
    for path, reason in work.refused.items():
        yield path, InputError(reason)
    for path in work.others:
        yield path, InputError(_("It is too large to be a file of answers."))
    for file in work.load_files(contents):
        if kind_of(file.path) != "archive":
            yield file.path, _parsed(file)
            continue
        try:
            with archives.members(io.BytesIO(content(file)), file.path) as members:
                for member in islice(filter(may_hold_answers, members), _MAX_MEMBERS):
                    yield f"{file.path}/{member.path}", _parsed(member)
        except InputError as error:
            yield file.path, error


def _parsed(file: SubmittedFile) -> AnswerFile | InputError:
    try:
        return answer_files.read(content(file, answer_files.MAX_BYTES))
    except InputError as error:
        return error
