"""How many copies `grade class` lists as similar pairs, how many honest pairs, and what that costs.

With the light and the heavy disguises, the comparison was tuned on seed 0 of students.py. No figure here uses it.
"""

from __future__ import annotations

import csv
import random
import subprocess
import sys
import tempfile
import time
from array import array
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path

from benchmarks.answer_files import read_answers
from benchmarks.disguises import HEAVY, LIGHT, UNSEEN, disguised
from benchmarks.students import honest_class
from benchmarks.timing import GRADE
from grader.catalog.loading import load_course
from grader.classroom.similar.answers import FunctionAnswers
from grader.classroom.similar.neighbours import Pair
from grader.classroom.similar.pairs import Comparison
from grader.submissions.source import from_python
from grader.submissions.submission import Files
from grader.submissions.syntax import syntax_error

HandIn = Mapping[str, str]
"""It has a whole file for each exercise."""

_COURSE = load_course("basics")
_CORE = _COURSE.groups["core"]
_READER = FunctionAnswers(_COURSE, _COURSE.exercises)
_DISGUISES = {"light": LIGHT, "heavy": HEAVY, "unseen": UNSEEN}


@cache
def _features(id: str, code: str) -> array[int]:
    answer = _READER.of_student(Files([from_python("answer.py", code.encode())]), {id: "answer.py"})[id]
    return answer.numbers if answer else array("Q")


@cache
def _public(id: str) -> set[int]:
    return {feature for answer in _READER.public(id) if answer for feature in answer.numbers}


def listed_pairs(handins: Sequence[HandIn]) -> set[Pair]:
    """Compares by structure alone, which needs no grading."""
    comparison = Comparison()
    for who, handin in enumerate(handins):
        for id, code in handin.items():
            comparison.add(who, id, _features(id, code))
    return {one.pair for one in comparison.pairs(_public)}


def generated(count: int, seed: int, ids: Collection[str] = _CORE) -> list[HandIn]:
    students = honest_class(count, seed)
    return [{id: f"import numpy as np\n{student.functions[id]}" for id in ids} for student in students]


def assembled(count: int, seed: int) -> list[HandIn]:
    """Deals out the answers that were written to test diagnosis, to all 43 exercises. Each goes to one student."""
    rng, handins = random.Random(seed), [dict[str, str]() for _student in range(count)]
    for id, codes in _written().items():
        for handin, code in zip(rng.sample(handins, count), rng.sample(codes, len(codes)), strict=False):
            handin[id] = code
    return list(handins)


@cache
def _written() -> dict[str, list[str]]:
    codes = defaultdict(list)
    for path in sorted(Path(__file__).with_name("answers").rglob("*.toml")):
        for answer in read_answers(path):
            if answer["course"] == "basics" and not syntax_error(answer.get("code", "?")):
                codes[answer["exercise"]].append(answer["code"])
    return codes


def found(classes: Sequence[Sequence[HandIn]], copied: int, disguise: str, ring: int = 2) -> str:
    """Turns a ring in every 25 students into copiers of `copied` exercises, and counts the rings' pairs that show."""
    rng, hits, planted = random.Random(0), 0, 0
    for honest in classes:
        handins, wanted = list(honest), set[Pair]()
        for first in range(0, len(handins) - ring + 1, 25):
            ids = rng.sample(sorted(handins[first]), min(copied, len(handins[first])))
            for who in range(first + 1, first + ring):
                copies = {id: disguised(handins[first][id], _DISGUISES[disguise], rng) for id in ids}
                handins[who] = {**handins[who], **copies}
            wanted.update(combinations(range(first, first + ring), 2))
        hits, planted = hits + len(wanted & listed_pairs(handins)), planted + len(wanted)
    return f"{hits}/{planted}"


def report(name: str, classes: Sequence[Sequence[HandIn]], part: int) -> None:
    honest = [len(listed_pairs(handins)) for handins in classes]
    print(f"{name}: honest pairs listed in {len(classes)} classes: {sum(honest)}, at most {max(honest)}")
    for what, copied, ring in (("all", 99, 2), (part, part, 2), ("all, ring of 3", 99, 3), ("all, ring of 5", 99, 5)):
        counts = (f"{disguise} {found(classes, copied, disguise, ring)}" for disguise in _DISGUISES)
        print(f"    copied {what}:", ", ".join(counts), flush=True)


def by_command(count: int, seed: int) -> None:
    """Grades an honest class, so that shared mistakes count too."""
    with tempfile.TemporaryDirectory() as name:
        source, output = Path(name, "class"), Path(name, "out")
        source.mkdir()
        for number, student in enumerate(honest_class(count, seed)):
            (source / f"{number}.py").write_text(student.code)
        command = [GRADE, "class", str(source), "--output", str(output), "--only", "core", "--no-find-lines"]
        subprocess.run(command, check=True, capture_output=True)
        with open(output / "similar.csv", encoding="utf-8-sig") as file:
            strengths = [row["strength"] for row in csv.DictReader(file)]
    print(f"grade class on {count} honest students lists {len(strengths)} pairs, of strength {', '.join(strengths)}")


def cost(count: int) -> None:
    handins = generated(count, seed=9)
    _features.cache_clear()
    started = time.process_time()
    honest = len(listed_pairs(handins))
    print(f"{count} students: {1000 * (time.process_time() - started) / count:.1f} ms each, {honest} honest pairs")
    print("    copied all:", ", ".join(f"{name} {found([handins], 99, name)}" for name in _DISGUISES))


def main() -> None:
    for size, classes in ((6, 30), (30, 10), (500, 2)):
        report(f"{size} students", [generated(size, seed) for seed in range(1, classes + 1)], part=3)
    report("30 students, softmax_loss alone", [generated(30, seed, ["softmax_loss"]) for seed in range(1, 11)], part=1)
    report("10 students, 43 exercises", [assembled(10, seed) for seed in range(5)], part=5)
    print("500 students, gd_step alone:", len(listed_pairs(generated(500, 1, ["gd_step"]))), "honest pairs")
    if "--quick" not in sys.argv:
        by_command(500, seed=3)
        cost(500)
        cost(5000)


if __name__ == "__main__":
    main()
