"""A handle stands, in the tester, for an object that cannot be copied out of the kernel.

It forwards calls, attributes, items and iteration. It never forwards a comparison or arithmetic: for those the object
is turned into the plain value that it holds, if it holds one, and the tester does the work.
"""

from __future__ import annotations

import numbers
import operator
import sys
import types
from collections import UserList, UserString, deque
from collections.abc import Callable, Mapping, Set
from itertools import islice
from typing import Any, Protocol

import numpy as np

from grader.values.plain import is_from

_SINGLE_ITEMS = 100
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")
_ON_PLAIN_VALUES: dict[str, Callable[..., Any]] = {
    **{f"__{name}__": getattr(operator, f"__{name}__") for name in ("eq", "ne", "lt", "le", "gt", "ge", *_ARITHMETIC)},
    **{f"__r{name}__": lambda a, b, name=name: getattr(operator, f"__{name}__")(b, a) for name in _ARITHMETIC},
    **{f"__{name}__": getattr(operator, name) for name in ("abs", "neg", "pos", "invert", "index", "contains")},
    **{f"__{function.__name__}__": function for function in (float, int, complex, round)},
    "__array__": lambda value, dtype=None, copy=None: np.asarray(value, dtype),
}
_FORWARDED: dict[str, Callable[..., Any]] = {
    **{f"__{name}__": getattr(operator, name) for name in ("getitem", "setitem", "delitem")},
    **{f"__{function.__name__}__": function for function in (len, iter, reversed, bool, repr, str, format)},
    "__call__": lambda function, /, *args, **options: function(*args, **options),
    "__instancecheck__": lambda kind, value: isinstance(value, kind),
    "__setattr__": setattr,
    "__next__": lambda iterator, count: [next(iterator), *islice(iterator, count - 1)],
}
_OF_EVERY_OBJECT = ("__repr__", "__str__", "__format__", "__setattr__")
_SUBCLASSED: dict[type, Callable[[Any], Any]] = {
    numbers.Integral: int,
    float: float.__float__,
    str: str.__str__,
    UserString: str,
    tuple: tuple,
    list: list,
    UserList: list,
    Mapping: dict,
    Set: set,
}
_UNNAMED_BUILTINS = {kind.__name__: kind for kind in vars(types).values() if isinstance(kind, type)}


def _converter(kind: type) -> Callable[[Any], Any] | None:
    """A right answer may hold its value in a subclass, a tensor, a sparse matrix or a symbolic number."""
    for base, convert in _SUBCLASSED.items():
        if issubclass(kind, base):
            return convert
    if hasattr(kind, "toarray"):
        return operator.methodcaller("toarray")
    if hasattr(kind, "__array__"):
        return _as_array_or_table
    return float if hasattr(kind, "__float__") else None


def _as_array_or_table(value: Any) -> Any:
    for name in ("DataFrame", "Series"):
        if is_from(value, "pandas", name):
            return getattr(sys.modules["pandas"], name)(value)
    return value.numpy(force=True) if is_from(value, "torch", "Tensor") else np.asarray(value)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **_FORWARDED,
    "attribute": getattr,
    "type": type,
    "plain": lambda value: convert(value) if (convert := _converter(type(value))) else None,
    "nothing": lambda: None,
}
"""The kernel does these for the tester."""


def library_classes(kind: type) -> list[list[str]]:
    """Names the class and its bases, nearest first."""
    return [[str(base.__module__), base.__qualname__] for base in kind.__mro__]


def known_class(names: list[list[str]]) -> type:
    """Returns the first that this process has loaded too, which none of a student's own is."""
    for module, name in names:
        found = vars(sys.modules.get(module, types)).get(name) if module != "__main__" else None
        found = found or (_UNNAMED_BUILTINS.get(name) if module == "builtins" else None)
        if isinstance(found, type):
            return found
    return object


def description_of(value: Any) -> list[Any]:
    kind = type(value)
    has_plain_value = _converter(kind) is not None
    own = {name for base in kind.__mro__[:-1] for name in vars(base)}
    methods = [name for name in (*_FORWARDED, *_ON_PLAIN_VALUES) if name in own or name in _OF_EVERY_OBJECT]
    return [id(value), library_classes(kind), [*methods, "__array__"] if has_plain_value else methods]


class Link(Protocol):
    """This is what a handle needs of the tester."""

    allows_attributes: bool
    has_used_attributes: bool
    needs_kernel: bool
    is_undecided: bool  # The test met a value that can be neither copied nor compared here.

    def ask(self, operation: str, /, *args: Any, **options: Any) -> Any: ...


class Handle:
    """Each kind of object gets a subclass, with its name and its special methods."""

    _link: Link
    _known_class: type
    _is_known: bool  # The object's very class is one that the tester has.
    _key: int

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        if not name.startswith("__"):
            self._link.has_used_attributes = True
            # Where the solution gave a plain value, `answer.equals(expected)` must not be left to the answer.
            if not self._link.allows_attributes:
                return getattr(_plain_value(self, otherwise=type(type(self).__name__, (), {})()), name)
        return self._link.ask("attribute", self, name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` looks at this."""
        return type(self) if self._known_class is object else self._known_class

    def __hash__(self) -> int:
        return hash(_plain_value(self, otherwise=None)) if hasattr(self, "__array__") else id(self)

    def __reduce_ex__(self, protocol: object) -> Any:
        self._link.needs_kernel = True
        raise TypeError(f"cannot copy a {type(self).__name__}")


def handle_class(link: Link, classes: list[list[str]], methods: list[str]) -> type[Handle]:
    members: dict[str, Any] = {name: _forwarding(name) for name in methods if name in _FORWARDED}
    members |= {"__next__": _next} if "__next__" in members else {}
    members |= {name: _on_plain_value(name) for name in methods if name in _ON_PLAIN_VALUES}
    known = known_class(classes)
    members |= {"_link": link, "_known_class": known, "_is_known": known_class(classes[:1]) is not object}
    members |= {"__doc__": property(lambda self: self.__getattr__("__doc__")), "__hash__": Handle.__hash__}
    return type(classes[0][1].rpartition(".")[2], (Handle,), members)


def is_handle(value: Any) -> bool:
    return issubclass(type(value), Handle)


def type_of(value: Any) -> Any:
    """A test's `type(value)` becomes this."""
    if not is_handle(value):
        return type(value)
    return value._known_class if value._is_known else value._link.ask("type", value)


def _forwarding(name: str) -> Callable[..., Any]:
    return lambda self, /, *args, **options: self._link.ask(name, self, *args, **options)


def _next(self: Handle) -> Any:
    """The first items come one at a time, as a test of laziness expects, and the rest in batches that grow."""
    waiting, taken = vars(self).setdefault("_waiting", deque()), vars(self).get("_taken", 0)
    if not waiting:
        waiting += self._link.ask("__next__", self, taken if taken > _SINGLE_ITEMS else 1)
    vars(self)["_taken"] = taken + 1
    return waiting.popleft()


def _on_plain_value(name: str) -> Callable[..., Any]:
    def method(self: Handle, *args: Any, **options: Any) -> Any:
        value = _plain_value(self, otherwise=None)
        self._link.is_undecided |= value is None
        if value is None and name in ("__eq__", "__ne__"):
            return NotImplemented
        if value is None and name != "__contains__":
            raise TypeError(f"a {type(self).__name__} is not the kind of value that this test expects")
        return _ON_PLAIN_VALUES[name](list(self) if value is None else value, *args, **options)

    return method


def _plain_value(handle: Handle, otherwise: Any) -> Any:
    # If the solution gets here, the test may well be about its operators. A named tuple has none of its own.
    handle._link.needs_kernel |= handle._known_class is not tuple
    if not hasattr(handle, "__array__"):
        return otherwise
    value = handle._link.ask("plain", handle)
    handle._link.is_undecided |= is_handle(value)  # It is too large.
    return otherwise if is_handle(value) else value
