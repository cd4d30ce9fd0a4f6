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
from grader.records import Notice, Report
from grader.reports import terminal
from grader.reports.console import new_console, text
from grader.sandbox.processes import Sandbox
from grader.streams import prepare_streams
from grader.submissions.notebook import from_cells
from grader.submissions.reading import modules_beside, read
from grader.submissions.source import Cell, with_plain_newlines
from grader.submissions.submission import Files
from grader.submissions.syntax import syntax_error
from grader.values.codec import NotPlain, to_json

_MAX_CONSTANT_BYTES = 200_000


def show_feedback(function: Callable[..., Any], course_name: str, namespace: Mapping[str, Any]) -> None:
    """`namespace` holds the caller's global names."""
    prepare_streams()
    console = new_console()
    try:
        course = load_course(course_name)
        # An alias or a partial does not know the name that it goes by.
        aliases = [id for id in course.ids if namespace.get(id) is function]
        name = getattr(function, "__name__", None)
        if aliases and name not in aliases:
            name = aliases[0]
        elif name is None:
            raise InputError(_("Give check the function itself, without calling it: check(svm_loss)."))
        elif module := inspect.getmodule(function):
            namespace = vars(module)
        with Sandbox() as sandbox:
            report = _grade(namespace, one_exercise(course, name), Grader(course, sandbox))
    except InputError as error:
        console.print(text(str(error), "red"))
        return
    report.notes[:] = [note for note in report.notes if note.id != "top_level_skipped"]  # This very call is such code.
    with console:  # A notebook then shows one block of output, instead of one for each line.
        terminal.print_report(report, console)


def _grade(namespace: Mapping[str, Any], exercise: Exercise, grader: Grader) -> Report:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and namespace.get("__name__") == "__main__":
        return _grade_history(shell, exercise, grader)
    try:
        files = read(Path(namespace["__file__"]), neighbours=None)
    except (KeyError, OSError, InputError) as error:
        raise InputError(_("check needs a function that was defined in a notebook or in a .py file.")) from error
    return grader.grade(files, [exercise], exercise.id)


def _grade_history(shell: Any, exercise: Exercise, grader: Grader) -> Report:
    """Grades the cells that were run as a saved notebook would be graded, and only then with today's constants."""
    history = enumerate(shell.history_manager.input_hist_raw)
    cells = [Cell(number, with_plain_newlines(text)) for number, text in history]
    as_python = from_cells("", cells).cells
    cells = [cell for cell, python in zip(cells, as_python, strict=True) if not syntax_error(python.text)]
    beside = modules_beside(Path.cwd() / "notebook.ipynb", names=None)
    files = Files([from_cells(_("notebook"), cells)], beside)
    report = grader.grade(files, [exercise], exercise.id)
    program = grader.find(grader.open(files), exercise)
    used = {name for statement in program.needed for name in statement.uses} if program else set()
    constants = "".join(_assignments(shell.user_ns, used)) if report.exit_code else ""
    if not constants:
        return report
    files = Files([from_cells(_("notebook"), [*cells, Cell(len(as_python), constants)])], beside)
    live = grader.grade(files, [exercise], exercise.id)
    if live.score > report.score:
        message = _(
            "This mark rests on values that your cells do not give when they are run again without your files. "
            "Handed in as it is, the notebook would get {score:g}. Write those values into a cell."
        )
        live.notes.append(Notice("live_values", message.format(score=report.score)))
    return live if live.score >= report.score else report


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
