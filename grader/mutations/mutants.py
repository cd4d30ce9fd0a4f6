"""Makes the mutants of a program, each of which differs from it by one edit."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from grader.mutations.edits import Changes, Edit, edits_of, slips
from grader.records import SourceLocation
from grader.sandbox.messages import Code, Patch
from grader.submissions.program import Program

_MAX_MUTANTS = 10_000


class Mutant(NamedTuple):
    patch: Patch
    edit: Edit

    def place(self, program: Program) -> SourceLocation:
        first_line = program.statements[self.patch.module][self.patch.position].line
        return program.files[self.patch.module].source.place(first_line + self.edit.line - 1)

    def applied_to(self, code: Code) -> Code:
        key, position, text, _line = self.patch
        statements = list(code.modules[key].statements)
        statements[position] = statements[position]._replace(text=text)
        return code._replace(modules={**code.modules, key: code.modules[key]._replace(statements=statements)})


def mutants_of(code: Code, lines: Collection[tuple[str, int]], changes: Changes = slips) -> list[Mutant]:
    """Edit the given lines, and put the likeliest repairs first."""
    found: dict[Patch, Mutant] = {}
    for module, (path, statements) in code.modules.items():
        for position, statement in enumerate(statements):
            within_statement = {line - statement.line + 1 for file, line in lines if file == path}
            if not any(0 < line <= statement.text.count("\n") + 1 for line in within_statement):
                continue
            for edit in edits_of(statement.text, within_statement, changes):
                patch = Patch(module, position, edit.text)
                found.setdefault(patch, Mutant(patch, edit))
                if len(found) > _MAX_MUTANTS:
                    break
    return sorted(found.values(), key=lambda mutant: mutant.edit.rank)
