"""What the host asks of a worker, and what it learns."""

from __future__ import annotations

import functools
import pickle
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

# A file that does not parse calls this builtin where its broken parts stood.
RAISE_SYNTAX_ERROR = "__syntax_error__"
# Code that is prepared for tracing reports to this builtin.
TRACER_NAME = "__tracer__"
LOOKUP_HOOK = "__lookup__"

# A worker has stand-ins for these packages, which only display things, where the course does not allow the real ones.
DISPLAY_PACKAGES = {
    *("matplotlib", "mpl_toolkits", "seaborn", "plotly", "graphviz", "IPython", "ipywidgets"),
    *("tqdm", "rich", "loguru", "tabulate", "prettytable", "colorama", "termcolor"),
    *("bokeh", "altair", "plotext", "livelossplot", "wandb", "mlflow", "tensorboardX", "colorlog", "coloredlogs"),
    *("icecream", "alive_progress", "progressbar", "fastprogress", "line_profiler", "memory_profiler"),
}
DISPLAY_MODULES = {"logging", "pprint", "warnings", *DISPLAY_PACKAGES}


class Statement(NamedTuple):
    """One top-level statement of a student's file."""

    line: int
    text: str
    binds: frozenset[str]


class Module(NamedTuple):
    path: str
    statements: Sequence[Statement]


class Code(NamedTuple):
    """These are the statements to run, by the path of each file."""

    modules: Mapping[str, Module]
    entry: str
    target: str
    import_folders: frozenset[str] = frozenset()  # Imports may go through these, even if they are not there.
    is_legacy: bool = False
    load_seconds: float = 0.0  # The top-level code is known to take about this long.
    files: Mapping[str, bytes] = {}  # For code that may read its own files, this has each whole, by its path.
    replaced: Mapping[str, str] = {}  # In every file, these names mean the functions that have these sources.
    old_division: frozenset[str] = frozenset()  # In the files with these paths, `/` is that of Python 2.
    has_old_calls: bool = False


Position = tuple[str, int]
"""This is a file's path, and the index of a statement in it."""


class Patch(NamedTuple):
    """Other text for one statement."""

    module: str
    position: int
    text: str
    line: int = 1  # compiling is twice as quick where line numbers do not matter


Watch = Literal["trace", "numbers", "steps", "memory", "lines", "lookups", "helpers", "driven", "loading"]


class Call(NamedTuple):
    args: tuple[Any, ...]
    watch: Watch | None = None
    patch: Patch | None = None
    max_steps: int | None = None  # a limit that needs no clock, for code or input that we made up
    starts_group: bool = False  # What came before it is sent first, and counts even if this never returns.
    among: Sequence[tuple[Any, ...]] = ()  # The function is also called with these, before it and after it.


class RepeatedCalls(list[Call]):
    """Calls that go to many workers, and so are pickled only once."""

    @functools.cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self[:], protocol=5)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return pickle.loads, (self._pickled,)


class Job(NamedTuple):
    code: Code
    calls: Sequence[Call]
    driver: str | Mapping[str, str] | None = None  # This is its source, or that of each part's driver.
    uses: Sequence[str] = ()  # The driver gets these functions of the student's too.
    helpers: frozenset[str] = frozenset()  # the functions that watch="helpers" records
    report_stuck_after: float | None = None
    new_result: bool = False  # An argument that shares its memory with the result then counts as changed.
    memory_mb: int | None = None  # The worker may grow by only this much, however high the course's limit is.


class Handover(NamedTuple):
    """From here on the worker is run by the function `serve` of this module, which its sandbox has loaded."""

    module: str
    args: tuple[Any, ...]


class Frame(NamedTuple):
    path: str
    line: int
    function: str


class Raised(NamedTuple):
    kind: str  # the nearest builtin exception class, so never text of the student's choosing
    message: str
    frames: tuple[Frame, ...]  # in the student's files only, outermost first


class HelperCall(NamedTuple):
    name: str
    args: Sequence[Any]
    result: Any


class LineCount(NamedTuple):
    path: str
    line: int
    times: int


class Lookup(NamedTuple):
    site: int
    is_library: bool
    is_loading: bool


class TraceEvent:
    """An event is a row of four integers. This is the first, and the comments give the others."""

    STEP = 0  # the first step of its call, its site, the step that made the call
    SEEN = 1  # step, site, value
    SET = 2  # step, name, value
    RAISED = 3  # step, the site of the expression or -1, nothing


class Watched(NamedTuple):
    """This is what the worker saw during a call. Only the fields that `Call.watch` asks for are filled in."""

    steps: int | None = None
    peak_bytes: int | None = None
    lines: Sequence[LineCount] = ()  # With watch="steps", only repeats are counted here.
    helper_calls: Sequence[HelperCall] = ()  # Inner calls end first, so they come first.
    trace: Any = None  # It is unchecked until diagnosis/tracing.py reads it.
    numbers: Any = None  # These are the floats that the variables held when their functions ended.
    lookups: Sequence[Lookup] = ()


class CallResult(NamedTuple):
    """One call. Student code could have forged any of this, and any text in it may spell out the input."""

    value: Any  # With a driver for each part, it holds the other parts even if one raised.
    raised: Raised | None = None
    changed: Mapping[int, Any] = {}  # These are the arguments that the call altered, by position, as they are now.
    output: str = ""
    watched: Watched = Watched()


StopReason = Literal["time", "memory", "exit", "signal", "files", "threads", "garbled"]


class Stop(NamedTuple):
    """Why a worker did not get through its calls."""

    reason: StopReason
    number: int = 0  # the exit code or signal
    frames: tuple[Frame, ...] = ()


class Run(NamedTuple):
    outcomes: list[CallResult]
    stop: Stop | None
    seconds: Mapping[Position, float] = {}  # With watch="loading", each statement's time, and the latest comes last.
