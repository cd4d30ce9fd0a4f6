"""Decides, from the instructor's notebook alone, whose each name in a test is.

What the instructor imports, the functions that the notebook gives, the builtins and what earlier tests bound are the
instructor's, whatever a student has bound to those names. Every other name is the student's.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Collection, Iterator

from grader.cells.statements import compiled, parsed, text_of
from grader.sandbox.cell_messages import Given, TestStatement
from grader.source_notebooks.model import Assignment, SourceCell, Test
from grader.submissions.statements import TopLevel, root_name

_SETS_UP_TESTS = re.compile(
    r"[\w.]*\b(set_printoptions|set_option|filterwarnings|simplefilter|sys\.path\.\w+)\(|pd\.options\.[\w.]+ *="
    r"|\w+ *= *(lambda\b|(unittest\.)?TestCase\(\)$)"
)
# A test that does one of these may pass on copies and handles without having tested anything.
_LOOKS_AT_LIVE_OBJECTS = re.compile(
    r"\b(mock|patch|inspect|timeit|tracemalloc|catch_warnings|errstate|seterr|perf_counter|\w*shares?_memory)\b"
    r"|(?<![\w.])(eval|exec|id|dir|vars|locals)\(|\.(base|flags)\b|\btime\.time\("
    r"|\b__(?!name__|main__|doc__|class__)\w+__|\bdoctest\b|import __main__|modules\['__main__"
    r"|(globals\(\)|\benv)\.(keys|items|values|copy)|(for \w+ in |(list|set|dict|sorted)\()globals\(\)"
)


class Names:
    def __init__(self, assignment: Assignment, in_kernel: Collection[Test] = ()) -> None:
        self._given: list[tuple[int, Given]] = []  # Each has the number of its cell.
        self._read: set[str] = set()  # Code that runs in the kernel reads these.
        self._read_by_tests: set[str] = set()
        for cell in assignment.cells:
            tests = [test for test in cell.tests if test in in_kernel]
            for test in tests:
                self._read_by_tests.update(*(one.uses for one in parsed(test.text).statements))
            texts = [test.text for test in tests if test.judging == "cell"] if cell.tests else [cell.text]
            for text in texts if cell.kind == "code" or cell.tests else ():
                statements = parsed(text).statements
                self._given += [(cell.number, _given(one, cell)) for one in statements]
                self._read.update(*(one.uses for one in statements))
        self.redefined = {name for _cell, one in self._given for name in one.forgets} & vars(builtins).keys()

    def given_before(self, test: Test) -> list[Given]:
        return [given for cell, given in self._given if cell < test.cell and (given.trusted or given.forgets)]

    def given_for_kernel(self, test: Test) -> list[Given]:
        """Returns what puts right, for one test in the kernel, the instructor's names that it uses."""
        uses = {name for statement in parsed(test.text).statements for name in statement.uses}
        latest = {name: given for given in self.given_before(test) for name in given.forgets & uses}
        imports = [
            given for given in latest.values() if re.match("import|from", given.trusted) and not given.must_exist
        ]
        # With the builtins' own `__name__`, a test under `if __name__ == "__main__"` would be skipped, and so pass.
        return [Given("__name__ = '__main__'", frozenset(uses & vars(builtins).keys() - self.redefined)), *imports]

    def statements(self, test: Test, is_public: bool, mentioned: Collection[str]) -> list[TestStatement]:
        """What a test binds reaches the student's code only if they could know of it, or the solution needs it."""
        tree = [node for statement in parsed(text_of(test, is_public)).statements for node in statement.nodes]
        deleted = {node.id for node in tree if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)}
        result = []
        for line, code, binds, is_hidden in compiled(test, is_public):
            shares = {name for name in binds if name in mentioned and (not is_hidden or name in self._read)}
            shares |= binds & (deleted | self._read_by_tests)
            result.append(TestStatement(line, code, frozenset(shares if test.judging == "cell" else ())))
        return result

    def needs_live_objects(self, test: Test) -> bool:
        given = self.given_before(test)
        modules = {name for one in given if one.trusted.startswith("import") for name in one.forgets}
        statements = list(self._with_what_they_call(test, given))
        modules.update(*(statement.binds for statement in statements if isinstance(statement.node, ast.Import)))
        nodes = [node for statement in statements for node in statement.nodes]
        stored = [node for node in nodes if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)]
        return (
            any(_LOOKS_AT_LIVE_OBJECTS.search(ast.unparse(statement.node)) for statement in statements)
            or any(root_name(node) in modules for node in stored)
            or any(map(_compares_identity, nodes))
        )

    def _with_what_they_call(self, test: Test, given: list[Given]) -> Iterator[TopLevel]:
        functions = {
            name: one.trusted for one in given if re.match(r"def|.*lambda", one.trusted) for name in one.forgets
        }
        statements = list(parsed(test.text).statements)
        for statement in statements:
            yield statement
            for name in statement.uses & functions.keys():
                statements += parsed(functions.pop(name)).statements


def _given(statement: TopLevel, cell: SourceCell) -> Given:
    node, is_answer = statement.node, cell.role == "answer"
    if statement.is_import:
        is_to_write = is_answer and not any(
            one.text == statement.text for one in parsed(cell.student_text or "").statements
        )
        if isinstance(node, ast.Import) or not is_to_write:
            return Given(statement.text, statement.binds, must_exist=is_to_write)
    is_function = isinstance(node, ast.FunctionDef) and not node.decorator_list
    is_self_contained = is_function and not any(isinstance(part, ast.Global) for part in statement.nodes)
    if not is_answer and (is_self_contained or _SETS_UP_TESTS.match(statement.text)):
        return Given(statement.text, statement.binds)
    return Given("", statement.binds)


def _compares_identity(node: ast.AST) -> bool:
    if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot)):
        return False
    sides = (node.left, node.comparators[0])
    return not any(isinstance(side, ast.Constant) or root_name(side) == "type" for side in sides)
