import csv
import json
import random
import re
import subprocess

import pytest

from benchmarks.answer_files import notebook
from benchmarks.disguises import HEAVY, LIGHT, disguised
from benchmarks.students import student

ONLY = "knn_predict,svm_loss,softmax_loss"
MARKUP = "<script>alert(1)</script>"


def code_of(number):
    return student(6 * number, seed=0).code  # Every sixth student is right.


def copy_of(number, disguise=LIGHT):
    return disguised(code_of(number), disguise, random.Random(number))


def pairs_in(folder):
    with open(folder / "similar.csv", encoding="utf-8-sig", newline="") as file:
        return [{row["id_a"], row["id_b"]} for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def record(command, root, tmp_path_factory):
    """Grades a Gradescope download, deletes it, and adds a late copy. Gives the folder, and what the runs printed."""
    home = tmp_path_factory.mktemp("similar")
    solution = "\n".join((root / "solutions" / name).read_text() for name in ("svm.py", "softmax.py"))
    in_cells = notebook(copy_of(0, HEAVY).split("\n\n"))
    handins = {
        "ada": {"answer.py": code_of(0).replace("reg):\n", f"reg):\n    # {MARKUP}\n")},
        "ben": {"mine.ipynb": in_cells},
        "cy dee": {"answer.py": code_of(1)},
        "eve": {"answer.py": solution},
        "fay": {"answer.py": disguised(solution, LIGHT, random.Random(0))},
        "gus": {"answer.py": code_of(2)},
        "hal": {"answer.py": code_of(3) + "# padding\n" * 30_000},
    }
    metadata = {}
    for names, files in handins.items():
        folder = home / "download" / f"submission_{len(metadata)}"
        metadata[folder.name] = {":submitters": [{":sid": name, ":name": name} for name in names.split()]}
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / name).write_text(text)
    (home / "download/submission_metadata.yml").write_text(json.dumps(metadata))
    (home / "late").mkdir()
    (home / "late/ivy.py").write_text(copy_of(2))

    def run(source):
        arguments = [command, "class", source, "--output", "out", "--only", ONLY, "--lang", "en", "--no-find-lines"]
        return subprocess.run(arguments, cwd=home, check=True, capture_output=True, encoding="utf-8").stdout

    run("download")
    first = pairs_in(home / "out")
    (home / "download").rename(home / "gone")
    with open(home / "out/similar.csv", "a") as file:
        file.write("Spoke to them\n")
    return home / "out", first, run("late")


def test_a_disguised_copy_is_listed_but_neither_a_group_nor_those_who_have_the_solution(record):
    _out, first, _printed = record
    assert first == [{"ada", "ben"}]


def test_later_work_is_compared_with_a_download_that_is_gone(record):
    out, _first, printed = record
    assert sorted(map(sorted, pairs_in(out))) == [["ada", "ben"], ["gus", "ivy"]]
    assert "Pairs whose work is unusually alike: 2" in printed


def test_notes_in_the_sheet_are_kept(record):
    out, _first, _printed = record
    assert "Spoke to them" in (out / "similar-edited-1.csv").read_text("utf-8")
    assert "similar-edited-1.csv" in (out / "to-check.csv").read_text("utf-8")


def test_the_page_shows_both_answers_as_text_and_says_what_it_could_not_read(record):
    page = (record[0] / "similar.html").read_text("utf-8")
    assert "# &lt;script&gt;alert(1)" in page and MARKUP not in page
    assert "mine.ipynb, cell" in page and 'class="line shared"' in page
    assert "<p>hal: knn_predict, svm_loss, softmax_loss</p>" in page


def test_no_mark_changes_and_no_student_is_told(record):
    out, _first, _printed = record
    with open(out / "gradebook.csv", encoding="utf-8-sig", newline="") as file:
        scores = {row["id"]: row["score"] for row in csv.DictReader(file)}
    assert [scores[id] for id in ("ada", "ben", "gus", "ivy")] == ["30"] * 4
    assert not re.search(r"(?i)similar|alike|\bben\b", (out / "reports/ada.html").read_text("utf-8"))
