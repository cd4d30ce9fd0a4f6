"""An audit as text and as JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence

from rich.console import Console

from grader.audit.findings import Audit, Survivor
from grader.language import _
from grader.reports.console import grid, mark, text


def print_audit(audit: Audit, console: Console) -> None:
    mutants = audit.mutants
    rows = [
        (not tally.complaints, f"{tally.tried - len(tally.complaints)}/{tally.tried}", tally.claim)
        for tally in audit.tallies
    ]
    claim = _("mutants that give other results are caught ({crashed} more crash, {equivalent} change nothing)")
    count = f"{mutants.caught}/{mutants.caught + len(mutants.survivors)}"
    rows.append(
        (mutants.are_enough_caught, count, claim.format(crashed=mutants.crashed, equivalent=mutants.equivalent))
    )
    console.print(grid(*((mark("passed" if ok else "failed", console), text(n), text(words)) for ok, n, words in rows)))
    complaints = [complaint for tally in audit.tallies for complaint in tally.complaints]
    if complaints:
        console.print(text("\n" + _("To mend"), "bold"))
        console.print(grid(*((text(exercise, "red"), text(message)) for exercise, message in complaints)))
    if audit.remarks:
        console.print(text("\n" + "\n".join(audit.remarks)))
    if audit.in_worker:
        console.print(text("\n" + _("Tests that run beside the student's code, which could read or fool them"), "bold"))
        console.print(grid(*((text(exercise), text(place)) for exercise, place in audit.in_worker)))
    _print_survivors(_("Mutants that no case caught"), mutants.survivors, console)
    _print_survivors(
        _("Shortcuts that get full marks. If the stub rules one out, add an extreme check"), mutants.gaps, console
    )
    verdict = _("{course} passes the audit (seeds: {seeds}).") if audit.passed else _("{course} fails the audit.")
    console.print(text("\n" + verdict.format(course=audit.course, seeds=audit.seeds), "bold"))


def _print_survivors(heading: str, survivors: Sequence[Survivor], console: Console) -> None:
    if survivors:
        console.print(text("\n" + heading, "bold"))
    for exercise, place, change, differs_on in survivors:
        console.print(text(f"{exercise}, {place}: {change}"))
        console.print(text("    " + _("It differs on: {input}.").format(input=differs_on), "dim"))


def _as_records(survivors: Sequence[Survivor]) -> list[dict[str, object]]:
    return [
        {"exercise": id, "file": at.file, "cell": at.cell, "line": at.line, "change": change, "differs_on": differs_on}
        for id, at, change, differs_on in survivors
    ]


def as_json(audit: Audit) -> str:
    claims = [
        {"id": tally.id, "tried": tally.tried, "complaints": [complaint._asdict() for complaint in tally.complaints]}
        for tally in audit.tallies
    ]
    lists = {"survivors": _as_records(audit.mutants.survivors), "gaps": _as_records(audit.mutants.gaps)}
    document = {
        "schema": 1,
        "course": audit.course,
        "passed": audit.passed,
        "seeds": audit.seeds,
        "claims": claims,
        "mutants": {**vars(audit.mutants), **lists},
        "in_worker": [{"exercise": exercise, "place": place} for exercise, place in audit.in_worker],
        "remarks": list(audit.remarks),
    }
    return json.dumps(document, indent=2) + "\n"
