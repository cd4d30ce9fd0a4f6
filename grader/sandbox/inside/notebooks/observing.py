"""Runs one test in a namespace, and tells what it did. The host decides what that earns."""

from __future__ import annotations

import builtins
import contextlib
import inspect
import marshal
import re
import sys
import traceback
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from grader.sandbox.cell_messages import SEEN, RunTest, TestStatement
from grader.sandbox.inside import event_loop
from grader.sandbox.inside.notebooks.session import STDERR, STDOUT, end_cell, new_modules
from grader.sandbox.inside.notebooks.suites import SUITES

_MAX_SEEN, _MAX_SHOWN, _MAX_CHECKED = 3, 300, 100


def observe(
    test: RunTest,
    names: dict[str, Any],
    describe: Callable[[BaseException], Any],
    check: Callable[[Any], None] = lambda value: None,
    around: Callable[[TestStatement], contextlib.AbstractContextManager[object]] = contextlib.nullcontext,
) -> dict[str, Any]:
    """`check` gets each value that the test compares or passes on, and may raise."""
    seen: dict[str, tuple[int, Any]] = {}

    def see(value: Any, text: str, line: int) -> Any:
        check(value)
        if text:
            seen.pop(text, None)
            seen[text] = line, value
        return value

    setattr(builtins, SEEN, see)
    STDOUT.take()
    STDERR.take()
    SUITES.start_test(names.values())
    last, raised, line = None, None, 0
    try:
        for statement in test.statements:
            line = statement.line
            with around(statement):
                last = eval(code := marshal.loads(statement.code), names)
                if code.co_flags & inspect.CO_COROUTINE:
                    last = event_loop.run(last)
        if test.judging == "function":
            last = _call_with_globals(last, names)
        gives_credit = test.judging == "cell" and type(last) in (int, float)
        if not (test.judges_suites or gives_credit):
            SUITES.raise_failure()
        last = None if last is None else repr(last)[:_MAX_SHOWN]
    except BaseException as error:
        path = marshal.loads(statement.code).co_filename
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        last, raised, line = None, describe(error), lines[-1] if lines else line
    stdout, stderr = STDOUT.take(), STDERR.take()
    shown = _shown({text: value for text, (at, value) in seen.items() if at >= line}) if test.explains else []
    end_cell()
    observed = {"stdout": stdout, "stderr": stderr, "last": last, "raised": raised, "line": line, "seen": shown}
    return observed | {"modules": new_modules() if test.is_trial else ""}


def _call_with_globals(function: Any, names: dict[str, Any]) -> Any:
    parameters = inspect.signature(function).parameters
    return function(**{name: names if name == "env" else names.get(name) for name in parameters})


def _shown(values: Mapping[str, Any]) -> list[list[str]]:
    shown = []
    for text, value in list(values.items())[-_MAX_SEEN:]:
        with contextlib.suppress(BaseException):
            if not callable(value):
                shown.append([text, re.sub(" at 0x\\w+", "", repr(value)[:_MAX_SHOWN])])
    return shown


def refuse_if_equal_to_all(value: Any, depth: int = 0) -> None:
    """An object that says that it equals anything would pass any test that asks it."""
    kind = type(value)
    if kind in (int, float, str, bool):
        return
    if kind in (list, tuple, set, frozenset, dict) or (kind is np.ndarray and value.dtype == object):
        items = value.values() if kind is dict else value.flat if kind is np.ndarray else value
        for item in islice(items, _MAX_CHECKED >> 2 * depth):
            refuse_if_equal_to_all(item, depth + 1)
    elif not _compares_honestly(kind) and (_equals(value, object()) or (_equals(value, 0.3) and _equals(value, -7e9))):
        raise AssertionError(f"this {kind.__name__} claims to equal everything")


def _compares_honestly(kind: type) -> bool:
    return any(vars(sys.modules.get(name, sys)).get(kind.__name__) is kind for name in ("builtins", "numpy", "pandas"))


def _equals(value: Any, other: Any) -> bool:
    with contextlib.suppress(Exception):
        answer = value == other
        return bool(answer.size and answer.all() if isinstance(answer, np.ndarray) else answer)
    return False
