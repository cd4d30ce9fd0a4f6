"""These detectors explain code that raised, hung or died."""

from __future__ import annotations

import re
import signal
from collections.abc import Iterator, Sequence
from itertools import takewhile

from grader.authoring import Course
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.grading import rules
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.language import _, listed
from grader.records import SourceLocation, Suspect
from grader.sandbox import limits, module_names
from grader.sandbox.messages import Call, Frame, Raised, Stop
from grader.sandbox.packages import imported_names
from grader.submissions.program import Program
from grader.text import did_you_mean

_STUCK_SECONDS = 0.5

_WHATEVER_THE_INPUT = (
    "SyntaxError",
    "NameError",
    "ModuleNotFoundError",
    "ImportError",
    "EOFError",
    "SystemExit",
    "PermissionError",
    "NotImplementedError",
)


def stopped(evidence: Evidence) -> Iterator[Finding]:
    """This runs no code, so that it stands whatever becomes of the other detectors."""
    if stop := evidence.hidden_run.stop:
        yield Finding(summary=describe_stop(stop, evidence.public.seconds, evidence.course))


def stopped_line(evidence: Evidence) -> Iterator[Finding]:
    if stop := evidence.hidden_run.stop:
        traceback = traceback_of(_frames_when_stopped(stop, evidence), evidence.public.program)
        reason = _("it was here when it was stopped") if stop.reason == "time" else _("memory ran out here")
        yield Finding(traceback=traceback, suspects=[Suspect(last, reason, is_symptom=True) for last in traceback[-1:]])


def crash(evidence: Evidence) -> Iterator[Finding]:
    raised, program = evidence.raised, evidence.public.program
    if raised:
        summary = describe_raised(raised, program, evidence.course)
        yield Finding(summary=summary, traceback=traceback_of(raised.frames, program))


def plain_crash(evidence: Evidence) -> Iterator[Finding]:
    """Report a crash whose line and error say it all, so that neither an example nor a search would add anything."""
    if evidence.raised and evidence.raised.kind in _WHATEVER_THE_INPUT:
        yield from crash(evidence)


def raising_line(evidence: Evidence) -> Iterator[Finding]:
    raised = evidence.raised
    if raised and (traceback := traceback_of(raised.frames, evidence.public.program)):
        reason = _("this line does not parse") if raised.kind == "SyntaxError" else _("this line raised the error")
        callers = list(takewhile(lambda frame: frame.function not in evidence.exercise.builds_on, raised.frames))
        if len(callers) < len(raised.frames) and (calls := traceback_of(callers, evidence.public.program)):
            # That function passes its own exercise, or a right one would have taken its place.
            yield Finding(suspects=[Suspect(calls[-1], _("the error comes from the call on this line"), True)])
        yield Finding(suspects=[Suspect(traceback[-1], reason, is_symptom=raised.kind != "SyntaxError")])


def traceback_of(frames: Sequence[Frame], program: Program) -> list[SourceLocation]:
    return [place for frame in frames if (place := program.place(frame.path, frame.line))]


def _frames_when_stopped(stop: Stop, evidence: Evidence) -> Sequence[Frame]:
    """Repeat the stop on public input, since the frames of a hidden run could spell out its input."""
    if stop.reason not in ("time", "memory"):
        return ()
    if evidence.trace and (cut := evidence.trace.answer.outcome.raised):
        return cut.frames
    public = evidence.public
    calls = [Call(case.args) for case in cases_for(public.exercise, PUBLIC_SEED).all]
    calls += [call for check in public.exercise.checks for call in rules.calls_for(check)]
    patience = min(public.seconds, _STUCK_SECONDS)
    run = public._replace(seconds=2 * patience).run(calls, report_stuck_after=patience)
    return run.stop.frames if run.stop and run.stop.reason == stop.reason else ()


def describe_stop(stop: Stop, seconds: float, course: Course) -> str:
    match stop.reason:
        case "time":
            message = _("It was still running after {seconds:g} s. Look for a loop that never ends, or a wait.")
            return message.format(seconds=seconds)
        case "memory":
            message = _("It asked for more than the {size:,} MB of memory that it may use. Look for a huge array.")
            return message.format(size=course.policy.memory_mb or limits.MEMORY_MB)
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


def describe_raised(raised: Raised, program: Program, course: Course) -> str:
    """Put an exception into words. It must not come from a hidden input, which its text could quote."""
    advice = {
        "EOFError": _("It waits for input(), but nobody is typing: all that it needs is in its arguments."),
        "SystemExit": _("It calls exit() instead of returning a result."),
        "PermissionError": _("Graded code may not use other files, the network or other programs."),
        "RecursionError": _("It keeps calling itself."),
        "NotImplementedError": _("Part of it is not written yet."),
        "ModuleNotFoundError": _(
            "Graded code can import the standard library, {packages}, and your own files if you grade their folder."
        ).format(packages=listed(imported_names(course.packages))),
    }
    message = raised.message.strip().replace(f"{module_names.ROOT}.", "")  # The worker gives their modules this prefix.
    message = message if len(message) <= 300 else message[:297] + "..."
    if not raised.frames and raised.kind == "TypeError" and "argument" in message:
        return message + "\n" + _("Keep the parameters that the stub gives the function.")
    return "\n".join(filter(None, (message, advice.get(raised.kind), _misplaced(raised, program))))


def _misplaced(raised: Raised, program: Program) -> str:
    """These happen as the file is read, so no trace shows them."""
    if raised.kind == "SyntaxError" and "outside function" in raised.message:
        return _("This line, or one above it, has lost its indentation, which ends the function there.")
    if found := re.search(r"cannot import name '(\w+)'", raised.message):
        names = {name for file in program.files.values() for name in file.binding}
        return did_you_mean(found[1], names - {found[1]}, likeness=0.75).strip()
    return ""
