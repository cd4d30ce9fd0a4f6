"""`grader.check`: feedback on a function from inside the notebook or script that defines it."""

from __future__ import annotations

import inspect
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.authoring import Exercise
from grader.catalog.loading import load_course
from grader.catalog.selection import one_exercise
from grader.errors import InputError
from grader.language import _
from grader.pipeline import Grader
from grader.reports import terminal
from grader.reports.console import new_console, text
from grader.sandbox.processes import Sandbox
from grader.streams import prepare_streams
from grader.submissions.notebook import from_cells
from grader.submissions.reading import modules_beside, read
from grader.submissions.repair import syntax_error
from grader.submissions.source import Cell, with_plain_newlines
from grader.submissions.submission import Files
from grader.values.codec import NotPlain, to_json

_MAX_CONSTANT_BYTES = 200_000


def show_feedback(function: Callable[..., Any], course_name: str) -> None:
    prepare_streams()
    console = new_console()
    try:
        course = load_course(course_name)
        if not hasattr(function, "__name__"):
            raise InputError(_("Give check the function itself, without calling it: check(svm_loss)."))
        exercise = one_exercise(course, function.__name__)
        with Sandbox() as sandbox:
            grader = Grader(course, sandbox)
            report = grader.grade(_files_of(function, exercise, grader), [exercise], exercise.id)
    except InputError as error:
        console.print(text(str(error), "red"))
        return
    report.notes[:] = [note for note in report.notes if note.id != "top_level_skipped"]  # as this very call is
    with console:  # one block of output in a notebook, instead of one for each line
        terminal.print_report(report, console)


def _files_of(function: Callable[..., Any], exercise: Exercise, grader: Grader) -> Files:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and function.__module__ == "__main__":
        return _history(shell, exercise, grader)
    try:
        return read(Path(inspect.getfile(function)), neighbours=None)
    except (TypeError, OSError, InputError) as error:
        raise InputError(_("check needs a function that was defined in a notebook or in a .py file.")) from error


def _history(shell: Any, exercise: Exercise, grader: Grader) -> Files:
    """The cells as they were run, numbered as the notebook numbers them, then the constants as they are now."""
    history = enumerate(shell.history_manager.input_hist_raw)
    cells = [Cell(number, with_plain_newlines(text)) for number, text in history]
    as_python = from_cells("", cells).cells
    cells = [cell for cell, python in zip(cells, as_python, strict=True) if not syntax_error(python.text)]
    beside = modules_beside(Path.cwd() / "notebook.ipynb", names=None)
    program = grader.find(grader.open(Files([from_cells(_("notebook"), cells)], beside)), exercise)
    used = {name for statement in program.statements[program.entry] for name in statement.uses} if program else set()
    constants = Cell(len(as_python), "".join(_assignments(shell.user_ns, used)) or "\n")
    return Files([from_cells(_("notebook"), [*cells, constants])], beside)


def _assignments(namespace: Mapping[str, Any], names: set[str]) -> Iterator[str]:
    """A constant may have come from a file or a form, which running its cell again in the worker would not give."""
    for name in sorted(names & namespace.keys()):
        if _is_small_data(namespace[name]) and len(data := pickle.dumps(namespace[name])) <= _MAX_CONSTANT_BYTES:
            yield f"{name} = __import__('pickle').loads({data!r})\n"


def _is_small_data(value: Any) -> bool:
    """Data is what a handout could store. That leaves out functions, modules and iterators."""
    try:
        if getattr(value, "size", 0) > _MAX_CONSTANT_BYTES:
            return False
        to_json(value)
    except (NotPlain, TypeError, RecursionError):
        return False
    return True
