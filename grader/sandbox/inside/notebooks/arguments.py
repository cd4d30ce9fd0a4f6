"""Pickles what a test passes to the student's code, with its handles, its modules and its own small functions."""

from __future__ import annotations

import builtins
import dis
import importlib
import io
import marshal
import numbers
import pickle
from collections.abc import Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from grader.sandbox.cell_messages import SEEN, TYPE_OF
from grader.sandbox.inside.notebooks.handles import is_handle
from grader.values.plain import is_from

_WITHOUT_STATE = (NoneType, numbers.Number, str, bytes, tuple, frozenset, range, ModuleType, np.ndarray, np.generic)


def pickled(value: Any, given: Mapping[str, Any]) -> bytes:
    """The functions among `given` go by name, since the student's notebook defines them too."""
    pickler = Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.given = {id(one): name for name, one in given.items() if _is_the_notebooks(one)}
    pickler.dump(value)
    return file.getvalue()


def _is_the_notebooks(value: Any) -> bool:
    return type(value) is FunctionType and value.__module__ == "__main__"


class Pickler(pickle.Pickler):
    given: Mapping[int, str]

    def persistent_id(self, value: Any) -> Any:
        return value._key if is_handle(value) else self.given.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if type(value) is ModuleType:
            return importlib.import_module, (value.__name__,)
        return _taken_apart(value) if _is_the_notebooks(value) else NotImplemented


def _taken_apart(function: FunctionType) -> Any:
    """A function that keeps count of its calls, or any other state, would keep it where the test cannot see it."""
    code, instructions = function.__code__, list(_instructions(function.__code__))
    names = {one.argval for one in instructions if one.opname == "LOAD_GLOBAL"}
    used = {name: function.__globals__[name] for name in names if name in function.__globals__}
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    rebinds = any(
        one.opname == "STORE_GLOBAL" or (one.opname == "STORE_DEREF" and one.argval in code.co_freevars)
        for one in instructions
    )
    held = [*used.values(), *cells, *(function.__defaults__ or ())]
    if rebinds or vars(function) or not all(map(_has_no_state, held)):
        raise pickle.PicklingError(function.__name__)
    return _put_together, (marshal.dumps(code), used, function.__defaults__, function.__kwdefaults__, cells)


def _has_no_state(value: Any) -> bool:
    return (
        is_handle(value) or callable(value) or isinstance(value, _WITHOUT_STATE) or is_from(value, "pandas", "NDFrame")
    )


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _put_together(code: bytes, used: dict[str, Any], defaults: Any, keywords: Any, cells: list[Any]) -> FunctionType:
    names = {**used, "__builtins__": builtins, SEEN: lambda value, *where: value, TYPE_OF: type}
    function = FunctionType(marshal.loads(code), names, None, defaults, tuple(map(CellType, cells)))
    function.__kwdefaults__ = keywords
    return function
