"""These detectors find the line of each fault, by an edit that mends it or else by the first wrong step."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Collection, Iterator

from grader.authoring import Mistake
from grader.diagnosis import catalogue, departures, line_search, slips, suspicion, wrong_results
from grader.diagnosis.departures import Deviation
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.diagnosis.line_search import Mend
from grader.diagnosis.matching import Matching
from grader.diagnosis.substitution import first_substitution
from grader.diagnosis.trace import Step
from grader.language import _, translated_name
from grader.records import SourceLocation, Suspect

_MAX_PARTS = 3
_LEAST_CHANCE = 0.04


def put_off(evidence: Evidence) -> Iterator[Finding]:
    """Say that a search is worth making later. A class is marked first, and searched afterwards."""
    if not evidence.find_lines:
        yield Finding(awaits_search=True)


def known_mistakes(evidence: Evidence) -> Iterator[Finding]:
    """Name the mistakes that the code behaves like, and those that it behaves like once another fault is mended."""
    mends = line_search.mends(evidence)
    mistakes = dict.fromkeys(mistake for mend in mends for mistake in _mended(evidence, mend))
    if combination := line_search.best_version(evidence).combination:
        mistakes |= dict.fromkeys(combination.mistakes)
    yield from map(wrong_results.named, mistakes)


def _mended(evidence: Evidence, mend: Mend) -> list[Mistake]:
    """One mistake may take two edits. But if one edit does away with several, they fitted by coincidence."""
    first = evidence.combination
    flaws = {flaw for answer in evidence.hidden_run.answers for flaw in answer.flaws.values()}
    if first and not first.steps and not first.unexplained and flaws <= {"value", "finite"}:
        return list(first.mistakes)
    known = mend.before.combination.mistakes if mend.before.combination else ()
    mended = [mistake for mistake in known if mistake.id not in mend.after.mistakes]
    return mended if len(mended) == 1 else []


def mended_slips(evidence: Evidence) -> Iterator[Finding]:
    """Give each edit's line to the known mistake or the relation that it mends, or else say what slip it mends."""
    relations = evidence.shared(wrong_results.relations_by_part)
    for mend in line_search.mends(evidence):
        before, after, suspects = mend
        related = {relations[part].kind for part in before.wrong_parts - after.wrong_parts if part in relations}
        if mistakes := _mended(evidence, mend):
            yield Finding(kind=mistakes[0].id, suspects=suspects)
        elif related:
            told = suspects[0]._replace(reason=_words(mend))
            yield from (Finding(kind=kind, suspects=[told, *suspects[1:]]) for kind in sorted(related))
        elif after.crashes or not before.crashes:
            yield _slip(mend)


def mended_crash(evidence: Evidence) -> Iterator[Finding]:
    for mend in line_search.mends(evidence):
        if mend.before.crashes and not mend.after.crashes and not _mended(evidence, mend):
            yield _slip(mend)


def unmended_mistakes(evidence: Evidence) -> Iterator[Finding]:
    """Give each known mistake that no edit has mended the lines where the parts that it spoils go wrong."""
    version = line_search.best_version(evidence)
    combination = version.combination
    matching = (version.matching or evidence.matching) if combination and evidence.find_lines else None
    if not combination or not matching or matching.trace.crash:
        return
    taken = {mend.suspects[0].place for mend in line_search.mends(evidence)}
    for mistake in combination.mistakes:
        spoilt = catalogue.parts_spoilt(evidence.exercise, combination, mistake, matching.trace.answer.case)
        parts = spoilt or matching.trace.answer.flaws
        suspects, _deviation = _likely_lines(evidence, matching, parts, taken, mistake.message)
        taken.update(suspect.place for suspect in suspects[:1])
        yield Finding(kind=mistake.id, suspects=suspects)


def first_wrong_step(evidence: Evidence) -> Iterator[Finding]:
    """Say where the values leave the solution's, for each part of the result that is still unexplained."""
    version = line_search.best_version(evidence)
    matching = (version.matching or evidence.matching) if evidence.find_lines else None
    if not matching or matching.trace.crash:
        return
    relations = evidence.shared(wrong_results.relations_by_part)
    told = {mend.suspects[0].place for mend in line_search.mends(evidence)}
    unexplained = version.combination.unexplained if version.combination else version.wrong_parts
    explained: set[ast.stmt] = set()
    is_unknown = False
    for part in [part for part in matching.trace.answer.flaws if part in unexplained][:_MAX_PARTS]:
        departed = {one.step.node for one in matching.departures([part])[:1]}
        if departed & explained:  # The same fault spoils this part too.
            continue
        explained |= departed
        suspects, deviation = _likely_lines(evidence, matching, [part])
        if not suspects or suspects[0].place in told:
            continue
        told.add(suspects[0].place)
        if part in relations:
            yield Finding(kind=relations[part].kind, suspects=suspects)
        elif deviation:
            yield Finding(
                explanation=deviation.words, kind=deviation.kind, heading=deviation.heading, suspects=suspects
            )
        elif not is_unknown:  # One guess is enough.
            is_unknown = True
            clue = _("It fails on '{part}', and the cause is unknown.").format(part=translated_name(part))
            yield Finding(suspects=suspects, clue=clue)


def _slip(mend: Mend) -> Finding:
    kind = mend.after.edits[-1].edit.kind
    return Finding(explanation=_words(mend), kind=f"slip:{kind}", heading=slips.describe(kind), suspects=mend.suspects)


def _words(mend: Mend) -> str:
    """A later edit is made to mended code, which must not be quoted."""
    edit, first = mend.after.edits[-1].edit, mend.before
    while first.previous:
        first = first.previous
    written = "".join(one.text for module in first.code.modules.values() for one in module.statements)
    is_theirs = first is mend.before or re.sub(r"[\s()]", "", edit.subject) in re.sub(r"[\s()]", "", written)
    return slips.describe(edit.kind, edit.subject if is_theirs else "...")


def _likely_lines(
    evidence: Evidence,
    matching: Matching,
    parts: Collection[str],
    taken: Collection[SourceLocation] = (),
    message: str = "",
) -> tuple[list[Suspect], Deviation | None]:
    """Return up to two lines, each with what was seen there, and how the first value on them goes wrong."""
    if not matching.solution.quantities:
        return [], None
    version = line_search.best_version(evidence)
    student = evidence.public._replace(code=version.code if matching is version.matching else None)
    substitution = first_substitution(student, matching, parts)
    # Of course the right result mends it. That tells nothing of where the fault is.
    makers = matching.makers_of(parts)
    is_trivial = substitution and substitution.step.node in makers
    put_right = substitution.step if substitution and not is_trivial else None
    ranked = suspicion.ranked(matching, parts, message, put_right)
    likeliest = [one for one in ranked if one.step.place not in taken and one.chance >= _LEAST_CHANCE][:2]
    doubted = matching.knowing_wrong(put_right.node) if put_right else matching
    departed = {one.step.node: one for one in doubted.departures(parts)}
    shown: dict[Step, tuple[str, str]] = {}  # This has the reason for each line, and the variable that it is about.
    deviations: list[Deviation | None] = []
    for step, _chance, signs in likeliest:
        departure = departed.get(step.node)
        if substitution and step is substitution.step:
            deviations.append(departures.of_substitution(substitution, matching, makers))
        if substitution and step is substitution.step and not is_trivial:
            shown[step] = _("another value in `{name}` mends one input"), substitution.theirs.name
        elif departure and departure.quantity.is_variable and "departs" in signs:
            shown[step] = _("`{name}` matches no step of the solution"), departure.quantity.name
            deviations.append(departures.of_departure(departure, matching))
        elif departure and "departs" in signs:
            shown[step] = _("no step of the solution gives this"), ""
            deviations.append(departures.of_departure(departure, matching))
        elif reason := suspicion.seen(signs):
            shown[step] = reason, ""
    # A line at which nothing was seen is shown only for its bearing on one at which something was.
    for first, other in itertools.product(list(shown), ranked):
        is_plausible = other.chance >= _LEAST_CHANCE / 4 and "hands over" not in other.signs and other.step not in shown
        if len(shown) < 2 and is_plausible and (reason := suspicion.link(matching, first, other.step)):
            shown[other.step] = reason, ""
    suspects = [
        Suspect(step.place, reason.format(name=name) if name else reason, variable="" if count else name)
        for count, (step, (reason, name)) in enumerate(shown.items())
        if step.place
    ]
    return suspects, next(filter(None, deviations), None)
