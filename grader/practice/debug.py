"""Does the work of `grade debug`: finds the smallest failing call, and opens it in pdb or writes it as a script."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from grader.authoring import Course
from grader.catalog.loading import load_course
from grader.catalog.selection import DEFAULT_COURSE, edition_with, one_exercise
from grader.catalog.student_work import inferred_edition, read_work
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.failing_call import FailingCall, failing_call
from grader.errors import GraderFault, InputError
from grader.language import _, listed, translated_name
from grader.pipeline import Grader
from grader.practice import workspace
from grader.practice.debug_script import script_for
from grader.records import ExerciseResult, Suspect
from grader.reports.writer import write
from grader.sandbox.messages import Call
from grader.sandbox.processes import Sandbox
from grader.storage import outputs
from grader.submissions.submission import Files
from grader.text import say
from grader.values.plain import plain
from grader.values.show import brief


def debug(
    sandbox: Sandbox, id: str, path: Path | None, course_name: str | None, output: Path | None, force: bool
) -> int:
    """Return the exit code."""
    if output and output.suffix != ".py":
        raise InputError(_("--output needs a name that ends in .py."))
    script = outputs.File(output, "debug", outputs.if_edited(force)) if output else None
    folder, course, files = _open(path, course_name)
    course = edition_with(course, id, inferred_edition(course, files))
    exercise = one_exercise(course, id)
    calls: list[FailingCall | None] = []

    def keep_call(evidence: Evidence) -> None:
        calls.append(failing_call(evidence))

    (result,) = Grader(course, sandbox).grade(files, [exercise], "", on_evidence=keep_call).exercises
    call = next(iter(calls), None)
    if call is None or result.status in ("passed", "todo"):
        say(_why_not(result))
        return 0 if result.status == "passed" else 1
    stop = _where_to_stop(call, result.suspects)
    if script:
        if any(script.path.resolve() == (folder / name).resolve() for name in call.student.program.files):
            raise InputError(_("{path} holds the code to debug. Choose another --output.").format(path=script.path))
        write(script_for(call, folder, script.path, stop), script)
        say(_("Wrote {path}. Run it in your editor's debugger.").format(path=script.path))
        return 0
    if stop is None:
        say(_("No line of {id} gets to run, so there is nowhere to stop.").format(id=id) + "\n" + result.summary)
        return 1
    _introduce(call, stop)
    return _run_debugger(call, stop, course)


def _open(path: Path | None, course_name: str | None) -> tuple[Path, Course, Files]:
    here = workspace.find()
    if path is None:
        if here is None:
            raise InputError(_("This folder is not in a workspace. Say where your code is with --from PATH."))
        path = here.root
    here = here if here and here.holds(path) else None
    course = load_course(course_name or (here.course if here else DEFAULT_COURSE))
    if course.policy.feedback != "full":
        raise InputError(_("This course does not show failing inputs, so there is no call to debug."))
    files, folder = read_work(course, path, is_in_workspace=here is not None)
    return folder, course, files


def _why_not(result: ExerciseResult) -> str:
    if result.status == "grader_error":
        raise GraderFault(result.summary)
    messages = {
        "passed": _("{id} passes, so there is nothing to debug."),
        "todo": _("{id} is not written yet, so there is nothing to debug."),
        "missing": _("{id} was not found, so there is nothing to debug."),
    }
    message = messages.get(result.status, _("{id} gets no public input wrong, so there is no call to debug."))
    return "\n".join(filter(None, (message.format(id=result.id), result.summary)))


def _where_to_stop(call: FailingCall, suspects: Sequence[Suspect]) -> tuple[str, int] | None:
    """Choose the likeliest suspect that this call reaches, or else the function's first line."""
    program, definition = call.student.program, call.student.program.definition
    reached = {program.place(*line): line for line in call.lines}
    own = range(definition.lineno, (definition.end_lineno or 0) + 1) if definition else range(0)
    lines = [reached[suspect.place] for suspect in suspects if suspect.place in reached]
    lines += [(path, line) for path, line in call.lines if path == program.path and line in own]
    return next(iter([*lines, *call.lines]), None)


def _introduce(call: FailingCall, stop: tuple[str, int]) -> None:
    exercise = call.student.exercise
    say(_("{id} fails on this input:").format(id=exercise.id))
    for name, arg in zip(exercise.takes, call.case.args, strict=True):
        say(f"    {name} = {brief(plain(arg))}")
    say(_("The debugger stops before {place}.").format(place=call.student.program.place(*stop)))
    say(_("Type p NAME to see a value, n to run a line, ll to see the code, c to go on, and q to quit.") + "\n")


def _run_debugger(call: FailingCall, stop: tuple[str, int], course: Course) -> int:
    texts = {file.source.path: file.source.text for file in call.student.program.files.values()}
    expected = listed(f"{translated_name(part)} = {brief(value, 600)}" for part, value in call.case.expected.items())
    words = {
        "returned": _("It returned {value}."),
        "expected": _("Expected: {values}").format(values=expected),
        "raised": _("The debugger is now on the line that raised, with the values that it had."),
    }
    with tempfile.TemporaryDirectory(prefix="gradlings-", ignore_cleanup_errors=True) as scratch:
        for name, source in course.given.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, Path(scratch, name))
        request = Path(scratch, ".call")
        request.write_bytes(pickle.dumps((call.student.job([Call(call.case.args)]), texts, stop, words)))
        # A handout's grader may be importable only through the path that this process was given.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        command = [sys.executable, "-m", "grader.sandbox.inside.debugger", str(request)]
        interrupt = signal.signal(signal.SIGINT, lambda *_details: None)  # Ctrl-C is for the debugger.
        try:
            return 1 if subprocess.call(command, cwd=scratch, env=environment) else 0
        finally:
            signal.signal(signal.SIGINT, interrupt)
