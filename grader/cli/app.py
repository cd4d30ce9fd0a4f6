"""Lists the commands, runs the one that was typed, and turns its errors into messages and exit codes."""

import contextlib
import os
import sys
from importlib import import_module
from typing import NoReturn

import typer

from grader.cli import grading
from grader.errors import GraderFault, InputError
from grader.language import _, current_language
from grader.text import suggestion, warn

# Each command has its module in this package, its function, and its help.
_COMMANDS = {
    "run": ("grading", "run", _("Grade a file, a notebook, a folder or a zip.")),
    "demo": ("grading", "demo", _("Grade a sample attempt that has real mistakes.")),
    "init": ("practising", "init", _("Make a workspace of stubs. No file that is there is overwritten.")),
    "list": ("practising", "list_course", _("Show the course.")),
    "watch": ("practising", "watch", _("Grade what changed, each time that you save.")),
    "hint": ("practising", "hint", _("Show the next hint.")),
    "debug": ("practising", "debug", _("Stop in the debugger where your code goes wrong, on a small input.")),
    "status": ("practising", "status", _("Show your progress, weak topics, reviews that are due, and what is next.")),
    "solution": ("practising", "solution", _("Show our solution, once yours passes.")),
    "reset": ("practising", "reset", _("Restore a stub, or a chapter's file, and keep a copy of your work.")),
    "update": ("practising", "update", _("Take a new or corrected handout in, and keep your work and progress.")),
    "pack": ("practising", "pack", _("Make the zip to hand in.")),
    "problem": ("problems", "problem", _("Show a worked problem, or list the kinds.")),
    "quiz": ("quiz", "quiz", _("Practise problems and concepts, with reviews spaced out over time.")),
    "formulas": ("quiz", "formulas", _("Show the course's formulas and conventions, or write a page to print.")),
    "problemset": (
        "problems",
        "problemset",
        _("Set a different paper for every student, with a key and a response sheet."),
    ),
    "mark": ("problems", "mark", _("Mark a response sheet, or the files of online papers, into scores and feedback.")),
    "lab": ("labs", "lab", _("Run your own functions on real images, and draw what they do.")),
    "data": ("labs", "data", _("Download CIFAR-10 for the labs.")),
    "class": ("classroom", "grade_class", _("Grade a whole class, from a folder or an LMS's download.")),
    "new-course": ("publishing", "new_course", _("Make a folder for a course of your own, with an example.")),
    "handout": ("publishing", "handout", _("Write what students get: stubs, given files and practice cases.")),
    "export": ("publishing", "export", _("Write a ready set-up for an autograding platform.")),
    "audit": ("auditing", "audit", _("Prove that a course grades rightly.")),
}


def run(first_argument: str) -> None:
    try:
        build(first_argument)(prog_name="grade")
    except InputError as error:
        _fail(str(error), 2)
    except GraderFault as error:
        _fail(str(error), 3)
    except Exception as error:
        if os.environ.get("GRADLINGS_DEBUG"):
            raise
        message = _("The grader failed ({reason}). Set GRADLINGS_DEBUG=1 to see where.")
        _fail(message.format(reason=f"{type(error).__name__}: {error}"), 3)


def _fail(message: str, exit_code: int) -> NoReturn:
    with contextlib.suppress(OSError):
        warn(message)
    sys.exit(exit_code)


def build(first_argument: str) -> typer.Typer:
    """Registers only the command that the argument names, if it names one, since Typer takes a while over each."""
    is_command = first_argument in _COMMANDS
    app = typer.Typer(
        help=_("Grades machine-learning exercises, and says why wrong code is wrong. Alone, it grades your workspace."),
        pretty_exceptions_enable=False,
        rich_markup_mode="rich" if current_language() == "en" else None,  # Its tables cut Chinese sentences short.
        add_completion=not is_command,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_no_options if is_command else grading.alone)
    if first_argument.endswith((".py", ".ipynb", ".zip")) and not first_argument.startswith("-"):
        raise InputError(suggestion(f"grade run {first_argument}").strip())
    for name in [first_argument] if is_command else _COMMANDS:
        module, function, help = _COMMANDS[name]
        app.command(name, help=help)(getattr(import_module(f"grader.cli.{module}"), function))
    return app


def _no_options() -> None:
    """Without a callback, Typer would take its only command for the whole program."""
