"""Measures how often answers that were written without sight of the grader are marked and explained rightly.

python -m benchmarks.diagnosis ANSWERS.toml [--statements FILE] [--only NAMES]

Whether a cause is true takes a reader. FILE gets each wrong answer's code, its label and all that is said of it.
"""

from __future__ import annotations

import argparse
import importlib
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import timing
from benchmarks.answer_files import asked_of, files_of, read_answers
from grader.pipeline import Grader
from grader.records import ExerciseResult
from grader.sandbox.processes import Sandbox

_ANSWERS_FOR_ONE_IMPORT = 10
BOTH, WRONG_LINE = "a faulty line among the first two, and a cause", "only a wrong line"


class Graded(NamedTuple):
    name: str
    answer: dict[str, Any]
    result: ExerciseResult
    seconds: float  # This is what explaining it added.

    @property
    def outcome(self) -> str:
        result = self.result
        if self.answer["right"]:
            return "right, and passed" if result.status == "passed" else "right, and failed"
        if result.status == "passed":
            return "wrong, and passed"
        has_cause = bool(result.mistakes or result.explanation)
        if {suspect.place.line for suspect in result.suspects[:2]} & set(self.answer.get("lines", ())):
            return BOTH if has_cause else "a faulty line, and no cause"
        if result.suspects:
            return WRONG_LINE
        return "a cause, and no line" if has_cause else "neither"


def graded(answers: Sequence[dict[str, Any]], imports: list[float]) -> Iterator[Graded]:
    """`import numpy` is timed in between, so that a busy moment slows both alike."""
    marked_at = []

    def note_time(_report: object) -> None:
        marked_at.append(time.perf_counter())

    with Sandbox() as sandbox:
        for count, (number, answer) in enumerate(sorted(enumerate(answers), key=lambda pair: pair[1]["course"])):
            course, exercises = asked_of(answer)
            report = Grader(course, sandbox, seed="benchmark").grade(files_of(answer), exercises, "", note_time)
            seconds = time.perf_counter() - marked_at[-1]
            yield Graded(answer.get("name", f"#{number}"), answer, report.exercises[0], seconds)
            if count % _ANSWERS_FOR_ONE_IMPORT == 0:
                imports.append(timing.median_seconds({"": timing.IMPORT_NUMPY}, rounds=1)[""])


def statements(one: Graded) -> Iterator[str]:
    answer, result = one.answer, one.result
    yield f"## {one.name} ({answer['exercise']}): {one.outcome}, in {one.seconds:.2f} s"
    code = answer.get("code") or next(iter(answer.get("files", {}).values()), "")
    for number, line in enumerate(code.splitlines(), start=1):
        if line.strip():
            yield f"{'*' if number in answer.get('lines', ()) else ' '}{number:3} {line}"
    yield f"LABEL: {answer.get('cause', '')}"
    yield from (f"SUMMARY: {line}" for line in result.summary.splitlines())
    for cause in result.causes:
        yield f"CAUSE [{cause.kind}]: {cause.message}"
        yield from (f"    line {suspect.place.line}: {suspect.reason}" for suspect in cause.suspects)
    yield from (f"NOTE [{note.id}]: {note.message}" for note in result.notes)
    yield ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--statements", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the names of the answers")
    options = parser.parse_args()
    started = time.perf_counter()
    importlib.import_module("grader.diagnosis.table")
    loading = time.perf_counter() - started  # A command pays for this each time, and this process only once.
    imports: list[float] = []
    answers = read_answers(options.answers)
    every = list(graded([one for one in answers if re.search(options.only, one.get("name", ""))], imports))
    for one in every:
        if one.outcome in ("right, and failed", "wrong, and passed"):
            print(f"{one.outcome}: {one.name} ({one.answer['exercise']}, {one.result.score} points)")
    wrong = [one for one in every if not one.answer["right"]]
    for group in ([one for one in every if one.answer["right"]], wrong):
        for outcome, count in Counter(one.outcome for one in group).most_common():
            print(f"{outcome}: {count} of {len(group)} ({count / len(group):.1%})")
    if ratios := [(one.seconds + loading) / statistics.median(imports) for one in wrong]:
        timing.show("explaining, as a multiple of import numpy, median", statistics.median(ratios), 2)
        timing.show("explaining, as a multiple of import numpy, worst", max(ratios), 10)
    if options.statements:
        options.statements.write_text("\n".join(line for one in wrong for line in statements(one)), encoding="utf-8")


if __name__ == "__main__":
    main()
