"""How long a check in a notebook's cell takes in a running kernel, against a cold `import numpy`.

Each check is timed from the request to the kernel's last output. The workspace holds the whole course, solved.
"""

from __future__ import annotations

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from jupyter_client.manager import start_new_kernel

from benchmarks.timing import GRADE, IMPORT_NUMPY, ROOT, as_installed, show
from grader.catalog.loading import load_course
from grader.practice.notebooks import document
from grader.practice.notebooks.writing import as_written

_ROUNDS = 9


def main() -> None:
    as_installed()
    course = load_course("basics")
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([GRADE, "init", name, "--notebooks"], check=True, stdout=subprocess.DEVNULL)
        for chapter in course.chapters:
            path, solution = Path(name, chapter.file).with_suffix(".ipynb"), ROOT / "solutions" / chapter.file
            path.write_bytes(as_written(path.name, course, chapter, solution.read_bytes()))
        manager, client = start_new_kernel(cwd=name)

        def run(code: str) -> float:
            started = time.perf_counter()
            client.execute_interactive(code, output_hook=lambda message: None)
            return time.perf_counter() - started

        def ratio(code: str, id: str) -> float:
            """The two take turns, so that a busy moment slows both alike. Each round checks a new version."""
            checks, imports = [], []
            for round in range(_ROUNDS + 1):
                run(code.replace('"""', f'"""{round} ', 1))
                checks.append(run(f"grader.check({id})"))
                started = time.perf_counter()
                subprocess.run(IMPORT_NUMPY, check=True)
                imports.append(time.perf_counter() - started)
            return statistics.median(checks[1:]) / statistics.median(imports[1:])

        try:
            ratios = {}
            for chapter in course.chapters:
                path = Path(name, chapter.file).with_suffix(".ipynb")
                cells = {c["id"]: document.text_of(c) for c in document.load("", path.read_bytes())["cells"]}
                for id in (id for id in chapter.ids if id in course.groups["core"]):
                    run(cells["start"] + cells["imports"])
                    ratios[id] = ratio(cells[f"stub-{id}"], id)
                    if id == "svm_loss":
                        wrong = ratio(cells[f"stub-{id}"].replace("2 * reg * W", "reg * W"), id)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    for id, value in ratios.items():
        show(f"a warm check of a right {id}, over import numpy", value, 1)
    show("the same for a wrong svm_loss, with its line, cause and values", wrong, 1)


if __name__ == "__main__":
    main()
