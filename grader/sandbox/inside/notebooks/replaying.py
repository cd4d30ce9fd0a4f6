"""Records the calls that a test makes to the instructor's solution, and makes them again to anyone's code.

These are drivers. A call crosses the host as a script and its arguments, which are plain values. Any argument that is
not numbers is a pickle in the script, which only workers open.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
import io
import pickle
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from types import FunctionType
from typing import Any

import numpy as np

from grader.sandbox.cell_messages import AN_OBJECT
from grader.sandbox.inside.notebooks.arguments import Pickler
from grader.values.plain import Opaque, leaves, plain

_TEST = "<test>"
_CALLS_OF_A_STATEMENT, _MAX_CALLS, _MAX_STEPS = 6, 24, 30
_MAX_BYTES = 4 * 2**20

Script = dict[str, Any]
Arguments = dict[str, Any]


def replay(target: Any, script: Script, arguments: Arguments) -> Any:
    """The first step calls the target, and any other a method of the object that this made."""
    random.seed(0)
    np.random.seed(0)
    values = arguments | {name: pickle.loads(data) for name, data in script["pickles"].items()}
    made = printed = None
    try:
        for method, args, options in script["steps"]:
            function = getattr(made, method) if method else target
            with contextlib.redirect_stdout(printed := io.StringIO()):
                result = function(*map(values.get, args), **{key: values[name] for key, name in options.items()})
            made = made if method else result
    except Exception as error:
        if script["raises"] in (kind.__name__ for kind in type(error).__mro__):
            return script["raises"]
        raise
    if type(result) is tuple:
        result = tuple(None if _is_cache(part) else part for part in result)
    if script["returns"]:
        return _state(result, script["attributes"])
    if isinstance(target, type):
        return _state(made, script["attributes"])
    return {"printed": printed and printed.getvalue(), **{name: plain(value) for name, value in values.items()}}


def _is_cache(value: Any) -> bool:
    """What a forward pass keeps for its backward pass is private, and the solution's would not fit a student's."""
    return type(value) is tuple and any(isinstance(part, np.ndarray | tuple) for part in value)


def _state(value: Any, attributes: Collection[str]) -> Any:
    """An object counts by its attributes. Those of a notebook's own class are private, unless a test reads them."""
    converted = plain(value)  # A generator's code has to run while it is watched.
    if not isinstance(converted, Opaque):
        return converted
    is_own = type(value).__module__ == "__main__"
    names = [
        name for name in getattr(value, "__dict__", ()) if name in attributes or not (is_own or name.startswith("_"))
    ]
    state = {name: plain(getattr(value, name)) for name in names}
    return {name: part for name, part in state.items() if Opaque not in map(type, leaves(part))} or AN_OBJECT


def record_variables(get_globals: Callable[[], dict[str, Any]], names: Sequence[str], attributes: list[str]) -> Any:
    """Returns the call of a function that takes those globals, or None if one of them cannot be passed on."""
    calls = _Calls()
    calls.add("", (), {name: get_globals()[name] for name in names}, ())
    return calls.recorded("", True, attributes)


def record_test(
    get_globals: Callable[[], dict[str, Any]], statements: Sequence[str], targets: Sequence[str], attributes: list[str]
) -> Any:
    """Returns each call to one of the `targets`, with that name. A statement that raises costs only itself."""
    names, recorder = get_globals(), _Recorder(attributes)
    for name in targets:
        names[name] = recorder.watched(name, names[name])
    for text in statements:
        recorder.room = _CALLS_OF_A_STATEMENT
        with contextlib.suppress(Exception):
            exec(compile(text, _TEST, "exec"), names)
    return recorder.found[:_MAX_CALLS]


class _Calls:
    """This is one call of a function, or all the calls so far to one object."""

    def __init__(self) -> None:
        self.steps: list[Any] = []
        self.arguments: Arguments = {}
        self.pickles: dict[str, bytes] = {}
        self.can_be_replayed = True

    def add(self, method: str, args: Sequence[Any], options: Mapping[str, Any], parameters: Sequence[str]) -> None:
        names = [*parameters, *map(str, range(len(args)))]
        try:
            positional = [self._keep(name, value) for name, value in zip(names, args, strict=False)]
            self.steps.append([method, positional, {name: self._keep(name, value) for name, value in options.items()}])
        except Exception:
            self.can_be_replayed = False

    def _keep(self, name: str, value: Any) -> str:
        while name in self.arguments or name in self.pickles:
            name += "'"
        _WithoutAnswers(file := io.BytesIO()).dump(value)
        if file.tell() > _MAX_BYTES:
            raise OverflowError
        if _is_simple(value):
            self.arguments[name] = copy.deepcopy(value)
        else:
            self.pickles[name] = file.getvalue()
        return name

    def recorded(self, raises: str, returns: bool, attributes: list[str]) -> Any:
        script = {"steps": self.steps, "pickles": self.pickles, "raises": raises, "returns": returns}
        return copy.deepcopy([script | {"attributes": attributes}, self.arguments]) if self.can_be_replayed else None


def _is_simple(value: Any) -> bool:
    """Tells whether it is exactly the same after a trip as a plain value."""
    if type(value) in (list, tuple):
        return all(map(_is_simple, value))
    return type(value) in (bool, int, float, str) or (type(value) is np.ndarray and value.dtype.kind in "biuf")


class _WithoutAnswers(Pickler):
    """A test's own lambda goes by its code, which is just how a function of the solution's must never go."""

    def persistent_id(self, value: Any) -> None:
        is_the_tests = type(value) is FunctionType and value.__code__.co_filename == _TEST
        if not is_the_tests and getattr(value, "__module__", None) == "__main__":
            raise pickle.PicklingError


class _Recorder:
    def __init__(self, attributes: list[str]) -> None:
        self.attributes = attributes
        self.found: list[Any] = []
        self.room = 0
        self._is_inside = False
        self._objects: dict[int, tuple[Any, _Calls]] = {}
        self._caches: list[Any] = []

    def watched(self, name: str, target: Any) -> Any:
        if not isinstance(target, type):
            return self._wrapped(name, target, "")
        for method, function in [("__init__", vars(target).get("__init__", lambda self: None)), *vars(target).items()]:
            if type(function) is FunctionType:
                setattr(target, method, self._wrapped(name, function, method))
        return target

    def _wrapped(self, name: str, function: Any, method: str) -> Any:
        @functools.wraps(function)
        def wrapper(*args: Any, **options: Any) -> Any:
            if self._is_inside:
                return function(*args, **options)
            calls = self._add(function, method, args, options)
            self._is_inside = True
            try:
                result = function(*args, **options)
            except Exception as error:
                self._finish(name, calls, type(error).__name__, True)
                raise
            finally:
                self._is_inside = False
            self._caches += filter(_is_cache, result) if type(result) is tuple else ()
            returns = result is not None and not (method and result is args[0])
            if returns or not method or vars(args[0]).keys() & self.attributes:
                self._finish(name, calls, "", returns)
            return result

        return wrapper

    def _add(self, function: Any, method: str, args: Sequence[Any], options: Mapping[str, Any]) -> _Calls:
        calls, parameters = _Calls(), list(inspect.signature(function).parameters)
        if method:
            # An object that the notebook made has a past that is not known.
            calls.can_be_replayed = method == "__init__"
            _owner, calls = self._objects.setdefault(id(args[0]), (args[0], calls))
            args, parameters = args[1:], parameters[1:]
        has_cache = any(arg is cache for arg in args for cache in self._caches)
        calls.can_be_replayed &= not has_cache and len(calls.steps) < _MAX_STEPS and bool(method or self.room)
        if calls.can_be_replayed:
            calls.add("" if method == "__init__" else method, args, options, parameters)
        return calls

    def _finish(self, name: str, calls: _Calls, raises: str, returns: bool) -> None:
        if self.room and (call := calls.recorded(raises, returns, self.attributes)):
            self.room -= 1
            self.found.append([name, *call])
        calls.can_be_replayed &= not raises
