"""Fits the weights of grader/diagnosis/suspicion.py to answers whose faulty lines are labelled, and prints them.

python -m benchmarks.suspicion ANSWERS.toml...

The model is a softmax over each answer's statements, and the fit maximises the chance that it gives the faulty ones.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.answer_files import asked_of, files_of, read_answers
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.substitution import first_substitution
from grader.diagnosis.suspicion import WEIGHTS, ranked
from grader.pipeline import Grader
from grader.sandbox.processes import Sandbox
from grader.values.plain import Array

_STEPS = 1000


def samples(answer: Mapping[str, Any], sandbox: Sandbox) -> Iterator[tuple[Array, Array]]:
    """Yields the signs of each statement, and whether it is faulty."""
    found = []

    def gather(evidence: Evidence) -> None:
        if evidence.hidden_run.stop or not (matching := evidence.matching):
            return
        parts = list(matching.trace.answer.flaws)
        message = " ".join(one.message for one in evidence.combination.mistakes) if evidence.combination else ""
        substitution = first_substitution(evidence.public, matching, parts)
        found.extend(ranked(matching, parts, message, substitution and substitution.step))

    course, exercises = asked_of(answer)
    Grader(course, sandbox, "benchmark").grade(files_of(answer), exercises, "", find_lines=False, on_evidence=gather)
    is_faulty = np.array([one.step.path == "answer.py" and one.step.line in answer["lines"] for one in found])
    if is_faulty.any():
        yield np.array([[sign in one.signs for sign in WEIGHTS] for one in found], dtype=float), is_faulty


def fit(every: list[tuple[Array, Array]]) -> Array:
    weights = np.zeros(len(WEIGHTS))
    for _step in range(_STEPS):
        slope = -weights  # This keeps a rare sign from getting a large weight.
        for signs, is_faulty in every:
            odds = np.exp(signs @ weights)
            slope += (odds * is_faulty / odds[is_faulty].sum() - odds / odds.sum()) @ signs
        weights = weights + slope / len(every)
    return weights


def main() -> None:
    answers = [answer for path in sys.argv[1:] for answer in read_answers(Path(path)) if not answer["right"]]
    with Sandbox() as sandbox:
        every = [sample for answer in answers for sample in samples(answer, sandbox)]
    for weight, sign in sorted(zip(fit(every), WEIGHTS, strict=True), reverse=True):
        print(f'    "{sign}": {weight:.1f},')


if __name__ == "__main__":
    main()
