"""Calls a function in a new Python process, in which no course has been loaded yet."""

from __future__ import annotations

import gc
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from grader.errors import GraderFault, InputError
from grader.language import _, current_language, use_language

Result = TypeVar("Result")

# The current folder goes off the path first, since it may hold students' files.
_START = "import sys; sys.path[:] = filter(None, sys.path); from grader.catalog.fresh_process import serve; serve()"


def call(function: Callable[..., Result], *args: Any, folder: Path | None = None) -> Result:
    """The process works in `folder`. An InputError or a GraderFault of the function is raised again here."""
    with tempfile.TemporaryDirectory() as scratch:
        reply = Path(scratch, "reply")  # The course may print anything, so stdout will not do.
        request = pickle.dumps((current_language(), function, args, reply))
        done = subprocess.run([sys.executable, "-c", _START], input=request, cwd=folder, capture_output=True)
        if not reply.exists():
            reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or done.returncode
            raise InputError(_("The course stopped Python: {reason}").format(reason=reason))
        outcome: Result | Exception = pickle.loads(reply.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    language, function, args, reply = pickle.load(sys.stdin.buffer)
    use_language(language)
    try:
        outcome = function(*args)
    except (InputError, GraderFault) as error:
        outcome = error
    reply.write_bytes(pickle.dumps(outcome))
    gc.freeze()  # This spares Python a last collection of everything as it exits.
