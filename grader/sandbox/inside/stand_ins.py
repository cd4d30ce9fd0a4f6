"""Stands in for the packages that only display things, where the course does not allow the real ones."""

from __future__ import annotations

import dis
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any

_PROGRESS_BARS = {"tqdm", "tqdm_notebook", "track"}


class StandIn:
    """It takes any use and does nothing, except that a progress bar passes its items on."""

    __version__ = "0"
    __spec__ = None
    __all__ = ["figure", "subplot", "subplots", "plot", "imshow", "title", "xlabel", "ylabel", "legend", "show"]

    def __init__(self, name: str = "", items: Any = None) -> None:
        self.__name, self.__items, self.__path__ = name, items, ()

    def __getattribute__(self, name: str) -> Any:
        """An import sets `tqdm.tqdm` to a submodule, which must not hide the function."""
        is_internal = name.startswith(("__", "_StandIn"))
        return super().__getattribute__(name) if is_internal else StandIn(name)

    def __call__(self, *args: Any, **options: Any) -> Any:
        if self.__name in _PROGRESS_BARS:
            return StandIn(items=args[0] if args else options.get("iterable"))
        if self.__name in ("trange", "tnrange"):
            return StandIn(items=range(*args))
        if self.__name == "tenumerate":
            return enumerate(*args)
        is_decorator = len(args) == 1 and isinstance(args[0], FunctionType)
        return args[0] if is_decorator else StandIn()

    def __iter__(self) -> Iterator[Any]:
        """In `fig, (a, b) = plt.subplots(1, 2)`, only the caller's instruction says how many are wanted."""
        caller = sys._getframe(1)
        instruction, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if self.__items is not None:
            return (item for item in self.__items)
        return (StandIn() for _place in range(count if instruction == dis.opmap["UNPACK_SEQUENCE"] else 0))

    def __len__(self) -> int:
        return 0 if self.__items is None else len(self.__items)

    def __bool__(self) -> bool:
        return True

    def __exit__(self, *error: object) -> None:
        return None

    def __format__(self, style: str) -> str:
        return ""

    def __itself(self, *args: Any) -> StandIn:
        return self

    __enter__ = __getitem__ = __setitem__ = __add__ = __sub__ = __mul__ = __truediv__ = __itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __neg__ = __itself
