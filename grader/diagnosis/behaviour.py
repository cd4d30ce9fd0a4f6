"""Sums up how a function goes wrong, so that a class's students can be grouped by it whatever their code looks like."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.values.plain import as_numbers
from grader.values.show import brief

# It is irrational, so that no round number falls on the edge between two steps, where a last digit would tip it.
_STEPS = 1e5 * math.pi
_MAX_TEXT = 2000


def behaviour(evidence: Evidence) -> Iterator[Finding]:
    """Hash the wrong parts of the answers to the hidden cases, which a class has in common."""
    if evidence.combination or not evidence.has_wrong_answers:
        return
    digest = hashlib.sha256()
    for position, (_case, outcome, parts, flaws) in enumerate(evidence.hidden_run.answers):
        for part in flaws:
            result = outcome.raised.kind if outcome.raised else parts.get(part, outcome.value)
            digest.update(repr((position, part)).encode() + _rounded(result))
    yield Finding(behaviour=digest.hexdigest()[:20])


def _rounded(value: Any) -> bytes:
    """Round away what the order of a sum can change."""
    numbers = as_numbers(value)
    if numbers is None or np.iscomplexobj(numbers):
        return brief(value, _MAX_TEXT).encode(errors="backslashreplace")
    steps = np.round(np.arcsinh(np.asarray(numbers, float)) * _STEPS) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    return repr(numbers.shape).encode() + np.asarray(np.nan_to_num(steps, nan=0.5)).tobytes()
