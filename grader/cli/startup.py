"""Starts and ends the process. Most of a run is imports, so every trick that makes it quick is here or listed here.

- A sandbox's template process takes as long to load NumPy as the command does, so the two load side by side.
- The modules of `grader.cli` import little. Each command imports its work in its body, once its sandbox is starting.
- `main` makes the garbage collector wait, before the first import.
- `app.build` gives Typer only the command that was typed.
- A report format's module is imported when it is used, so JSON never loads Rich and text never loads Jinja.
- While a worker runs, the host does the sandbox's `errands`: it draws later cases, and imports the report's format.
- `catalog/fresh_process.py` sets the garbage collector as `launch` does.
"""

from __future__ import annotations

import contextlib
import gc
import os
import re
import sys

from grader.errors import GraderFault, InputError
from grader.language import use_language
from grader.sandbox.processes import Level, Sandbox
from grader.streams import prepare_streams

_early_sandbox: Sandbox | None = None


def launch() -> None:
    global _early_sandbox
    # The host's arrays are tiny, and starting BLAS threads takes longer than all of its arithmetic.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # `grade class` forks, and a fork hangs once a reference that uses torch or scikit-learn has started OpenMP threads.
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    first_argument = "".join(sys.argv[1:2])
    is_grading = first_argument in ("run", "demo")
    if is_grading:  # These two are sure to need it, so it need not wait for Typer to load.
        with contextlib.suppress(InputError, GraderFault):  # The command tries again, and reports it.
            _early_sandbox = Sandbox()
    # The help is translated as the commands are imported, which is before Typer can parse --lang.
    flag = re.search(r"\n--lang[\n=](\w+)", "\n".join(sys.argv))
    use_language(flag[1] if flag else _language_of_workspace())
    prepare_streams()
    from grader.cli import app

    try:
        app.run(first_argument)
    except SystemExit as finished:
        if (is_grading or first_argument == "mark") and isinstance(finished.code, int):
            _leave_at_once(finished.code)
        raise
    finally:
        gc.freeze()  # This spares Python a last collection of everything as it exits.


def _language_of_workspace() -> str | None:
    from grader.practice import workspace  # The sandbox is under way by now.

    with contextlib.suppress(InputError):  # A command that needs the workspace reports it.
        here = workspace.find()
        return here.language if here else None
    return None


def collect_rarely() -> None:
    """A large problem set is a million objects that all stay in use, so looking through them is time lost."""
    gc.set_threshold(5_000_000)


def sandbox(level: Level = "sandbox") -> Sandbox:
    """Returns the command's sandbox, which may have been started already."""
    if _early_sandbox and level == "sandbox":
        return _early_sandbox
    if _early_sandbox:
        _early_sandbox.close()
    return Sandbox(level)


def _leave_at_once(exit_code: int) -> None:
    """Skips the unloading of modules, since the command has closed all that it opened."""
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(exit_code)
