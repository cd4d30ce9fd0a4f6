"""Sets up the process, runs the command, and turns its errors into messages and exit codes."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import re
import sys

from grader.errors import GraderFault, InputError
from grader.language import _, use_language
from grader.sandbox.processes import start_template_early


def launch() -> None:
    # The host's arrays are tiny, and starting BLAS threads takes longer than all of its arithmetic.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # start-up makes many objects and no garbage
    first_argument = "".join(sys.argv[1:2])
    is_grading = first_argument in ("run", "demo")
    if is_grading:
        start_template_early()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Ahead of Typer, since the help is translated as the commands are imported.
    flag = re.search(r"\n--lang[\n=](\w+)", "\n".join(sys.argv))
    use_language(flag[1] if flag else None)
    from grader.cli.app import build

    try:
        build(first_argument)(prog_name="grade")
    except SystemExit as finished:
        if is_grading and isinstance(finished.code, int):
            _leave_at_once(finished.code)
        raise
    except InputError as error:
        _fail(str(error), 2)
    except GraderFault as error:
        _fail(str(error), 3)
    except Exception as error:
        if os.environ.get("GRADLINGS_DEBUG"):
            raise
        message = _("The grader failed ({reason}). Set GRADLINGS_DEBUG=1 to see where.")
        _fail(message.format(reason=f"{type(error).__name__}: {error}"), 3)
    finally:
        gc.freeze()  # spares Python a last collection of everything as it exits


def _leave_at_once(exit_code: int) -> None:
    """All is closed by now, and unloading the modules would take a twentieth of the run."""
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(exit_code)


def _fail(message: str, exit_code: int) -> None:
    from grader.text import printable

    with contextlib.suppress(OSError):
        print(printable(message), file=sys.stderr)
    sys.exit(exit_code)
