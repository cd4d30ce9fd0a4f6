"""Runs a student's cells as Jupyter would, and answers the tester's questions about what they made."""

from __future__ import annotations

import builtins
import contextlib
import io
import linecache
import os
import pickle
import re
from collections.abc import Callable, Iterator, Mapping
from types import FunctionType
from typing import IO, Any

import numpy as np

from grader.sandbox import wire
from grader.sandbox.cell_messages import TYPE_OF, Question, RunCell, RunTest
from grader.sandbox.inside import worker
from grader.sandbox.inside.loader import run_statement
from grader.sandbox.inside.notebooks import session
from grader.sandbox.inside.notebooks.handles import OPERATIONS, description_of, library_classes
from grader.sandbox.inside.notebooks.mirror import Mirror
from grader.sandbox.inside.notebooks.observing import observe, refuse_if_equal_to_all
from grader.sandbox.inside.notebooks.session import STDERR, STDOUT
from grader.values.copies import copied
from grader.values.plain import TooLarge, plain

_SMALL_BYTES = 100_000
_IMPORT = re.compile(r"(import|from)\s")


def serve(jobs: IO[bytes], pipe: IO[bytes], scratch: str, files: Mapping[str, bytes], seed: int) -> None:
    def send(frame: bytes) -> None:
        pipe.write(frame)
        pipe.flush()

    kernel = _Kernel(scratch, files, seed)
    while True:
        match pickle.load(jobs):
            case RunCell() as cell:
                send(wire.encode(kernel.run_cell(cell, lambda index: send(wire.encode(index)))))
            case RunTest() as test:
                send(wire.encode(kernel.run_test(test)))
            case Question(pickled):
                send(wire.framed(*kernel.answer(pickled)))


class _Kernel:
    def __init__(self, scratch: str, files: Mapping[str, bytes], seed: int) -> None:
        self.loader = session.start(scratch, files, seed)
        self.names = vars(self.loader.entry)
        setattr(builtins, TYPE_OF, type)
        self.paths = {os.path.join(scratch, path) for path in files}
        self.objects: dict[int, Any] = {}  # The tester has handles to these.
        self.mirror = Mirror()
        self.sent: dict[str, object] = {}  # The tester need not ask for these globals again while they look the same.
        self.not_imported: set[str] = set()

    def run_cell(self, cell: RunCell, announce: Callable[[int], None]) -> list[Any]:
        """An error ends the cell, unless it comes of grading here: a package that is missing, or the sandbox."""
        self.paths.add(cell.path)
        self.sent.clear()
        linecache.cache[cell.path] = (len(cell.text), None, cell.text.splitlines(keepends=True), cell.path)
        errors = []
        for index, statement in enumerate(cell.statements):
            announce(index)
            try:
                run_statement(cell.path, statement, self.loader.code, self.names)
            except BaseException as error:
                is_not_installed = isinstance(error, ModuleNotFoundError) and bool(_IMPORT.match(statement.text))
                self.not_imported.update(statement.binds if is_not_installed else ())
                needs_it = isinstance(error, NameError) and error.name in self.not_imported
                goes_on = is_not_installed or needs_it or isinstance(error, PermissionError)
                errors.append([index, goes_on, self.describe(error)])
                if not goes_on:
                    break
        session.end_cell()
        return errors

    def run_test(self, test: RunTest) -> dict[str, Any]:
        with self._as_the_instructor_meant(test):
            names = dict(self.names) if test.judging != "cell" else self.names
            return observe(test, names, self.describe, refuse_if_equal_to_all)

    @contextlib.contextmanager
    def _as_the_instructor_meant(self, test: RunTest) -> Iterator[None]:
        """The student may have bound `np`, `assert_equal` or `all` to something else."""
        theirs: dict[str, Any] = {}
        for given in test.given:
            theirs |= {name: self.names.pop(name) for name in given.forgets if name in self.names}
            with contextlib.suppress(Exception):
                exec(given.trusted, self.names)
        yield
        self.names.update(theirs)

    def describe(self, error: BaseException) -> Any:
        return plain(worker.describe(error, self.paths))

    def answer(self, pickled: bytes) -> wire.Packed:
        value, raised, is_fetch = None, None, False
        try:
            operation, args, options, names, watched, changes = _Unpickler(pickled, self).load()
            self.mirror.watch(*watched)
            self.mirror.apply(*changes)
            for name, bound in names.items():
                if bound:
                    (self.names[name],) = bound
                else:
                    self.names.pop(name, None)
            STDOUT.take()
            STDERR.take()
            is_fetch = operation == "global"
            value = self._perform(operation, args, options)
        except BaseException as error:
            raised = self._raised(error)
        self.sent = {name: sent for name, sent in self.sent.items() if self._glance(self.names.get(name)) == sent}
        effects = [STDOUT.take(), STDERR.take(), self.mirror.changes(), [] if is_fetch else list(self.sent)]
        try:
            with contextlib.suppress(TooLarge, RecursionError, TypeError, ValueError, AttributeError):
                return copied([value, raised, *effects], self._handle_for)
            return copied([_Whole(value), raised, *effects], self._handle_for)
        except Exception as error:
            return copied([None, self._raised(error), "", "", [{}, None], []], id)

    def _perform(self, operation: str, args: list[Any], options: dict[str, Any]) -> Any:
        match operation:
            case "global":
                if glance := self._glance(value := self.global_named(*args)):
                    self.sent[args[0]] = glance
                return value
            case "modules":
                return session.new_modules()
        return OPERATIONS[operation](*args, **options)

    def global_named(self, name: str) -> Any:
        if name not in self.names and not hasattr(builtins, name):
            raise NameError(f"name {name!r} is not defined")
        return self.names.get(name, getattr(builtins, name, None))

    def _glance(self, value: Any) -> object:
        """Returns all that the tester has of a value, if that is quick to tell."""
        if type(value) is np.ndarray and value.nbytes < _SMALL_BYTES and not value.dtype.hasobject:
            return value.dtype, value.shape, value.tobytes()
        if type(value) in (int, float, str):
            return type(value), value
        return id(value) if id(value) in self.objects or type(value) is FunctionType else None

    def _raised(self, error: BaseException) -> list[Any]:
        described = self.describe(error)
        text = described[1].partition(": ")[2]
        is_simple = all(type(arg) in (str, int, float) for arg in error.args)
        return [described, type(error).__name__, library_classes(type(error)), text, error.args if is_simple else ()]

    def _handle_for(self, value: Any) -> Any:
        value = value.value if type(value) is _Whole else value
        refuse_if_equal_to_all(value)
        self.objects[id(value)] = value
        return description_of(value)


class _Whole:
    """This holds a value that is too large or too odd to copy, so that all of it gets one handle."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _Unpickler(pickle.Unpickler):
    """The tester wrote the pickle, and is trusted."""

    def __init__(self, pickled: bytes, kernel: _Kernel) -> None:
        super().__init__(io.BytesIO(pickled))
        self.kernel = kernel

    def persistent_load(self, key: Any) -> Any:
        return self.kernel.objects[key] if isinstance(key, int) else self.kernel.global_named(key)
