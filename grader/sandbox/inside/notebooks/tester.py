"""Runs the instructor's tests, on copies of the student's values and on handles. No student's code runs here."""

from __future__ import annotations

import builtins
import contextlib
import io
import json
import pickle
import sys
from collections.abc import Collection, Iterator, Mapping
from itertools import count
from typing import IO, Any

from grader.sandbox import wire
from grader.sandbox.cell_messages import QUESTION, TYPE_OF, Given, RunTest, TestStatement
from grader.sandbox.inside import worker
from grader.sandbox.inside.notebooks import handles, session
from grader.sandbox.inside.notebooks.arguments import pickled
from grader.sandbox.inside.notebooks.mirror import Mirror, can_change
from grader.sandbox.inside.notebooks.observing import observe
from grader.values.codec import MAX_ARRAY_BYTES, MAX_TREE_BYTES
from grader.values.copies import copy_from
from grader.values.plain import plain

_KEPT_ARGUMENTS = 6  # An object may hold on to what it was given, so this many stay in step after their call.
_MAX_QUESTIONS = 3000  # A test that asks more of the solution would make a class slow, and runs in the kernel.
_UNBOUND = object()


def serve(
    jobs: IO[bytes], pipe: IO[bytes], scratch: str, files: Mapping[str, bytes], seed: int, redefined: Collection[str]
) -> None:
    """`redefined` has the names of the builtins that the instructor's notebook binds anew."""
    tester = _Tester(jobs, pipe, vars(session.start(scratch, files, seed).entry), redefined)
    setattr(builtins, TYPE_OF, handles.type_of)
    while True:
        pipe.write(wire.encode(tester.run(pickle.load(jobs))))
        pipe.flush()


class _Names(dict[str, Any]):
    """These are a test's globals. A name that is not the instructor's own is the student's."""

    def __init__(self, tester: _Tester, own: Mapping[str, Any]) -> None:
        super().__init__(own)
        self.tester = tester

    def __missing__(self, name: str) -> Any:
        return self.tester.fetch(name)

    def __contains__(self, name: Any) -> bool:
        return self.get(name, _UNBOUND) is not _UNBOUND

    def __delitem__(self, name: str) -> None:
        self.pop(name, None)
        if self is self.tester.names:
            self.tester.unsent[name] = ()

    def get(self, name: str, default: Any = None, /) -> Any:
        with contextlib.suppress(KeyError, NameError):
            return self[name]
        return default


class _Tester:
    def __init__(self, jobs: IO[bytes], pipe: IO[bytes], names: Mapping[str, Any], redefined: Collection[str]):
        self._jobs, self._pipe = jobs, pipe
        self._builtins = vars(builtins).keys() - redefined
        self.names = _Names(self, names)
        self._given: dict[str, Any] = {}  # These are the notebook's own definitions, which the kernel has too.
        self._required: dict[str, Any] = {}  # These are the modules that the student has to import.
        self._fetched: dict[str, tuple[wire.Packed, Any]] = {}
        self._current: set[str] = set()  # No call has changed these since they were fetched.
        self._sharing: dict[str, Any] = {}  # The running statement may bind these, and the kernel has them so.
        self.unsent: dict[str, tuple[Any, ...]] = {}  # A name that was deleted has no value.
        self._handles: dict[int, handles.Handle] = {}
        self._classes: dict[str, type[handles.Handle]] = {}
        self._mirror, self._numbers = Mirror(), count()
        self.allows_attributes = self.has_used_attributes = self.needs_kernel = self.is_undecided = False

    def run(self, test: RunTest) -> dict[str, Any]:
        self.allows_attributes = test.uses_objects
        self.has_used_attributes = self.needs_kernel = self.is_undecided = False
        self._fetched, self._current = {}, set()
        self._has_made_objects = False
        self._mirror.watch({}, ())
        self._copies, self._questions = Mirror() if test.is_trial else None, 0
        for given in test.given:
            self._take(given)
        self._mirror.changes()
        self.ask("nothing")  # The answer brings the random state.
        # Otter runs each case in a copy of the globals.
        names = self.names if test.judging == "cell" else _Names(self, self.names)
        observed = observe(test, names, _describe, around=self._sharing_names)
        if test.is_trial:
            observed["modules"] += " " + self.ask("modules")
        elif self.unsent or self._mirror.has_drawn():
            self.ask("nothing")
        needs = {"uses_objects": self.has_used_attributes, "needs_kernel": self.needs_kernel}
        return observed | needs | {"is_undecided": self.is_undecided}

    def _take(self, given: Given) -> None:
        for name in given.forgets:
            for names in (self.names, self._given, self._required):
                names.pop(name, None)
        with contextlib.suppress(Exception):  # What cannot be had here is taken from the student.
            exec(given.trusted, self.names)
        bound = {name: self.names.pop(name) for name in given.forgets & self.names.keys()}
        (self._required if given.must_exist else self.names).update(bound)
        self._given |= bound

    @contextlib.contextmanager
    def _sharing_names(self, statement: TestStatement) -> Iterator[None]:
        self._sharing = {name: dict.get(self.names, name, _UNBOUND) for name in statement.shares}
        try:
            yield
        finally:
            self._note_bindings()
            self._sharing = {}

    def _note_bindings(self) -> None:
        for name, sent in self._sharing.items():
            value = self._sharing[name] = dict.get(self.names, name, _UNBOUND)
            if value is not sent and value is not _UNBOUND:
                self.unsent[name] = (value,)

    def fetch(self, name: str) -> Any:
        if name in self._builtins or name.startswith("__"):
            raise KeyError(name)
        if name not in self._current:
            packed = self._exchange("global", [name], {})
            # A copy stays for as long as its original does, with whatever the test has done to it.
            if name not in self._fetched or self._fetched[name][0] != packed:
                self._fetched[name] = packed, self._result(packed, is_fetch=True)
                self._watch_copies(self._fetched[name][1])
            self._current.add(name)
        return self._required.get(name, self._fetched[name][1])

    def ask(self, operation: str, /, *args: Any, **options: Any) -> Any:
        result = self._result(self._exchange(operation, list(args), options), is_fetch=False)
        self._has_made_objects |= handles.is_handle(result)
        self._watch_copies(result, *(arg for arg in args if type(arg) is type(result)))
        return result

    def _watch_copies(self, *values: Any) -> None:
        """A test that changes a copy may be looking for what else changes with it, which only the kernel can show."""
        if self._copies:
            self._copies.changes()  # These are the doing of the student's code.
            new = {next(self._numbers): value for value in values if can_change(value)}
            self._copies.watch(new, list(self._copies.objects)[-_KEPT_ARGUMENTS:])

    def _exchange(self, operation: str, args: list[Any], options: dict[str, Any]) -> wire.Packed:
        if self._copies:
            self._questions += 1
            self.needs_kernel |= bool(self._copies.changes()[0]) or self._questions > _MAX_QUESTIONS
            if self._questions > _MAX_QUESTIONS and operation != "modules":
                raise KeyboardInterrupt
        self._note_bindings()
        unsent, self.unsent = self.unsent, {}
        names = {name: bound for name, bound in unsent.items() if self._pickled(bound)}
        kept = list(self._mirror.objects)[-_KEPT_ARGUMENTS:] if self._has_made_objects else []
        changing = [one for one in (*args, *options.values()) if can_change(one)]
        new = {next(self._numbers): one for one in changing}
        changes = self._mirror.changes()
        question = self._pickled([operation, args, options, names, (new, kept), changes])
        if not question:
            self.needs_kernel = self.is_undecided = True
            raise TypeError("the test cannot pass that to your code")
        self._mirror.watch(new, kept)
        self._pipe.write(wire.framed(QUESTION, question))
        self._pipe.flush()
        packed: wire.Packed = pickle.load(self._jobs)  # The host made this pickle, of two strings of bytes.
        # A student's value may be larger than the solution's, and must still fit.
        self.needs_kernel |= sum(map(len, packed)) > MAX_TREE_BYTES // 2
        return packed

    def _pickled(self, value: Any) -> bytes:
        """Returns nothing if the value cannot go to the kernel."""
        with contextlib.suppress(Exception):
            data = pickled(value, self._given)
            return data if len(data) <= MAX_ARRAY_BYTES else b""
        return b""

    def _result(self, packed: wire.Packed, is_fetch: bool) -> Any:
        try:
            with contextlib.redirect_stderr(io.StringIO()):  # A library's warning about a copy must not fail the test.
                value, raised, stdout, stderr, changes, unchanged = copy_from(*packed, self._handle_from)
                self._mirror.apply(*changes)
        except Exception:
            self.needs_kernel = self.is_undecided = True
            raise
        if not is_fetch:
            self._current.intersection_update(unchanged)
        sys.stdout.write(stdout)
        sys.stderr.write(stderr)
        self._watch_copies()
        if raised:
            raise _exception(*raised)
        return value

    def _handle_from(self, description: Any) -> handles.Handle:
        key, *kind = description
        if key not in self._handles:
            if (name := json.dumps(kind)) not in self._classes:
                self._classes[name] = handles.handle_class(self, *kind)
            self._handles[key] = self._classes[name]()
            vars(self._handles[key])["_key"] = key
        return self._handles[key]


def _exception(described: Any, name: str, classes: list[list[str]], text: str, args: Any) -> BaseException:
    """Returns an exception that the same `except` clauses catch. Only a builtin's constructor is ever called."""
    base = handles.known_class(classes)
    base = base if issubclass(base, BaseException) else Exception
    builtin: Any = next(kind for kind in base.__mro__ if kind.__module__ == "builtins" and "Group" not in kind.__name__)
    is_same = base is builtin and base.__name__ == name
    kind: Any = base if is_same else type(name, (base,), {"__str__": lambda self: text})
    error: BaseException = builtin.__new__(kind)
    error.args = tuple(args) or ((text,) if text else ())
    vars(error)["in_kernel"] = described
    return error


def _describe(error: BaseException) -> Any:
    return plain(vars(error).get("in_kernel") or worker.describe(error, ()))
