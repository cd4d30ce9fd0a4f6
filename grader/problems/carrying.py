"""Carries an error forward: works out what a student's own earlier answers lead to, and whether that took any work.

The practice page has the same rules in `formats/templates/marking.js`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from grader.authoring.problems.parts import LABELS, Part, Values
from grader.problems.arithmetic import Unreadable, evaluate

Answers = Sequence[Values | None]  # It has a place for each part, with None for what is blank or unreadable.
_SOURCE = re.compile("@([a-z])")
_IDLE = {0, 1, -1}  # These leave no arithmetic to do.


def sources(part: Part) -> list[str]:
    """Gives the labels of the parts that this one builds on."""
    return sorted(set(_SOURCE.findall(" ".join(part.follows)))) if part.follows else []


def follow(part: Part, earlier: Mapping[str, Values]) -> Values | None:
    """Gives the answer that these earlier answers lead to, if they lead to one."""
    variables = {f"@{label}{i}": value for label, values in earlier.items() for i, value in enumerate(values, 1)}
    variables |= {f"@{label}": values[0] for label, values in earlier.items()}
    try:
        return tuple(evaluate(formula, variables) for formula in part.follows)
    except Unreadable:  # It may have taken the logarithm of a probability of 0.
        return None


def what_follows(part: Part, parts: Sequence[Part], answers: Answers) -> list[Values]:
    """A student goes on either from what they wrote, or from the unrounded numbers behind it."""
    written, unrounded = {}, {}
    for label in sources(part):
        source = parts[LABELS.index(label)]
        written[label] = values = answers[LABELS.index(label)] or source.answer
        known = chain([source.answer], (slip.values for slip in source.slips))
        unrounded[label] = next((exact for exact in known if source.matches(values, exact)), values)
    readings = [written] if written == unrounded else [written, unrounded]
    return [result for earlier in readings if earlier and (result := follow(part, earlier))]


def took_work(part: Part, given: Values, parts: Sequence[Part], answers: Answers) -> bool:
    """Tells whether an answer that follows from the student's earlier ones needed the work that the part asks for.

    It did not if there were no real numbers to work on, or if the result is only 0 or a copy.
    """
    if _is_one_answer_throughout(parts, answers):
        return False
    inputs = []
    for label, place in set(re.findall(r"@([a-z])(\d*)", " ".join(part.follows))):
        source = parts[LABELS.index(label)]
        values = answers[LABELS.index(label)] or source.answer
        if _is_near_miss(source, values) and given != values:
            return True
        inputs.append(values[int(place or 1) - 1])
    numbers = set(inputs) - _IDLE
    if not numbers or (len(inputs) > 2 and len(set(inputs)) == 1):
        return False
    if part.precision is None:
        return len(inputs) == 1 or len(set(inputs)) > 1  # A tie leaves nothing to choose between.
    # Among three different numbers or more, a result that equals one of them is chance.
    free = [0, *inputs] if len(numbers) < 3 else [0]
    return not all(any(part.precision.accepts(value, number) for number in free) for value in given)


def _is_one_answer_throughout(parts: Sequence[Part], answers: Answers) -> bool:
    """Tells whether the problem is answered by repeating one number and one letter."""
    answered = [(part, values) for part, values in zip(parts, answers, strict=False) if values]
    letters = {part.place(values) for part, values in answered if part.options}
    numbers = [value for part, values in answered if not part.options for value in values]
    return len(letters) <= 1 and len(set(numbers)) <= 1 and len(numbers) != 1


def _is_near_miss(source: Part, values: Values) -> bool:
    """Tells whether an answer is wrong, yet not made to be easy: a word, or a vector that is a slip or half right."""
    if source.matches(values, source.answer):
        return False
    if source.precision is None:
        return True
    right = sum(map(source.precision.accepts, values, source.answer))
    return len(set(values)) > 1 and (2 * right >= len(values) or source.slip(values) is not None)
