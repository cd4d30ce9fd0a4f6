"""What could not be read is held for a person, and is never sent to an LMS as a zero."""

import io
import tarfile

import pytest

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def test_unread_work_is_held_until_an_override_settles_it(marks, source, sheet, zipped, table, queries, tmp_path):
    held = {
        "rar/work.rar": "Rar!",
        "torn/work.tar.gz": tarred({"hw.py": RIGHT})[:50],
        "utf16/hw.py": RIGHT.encode("utf-16"),
        "pdf/work.zip": zipped({"hw.pdf": "%PDF"}),
        "half/distances.py": L1,
        "half/optimization.docx": "",
        "part/distances.py": L1,
        "part/hw.ipynb": "{",
    }
    sent = {"zero/hw.py": WRONG, "zero/essay.pdf": "", "extra/hw.py": L1 + RIGHT, "extra/data.7z": ""}
    rows = marks(source(held | sent), only="gd_step,l1_distances")
    ids = {path.partition("/")[0] for path in held}
    assert {id for id, row in rows.items() if (row["status"], row["score"]) == ("held", "")} == ids
    assert {row["Student"]: row["basics"] for row in table("canvas.csv")[1:]} == {"extra": "20", "zero": "0"}
    assert all(f"{id}: Held out" in queries() for id in ids)
    assert "not final" in (tmp_path / "out" / "reports" / "rar.html").read_text("utf-8")

    sheet("id,exercise,score\nrar,,0\npart,gd_step,5\n", "out/overrides.csv")
    marks(only=None)
    assert {(row["Student"], row["basics"]) for row in table("canvas.csv")} >= {("rar", "0"), ("part", "15")}


def test_tars_and_files_that_notepad_renamed_are_read(marks, source, tmp_path):
    files = {
        "ada_401_9001_work.tar-1.gz": tarred({"./hw/optimization.py": RIGHT}),
        "bob_402_9002_optimization.py.txt": RIGHT,
        "cy_403_9003_work.tar.xz": tarred({"hw.py.txt": RIGHT}, "w:xz"),
    }
    (tmp_path / "late.tgz").write_bytes(tarred({"di_404_9004_hw.py": RIGHT}))
    (tmp_path / "eve.py.txt").write_text(RIGHT)
    rows = marks(source(files), "late.tgz", "eve.py.txt")
    assert {id: row["score"] for id, row in rows.items()} == dict.fromkeys(["401", "402", "403", "404", "eve"], "10")


@pytest.mark.parametrize("name", ["work.tar.gz", "optimization.py.txt"])
def test_grade_run_reads_them_too(results, tmp_path, name):
    (tmp_path / name).write_bytes(tarred({"hw.py": RIGHT}) if "tar" in name else RIGHT.encode())
    assert results(name, "gd_step")["gd_step"]["status"] == "passed"


def test_zeros_that_a_person_would_rescue_are_listed(marks, source, queries):
    slips = {
        "name": (RIGHT.replace("gd_step", "gd_stp"), "Did you mean gd_step?"),
        "colon": (RIGHT.replace(":", ""), "SyntaxError"),
        "package": ("def gd_step(W, dW, lr):\n    import torch\n", "torch"),
        "prints": (RIGHT.replace("return W - lr * dW", "print(W - lr * dW)"), "return"),
        "signature": (RIGHT.replace(", lr", ""), "Keep the parameters"),
        "waits": ("import time\ndef gd_step(*args):\n    time.sleep(9)\n", "still running"),
    }
    marks(source({"plain.py": WRONG, **{f"{id}.py": code for id, (code, _words) in slips.items()}}), "--timeout", 0.3)
    lines = queries().splitlines()
    for id, (_code, words) in slips.items():
        assert [line for line in lines if line.startswith(f"{id}: 0 for gd_step") and words in line], id
    assert "plain" not in queries()


def test_later_work_releases_a_mark_only_if_it_is_readable_and_whole(marks, source):
    marks(source({"ada/hw.rar": "Rar!", "bob/hw.rar": "Rar!", "eve/hw.py": WRONG}))
    rows = marks(source({"ada/hw.py": WRONG, "bob/notes.py": "x = 1", "eve/new.rar": "Rar!"}, called="late"))
    assert {id: row["status"] for id, row in rows.items()} == {"ada": "graded", "bob": "held", "eve": "held"}
