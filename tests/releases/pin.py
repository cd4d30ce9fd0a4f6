"""Keeps what a release writes for its users, and what it says of those files, for later versions to be tested on.

    python tests/releases/pin.py CHECKOUT

CHECKOUT is a clone at the release, installed in its own .venv. The files go to tests/releases/VERSION.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# A class folder stores absolute paths, so the work is done in a folder that says nothing of its machine.
MADE_IN = Path("/tmp/gradlings-release")
CHECKOUT = Path(sys.argv[1]).resolve()
BIN = CHECKOUT / ".venv" / "bin"


def grade(*words, cwd=".", input=""):
    environment = {**os.environ, "LANGUAGE": "en", "COLUMNS": "80", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [BIN / "grade", *words], cwd=cwd, env=environment, input=input, capture_output=True, encoding="utf-8"
    )
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def keep(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def make_workspace():
    grade("init", "workspace")
    for stub in Path("workspace").glob("*.py"):
        if stub.name != "svm.py":
            stub.unlink()
    for step in ("W + lr * dW", "W + dW * lr", "W - lr * dW"):
        keep("workspace/optimization.py", f"def gd_step(W, dW, lr):\n    return {step}\n")
        grade(cwd="workspace")
    keep("workspace/distances.py", "def l2_distances(A, B):\n    return ((A[:, None] - B) ** 2).sum(axis=2)\n")
    grade("hint", "svm_loss", cwd="workspace")
    grade("quiz", "svm", "--questions", "concepts", "--count", "5", "--seed", "1", cwd="workspace", input="a\n" * 5)
    grade("quiz", "svm-table", "--count", "1", "--seed", "1", cwd="workspace", input="0\n?\nq\n")
    keep("said/workspace.json", grade("--format", "json", "--seed", "1", cwd="workspace"))
    keep("said/status.txt", grade("status", cwd="workspace"))
    grade("pack", cwd="workspace")


def make_exam():
    """The first student is right throughout, the second makes known slips, and the third is absent."""

    def typed(answer):
        return "; ".join(map(str, answer)) if isinstance(answer, list) else answer

    grade("problemset", "exam.toml", "--output", "exam")
    papers = json.loads(Path("exam/key.json").read_bytes())["papers"]
    first, second, _third = ([part for problem in paper["problems"] for part in problem["parts"]] for paper in papers)
    with open("exam/responses.csv", encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.reader(sheet))
    rows[1][3:] = [part["letter"] or typed(part["answer"]) for part in first]
    rows[2][3:] = ["B" if part["letter"] else typed(part["mistakes"][0]["answer"]) for part in second]
    rows[2][5] = round((rows[2][3] + rows[2][4]) / 2, 2)  # The mean follows from the two wrong losses.
    rows[2][6] = "about half"
    with open("exam/responses.csv", "w", encoding="utf-8-sig", newline="") as sheet:
        csv.writer(sheet).writerows(rows)
    grade("mark", "exam")


def make_classes():
    with zipfile.ZipFile("submissions.zip", "w") as download:
        for upload in sorted(Path("uploads").iterdir()):
            download.writestr(zipfile.ZipInfo(upload.name), upload.read_bytes())
    shutil.rmtree("uploads")
    words = ["class", "submissions.zip", "--output", "hw1", "--only", "l2_distances,svm_loss,gd_step"]
    grade(*words, "--roster", "roster.csv", "--title", "Homework 1 (8812)")
    keep("hw1/overrides.csv", "id,exercise,score,reason\n4022,gd_step,7.5,Only the sign is wrong\n4023,,12,Was ill\n")
    grade(*words)
    grade("class", "folders", "--output", "hw2", "--course", "course", "--overrides", "regrades.csv")


def make_handout():
    grade("handout", "--course", "course", "--output", "handout")
    grade("export", "github", "--course", "course", "--output", "repository")
    for student in ("ada", "bo"):
        keep(
            f"said/course-{student}.json", grade("run", f"folders/{student}", "--course", "course", "--format", "json")
        )
        shutil.copytree("handout", "trial")
        shutil.copytree(f"folders/{student}", "trial", dirs_exist_ok=True)
        keep(f"said/handout-{student}.json", grade("--format", "json", cwd="trial"))
        shutil.rmtree("trial")
    for wheel in Path().rglob("*.whl"):
        wheel.unlink()


def copy_promises():
    for page in (CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")):
        blocks = re.findall(r"^```(?:sh|python|toml|csv|json)\n.*?^```\n", page.read_text("utf-8"), re.S | re.M)
        if blocks and page.stem not in ("architecture", "benchmarks"):
            keep(f"examples/{page.name}", "\n".join(blocks))
    keep("said/interface.json", subprocess.check_output([BIN / "python", HERE / "interface.py"], text=True))


if __name__ == "__main__":
    shutil.copytree(HERE / "given", MADE_IN)
    try:
        os.chdir(MADE_IN)
        for step in (make_workspace, make_exam, make_classes, make_handout, copy_promises):
            step()
        shutil.copytree(MADE_IN, HERE / grade("--version").split()[-1], ignore=shutil.ignore_patterns("__pycache__"))
    finally:
        shutil.rmtree(MADE_IN)
