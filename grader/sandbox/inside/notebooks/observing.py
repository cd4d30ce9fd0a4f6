"""Runs one test in a namespace, and tells what it did. The host decides what that earns."""

from __future__ import annotations

import contextlib
import inspect
import marshal
import traceback
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from grader.sandbox.cell_messages import SEEN, RunTest, TestStatement
from grader.sandbox.inside.notebooks.session import STDERR, STDOUT, end_cell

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
        seen.pop(text, None)
        seen[text] = line, value
        return value

    names["__builtins__"][SEEN] = see
    STDOUT.take()
    STDERR.take()
    last, raised, line = None, None, 0
    try:
        for statement in test.statements:
            line = statement.line
            with around(statement):
                last = eval(marshal.loads(statement.code), names)
        if test.judging == "function":
            last = _call_with_globals(last, names)
        last = None if last is None else repr(last)[:_MAX_SHOWN]
    except BaseException as error:
        path = marshal.loads(statement.code).co_filename
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        last, raised, line = None, describe(error), lines[-1] if lines else line
    stdout, stderr = STDOUT.take(), STDERR.take()
    shown = _shown({text: value for text, (at, value) in seen.items() if at >= line}) if test.explains else []
    end_cell()
    return {"stdout": stdout, "stderr": stderr, "last": last, "raised": raised, "line": line, "seen": shown}


def _call_with_globals(function: Any, names: dict[str, Any]) -> Any:
    parameters = inspect.signature(function).parameters
    return function(**{name: names if name == "env" else names.get(name) for name in parameters})


def _shown(values: Mapping[str, Any]) -> list[list[str]]:
    shown = []
    for text, value in list(values.items())[-_MAX_SEEN:]:
        with contextlib.suppress(BaseException):
            if not callable(value):
                shown.append([text, repr(value)[:_MAX_SHOWN]])
    return shown


def refuse_if_equal_to_all(value: Any, depth: int = 0) -> None:
    """An object that says that it equals anything would pass any test that asks it."""
    if type(value) in (list, tuple, set, frozenset, dict):
        for item in islice(value.values() if type(value) is dict else value, _MAX_CHECKED >> 2 * depth):
            refuse_if_equal_to_all(item, depth + 1)
    elif type(value).__module__.partition(".")[0] not in ("builtins", "numpy", "pandas") and _equals_all(value):
        raise AssertionError(f"this {type(value).__name__} claims to equal everything")


def _equals_all(value: Any) -> bool:
    with contextlib.suppress(Exception):
        if value == object():
            return True
    with contextlib.suppress(Exception):
        return bool(value == 1234.5) and bool(value == -9876.5)
    return False
