"""The `grade` command: parse, call, print. Each command imports its work only when it runs, as startup.py explains.

This file loads nothing until `main` is there to catch Ctrl-C.
"""

import gc
import os
import sys
from types import FrameType

_INTERRUPTED = 130
_HOST = os.getpid()
_SHOW_CURSOR = b"\x1b[?25h"


def main() -> None:
    try:
        gc.set_threshold(200_000)  # Imports make many objects and no garbage.
        import signal

        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores Ctrl-C.
            signal.signal(signal.SIGINT, _interrupt)
        from grader.cli.startup import launch

        launch()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """Unwinds the command, or leaves at once where Python would print the exception, lose it or make it another.

    That is during an import, in a new fork, and after `main`. Workers end by themselves when their host is gone.
    """
    while frame and os.getpid() == _HOST and not frame.f_code.co_filename.startswith("<frozen importlib"):
        if frame.f_code is main.__code__:
            raise KeyboardInterrupt
        frame = frame.f_back
    if os.isatty(2):
        os.write(2, _SHOW_CURSOR)  # A progress bar may have hidden it.
    os._exit(_INTERRUPTED)
