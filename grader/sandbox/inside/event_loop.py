"""Gives asyncio an event loop that needs no socket, since a worker may have none."""

from __future__ import annotations

import functools
import threading
from typing import Any


@functools.cache
def install() -> None:
    import asyncio  # It is slow to import, and seldom wanted.

    class Loop(asyncio.BaseEventLoop):
        """It is its own selector, with nothing to wait for but time and other threads."""

        def __init__(self) -> None:
            super().__init__()
            self._selector, self._woken = self, threading.Event()

        def select(self, timeout: float | None) -> None:
            self._woken.wait(timeout)
            self._woken.clear()

        def _process_events(self, events: None) -> None:
            pass

        def _write_to_self(self) -> None:
            self._woken.set()

    for module in (asyncio, asyncio.events):
        vars(module)["new_event_loop"] = Loop


def run(coroutine: Any) -> Any:
    import asyncio

    install()
    return asyncio.run(coroutine)
