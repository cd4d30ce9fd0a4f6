"""Tells the student which of their code was not graded, or not run."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from grader.language import _, listed, ngettext
from grader.records import Notice
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel
from grader.submissions.submission import Submission
from grader.submissions.syntax import syntax_error

PASSED_OVER = "work_not_graded"
_STARTS_PROCESS = re.compile(r"os\.(system|popen|fork)|subprocess\.\w+|Popen|((multiprocessing|mp)\.)?Process")


def version_notes(versions: Iterable[Sequence[Program]]) -> Iterator[Notice]:
    names: dict[tuple[str, str], list[str]] = {}
    for graded, *others in (one for one in versions if len(one) > 1 and one[0].definition):
        written = [other for other in others if other.definition and not other.is_stub]
        if paths := [other.path for other in written if _dumped(other) != _dumped(graded)]:
            names.setdefault((graded.path, listed(paths)), []).append(graded.target)
    for (file, elsewhere), targets in names.items():
        message = _("{names}: {file} was graded, and not the other version in {others}.")
        yield Notice("other_version", message.format(names=listed(targets), file=file, others=elsewhere))


def _dumped(program: Program) -> str:
    return ast.dump(program.definition) if program.definition else ""


def passed_over_notes(submission: Submission, unstarted: Iterable[tuple[str, Program | None]]) -> Iterator[Notice]:
    """Points at what is written for the functions that count as missing or as still to do."""
    elsewhere: dict[str, dict[str, None]] = {}
    for target, program in unstarted:
        name = target.rpartition(".")[2]
        if program and (line := _leftover_raise(program)):
            message = _("{place}: delete this `raise NotImplementedError`. It keeps the rest of {name} from running.")
            yield Notice(PASSED_OVER, message.format(place=program.place(program.path, line), name=name))
        if program and (line := _return_in_docstring(program)):
            message = _("{place}: this code is inside the docstring of {name}. Move it below the closing quotes.")
            yield Notice(PASSED_OVER, message.format(place=program.place(program.path, line), name=name))
        if program and program.is_stub and (imports := [one for one in program.bindings if one.is_import]):
            message = _("{place} imports {name}, but the stub below replaces it. Delete the stub.")
            yield Notice(PASSED_OVER, message.format(place=program.place(program.path, imports[0].line), name=name))
        definition = re.compile(rf"\b(?:def|class) +{name}\b(?:(?!\bdef {name}\b).){{0,5000}}?\breturn\b", re.S)
        for source in submission.files.graded:
            for cell in filter(lambda cell: name in cell.text and definition.search(cell.text), source.text_cells):
                message = _("{name} is in cell {cell} of {file}, which is a text cell. Make it a code cell.")
                yield Notice(PASSED_OVER, message.format(name=name, cell=cell.number, file=source.path))
            for shown, cell in zip(source.shown, source.cells, strict=True):
                if not cell.text.strip() and definition.search(shown.text):
                    message = _("{name} is in cell {cell} of {file}, which defines nothing. Delete its first line.")
                    yield Notice(PASSED_OVER, message.format(name=name, cell=cell.number, file=source.path))
        if program and (place := next(submission.out_of_reach(target), None)):  # A missing one's result says so.
            message = _("{place}: this {name} is inside other code, so it is not graded. Move it to the top level.")
            yield Notice(PASSED_OVER, message.format(place=place, name=name))
        for source in submission.passed_over(target):
            if program is None or source.path != program.path:
                elsewhere.setdefault(source.path.rpartition("/")[0] or source.path, {})[name] = None
    for where, names in elsewhere.items():
        message = _("{names}: the version in {place} was not graded, since solutions and tests do not count as work.")
        yield Notice(PASSED_OVER, message.format(names=listed(names), place=where))


def _leftover_raise(program: Program) -> int | None:
    for node in ast.walk(program.definition or ast.Pass()):
        if isinstance(node, ast.FunctionDef):
            for statement in node.body[:-1]:
                if isinstance(statement, ast.Raise) and "NotImplemented" in ast.unparse(statement):
                    return None if program.computes_nothing else statement.lineno
    return None


def _return_in_docstring(program: Program) -> int | None:
    docstring = program.definition and ast.get_docstring(program.definition, clean=False)
    if program.definition and docstring:
        for number, line in enumerate(docstring.split("\n"), program.definition.body[0].lineno):
            if line.lstrip().startswith("return ") and not syntax_error(f"def _():\n {line}"):
                return number
    return None


def _process_notes(programs: Sequence[Program]) -> Iterator[Notice]:
    """A refused `os.system` raises nothing, so what then goes wrong would be a riddle."""
    calls = (
        (statement.source.place(node.lineno), ast.unparse(node.func))
        for statement in dict.fromkeys(s for program in programs for s in program.running if s.defines)
        if _STARTS_PROCESS.search(statement.text)
        for node in statement.nodes
        if isinstance(node, ast.Call) and _STARTS_PROCESS.fullmatch(ast.unparse(node.func))
    )
    for place, call in islice(calls, 3):
        message = _("{place}: {call} cannot work here, since graded code may not start another process.")
        yield Notice("no_processes", message.format(place=place, call=call))


def loading_notes(programs: Sequence[Program], failed: Collection[TopLevel]) -> Iterator[Notice]:
    yield from _process_notes(programs)
    files = {path: file for program in programs for path, file in program.files.items()}
    was_run = {(s.source.path, s.line) for program in programs for s in program.running if s not in failed}
    for path, file in files.items():
        for problem in file.unreadable[:3]:
            message = _("{place} does not parse, and was left out ({error}).")
            yield Notice("syntax_error", message.format(place=file.source.place(problem.line), error=problem.message))
        work = [s for s in file.statements if not s.is_plain and not s.defines and (path, s.line) not in was_run]
        if stray := [statement for statement in work if statement in failed]:
            message = _(
                "Top-level code at {places} raised an error, exited or took too long. The rest was run without it."
            )
            places = listed(str(file.source.place(statement.line)) for statement in stray[:3])
            yield Notice("top_level_skipped", message.format(places=places))
        elif work and any(program.path == path for program in programs):
            message = ngettext(
                "Top-level code at {place} was not run, since no graded function needs it. That costs nothing.",
                "Top-level code at {place} and further on was not run, since no graded function needs it. "
                "That costs nothing.",
                len(work),
            )
            yield Notice("top_level_skipped", message.format(place=file.source.place(work[0].line)))
