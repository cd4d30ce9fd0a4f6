"""This detector finds code that gets an input right by itself, and wrong among other calls."""

from __future__ import annotations

from collections.abc import Iterator

from grader.diagnosis import line_search
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.language import _


def kept_between_calls(evidence: Evidence) -> Iterator[Finding]:
    """Any edit that defeats a cache mends such code. So an edit gives the line, but its kind would mislead."""
    if not all(answer.case.among for answer in evidence.hidden_run.answers if answer.flaws):
        return
    failing = [answer.case._replace(among=()) for answer in evidence.public_answers if answer.flaws]
    evidence.public.slot.reset()
    alone, _stop = evidence.public.answer(failing)
    if alone and not any(answer.flaws for answer in alone):
        yield Finding(
            explanation=_(
                "It is right in a single call, and wrong among other calls. Look at what is kept between calls: "
                "a stored value that goes stale, or a result that a later call changes."
            ),
            kind="kept_between_calls",
            heading=_("It keeps something between calls"),
            suspects=[mend.suspects[0] for mend in line_search.mends(evidence)],
            awaits_search=not evidence.find_lines,
        )
