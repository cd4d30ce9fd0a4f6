"""Notes what unittest and doctest find, since they only print a failure, and raise nothing."""

from __future__ import annotations

import doctest
import unittest
from collections.abc import Callable, Iterable
from typing import Any


class Suites:
    """A suite is a class of unittest's, or a docstring."""

    def __init__(self) -> None:
        self._errors: dict[object, BaseException | None] = {}  # This holds the first error of each suite that ran.
        self._judged: set[object] = set()
        self._has_run = False
        self._older: list[type] = []

    def install(self) -> None:
        for method in ("addSuccess", "addFailure", "addError", "addSubTest"):
            _after(unittest.TestResult, method, self._note_case)
        _after(unittest.TestResult, "startTestRun", self._note_run)
        _after(doctest.DocTestRunner, "run", self._note_docstring)

    def start_test(self, values: Iterable[object]) -> None:
        self._errors, self._has_run = {}, False
        self._older = [value for value in values if isinstance(value, type)]

    def raise_failure(self) -> None:
        """`unittest.main()` also runs the suites of earlier questions, which must not cost this one."""
        new = [suite for suite in self._errors if suite not in self._judged]
        own = [suite for suite in new if suite not in self._older]
        self._judged.update(new)
        for suite in own or new or self._errors:
            if error := self._errors[suite]:
                raise error
        if self._has_run and not self._errors:
            raise AssertionError("no test was found to run")

    def _note_run(self, result: None) -> None:
        self._has_run = True

    def _note_case(self, result: None, case: object, *details: Any) -> None:
        error = details[-1][1] if details and details[-1] else None
        self._errors[type(case)] = self._errors.get(type(case)) or error

    def _note_docstring(self, result: doctest.TestResults, test: doctest.DocTest, *details: Any) -> None:
        self._has_run = True
        if result.attempted:
            error = AssertionError(f"an example in the docstring of {test.name} fails")
            self._errors[test.docstring] = error if result.failed else None


def _after(owner: type, name: str, note: Callable[..., None]) -> None:
    method = getattr(owner, name)

    def noting(self: object, *args: Any, **options: Any) -> Any:
        result = method(self, *args, **options)
        note(result, *args)
        return result

    setattr(owner, name, noting)


SUITES = Suites()
