"""Makes one call under pdb, in a child of `grade debug`. The code is loaded as for grading, but is not confined."""

import linecache
import os
import pdb
import pickle
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from grader.sandbox import calling
from grader.sandbox.inside.loader import Loader
from grader.sandbox.messages import Job
from grader.streams import prepare_streams
from grader.text import say
from grader.values.show import brief


class _Debugger(pdb.Pdb):
    def __init__(self, stop: tuple[str, int]) -> None:
        super().__init__(skip=["grader.*", "driver", "contextlib"])
        self._first_stop = stop

    def canonic(self, filename: str) -> str:
        """The student's files are known by name alone, and are not in the current folder."""
        return filename

    def set_quit(self) -> None:
        """Leave at once, since the student's `except` could catch the exception by which pdb quits."""
        sys.stdout.flush()
        os._exit(0)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        sys.settrace(self._wait)
        try:
            yield
        finally:
            sys.settrace(None)

    def _wait(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line" and (frame.f_code.co_filename, frame.f_lineno) == self._first_stop:
            self.set_trace(frame)
            return self.trace_dispatch(frame, event, arg)
        return self._wait


def main(job: Job, texts: Mapping[str, str], stop: tuple[str, int], words: Mapping[str, str]) -> None:
    for path, text in texts.items():
        linecache.cache[path] = (len(text), None, [line + "\n" for line in text.split("\n")[:-1]], path)
    loader, debugger = Loader(job.code, job.calls[0], None), _Debugger(stop)
    driver = calling.load_driver(job.driver) if job.driver else None
    function, used = loader.target(job.code.target), {name: loader.target(name) for name in job.uses}
    value, error, _changed = calling.call(function, job.calls[0].args, driver, used, debugger.waiting)
    if error is None:
        say(words["returned"].format(value=brief(value, 600)))
        say(words["expected"])
        return
    say("".join(traceback.format_exception_only(loader.root_cause(error))).strip())
    entries = [error.__traceback__]
    while entries[-1]:
        entries.append(entries[-1].tb_next)
    if theirs := [entry for entry in entries if entry and entry.tb_frame.f_code.co_filename in texts]:
        say(words["raised"])
        theirs[-1].tb_next = None  # The prompt then opens in their code, and not in NumPy's.
        debugger.reset()
        debugger.interaction(None, theirs[0])


if __name__ == "__main__":
    prepare_streams()
    main(*pickle.loads(Path(sys.argv[1]).read_bytes()))
