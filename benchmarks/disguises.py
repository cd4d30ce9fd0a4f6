"""The ways in which a copy is disguised. Each takes Python source, and keeps what it computes."""

from __future__ import annotations

import ast
import random
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, pairwise

Disguise = Callable[[ast.Module, random.Random], None]


def disguised(source: str, disguises: list[Disguise], rng: random.Random) -> str:
    tree = ast.parse(source)
    for disguise in disguises:
        disguise(tree, rng)
        tree = ast.parse(ast.unparse(ast.fix_missing_locations(tree)))
    return ast.unparse(tree) + "\n"


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def _blocks(tree: ast.Module) -> list[list[ast.stmt]]:
    return [node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.For | ast.If)]


def _names(node: ast.AST) -> Iterator[ast.Name]:
    return (part for part in ast.walk(node) if isinstance(part, ast.Name))


def _ids(node: ast.AST) -> set[str]:
    return {name.id for name in _names(node)}


def _rewrite(tree: ast.AST, change: Callable[[ast.AST], ast.AST | None]) -> None:
    class Rewriter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return change(self.generic_visit(node)) or node

    Rewriter().visit(tree)


def rename(tree: ast.Module, rng: random.Random) -> None:
    for function in _functions(tree):
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        local = sorted({name.id for name in _names(function) if isinstance(name.ctx, ast.Store)} - parameters)
        new = dict(zip(local, rng.sample(range(1000), len(local)), strict=True))
        for name in _names(function):
            name.id = f"v{new[name.id]}" if name.id in new else name.id


def add_noise(tree: ast.Module, rng: random.Random) -> None:
    """Add docstrings, prints and code that is never used."""
    noise = ["'My own work.'", "print('here')", "unused = [n * n for n in range(3)]", "if False:\n    spare = 1 / 0"]
    for block in _blocks(tree):
        block.insert(rng.randrange(len(block)), ast.parse(rng.choice(noise)).body[0])


def reorder(tree: ast.Module, rng: random.Random) -> None:
    """Turn the functions round, and swap assignments that do not bear on each other."""
    tree.body = [node for node in tree.body if not isinstance(node, ast.FunctionDef)] + _functions(tree)[::-1]
    for block in _blocks(tree):
        for place in range(len(block) - 1):
            both = block[place : place + 2]
            written = {name.id for one in both for name in _names(getattr(one, "targets", [one])[0])}
            common = _ids(both[0]) & _ids(both[1])
            if all(isinstance(one, ast.Assign | ast.AugAssign) for one in both) and not written & common:
                block[place : place + 2] = both[::-1]


def add_variables(tree: ast.Module, rng: random.Random) -> None:
    """Give half of the results, and of the first operands, a variable of their own."""
    numbers = count()
    for block in _blocks(tree):
        for statement in list(block):
            if isinstance(statement, ast.Assign | ast.Return) and statement.value and rng.random() < 0.5:
                owner, field = (statement.value, "left") if type(statement.value) is ast.BinOp else (statement, "value")
                name = ast.Name(f"part{next(numbers)}")
                block.insert(block.index(statement), ast.Assign([name], getattr(owner, field)))
                setattr(owner, field, name)


def respell(tree: ast.Module, rng: random.Random) -> None:
    """Write half of the products, sums and updates in another way."""

    def change(node: ast.AST) -> ast.AST | None:
        match node:
            case _ if rng.random() < 0.5:
                return None
            case ast.BinOp(left, ast.MatMult(), right):
                return ast.Call(ast.Attribute(ast.Name("np"), "dot"), [left, right], [])
            case ast.BinOp(left, ast.Mult(), right):
                return ast.BinOp(right, ast.Mult(), left)
            case ast.AugAssign(target, operator, value):
                return ast.Assign([target], ast.BinOp(target, operator, value))
            case ast.Call(ast.Attribute(owner, "sum" | "max" as name), arguments) if ast.unparse(owner) != "np":
                return ast.Call(ast.Attribute(ast.Name("np"), name), [owner, *arguments], node.keywords)
        return None

    _rewrite(tree, change)


def remove_variables(tree: ast.Module, rng: random.Random) -> None:
    """Write out the variables that are used just once, on the next line."""
    for function in _functions(tree):
        uses = Counter(name.id for name in _names(function))
        for block in _blocks(ast.Module([function], [])):
            for statement, following in list(pairwise(block)):
                match statement:
                    case ast.Assign([ast.Name(id)], value) if uses[id] == 2 and id in _ids(following):
                        _rewrite(following, partial(_replaced, id, value))
                        block.remove(statement)


def _replaced(name: str, value: ast.expr, node: ast.AST) -> ast.AST | None:
    return value if isinstance(node, ast.Name) and node.id == name else None


def move_to_helpers(tree: ast.Module, rng: random.Random) -> None:
    for number, function in enumerate(_functions(tree)):
        call = f"_part{number}({', '.join(one.arg for one in reversed(function.args.args))})"
        tree.body += ast.parse(
            f"def {call}:\n{textwrap.indent(ast.unparse(ast.Module(function.body, [])), '    ')}"
        ).body
        function.body = ast.parse(f"return {call}").body


def alter_steps(tree: ast.Module, rng: random.Random) -> None:
    """Change what is computed here and there, though not the result."""

    def change(node: ast.AST) -> ast.AST | None:
        match node:
            case _ if rng.random() < 0.6:
                return None
            case ast.BinOp(left, ast.Div(), right):
                return ast.BinOp(left, ast.Mult(), ast.BinOp(ast.Constant(1.0), ast.Div(), right))
            case ast.BinOp(left, ast.Pow(), ast.Constant(2)):
                return ast.BinOp(left, ast.Mult(), left)
            case ast.Call(ast.Name("range"), [stop]):
                return ast.Call(ast.Name("range"), [ast.Constant(0), stop], [])
            case ast.If(test, body, orelse) if orelse:
                return ast.If(ast.UnaryOp(ast.Not(), test), orelse, body)
            case ast.Assign(targets, ast.BinOp() as value):
                return ast.Assign(targets, ast.BinOp(value, ast.Mult(), ast.Constant(1)))
        return None

    _rewrite(tree, change)


LIGHT: list[Disguise] = [rename, add_noise, reorder]
HEAVY: list[Disguise] = [*LIGHT, add_variables, respell]
# These were written after the comparison was tuned.
UNSEEN: list[Disguise] = [remove_variables, alter_steps, move_to_helpers, rename]
