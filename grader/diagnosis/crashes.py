"""Words for code that raised, hung or died."""

from __future__ import annotations

import signal
from collections.abc import Sequence

from grader.authoring import Course
from grader.diagnosis import typos
from grader.grading import rules
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.student_function import StudentFunction
from grader.language import _, listed
from grader.records import ExerciseResult, Suspect
from grader.sandbox import limits
from grader.sandbox.messages import Call, Frame, Raised, Stop
from grader.submissions.program import Program

_STUCK_SECONDS = 0.5

# For these, the line and the error say it all: an example would add nothing, and nor would a search.
WHATEVER_THE_INPUT = (
    "SyntaxError",
    "NameError",
    "ModuleNotFoundError",
    "ImportError",
    "EOFError",
    "SystemExit",
    "PermissionError",
    "NotImplementedError",
)


def explain_raised(result: ExerciseResult, raised: Raised, program: Program, course: Course) -> None:
    """For an exception from a public input only."""
    result.summary = "\n".join(
        filter(None, (_describe_raised(raised, course.packages), typos.guess(raised, program, course)))
    )
    reason = _("this line does not parse") if raised.kind == "SyntaxError" else _("this line raised the error")
    _point_at(result, program, raised.frames, reason)


def explain_stop(result: ExerciseResult, stop: Stop, public: StudentFunction, memory_mb: int) -> None:
    result.summary = _describe_stop(stop, public.seconds, memory_mb)
    if stop.reason not in ("time", "memory"):
        return
    calls = [Call(case.args) for case in cases_for(public.exercise, PUBLIC_SEED).all]
    calls += [call for check in public.exercise.checks for call in rules.calls_for(check)]
    patience = min(public.seconds, _STUCK_SECONDS)
    run = public._replace(seconds=2 * patience).run(calls, report_stuck_after=patience)
    if run.stop and run.stop.reason == stop.reason:
        reason = _("it was here when it was stopped") if stop.reason == "time" else _("memory ran out here")
        _point_at(result, public.program, run.stop.frames, reason)


def _point_at(result: ExerciseResult, program: Program, frames: Sequence[Frame], reason: str) -> None:
    result.traceback = [place for frame in frames if (place := program.place(frame.path, frame.line))]
    result.suspects += [Suspect(place, reason) for place in result.traceback[-1:]]


def _describe_stop(stop: Stop, seconds: float, memory_mb: int) -> str:
    match stop.reason:
        case "time":
            message = _("It was still running after {seconds:g} s. Look for a loop that never ends, or a wait.")
            return message.format(seconds=seconds)
        case "memory":
            message = _("It asked for more than the {size:,} MB of memory that it may use. Look for a huge array.")
            return message.format(size=memory_mb)
        case "exit":
            # The code that it exited with is left out: from a hidden run, that could spell out the input.
            return _("It ended the whole program, as os._exit() does, instead of returning a result.")
        case "signal":
            name = signal.strsignal(stop.number) if stop.number in signal.valid_signals() else None
            return _("It crashed the Python process ({reason}).").format(reason=name or stop.number)
        case "files":
            message = _("It wrote more than {size} MB, or {count:,} files, to its scratch folder.")
            return message.format(size=limits.SCRATCH_BYTES // 2**20, count=limits.SCRATCH_FILES)
        case "threads":
            return _("It started more than {count} threads.").format(count=limits.THREADS)
        case "garbled":
            return _("It sent the grader something that is not a result, or a result that is far too large.")


def _describe_raised(raised: Raised, packages: Sequence[str]) -> str:
    advice = {
        "EOFError": _("It waits for input(), but nobody is typing: all that it needs is in its arguments."),
        "SystemExit": _("It calls exit() instead of returning a result."),
        "PermissionError": _("Graded code may not use other files, the network or other programs."),
        "RecursionError": _("It keeps calling itself."),
        "NotImplementedError": _("Part of it is not written yet."),
        "ModuleNotFoundError": _(
            "Graded code can import the standard library, {packages}, and your own files if you grade their folder."
        ).format(packages=listed(packages)),
    }
    message = raised.message.strip().replace("'student_", "'")  # the worker's prefix for their modules
    message = message if len(message) <= 300 else message[:297] + "..."
    if not raised.frames and raised.kind == "TypeError" and "argument" in message:
        return message + "\n" + _("Keep the parameters that the stub gives the function.")
    return "\n".join(filter(None, (message, advice.get(raised.kind))))
