"""Makes the mutants of a program, each of which differs from it by one edit."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from grader.mutations.edits import Changes, Edit, edits_of, slips
from grader.records import SourceLocation
from grader.sandbox.messages import Patch
from grader.submissions.program import Program

_MAX_MUTANTS = 10_000


class Mutant(NamedTuple):
    patch: Patch
    edit: Edit

    def place(self, program: Program) -> SourceLocation:
        first_line = program.statements[self.patch.module][self.patch.position].line
        return program.files[self.patch.module].source.place(first_line + self.edit.line - 1)


def mutants_of(
    program: Program, lines: Collection[tuple[str, int]], base: Patch | None = None, changes: Changes = slips
) -> list[Mutant]:
    """Edit the given lines, and put the likeliest repairs first. With a `base`, edit that patch further."""
    found: dict[Patch, Mutant] = {}
    for module, (path, statements) in program.code.modules.items():
        for position, statement in enumerate(statements):
            if base and (base.module, base.position) != (module, position):
                continue
            within_statement = {line - statement.line + 1 for file, line in lines if file == path}
            for edit in edits_of(base.text if base else statement.text, within_statement, changes):
                patch = Patch(module, position, edit.text)
                found.setdefault(patch, Mutant(patch, edit))
                if len(found) > _MAX_MUTANTS:
                    break
    return sorted(found.values(), key=lambda mutant: (mutant.edit.rank, mutant.edit.kind == "variable"))
