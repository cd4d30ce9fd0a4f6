"""Makes a worker into a place where a notebook's code feels at home. The kernel and the tester both start here."""

from __future__ import annotations

import io
import random
import re
import sys
import unittest
import warnings
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from grader.sandbox.inside.loader import Loader
from grader.sandbox.inside.worker import Output
from grader.sandbox.messages import Call, Code, Module

_ENTRY = "notebook.ipynb"


class _Stream(Output):
    limit = 200_000

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


STDOUT, STDERR = _Stream(), _Stream()


def start(scratch: str, files: Mapping[str, bytes], seed: int) -> Loader:
    """The files are the helper modules, and what the student handed in beside the notebook."""
    code = Code({_ENTRY: Module(_ENTRY, [])}, _ENTRY, "", files={_ENTRY: b"", **files})
    loader = Loader(code, Call(()), None, scratch)
    loader.entry.__builtins__.update(display=lambda *shown, **options: None)
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), STDOUT, STDERR
    warnings.showwarning = lambda message, category, *where: print(f"{category.__name__}: {message}", file=sys.stderr)
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    nose: Any = ModuleType("nose")
    nose.tools = _nose_tools()
    sys.modules.update({"nose": nose, "nose.tools": nose.tools})
    random.seed(seed)
    np.random.seed(seed)
    return loader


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


def end_cell() -> None:
    """Jupyter closes a cell's figures once it has shown them."""
    if isinstance(pyplot := sys.modules.get("matplotlib.pyplot"), ModuleType):
        pyplot.close("all")
