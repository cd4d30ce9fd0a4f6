"""Puts together each student's script, from the response sheet and from the files that were handed in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.classroom.enrolment import label
from grader.classroom.handins import ReviewItem, Sender
from grader.exams.hand_ins import HandIns
from grader.language import _, first_few
from grader.problems.model import ProblemSet
from grader.problems.responses import Script
from grader.storage.roster import identity


def combined(exam: ProblemSet, rows: Sequence[Script], hand_ins: HandIns) -> tuple[list[Script], dict[str, str]]:
    """Returns the scripts in the order of the roster, with those who are absent, and by id why one is held."""
    nothing = [""] * len(exam.papers[0].parts)
    absent = [Script(paper.id, paper.name, paper, nothing) for paper in exam.papers if exam.has_roster]
    absent += [Script(id, name, exam.papers[0], nothing) for id, name in hand_ins.names.items()]
    scripts = {identity(script.id): script for script in (*absent, *hand_ins.scripts.values())}
    held = {identity(id): reason for id, reason in hand_ins.held.items()}
    # With no roster, the blank sheet has a row for each version. Once there are students, those rows are nobody.
    has_students = bool(hand_ins.scripts) or any(row.id != row.paper.id for row in rows)
    for row in rows:
        key = identity(row.id)
        online = scripts.get(key)
        if row.has_answers:
            held.pop(key, None)  # The instructor has looked at this student's work.
            scripts[key] = _corrected(online, row, hand_ins.to_check) if online and online.has_answers else row
        elif online:
            scripts[key] = replace(online, row=row.row)
        elif row.id != row.paper.id or not has_students:
            scripts[key] = row
    return list(scripts.values()), {scripts[key].id: reason for key, reason in held.items()}


def _corrected(online: Script, row: Script, to_check: list[ReviewItem]) -> Script:
    """A cell that is filled in replaces that answer of the file, which is how an unreadable entry is settled."""
    who = label(Sender(online.id, online.name))
    if row.paper.code != online.paper.code:
        to_check.append(
            ReviewItem(who, _("The sheet has their answers to another version, so their file does not count."))
        )
        return row
    replaced = [name for name, cell in zip(row.paper.part_names, row.typed, strict=True) if cell]
    message = _("The sheet replaces these answers of the file that they handed in: {parts}")
    to_check.append(ReviewItem(who, message.format(parts=first_few(replaced))))
    return replace(row, typed=[cell or entry for cell, entry in zip(row.typed, online.typed, strict=True)])
