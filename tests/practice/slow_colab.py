"""Installs into a running kernel that has Colab's pinned packages. Run it with `make test-jupyter`.

The versions are those of August 2026, from googlecolab/backend-info. Replacing one would make Colab ask for a restart.
"""

import json
import shutil
import subprocess

PINS = [
    "numpy==2.1.3",
    "scipy==1.16.3",
    "matplotlib==3.10.0",
    "typer==0.27.1",
    "click==8.4.2",
    "rich==13.9.4",
    "chardet==5.2.0",
    "requests==2.32.4",
    "ipython==7.34.0",
    "ipykernel==6.17.1",
    "jinja2==3.1.6",
    "pyyaml==6.0.3",
    "pytest==8.4.2",
    "future==1.0.0",
    "pip==24.1.2",
]
# The runner is as old as the kernel, so it lives in that environment too.
RUN = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.stdin, 4)
nbformat.write(nbclient.execute(notebook, startup_timeout=300), sys.stdout)
"""


def test_a_notebook_works_alone_with_no_upgrade_and_no_restart(grade, program, root, tmp_path):
    python = tmp_path / "colab" / "bin" / "python"

    def installed():
        return set(subprocess.check_output([python, "-m", "pip", "freeze", "--all"], text=True).splitlines())

    subprocess.run([program("python3.13"), "-m", "venv", tmp_path / "colab"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", *PINS, "nbclient"], check=True)
    before = installed()
    grade("init", "ml", "--notebooks", "--lang", "zh")
    notebook = json.loads((tmp_path / "ml" / "optimization.ipynb").read_bytes())
    shutil.rmtree(tmp_path / "ml")  # Colab opens a notebook with no file on the disk, not even its own.
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    cells["stub-gd_step"]["source"] = "def gd_step(W, dW, lr):\n    return W + lr * dW"
    extra = {
        "install": f"import numpy, rich, jinja2\n%pip install --quiet --no-compile '{root}'",
        "again": "def gd_step(W, dW, lr):\n    return W - lr * dW\ngrader.check(gd_step)",
        "hint": "grader.hint(gd_step)",
    }
    install, *last = (cells["start"] | {"id": id, "source": source} for id, source in extra.items())
    notebook["cells"] = [install, *notebook["cells"], *last]
    ran = subprocess.check_output([python, "-c", RUN], input=json.dumps(notebook), cwd=tmp_path, encoding="utf-8")
    shown = {cell["id"]: str(cell.get("outputs")) for cell in json.loads(ran)["cells"]}
    assert before < installed()
    assert "gd_uphill" in shown["check-gd_step"] and "最小" in shown["check-gd_step"]
    assert "10/10" in shown["again"] and "1/2" in shown["hint"]
    subprocess.run([python, "-m", "pip", "check"], check=True)
