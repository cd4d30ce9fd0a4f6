import json
import os
import shutil

from grader.catalog.dependencies import files_used

SPREAD_OUT = [
    (
        "\n\ndef squared_hinge(scores, y, *",
        """
import sys
HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "shared"))
import common, library.part
from maths import delta as _delta
SCALE = float((HERE.parent / "shared" / "scale.txt").read_text())


def lazy_mistake(scores, y):
    import wrong
    return scores[:, 0] * float((HERE / "wrong.txt").read_text())


def squared_hinge(scores, y, *""",
    ),
    ("def batches(rng):", "def batches(rng):\n    import lazy\n    np.loadtxt(HERE / f'sets/{rng.integers(40)}.txt')"),
    ("    mistakes=[", '    mistakes=[Mistake("lazy", "Wrong.", lazy_mistake),'),
]


def test_all_that_a_course_imports_or_reads_is_found_and_nothing_else(course, tmp_path, monkeypatch):
    folder = course("timeout = 3", SPREAD_OUT)
    inside = ["maths/delta.py", "lazy.py", "wrong.py", "wrong.txt", "exercises/data/given.csv"]
    inside += [f"sets/{number}.txt" for number in range(40)]
    others = ["ada.py", "marks/gradebook.csv", "data/roster.csv", "../shared/unused.py"]
    for name in (*inside, *others, "../shared/common.py", "../shared/scale.txt", "../path/library/part.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "path"))
    used = files_used(str(folder))
    expected = {*inside, "course.py", "course.toml", "exercises/hinge.py", "library/part.py"}
    assert set(used) == expected | {"../common.py", "../scale.txt"}
    assert used["../scale.txt"] == tmp_path / "shared" / "scale.txt"
    for name in ("mine", "shared"):
        shutil.move(tmp_path / name, tmp_path / "moved" / name)
    assert list(files_used(str(tmp_path / "moved" / "mine"))) == list(used)
    assert files_used("basics") == {}


def test_an_edit_of_the_same_size_in_the_same_second_counts(grade, course, answer, write):
    folder = course(None, [("power=2, delta=1):", "power=2, delta=1):\n    from maths import power")])
    scores = []
    for power in (3, 2):
        (folder / "maths.py").write_text(f"power = {power}")
        os.utime(folder / "maths.py", (1e9, 1e9))
        done = grade("run", write(answer), "--course", folder, "--format", "json", env={"PYTHONDONTWRITEBYTECODE": ""})
        scores.append(json.loads(done.stdout)["score"])
    assert scores == [0, 10]
