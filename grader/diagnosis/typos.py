"""Guesses what a misspelt name, or a misplaced line, was meant to be."""

from __future__ import annotations

import builtins
import re

import numpy as np

from grader.authoring import Course
from grader.language import _
from grader.sandbox.messages import Raised
from grader.submissions.program import Program
from grader.text import did_you_mean, suggestion

_MODULES = {"numpy": np, "numpy.linalg": np.linalg, "numpy.random": np.random}


def guess(raised: Raised, program: Program, course: Course) -> str:
    if raised.kind == "SyntaxError" and "outside function" in raised.message:
        return _("This line, or one above it, has lost its indentation, which ends the function there.")
    found = re.search(r"module '([\w.]+)' has no attribute '(\w+)'", raised.message)
    if found and found[1] in _MODULES:
        return _closest(found[2], dir(_MODULES[found[1]]))
    found = re.search(r"name '(\w+)'", raised.message)
    if not found or raised.kind not in ("NameError", "ImportError"):
        return ""
    name, files = found[1], {exercise.id: course.chapter_of(exercise).file for exercise in course.exercises}
    if name in files and raised.kind == "NameError" and not program.path.endswith(files[name]):
        line = f"from {files[name].removesuffix('.py')} import {name}"
        return _("To use that function here, add: {line}").format(line=line)
    if name in dir(np):
        return suggestion(f"np.{name}").strip()
    nodes = [node for statement in program.running for node in statement.nodes]
    theirs = [getattr(node, "id", "") or getattr(node, "arg", "") or "" for node in nodes]
    return _closest(
        name, [*theirs, *dir(builtins), *(name for file in program.files.values() for name in file.binding)]
    )


def _closest(name: str, known: list[str]) -> str:
    return did_you_mean(name, set(known) - {name}, likeness=0.75).strip()
