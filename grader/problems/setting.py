"""Sets a paper for each student, and writes the set into a folder."""

from __future__ import annotations

import hashlib
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader import outputs
from grader.errors import InputError
from grader.language import _, listed
from grader.problems import record, responses
from grader.problems.catalogue import generate
from grader.problems.formats import files, pdf
from grader.problems.model import Paper, Problem, ProblemSet
from grader.problems.plan import Plan, Slot
from grader.sheets.roster import Student, identity

_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no word, number or date that a spreadsheet would change
_MAX_REDRAWS = 300
_BEYOND_TEX = re.compile("[\u0530-\u1dff\ua000-\ud7ff]")  # as Hebrew, Arabic, Indian scripts, Thai and Korean


def steps_of(plan: Plan) -> int:
    return len(plan.students) * (1 + sum(map(files.passes, plan.formats)))


def write_set(plan: Plan, path: Path, force: bool, advance: Callable[[], None]) -> tuple[list[str], list[str]]:
    """Returns the names of the files, and notes for the instructor."""

    def track(papers: Sequence[Paper]) -> Iterator[Paper]:
        for paper in papers:
            yield paper
            advance()

    if "pdf" in plan.formats:
        pdf.find_browser()
    folder = outputs.Folder(path, "problemset", outputs.if_edited(force))
    earlier = record.load(path / record.NAME) if (path / record.NAME).exists() else None
    # Random unless given, or any student could work out their own key with this same program.
    seed = plan.seed if plan.seed is not None else earlier.seed if earlier else secrets.token_hex(8)
    papers = []
    for student in plan.students:
        papers.append(_paper(student, seed, plan.slots))
        advance()
    exam = ProblemSet(plan.title, seed, plan.has_roster, papers, _paper(Student("", ""), seed, plan.slots), _("en"))
    codes = {paper.code for paper in papers}
    lost = [paper.id for paper in earlier.papers if paper.code not in codes] if earlier else []
    if lost and not force:
        message = _(
            "{path} holds papers that this would change or drop ({ids}), and they could no longer be marked. "
            "Choose another --output, or add --force."
        )
        raise InputError(message.format(path=path, ids=listed(lost[:5]) + "…" * (len(lost) > 5)))

    notes, sheet = [], responses.NAME
    if folder.holds_work(sheet):
        sheet = "responses-blank.csv"
        notes.append(
            _("{old} has been changed, so it is kept. The new blank sheet is {new}.").format(
                old=responses.NAME, new=sheet
            )
        )
    if alike := len(papers) - len({repr([problem.given for problem in paper.problems]) for paper in papers}):
        notes.append(_("Papers that repeat another's problems: {count}. Add a problem to each.").format(count=alike))
    documents = {record.NAME: record.dump(exam), sheet: responses.blank_sheet(papers)}
    for name in plan.formats:
        documents |= files.of_set(name, exam, track)
    if stale := folder.write(documents, tidy=bool(lost)).removed:
        notes.append(_("Removed, since they were of the old papers: {files}").format(files=listed(stale)))
    elif (
        earlier
        and len(papers) > len(earlier.papers)
        and (older := [name for name in folder.own_names() if name not in (*documents, responses.NAME)])
    ):
        notes.append(
            _("These lack the new papers, until you name their formats again: {files}").format(files=listed(older))
        )
    if documents.get("papers.tex", b"").startswith(b"% !TEX"):
        notes.append(_("Some text is beyond pdflatex, so compile the LaTeX with xelatex."))
    if "latex" in plan.formats and (ids := [paper.id for paper in papers if _BEYOND_TEX.search(paper.name)]):
        message = _("LaTeX may leave out the names of {ids}, for want of a font. HTML and PDF have them.")
        notes.append(message.format(ids=listed(ids)))
    return list(documents), notes


def _paper(student: Student, seed: str, slots: Sequence[Slot]) -> Paper:
    """Depends on this student's id alone, and on nobody else in the class."""
    problems: list[Problem] = []
    for slot in slots:
        for attempt in range(_MAX_REDRAWS):
            problem = generate(slot.kind, f"{seed}/{identity(student.id)}/{attempt}", slot.difficulty, slot.choices)
            if all((other.kind, other.given) != (problem.kind, problem.given) for other in problems):
                break
        else:
            raise InputError(_("There are not that many different problems of the kind {kind}.").format(kind=slot.kind))
        problems.append(problem)
    return Paper(student.id, student.name, _code(student, problems), problems)


def _code(student: Student, problems: Sequence[Problem]) -> str:
    """From the numbers and not from the words, so that it is the same in any language."""
    content = [(p.kind, p.given, [[round(o.value, 6) for o in part.options] for part in p.parts]) for p in problems]
    answers = [[round(value, 6) for value in part.answer] for problem in problems for part in problem.parts]
    digest = hashlib.sha256(repr((identity(student.id), content, answers)).encode()).digest()
    return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:8])
