"""Tells the student which of their code was not run."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence

from grader.language import _, listed, ngettext
from grader.records import Notice
from grader.submissions.program import Program
from grader.submissions.statements import ParsedFile, TopLevel


def version_notes(versions: Iterable[Sequence[Program]]) -> Iterator[Notice]:
    names: dict[tuple[str, str], list[str]] = {}
    for graded, *others in (one for one in versions if len(one) > 1):
        names.setdefault((graded.path, listed(other.path for other in others)), []).append(graded.target)
    for (file, elsewhere), targets in names.items():
        message = _("{names}: {file} was graded, and not the other version in {others}.")
        yield Notice("other_version", message.format(names=listed(targets), file=file, others=elsewhere))


def loading_notes(programs: Iterable[Program]) -> Iterator[Notice]:
    files: dict[str, ParsedFile] = {}
    was_run: set[TopLevel] = set()
    for program in programs:
        files |= {file.source.path: file for file in program.files.values()}
        was_run.update(statement for _module, statement in program.each_statement())
    for file in files.values():
        for problem in file.unreadable[:3]:
            message = _("{place} does not parse, and was left out ({error}).")
            yield Notice("syntax_error", message.format(place=file.source.place(problem.line), error=problem.message))
        skipped = [statement for statement in file.statements if statement not in was_run and _does_work(statement)]
        if skipped:
            message = ngettext(
                "Top-level code at {place} was not run, since no graded function needs it. That costs nothing.",
                "Top-level code at {place} and further on was not run, since no graded function needs it. "
                "That costs nothing.",
                len(skipped),
            )
            yield Notice("top_level_skipped", message.format(place=file.source.place(skipped[0].line)))


def _does_work(statement: TopLevel) -> bool:
    if statement.is_import or statement.defines or statement.is_main_block:
        return False
    return any(
        isinstance(node, ast.Call | ast.While | ast.For | ast.Raise | ast.Assert) for node in statement.own_nodes
    )
