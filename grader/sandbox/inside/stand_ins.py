"""Stands in for the packages that only display things, where the course does not allow the real ones."""

from __future__ import annotations

import dis
import itertools
import sys
from collections.abc import Callable, Iterator, Sized
from types import FunctionType
from typing import Any


class _Accepting(type):
    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return StandIn()


class _Base(metaclass=_Accepting):
    """A class that derives from a stand-in gets this as its base."""

    def __init__(self, *args: Any, **options: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(_Base, name)

    def __enter__(self) -> _Base:
        return self

    def __exit__(self, *error: object) -> None:
        return None


class _ProgressBar(_Base):
    """It passes its items on and counts, as tqdm does, since a loop may go by its count."""

    def __init__(self, iterable: Any = None, desc: str = "", total: Any = None, *args: Any, **options: Any) -> None:
        self.iterable, self.desc, self.n = iterable, desc, options.get("initial", 0)
        self.total = len(iterable) if total is None and isinstance(iterable, Sized) else total

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return int(self.total or 0)

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self, total: Any = None) -> None:
        self.n, self.total = 0, self.total if total is None else total

    def _nothing(self, *args: Any, **options: Any) -> None:
        pass

    # super() finds only what a class really has.
    close = clear = refresh = display = set_description = set_description_str = set_postfix = set_postfix_str = _nothing


def _mapped(function: Callable[..., Any], *items: Any, **options: Any) -> list[Any]:
    return list(map(function, *items))


# These hand on what they are given, so a result may depend on them.
_WORKING: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("tqdm", "tqdm_notebook", "alive_it", "progressbar", "progress_bar"), _ProgressBar),
    **dict.fromkeys(("trange", "tnrange"), lambda *args, **options: _ProgressBar(range(*args))),
    **dict.fromkeys(("thread_map", "process_map"), _mapped),
    "track": lambda sequence, *args, **options: iter(sequence),
    "tenumerate": lambda iterable, start=0, *args, **options: enumerate(iterable, start),
    "tzip": lambda *items, **options: zip(*items, strict=False),
    "tmap": lambda function, *items, **options: map(function, *items),
    "product": lambda *items, **options: itertools.product(*items),
    "ic": lambda *values: values[0] if len(values) == 1 else values,
    "colored": lambda text, *args, **options: str(text),
}


class StandIn:
    """It takes any use and does nothing."""

    __version__ = "0"
    __spec__ = None
    __all__ = ["figure", "subplot", "subplots", "plot", "imshow", "title", "xlabel", "ylabel", "legend", "show"]

    def __init__(self) -> None:
        self.__path__ = ()

    def __getattribute__(self, name: str) -> Any:
        """An import sets `tqdm.tqdm` to a submodule, which must not hide the function."""
        return super().__getattribute__(name) if name.startswith("__") else _WORKING.get(name) or StandIn()

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return (type("StandIn", (_Base,), {}),)  # Each is a class of its own, since a class may have several.

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, StandIn)

    def __call__(self, *args: Any, **options: Any) -> Any:
        is_decorator = len(args) == 1 and isinstance(args[0], FunctionType | type)
        return args[0] if is_decorator else StandIn()

    def __iter__(self) -> Iterator[Any]:
        """In `fig, (a, b) = plt.subplots(1, 2)`, only the caller's instruction says how many are wanted."""
        caller = sys._getframe(1)
        instruction, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        is_unpacked = dis.opname[instruction] in ("UNPACK_SEQUENCE", "UNPACK_EX")
        return (StandIn() for _place in range(count if is_unpacked else 1))

    def __len__(self) -> int:
        return 0

    def __bool__(self) -> bool:
        return True

    def __int__(self) -> int:
        return 0

    def __float__(self) -> float:
        return 0.0

    def __exit__(self, *error: object) -> None:
        return None

    def __format__(self, style: str) -> str:
        return ""

    def __itself(self, *args: Any) -> StandIn:
        return self

    __enter__ = __getitem__ = __setitem__ = __add__ = __sub__ = __mul__ = __truediv__ = __itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __neg__ = __or__ = __ror__ = __itself
    __floordiv__ = __mod__ = __pow__ = __abs__ = __round__ = __lt__ = __le__ = __gt__ = __ge__ = __itself
