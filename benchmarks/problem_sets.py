"""How long 300 papers of 10 problems take to set as HTML and to mark, and how the time grows with one kind's count."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from random import Random

from benchmarks.timing import GRADE, IMPORT_NUMPY, as_installed, median_seconds, show
from grader.authoring.problems.parts import Part
from grader.problems import answer_files, record
from grader.storage import spreadsheets

_STUDENTS = 300
# Among the costliest kinds to draw, with every kind that has a picture.
_KINDS = (
    "norms,distances,knn-vote,cross-validation,decision-boundary,regression-step,svm-table,svm-gradient,"
    "softmax-loss,backprop-graph"
)
_SHARE_RIGHT = 0.7
_FEW, _MANY = 5, 40
# Each set is drawn afresh, and each marking starts with no record of an earlier one.
_OUTPUTS = (
    "typed",
    "choices",
    "few",
    "many",
    *(f"{exam}/{name}" for exam in ("sheet", "online") for name in ("marks", "private")),
)


def _answer(part: Part, rng: Random) -> str:
    is_right = rng.random() < _SHARE_RIGHT
    if part.options or not part.precision:
        return part.letter(part.answer if is_right else (rng.choice(part.options).value,))
    wrong = rng.choice(part.slips).values if part.slips else tuple(value + 1 for value in part.answer)
    return "; ".join(map(part.precision.text, part.answer if is_right else wrong))


def _sit(folder: Path) -> None:
    """Gives the set in sheet/ a filled-in sheet, and a copy in online/ the same answers as a Canvas download."""
    shutil.copytree(folder / "sheet", folder / "online")
    exam, rng = record.load(folder / "sheet" / record.NAME), Random(0)
    rows = [["id", *exam.papers[0].part_names]]
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, paper in enumerate(exam.papers):
            typed = [_answer(part, rng) for part in paper.parts]
            rows.append([paper.id, *typed])
            file = answer_files.blank(exam, paper) | {"answers": dict(zip(paper.part_names, typed, strict=True))}
            download.writestr(f"student{number}_{4000 + number}_{90000 + number}_answers.json", json.dumps(file))
    (folder / "sheet" / "responses.csv").write_bytes(spreadsheets.write(rows))


def main() -> None:
    as_installed()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        roster = "id,name\n" + "".join(f"{number:05},Student {number}\n" for number in range(_STUDENTS))
        (folder / "roster.csv").write_text(roster, encoding="utf-8")
        exam = [GRADE, "problemset", "--roster", "roster.csv", "--problems", _KINDS, "--seed", "1", "--output"]
        subprocess.run([*exam, "sheet"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        _sit(folder)
        one_kind = [GRADE, "problemset", "--variants", "10", "--seed", "1", "--problems"]
        commands = {
            "numpy": IMPORT_NUMPY,
            "typed": [*exam, "typed"],
            "choices": [*exam, "choices", "--choices"],
            "sheet": [GRADE, "mark", "sheet"],
            "online": [GRADE, "mark", "online", "download.zip"],
            "few": [*one_kind, ",".join(["svm-table"] * _FEW), "--output", "few"],
            "many": [*one_kind, ",".join(["svm-table"] * _MANY), "--output", "many"],
        }
        seconds = median_seconds(commands, rounds=3, cwd=folder, remove=_OUTPUTS)
    print(f"import numpy: {seconds['numpy']:.3f} s")
    for command, words, target in (
        ("typed", "set with typed answers", 75),
        ("choices", "set as multiple choice", 75),
        ("sheet", "marked from the sheet", 15),
        ("online", "marked from a download", 15),
    ):
        show(f"{_STUDENTS} papers {words} ({seconds[command]:.1f} s)", seconds[command] / seconds["numpy"], target)
    words = f"10 papers with {_MANY} problems of one kind ({seconds['many']:.1f} s), against {_FEW}"
    show(words, seconds["many"] / seconds["few"], _MANY / _FEW)


if __name__ == "__main__":
    main()
