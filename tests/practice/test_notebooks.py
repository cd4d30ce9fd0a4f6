"""A workspace of notebooks, through the real command and a real kernel. slow_jupyter.py adds a real browser."""

import csv
import json
import shutil
import subprocess
import zipfile

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from grader.catalog.loading import load_course
from grader.catalog.selection import BUILT_IN
from grader.practice.notebooks.latex import latex_of
from grader.practice.notebooks.markdown import blocks_of
from grader.practice.notebooks.writing import as_written
from grader.practice.stubs import name_in_stub, stubs_of

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW"
UPHILL = RIGHT.replace("W - lr", "W + lr")


@pytest.fixture(scope="module")
def fresh(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    subprocess.run([command, "init", folder, "--notebooks", "--lang", "en"], check=True, capture_output=True)
    return folder


@pytest.fixture
def notebooks(fresh, tmp_path):
    return shutil.copytree(fresh, tmp_path, dirs_exist_ok=True)


def save(path, **texts):
    """Sets cells by their ids, with _ for the first hyphen. One that is not there goes at the end."""
    notebook = nbformat.read(path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    for id, text in ((name.replace("_", "-", 1), text) for name, text in texts.items()):
        if id in cells:
            cells[id].source = text
        else:
            notebook.cells.append(nbformat.v4.new_code_cell(text, id=id))
    nbformat.write(notebook, path)


@pytest.fixture
def run(notebooks):
    """Runs a cell as JupyterLab does, with its id, and gives the HTML that it ends up showing."""
    manager, client = start_new_kernel(cwd=str(notebooks), startup_timeout=120)

    def run_cell(code, id="scratch"):
        request = client.session.msg("execute_request", {"code": code, "silent": False}, metadata={"cellId": id})
        client.shell_channel.send(request)
        shown = ""
        while (message := client.get_iopub_msg(timeout=120))["content"].get("execution_state") != "idle" or (
            message["parent_header"].get("msg_id") != request["header"]["msg_id"]
        ):
            assert message["msg_type"] != "error", message["content"]
            data = message["content"].get("data", {})
            shown = data.get("text/html") or data.get("text/plain") or shown
        return shown

    yield run_cell
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_checks_in_cells_agree_with_the_saved_notebook_and_count(grade, notebooks, run, results, root):
    def check():
        return run("grader.check(gd_step)", "check-gd_step")

    path = notebooks / "optimization.ipynb"
    start = next(cell for cell in nbformat.read(path, 4).cells if cell.id == "start")
    run(start.source, "start")
    run(UPHILL, "stub-gd_step")
    shown = check()
    assert "It steps along the gradient" in shown and "Smallest failing input" in shown
    run(f"# A line more.\n{UPHILL}", "stub-gd_step")
    assert check() == check() != shown
    assert "1/2" in run("grader.hint(gd_step)") and "2/2" in grade("hint", "gd_step").stdout
    save(path, stub_gd_step=UPHILL)
    place = results(path, "gd_step")["gd_step"]["suspects"][0]
    assert f"optimization.ipynb, cell {place['cell']}, line 2" in shown

    run(RIGHT, "later")
    assert "10/10 points" in check()
    status = grade("status").stdout
    assert "1 of 43 exercises passed" in status and "not saved yet: gd_step" in status
    assert "optimization.ipynb" in status and "keep coming back" not in status
    save(path, later=RIGHT)
    status = grade("status").stdout
    assert "1 of 43 exercises passed" in status and "not saved" not in status

    run(UPHILL, "stub-gd_step")  # The kernel has this one now, and the notebook still ends with the other.
    shown = check()
    assert "It steps along the gradient" in shown and "your work gets 10/10" in shown
    run(UPHILL, "later")
    assert "your work gets" not in check()
    packed = grade("pack").stdout
    assert "1 of 43 exercises pass" in packed and "did not save it: gd_step" in packed

    assert "to do" in run("grader.check('svm_loss')")  # This one is in another notebook.
    save(notebooks / "svm.ipynb", mine="def times(a, b):\n    return a * b", trial="raise SystemExit")
    borrowing = "from svm import times\n" + RIGHT.replace("lr * dW", "times(lr, dW)")
    assert run(f"{borrowing}\ngd_step(7, 2, 3)", "later") == "1"
    assert "10/10 points" in check()
    save(path, later=borrowing)
    assert results(path, "gd_step", cwd=notebooks.parent)["gd_step"]["status"] == "passed"

    run(UPHILL, "later")
    save(path, later=UPHILL)
    grade("reset", "gd_step")  # The kernel still has the wrong code, which earns no more than the stub.
    assert "later" not in [cell.id for cell in nbformat.read(path, 4).cells]
    assert "your work gets 0/10" in check()
    save(path, stub_gd_step="")
    assert "no longer defines gd_step" in check()

    run((root / "solutions" / "regularization.py").read_text(), "later")
    assert "This chapter is done" not in run("grader.check(l1_penalty)") + run("grader.check(l2_penalty)")
    assert "This chapter is done. Save it, and go on with svm.ipynb." in run("grader.check(l1_penalty)")


def test_reset_pack_and_class_take_notebooks_as_files(grade, notebooks, results, tmp_path_factory):
    path = notebooks / "optimization.ipynb"
    stub = nbformat.read(path, 4)
    save(path, stub_gd_step=UPHILL, later=f"MINE = 1\n{RIGHT}\ngrader.check(gd_step)")
    grade("pack")
    assert "optimization.ipynb" in zipfile.ZipFile(notebooks / "submission.zip").namelist()
    room = tmp_path_factory.mktemp("class")
    (room / "in").mkdir()
    shutil.copy(notebooks / "submission.zip", room / "in" / "ada.zip")
    grade("class", "in", "--only", "optimization.ipynb", "--output", "out", "--allow-unconfined", cwd=room)
    (row,) = csv.DictReader((room / "out" / "gradebook.csv").read_text("utf-8-sig").splitlines())
    assert (row["score"], row["max_score"]) == ("10", "40")
    before = path.read_bytes()
    grade("reset", "gd_step")
    *restored, mine = nbformat.read(path, 4).cells
    assert (restored, mine.source) == (stub.cells, "MINE = 1\ngrader.check(gd_step)")
    assert [copy.read_bytes() for copy in (notebooks / ".gradlings" / "old").iterdir()] == [before]
    path.write_text("{")
    assert results(".", "gd_step")["gd_step"]["status"] == "error"
    assert grade("reset", "gd_step").returncode == 2
    grade("reset", "optimization.ipynb")
    assert nbformat.read(path, 4) == stub


def test_a_course_that_picks_its_files_picks_its_notebooks(grade, results, tmp_path):
    grade("handout", "cs231n-a2", "--notebooks", "--output", "a2")
    assert (tmp_path / "a2" / "layer_utils.py").is_file()
    assert results("a2", "adam", "--course", "cs231n-a2")["adam"]["status"] == "todo"


def test_only_untouched_files_give_way_to_notebooks(grade, workspace, attempt):
    attempt("W - lr * dW")
    written = (workspace / "optimization.py").read_bytes()
    assert "stay files: optimization.py" in grade("init", ".", "--notebooks").stdout
    assert [(path.name, path.read_bytes()) for path in workspace.glob("*.py")] == [("optimization.py", written)]
    assert len(list(workspace.glob("*.ipynb"))) == 12


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_chapter_makes_a_valid_notebook_with_its_stubs_and_their_checks(name):
    course = load_course(name)
    stubs = stubs_of(course)
    for chapter in course.chapters:
        notebook = json.loads(as_written("x.ipynb", course, chapter, stubs[chapter.file]))
        nbformat.validate(nbformat.from_dict(notebook))
        cells = {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}
        for exercise in map(name_in_stub, chapter.exercises):
            assert cells[f"stub-{exercise}"] in stubs[chapter.file].decode()
            assert cells[f"check-{exercise}"].startswith(f"grader.check({exercise})")


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("s = sum over d of x[d] * w[d]  +  b", r"s = \sum_{d} x_{d} \cdot w_{d} + b"),
        ("m = (a + b) / N * c", r"m = \frac{a + b}{N} \cdot c"),
        ("p_j = e / sum over k != j of e[k]", r"p_{j} = \frac{e}{\sum_{k \ne j} e_{k}}"),
        ("n = sqrt(|a| |b|) - x**-2", r"n = \sqrt{\left|a\right|\ \left|b\right|} - {x}^{-2}"),
        ("dW = X.T @ d_out[i]", r"\text{dW} = {X}^\top \, d_{\text{out}}[i]"),
        ("x = np.zeros(3)", None),
        ("a == b", None),
        ("x = (1", None),
        ("the mean of each column", None),
    ],
)
def test_formulas(plain, latex):
    assert latex_of(plain) == latex


def test_an_authors_text_stays_text():
    docstring = "Use *this* <img src=x> [a](b), x*y*z, __init__ and $5.\n\n    a.reshape(2)   ```\n\n>>> 1\n1"
    assert [block.markdown for block in blocks_of(docstring)] == [
        r"Use *this* &#60;img src=x> [a]&#40;b), x\*y\*z, \_\_init\_\_ and <span>&#36;</span>5.",
        "``````text\na.reshape(2)   ```\n``````",
        "```text\n>>> 1\n1\n```",
    ]
