"""Lists the finders of facts."""

import functools

from grader.diagnosis.facts import loops, storing, unused
from grader.diagnosis.facts.fact import Fact
from grader.diagnosis.trace import Trace

_FINDERS = (
    unused.thrown_away,
    loops.early_exit,
    unused.no_return,
    storing.lost_store,
    storing.rounding_store,
    loops.never_reset,
    loops.reused_name,
    storing.two_names,
    unused.hidden_parameter,
    unused.never_read,
    unused.overwritten,
)
_MAX_FACTS = 8


@functools.lru_cache(maxsize=4)
def facts_of(trace: Trace) -> list[Fact]:
    if not trace.is_complete:
        return []
    finders = (unused.thrown_away, loops.reused_name) if trace.answer.outcome.raised else _FINDERS
    return [fact for finder in finders for fact in finder(trace)][:_MAX_FACTS]
