"""Lists the detectors for wrong code, and says which gives way to which."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.diagnosis import crashes, endless, faulty_lines, helpers, usual_lines, wrong_results
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.facts import detectors as facts
from grader.diagnosis.findings import Finding
from grader.diagnosis.kept_values import kept_between_calls
from grader.diagnosis.length_limit import length_limit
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
    helpers.failing_earlier_function,
    wrong_results.no_example,
    length_limit,
    kept_between_calls,
)
_SETTLED = (*_KNOWN, facts.whole_cause)
_MISTAKES = (faulty_lines.known_mistakes, wrong_results.one_mistake, wrong_results.several_mistakes)
_NAMED = (*_SETTLED, *_MISTAKES, wrong_results.relations)
_EXPLAINED = (*_NAMED, crashes.crash, faulty_lines.mended_slips, facts.partial_causes, facts.unread_parameters)

# Findings are reported in this order.
DETECTORS = (
    # These say what happened.
    Row(crashes.stopped),
    Row(crashes.stopped_line),
    Row(crashes.plain_crash),
    Row(crashes.crash, unless=[crashes.plain_crash]),
    Row(wrong_results.example, unless=[crashes.plain_crash]),
    Row(wrong_results.no_example, unless=[crashes.stopped]),
    # These name the cause.
    Row(helpers.failing_helper),
    Row(helpers.failing_earlier_function, unless=[helpers.failing_helper]),
    Row(length_limit, unless=[crashes.stopped, helpers.failing_helper, wrong_results.no_example]),
    Row(kept_between_calls, unless=[crashes.stopped, helpers.failing_helper, helpers.failing_earlier_function]),
    Row(faulty_lines.known_mistakes, unless=_SETTLED),
    Row(wrong_results.one_mistake, unless=[faulty_lines.known_mistakes]),
    Row(
        wrong_results.several_mistakes,
        unless=[faulty_lines.known_mistakes, faulty_lines.mended_slips, facts.whole_cause],
    ),
    Row(wrong_results.own_examples),
    Row(endless.endless_loop),
    Row(endless.endless_recursion),
    Row(misfits.misfit_with_caller, unless=_MISTAKES),
    Row(misfits.misfit_result, unless=[*_MISTAKES, misfits.misfit_with_caller]),
    Row(misfits.plain_misfit),
    Row(misfits.misfit, unless=[misfits.plain_misfit]),
    Row(facts.whole_cause, unless=_KNOWN),
    Row(faulty_lines.mended_crash, unless=[*_SETTLED, misfits.misfit]),
    Row(faulty_lines.mended_slips, unless=_SETTLED),
    Row(facts.partial_causes, unless=[*_SETTLED, *_MISTAKES]),
    Row(wrong_results.relations, unless=_SETTLED),
    Row(usual_lines.usual_lines, unless=[*_SETTLED, faulty_lines.mended_slips]),
    Row(faulty_lines.unmended_mistakes, unless=_SETTLED),
    Row(faulty_lines.first_wrong_step, unless=[*_SETTLED, facts.partial_causes]),
    Row(facts.unread_parameters, unless=[*_SETTLED, *_MISTAKES, faulty_lines.mended_slips]),
    # These point at lines.
    Row(faulty_lines.put_off, unless=_SETTLED),
    Row(crashes.raising_line),
    Row(helpers.helper_line, unless=[crashes.raising_line]),
    # These give clues.
    Row(wrong_results.unknown_cause, unless=[*_EXPLAINED, faulty_lines.first_wrong_step]),
    Row(
        wrong_results.only_extremes,
        unless=[crashes.stopped, helpers.failing_helper, length_limit, kept_between_calls, *_MISTAKES],
    ),
    Row(wrong_results.loss_or_gradient, unless=_EXPLAINED),
    Row(wrong_results.some_shapes, unless=_EXPLAINED),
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
