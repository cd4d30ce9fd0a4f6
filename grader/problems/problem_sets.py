"""Sets a paper for each student, and writes the set into a folder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import InputError
from grader.language import _, current_language, first_few
from grader.problems import formats, parallel, record, responses
from grader.problems.model import CONCEPT, OWN_QUESTION, Paper, ProblemSet, Slot
from grader.problems.papers import PaperSetter, Seen, apart_from
from grader.problems.plan import Plan
from grader.problems.room import with_room
from grader.reports import meter
from grader.storage import outputs
from grader.storage.roster import Student, identity


def write_set(plan: Plan, force: bool) -> tuple[list[str], list[str]]:
    """Returns the names of the files, and notes for the instructor."""
    for name in plan.formats:
        formats.check(name)
    folder = outputs.Folder(plan.folder, "problemset", outputs.if_edited(force))
    exam = _draw_set(plan)
    if plan.earlier and not force:
        _check_none_is_lost(plan.earlier, exam, plan.folder)
    sheet = "responses-blank.csv" if folder.holds_work(responses.NAME) else responses.NAME
    documents = {record.NAME: record.dump(exam), sheet: responses.blank_sheet(exam.papers)}
    for name in plan.formats:
        documents |= formats.of_set(name, exam) | formats.companions(name, exam)
    notes = list(_notes(plan, exam, documents))
    folder.write(documents, tidy=True)
    return list(dict.fromkeys("".join(name.partition("/")[:2]) for name in documents)), notes


def _draw_set(plan: Plan) -> ProblemSet:
    bank, setter = plan.bank, PaperSetter(plan.bank, plan.seed, plan.slots, plan.excluded)
    practice = setter.practice()
    kinds = {(slot.kind, slot.difficulty) for slot in plan.slots if not slot.own}
    seen = Seen([*practice, *(problem for kind in kinds for problem in bank.handed_out(*kind))])
    earlier = plan.earlier if plan.earlier and _is_the_same_exam(plan, plan.earlier) else None
    if plan.version_count:
        versions = with_room(_versions(setter, plan.version_count, earlier, seen))
        papers = _shared_out(versions, plan.students, plan.earlier) if plan.students else versions
    else:
        versions, papers = [], with_room(_own_papers(setter, plan.students, earlier, seen))
    for draws in zip(*(paper.problems for paper in papers), strict=True):
        bank.check_same_parts(draws)
    # The papers of a version 1 record were drawn without regard to the practice page.
    on_papers = (problem for paper in versions or papers for problem in paper.problems if problem.kind != OWN_QUESTION)
    return ProblemSet(
        title=plan.title,
        seed=plan.seed,
        has_roster=bool(plan.students),
        papers=papers,
        practice=Paper("", "", "", apart_from(practice, on_papers)),
        language=current_language(),
        settings=plan.settings,
        slots=plan.slots,
        instructions=plan.instructions,
        pictures=plan.pictures,
        shared_versions=versions if plan.students else (),
    )


def _is_the_same_exam(plan: Plan, earlier: ProblemSet) -> bool:
    """If it is, the recorded papers are never drawn again. Points, and an own question's answer, may change."""

    def as_printed(slot: Slot) -> object:
        if slot.own:
            part = slot.own.part
            return part.prompt, [option.text for option in part.options], len(part.answer), slot.own.is_shuffled
        return slot.kind, slot.difficulty, slot.choices and bool(plan.bank.choice_form(slot.kind, slot.difficulty))

    asked = {problem.given["question"] for problem in earlier.problems if problem.kind == CONCEPT}
    return (
        (earlier.seed, earlier.language) == (plan.seed, current_language())
        and list(map(as_printed, earlier.slots)) == list(map(as_printed, plan.slots))
        and asked.isdisjoint(plan.excluded)
    )


def _own_papers(
    setter: PaperSetter, students: Sequence[Student], earlier: ProblemSet | None, seen: Seen
) -> list[Paper]:
    printed = {identity(paper.id): paper for paper in earlier.papers if not paper.version} if earlier else {}

    def paper_of(student: Student) -> Paper:
        kept = printed.get(identity(student.id))
        return setter.again(replace(kept, id=student.id, name=student.name)) if kept else setter.paper(student, seen)

    with parallel.mapped(paper_of, students) as papers:
        return [next(papers) for _student in meter.track(students, _("Setting papers"))]


def _versions(setter: PaperSetter, count: int, earlier: ProblemSet | None, seen: Seen) -> list[Paper]:
    printed = {paper.id: paper for paper in earlier.versions} if earlier else {}
    versions: list[Paper] = []
    for number in meter.track(range(1, count + 1), _("Setting papers")):
        if kept := printed.get(f"v{number}"):
            versions.append(setter.again(replace(kept, version=number)))
        else:
            versions.append(setter.version(number, versions, seen))
    return versions


def _shared_out(versions: Sequence[Paper], students: Sequence[Student], earlier: ProblemSet | None) -> list[Paper]:
    """The versions take turns down the roster. A student who has one keeps it, and a new one gets the rarest."""
    had = {identity(paper.id): paper.version for paper in earlier.papers} if earlier else {}
    given = {s: had[identity(s.id)] for s in students if 1 <= had.get(identity(s.id), 0) <= len(versions)}
    counts = Counter(dict.fromkeys(range(1, len(versions) + 1), 0))
    counts.update(given.values())
    for student in students:
        if student not in given:
            given[student] = min(counts, key=counts.__getitem__)
            counts[given[student]] += 1
    return [replace(versions[given[student] - 1], id=student.id, name=student.name) for student in students]


def _check_none_is_lost(before: ProblemSet, after: ProblemSet, path: Path) -> None:
    kept = {(identity(paper.id), paper.code) for paper in (*after.papers, *after.versions)}
    if lost := [paper.id for paper in before.papers if (identity(paper.id), paper.code) not in kept]:
        message = _(
            "{path} holds papers that this would change or drop ({ids}), and they could no longer be marked. "
            "Choose another --output, or add --force."
        )
        raise InputError(message.format(path=path, ids=first_few(lost, 5)))


def _notes(plan: Plan, exam: ProblemSet, documents: dict[str, bytes]) -> Iterator[str]:
    papers = exam.versions
    if responses.NAME not in documents:
        message = _("{old} has been changed, so it is kept. The new blank sheet is {new}.")
        yield message.format(old=responses.NAME, new="responses-blank.csv")
    shown = {repr([(p.given, p.parts[0].options if paper.version else ()) for p in paper.problems]) for paper in papers}
    if alike := len(papers) - len(shown):
        yield _("Papers that repeat another's problems: {count}. Add a problem to each.").format(count=alike)
    for name in plan.formats:
        yield from formats.notes_on(name, exam, documents)
    if plan.earlier and (plan.folder / "practice.html").exists():
        published = [problem for problem in plan.earlier.practice.problems if problem.kind != OWN_QUESTION]
        if len(apart_from(published, exam.problems)) < len(published):
            yield _("The earlier practice.html held questions that are on papers. Withdraw any copy of it.")
