"""Lists the detectors for wrong code, and says which gives way to which."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.diagnosis import crashes, endless, helpers, line_search, wrong_results
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.facts import detectors as facts
from grader.diagnosis.findings import Finding
from grader.diagnosis.misfits import detectors as misfits

Detector = Callable[[Evidence], Iterable[Finding]]


class Row(NamedTuple):
    """A detector is not run if one of those in `unless`, from a row above or below, has findings in the report."""

    detector: Detector
    unless: Sequence[Detector] = ()


# After any of these, the cause is known, or there is no public failure in which to look for it.
_KNOWN = (
    crashes.stopped,
    crashes.plain_crash,
    endless.endless_recursion,
    misfits.plain_misfit,
    helpers.failing_helper,
    wrong_results.no_example,
)
_SETTLED = (*_KNOWN, wrong_results.known_mistakes, facts.whole_cause)
_NAMED = (*_SETTLED, wrong_results.relations, line_search.remaining_mistakes)
_EXPLAINED = (*_NAMED, crashes.crash, line_search.mended_lines, facts.partial_causes, facts.unread_parameters)

# Findings are reported in this order.
DETECTORS = (
    # These say what happened.
    Row(crashes.stopped),
    Row(crashes.plain_crash),
    Row(crashes.crash, unless=[crashes.plain_crash]),
    Row(wrong_results.example, unless=[crashes.plain_crash]),
    Row(wrong_results.no_example, unless=[crashes.stopped, wrong_results.known_mistakes]),
    # These name the cause.
    Row(helpers.failing_helper),
    Row(wrong_results.known_mistakes),
    Row(endless.endless_loop),
    Row(endless.endless_recursion),
    Row(misfits.misfit_with_caller, unless=[wrong_results.known_mistakes]),
    Row(misfits.plain_misfit),
    Row(misfits.misfit, unless=[misfits.plain_misfit]),
    Row(facts.whole_cause, unless=_KNOWN),
    Row(facts.partial_causes, unless=_SETTLED),
    Row(wrong_results.relations, unless=_SETTLED),
    Row(facts.unread_parameters, unless=_SETTLED),
    Row(line_search.remaining_mistakes, unless=[*_SETTLED, wrong_results.relations]),
    # These point at lines.
    Row(line_search.mended_lines, unless=[*_SETTLED, misfits.misfit]),
    Row(line_search.put_off, unless=_SETTLED),
    Row(crashes.raising_line),
    Row(helpers.helper_line, unless=[crashes.raising_line]),
    # These give clues.
    Row(wrong_results.unknown_cause, unless=_EXPLAINED),
    Row(facts.unproven, unless=_EXPLAINED),
    Row(wrong_results.only_extremes, unless=[crashes.stopped, helpers.failing_helper, wrong_results.known_mistakes]),
    Row(wrong_results.partial_relations, unless=_NAMED),
    Row(wrong_results.loss_or_gradient, unless=_EXPLAINED),
    Row(wrong_results.some_shapes, unless=_NAMED),
)


def run(rows: Sequence[Row], evidence: Evidence) -> Iterator[Finding]:
    gives_way_to = dict(rows)

    @functools.cache
    def findings_of(detector: Detector) -> list[Finding]:
        if any(findings_of(other) for other in gives_way_to[detector]):
            return []
        return list(detector(evidence))

    for row in rows:
        yield from findings_of(row.detector)
