"""Makes feedback.zip, whose files are named as Canvas or Moodle takes them back."""

from __future__ import annotations

import json
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.classroom.enrolment import label
from grader.classroom.handins import ReviewItem, Sender
from grader.classroom.layouts import moodle
from grader.classroom.lms_files import LmsImports
from grader.classroom.matching import has_another_name
from grader.language import _, first_few
from grader.storage.roster import Person
from grader.storage.zipping import zipped

NAME = "feedback.zip"


class Recipient(NamedTuple):
    person: Person
    page: str  # This is the path of their page, or empty if their work is held and nothing goes back yet.
    sender: Sender | None = None
    reply_to: str = ""  # The LMS takes a file of this name for an answer to their hand-in.
    comment: str = ""  # The members of a group get one file, so they must agree in this.


class Entry(NamedTuple):
    name: str
    group: str  # If it is not empty, every member of this group gets the file.


def plan(recipients: Sequence[Recipient], imports: LmsImports) -> dict[str, Entry]:
    """Returns what to make of each page that goes back, and tells `imports` how to upload them and who gets none."""
    by_name: dict[str, list[Recipient]] = defaultdict(list)
    for one in recipients:
        by_name[_name_in_lms(one)].append(one)
    unnamed = [one for one in by_name.pop("", []) if one.page]
    if not by_name:
        if unnamed:
            note = _("{count} pages, each named by its student's id, for you to hand out.")
            imports.notes.append(ReviewItem(NAME, note.format(count=len(unnamed))))
        return {one.page: Entry(posixpath.basename(one.page), "") for one in unnamed}
    entries, sizes, divided = {}, Counter(one.person.group for one in recipients), list[Recipient]()
    for name, members in by_name.items():
        first = members[0]
        is_named_for_group = first.sender and first.person.group and has_another_name(first.sender, first.person)
        group = first.sender.name if first.sender and (is_named_for_group or len(members) > 1) else ""
        are_alike = len({(bool(one.page), one.comment) for one in members}) == 1
        if group and not (are_alike and len(members) >= sizes[first.person.group]):
            divided += [one for one in members if one.page]
        elif first.page:
            entries[first.page] = Entry(name, group)
    reasons = [
        (unnamed, _("The LMS has no upload of theirs to answer, so hand out their pages yourself: {names}")),
        (
            divided,
            _("Their whole group would get their own mark or comment, so hand out their pages yourself: {names}"),
        ),
    ]
    for left_out, message in reasons:
        if left_out:
            imports.to_check.append(
                ReviewItem(NAME, message.format(names=first_few([label(o.person) for o in left_out])))
            )
    if any("/" in entry.name for entry in entries.values()):
        note = _(
            "{count} files, for “Upload multiple feedback files in a zip”, which needs the feedback type “File "
            "feedback”. Upload it after the worksheet, which Moodle would otherwise take for stale."
        )
    else:
        note = _("{count} files, for “Re-Upload Submissions”. Each upload adds a comment, and replaces none.")
    if entries:
        imports.notes.append(ReviewItem(NAME, note.format(count=len(entries))))
    return entries


def _name_in_lms(one: Recipient) -> str:
    """Moodle takes feedback even for work that came by another way, unless its numbers are those of groups."""
    if not one.reply_to and one.person.participant and not one.person.group:
        return moodle.reply_name(one.person.name, one.person.participant)
    return one.reply_to


def content(name: str, page: Callable[[], bytes], text: Callable[[], str]) -> bytes:
    """Canvas shows a file under the name of the one that it answers, so the feedback has to be of that kind."""
    if name.endswith(".py"):
        # The first line keeps Python from reading a student's words as the name of an encoding.
        return "".join(f"# {line}".rstrip() + "\n" for line in ["coding: utf-8", *text().splitlines()]).encode()
    if name.endswith(".ipynb"):
        lines = [f"    {line}\n" for line in text().splitlines()]  # Indented, they are shown as they are.
        cell = {"cell_type": "markdown", "metadata": {}, "source": lines}
        notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
        return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
    if name.endswith(".zip"):
        return zipped({"feedback.html": page()})
    return text().encode() if name.endswith(".txt") else page()
