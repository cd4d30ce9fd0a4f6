"""Files as people save and hand them in."""

import json
import zipfile

import pytest

STEP = "# 梯度下降\ndef gd_step(W, dW, lr):\n    return W - lr * dW  # 沿负梯度方向\n"


@pytest.mark.parametrize(
    "data",
    [
        STEP.encode(),
        STEP.replace("\n", "\r\n").encode("utf-8-sig"),
        STEP.replace("\n", "\r").encode(),
        STEP.encode("gbk"),
        ("# -*- coding: gbk -*-\n" + STEP).encode("gbk"),
        STEP.replace("    ", "\t").rstrip().encode(),
        ("# a form feed \f and a line separator \u2028 in a comment\n" + STEP).encode(),
    ],
    ids=["utf-8", "windows", "old mac", "gbk", "declared gbk", "tabs", "odd breaks"],
)
def test_encodings_and_line_ends(judge, tmp_path, data):
    (path := tmp_path / "作业 1.py").write_bytes(data)
    assert judge(path, "gd_step").status == "passed"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.py", STEP.encode("utf-16"), "UTF-8"),
        ("a.py", b"# coding: nonsense\n", "encoding"),
        ("a.py", b"#" * (2**20 + 1), "the limit is 1 MB"),
        ("a.ipynb", b"{not json", "not a notebook"),
        ("a.ipynb", b'{"cells": [1]}', "not a notebook"),
        ("a.ipynb", b"[" * 200_000, "not a notebook"),
        ("a.zip", b"PK but no more", "not a sound zip"),
        ("a.docx", b"", "not a .py file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(grade, tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    done = grade("run", name, "--format", "json")
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_a_zip_is_read_without_its_litter(judge, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "work.zip", "w") as archive:
        archive.writestr("__MACOSX/work/optimization.py", b"\0\5")
        archive.writestr("work/.ipynb_checkpoints/optimization.py", "def gd_step(W, dW, lr): return W")
        archive.writestr("work/a draft.py", "def gd_step(W, dW, lr): return W")
        archive.writestr("work\\src\\optimization.py", STEP)
    result = judge(path, "gd_step")
    assert (result.status, result.file) == ("passed", "work/src/optimization.py")


def test_a_huge_file_in_a_zip_costs_only_its_own_exercises(judge, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "work.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("distances.py", b" " * 50_000_000)
        archive.writestr("optimization.py", STEP)
    results = judge(path, "l1_distances,gd_step")
    assert "too large" in results["l1_distances"].summary
    assert results["gd_step"].status == "passed"


def test_too_many_files_are_refused(grade, tmp_path):
    for number in range(501):
        (tmp_path / f"{number}.py").touch()
    done = grade("run", ".")
    assert done.returncode == 2
    assert "too much" in done.stderr


@pytest.mark.posix
def test_a_link_out_of_the_folder_is_not_followed(judge, tmp_path, root):
    (tmp_path / "optimization.py").symlink_to(root / "solutions" / "optimization.py")
    assert judge(tmp_path, "gd_step").status == "missing"


def notebook(path, *cells):
    entries = [{"cell_type": "markdown", "source": ["def gd_step(): in prose"]}]
    plot = {"output_type": "display_data", "data": {"image/png": "A" * 2_000_000}}
    entries += [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": [plot]} for cell in cells]
    path.write_text(json.dumps({"cells": entries, "nbformat": 4}))
    return path


def test_a_notebook_grades_like_a_file(judge, tmp_path):
    path = notebook(
        tmp_path / "work.ipynb",
        "%matplotlib inline\n!pip install \\\n  numpy\nimport numpy as np, matplotlib.pyplot as plt\nfiles = !ls\nnp.sum?",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "%%bash\ndef gd_step() { echo; }",
        "def gd_step(W, dW, lr):\n    return W + lr * dW",
        "  ONE = (7\n  % 2)",
        "%%time\ndef gd_step(W, dW, lr):\n    return np.subtract(W, ONE * lr * dW)",
        "for i in range(3):\n    !echo $i\nplt.plot(gd_step(1, 2, 3))\nthis cell is unfinished (",
    )
    assert judge(path, "gd_step").status == "passed"


def test_errors_in_a_notebook_are_given_by_cell_and_line(grade, tmp_path):
    path = notebook(
        tmp_path / "work.ipynb", "import numpy as np\n", "%time 1\ndef gd_step(W, dW, lr):\n    return W - rate"
    )
    assert "work.ipynb, cell 3, line 3" in grade("run", path).stdout
    suspect = json.loads(grade("run", path, "--only", "gd_step", "--format", "json").stdout)["exercises"][0][
        "suspects"
    ][0]
    assert (suspect["file"], suspect["cell"], suspect["line"], suspect["code"]) == (
        "work.ipynb",
        3,
        3,
        "return W - rate",
    )
