"""How long `grade watch` takes from a save to its verdict, in a workspace that holds the whole course."""

from __future__ import annotations

import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO

from benchmarks.timing import GRADE, ROOT, as_installed, show

_SAVES = 20


def _wait_for(output: IO[str], *words: str) -> None:
    for line in output:
        if all(word in line for word in words):
            return
    raise RuntimeError(f"grade watch ended before it printed {words}")


def main() -> None:
    as_installed()
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([GRADE, "init", name], check=True, stdout=subprocess.DEVNULL)
        shutil.copytree(ROOT / "solutions", name, dirs_exist_ok=True)
        path, draft = Path(name, "svm.py"), Path(name, "svm.tmp")
        right = path.read_text()
        wrong = right.replace("dW / N + 2 * reg * W", "dW / N + reg * W")
        delays = []
        with subprocess.Popen([GRADE, "watch"], cwd=name, stdout=subprocess.PIPE, encoding="utf-8") as watch:
            assert watch.stdout and wrong != right
            for text in [wrong, right] * (_SAVES // 2):
                _wait_for(watch.stdout, "Watching")
                time.sleep(0.2 + random.random() / 10)
                draft.write_text(text)
                os.replace(draft, path)
                saved = time.perf_counter()
                _wait_for(watch.stdout, "svm_loss", "passed" if text == right else "failed")
                delays.append(1000 * (time.perf_counter() - saved))
            watch.terminate()
    show("save to verdict, median", statistics.median(delays), 150, " ms")
    show(f"save to verdict, slowest of {_SAVES}", max(delays), 150, " ms")


if __name__ == "__main__":
    main()
