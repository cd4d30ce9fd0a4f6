"""How often answers that were written without sight of the grader are marked and explained rightly.

python -m benchmarks.diagnosis benchmarks/answers/held_out.toml [--verbose]
"""

from __future__ import annotations

import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.answer_files import files_of
from grader.catalog.loading import load_course
from grader.catalog.selection import one_exercise
from grader.pipeline import Grader
from grader.records import ExerciseResult
from grader.sandbox.processes import Sandbox
from grader.storage import toml


def outcome(answer: dict[str, Any], result: ExerciseResult) -> str:
    if answer["right"]:
        return "right, passed" if result.status == "passed" else "right, FAILED"
    if result.status == "passed":
        return "wrong, PASSED"
    named = {mistake.id for mistake in result.mistakes}
    # The writers knew only the ids of a fixed list. `also_true` has other ids, which were judged afterwards.
    if not named <= {*answer.get("mistakes", ()), *answer.get("also_true", ())}:
        return "wrong, MISNAMED"
    if named:
        return "wrong, named"
    if {suspect.place.line for suspect in result.suspects} & set(answer.get("lines", ())):
        return "wrong, located"
    return "wrong, other line" if result.suspects else "wrong, unexplained"


def main() -> None:
    answers = toml.read(Path(sys.argv[1]))["answer"]
    counts: Counter[str] = Counter()
    seconds = []
    with Sandbox() as sandbox:
        for number, answer in sorted(enumerate(answers), key=lambda pair: pair[1]["course"]):
            course = load_course(answer["course"])
            files = files_of(answer)
            grader = Grader(course, sandbox, seed="benchmark")
            started = time.perf_counter()
            result = grader.grade(files, [one_exercise(course, answer["exercise"])], "").exercises[0]
            seconds += [time.perf_counter() - started] * (not answer["right"])
            counts[kind := outcome(answer, result)] += 1
            if kind in ("right, FAILED", "wrong, PASSED"):
                print(f"{kind}: {answer.get('name', f'#{number}')} ({answer['exercise']}, {result.score} points)")
            elif "--verbose" in sys.argv and kind not in ("right, passed", "wrong, named", "wrong, located"):
                found = [m.id for m in result.mistakes], [s.place.line for s in result.suspects]
                print(f"#{number} {kind}: {answer['exercise']} {found} for {answer['mistakes']} {answer['lines']}")
                print(f"    {answer['cause']}")
    for kind, count in sorted(counts.items()):
        of = sum(n for other, n in counts.items() if other[:5] == kind[:5])
        print(f"{kind}: {count} of {of} ({count / of:.1%})")
    if seconds:
        print(f"seconds for a wrong answer: median {statistics.median(seconds):.2f}, slowest {max(seconds):.2f}")


if __name__ == "__main__":
    main()
