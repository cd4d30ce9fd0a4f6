"""How long a check in a notebook's cell takes in a running kernel, against a cold `import numpy`.

Each check is timed from the request to the kernel's last output. The workspace holds the whole course, solved.
"""

from __future__ import annotations

import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import start_new_kernel

from benchmarks.timing import GRADE, IMPORT_NUMPY, ROOT, as_installed, show
from grader.catalog.loading import load_course
from grader.practice.notebooks import document
from grader.practice.notebooks.writing import as_written

_ROUNDS = 5


def _run(client: BlockingKernelClient, code: str) -> tuple[float, float]:
    """Returns the seconds until the first output, and until the cell is done."""
    outputs = []

    def note(message: dict[str, Any]) -> None:
        if message["msg_type"] == "display_data":
            outputs.append(time.perf_counter() - started)

    started = time.perf_counter()
    assert client.execute_interactive(code, output_hook=note)["content"]["status"] == "ok"
    return next(iter(outputs), 0), time.perf_counter() - started


def _ratios(client: BlockingKernelClient, definition: str, id: str) -> list[float]:
    """The check and the import take turns, so that a busy moment slows both alike. Each round has a new version."""
    rounds = []
    for number in range(_ROUNDS + 1):
        _run(client, f"{definition}    {number}")
        check, started = _run(client, f"grader.check({id})"), time.perf_counter()
        subprocess.run(IMPORT_NUMPY, check=True)
        rounds.append((*check, time.perf_counter() - started))
    first, done, importing = map(statistics.median, zip(*rounds[1:], strict=True))
    return [first / importing, done / importing]


def main() -> None:
    as_installed()
    course = load_course("basics")
    notebooks: dict[str, dict[str, str]] = {}
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([GRADE, "init", name, "--notebooks"], check=True, stdout=subprocess.DEVNULL)
        for chapter in course.chapters:
            path, solution = Path(name, chapter.file).with_suffix(".ipynb"), ROOT / "solutions" / chapter.file
            path.write_bytes(as_written(path.name, course, chapter, solution.read_bytes()))
            cells = document.load(path.name, path.read_bytes())["cells"]
            notebooks |= dict.fromkeys(chapter.ids, {cell["id"]: document.text_of(cell) for cell in cells})
        manager, client = start_new_kernel(cwd=name)
        try:
            right = {}
            for id, texts in notebooks.items():
                _run(client, texts["start"] + texts.get("imports", ""))
                right[id] = _ratios(client, texts[f"stub-{id}"], id)[1]
            _run(client, notebooks["svm_loss"]["start"])
            wrong = notebooks["svm_loss"]["stub-svm_loss"].replace("2 * reg * W", "reg * W")
            mark, cause = _ratios(client, wrong, "svm_loss")
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    slowest = max(right, key=right.__getitem__)
    show(f"a warm check of right code over import numpy, median of {len(right)}", statistics.median(right.values()), 1)
    show(f"the slowest of those, {slowest}", right[slowest], 1)
    print("over the target:", ", ".join(id for id, ratio in right.items() if ratio > 1) or "none")
    show("a wrong svm_loss, until its mark shows", mark, 1)
    show("the same, until its line, cause and values show", cause, 1)


if __name__ == "__main__":
    main()
