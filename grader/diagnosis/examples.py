"""Finds a small public input that the code gets wrong."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Sequence

from grader.authoring import Exercise, Mistake
from grader.diagnosis.catalogue import MistakeCombination, parts_spoilt
from grader.diagnosis.shrink import shrink
from grader.grading.cases import PUBLIC_SEED, Case, cases_for
from grader.grading.student_function import CaseResult, StudentFunction
from grader.values.plain import size_of

MAX_STEPS = 300_000  # code may loop for ever on an input that we made up


def known_failure(public: StudentFunction, combination: MistakeCombination) -> CaseResult | None:
    """A known mistake can be shrunk without the worker, and just once for a whole class."""
    case = smallest_for(public.exercise, combination)
    answers = public.answer([case], max_steps=MAX_STEPS)[0] if case else []
    return next((answer for answer in answers if answer.flaws), None)


def failure_by(public: StudentFunction, combination: MistakeCombination, mistake: Mistake) -> CaseResult | None:
    """Returns the student's answer to a small input, with only the flaw that this one of their mistakes causes."""
    case, part = _smallest_showing(public.exercise, combination, mistake)
    answers = public.answer([case], max_steps=MAX_STEPS)[0] if case else []
    return next((one._replace(flaws={part: one.flaws[part]}) for one in answers if part in one.flaws), None)


@functools.lru_cache(maxsize=1024)
def _smallest_showing(exercise: Exercise, combination: MistakeCombination, mistake: Mistake) -> tuple[Case | None, str]:
    rest = combination.without(exercise, mistake)

    def shown(case: Case) -> list[tuple[bool, str]]:
        """Lists the parts that it spoils, each with whether another mistake does too."""
        others = rest.answer(exercise, case).flaws if rest else {}
        return [(part in others, part) for part in parts_spoilt(exercise, combination, mistake, case)]

    found = [(way, case) for case in cases_for(exercise, PUBLIC_SEED).all for way in shown(case)]
    if not found:
        return None, ""
    way, start = min(found, key=lambda pair: (pair[0][0], size_of(pair[1].args)))
    return shrink(exercise, start, lambda cases: next((case for case in cases if way in shown(case)), None)), way[1]


def smallest_failure(public: StudentFunction, answers: Sequence[CaseResult]) -> CaseResult | None:
    """`answers` are the student's, on the public cases."""
    failures = [answer for answer in answers if answer.flaws]
    if not failures:
        return None
    best = min(with_usual_crash(failures), key=preference)
    manner = manner_of(best)
    gave_up = False

    def first_failing(cases: Sequence[Case]) -> Case | None:
        nonlocal best, gave_up
        if gave_up:
            return None
        tried, stop = public.answer(cases, max_steps=MAX_STEPS)
        gave_up = stop is not None
        found = next((answer for answer in tried if manner_of(answer) == manner), None)
        best = found or best
        return found and found.case

    shrink(public.exercise, best.case, first_failing)
    return best


@functools.lru_cache(maxsize=1024)
def smallest_for(exercise: Exercise, combination: MistakeCombination) -> Case | None:
    answers = [combination.answer(exercise, case) for case in cases_for(exercise, PUBLIC_SEED).all]
    start = min((answer for answer in answers if answer.flaws), key=preference, default=None)
    if start is None:
        return None
    manner = manner_of(start)
    return shrink(
        exercise,
        start.case,
        lambda cases: next((c for c in cases if manner_of(combination.answer(exercise, c)) == manner), None),
    )


def with_usual_crash(answers: Sequence[CaseResult]) -> Sequence[CaseResult]:
    """Keeps only the commonest crash, if there is any. An input with one row may crash in a way that says less."""
    crashes = Counter(manner_of(answer) for answer in answers if answer.outcome.raised and answer.flaws)
    return [one for one in answers if manner_of(one) == crashes.most_common(1)[0][0]] if crashes else answers


def preference(answer: CaseResult) -> tuple[bool, int, bool, int]:
    """A crash first; then the earliest part, since a gradient can be no better than its loss."""
    part, flaw = next(iter(answer.flaws.items()))
    size = size_of(answer.case.args)
    return flaw != "raised", list(answer.case.expected).index(part), flaw != "shape", size


def manner_of(answer: CaseResult) -> object:
    """What has to stay the same for a smaller input to show the same fault."""
    if raised := answer.outcome.raised:
        return raised.kind, raised.frames[-1:], tuple(re.findall("[a-z]{3,}", raised.message)[:3])
    return next(iter(answer.flaws.items()), None)
