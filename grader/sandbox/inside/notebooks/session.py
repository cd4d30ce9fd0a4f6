"""Makes a worker into a place where a notebook's code feels at home. The kernel and the tester both start here."""

from __future__ import annotations

import builtins
import io
import random
import re
import sys
import unittest
import warnings
from collections.abc import Mapping
from itertools import takewhile
from types import ModuleType
from typing import Any

import numpy.random

from grader.sandbox.inside.loader import Loader
from grader.sandbox.inside.notebooks.suites import SUITES
from grader.sandbox.inside.stand_ins import StandIn
from grader.sandbox.inside.worker import Output
from grader.sandbox.messages import Call, Code, Module

_ENTRY = "notebook.ipynb"


class _Stream(Output):
    limit = 200_000

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


STDOUT, STDERR = _Stream(), _Stream()
warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")


def start(scratch: str, files: Mapping[str, bytes], seed: int) -> Loader:
    """The files are the helper modules, and what the student handed in beside the notebook."""
    code = Code({_ENTRY: Module(_ENTRY, [])}, _ENTRY, "", files={_ENTRY: b"", **files})
    loader = Loader(code, Call(()), None, scratch)
    # A test may patch a builtin, so cells use the real ones and not the loader's copy.
    vars(builtins).update(
        dict.fromkeys(("display", "help"), lambda *shown, **options: None), exit=sys.exit, quit=sys.exit
    )
    vars(loader.entry).update(__builtins__=vars(builtins), get_ipython=StandIn())
    sys.setrecursionlimit(3000)  # So it is in Jupyter.
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), STDOUT, STDERR
    warnings.showwarning = lambda message, category, *where: print(f"{category.__name__}: {message}", file=sys.stderr)
    if pandas := sys.modules.get("pandas"):
        pandas.set_option("display.max_columns", 20)  # So it is in Jupyter, where a test's output was saved.
    SUITES.install()
    prepare(seed)
    return loader


def prepare(seed: int) -> None:
    sys.modules.update({"nose": _NOSE, "nose.tools": _NOSE.tools})
    random.seed(seed)
    numpy.random.seed(seed)


def _nose_tools() -> ModuleType:
    """nose no longer runs on today's Python, and its tools are unittest's under other names."""
    tools, case = ModuleType("nose.tools"), unittest.TestCase()
    for name in dir(case):
        if re.fullmatch("assert[A-Z][A-Za-z]+", name):
            setattr(tools, re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name), getattr(case, name))
    vars(tools).update(
        ok_=case.assertTrue,
        eq_=case.assertEqual,
        assert_equals=case.assertEqual,
        assert_not_equals=case.assertNotEqual,
        assert_almost_equals=case.assertAlmostEqual,
    )
    return tools


_NOSE: Any = ModuleType("nose")
_NOSE.tools = _nose_tools()


def new_modules() -> str:
    """Lists those that have been imported since `prepare`."""
    return " ".join(takewhile("nose.tools".__ne__, reversed(sys.modules)))


def end_cell() -> None:
    """Jupyter closes a cell's figures once it has shown them."""
    if isinstance(pyplot := sys.modules.get("matplotlib.pyplot"), ModuleType):
        pyplot.close("all")
