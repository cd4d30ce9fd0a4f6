"""Finds loops that keep too much from round to round, or that stop too soon."""

import ast
from collections.abc import Iterator

import numpy as np

from grader.diagnosis.facts.fact import ITSELF, Fact, first_runs, names_read
from grader.diagnosis.operands import code_of
from grader.diagnosis.trace import Step, Trace, variable_name
from grader.language import _


def never_reset(trace: Trace) -> Iterator[Fact]:
    """Find a total or a best so far that is started before a loop, though each round of that loop uses it."""
    for start in first_runs(trace):
        name = variable_name(start.node.targets[0]) if isinstance(start.node, ast.Assign) else None
        if not name or not _is_fresh(start, name):
            continue
        later = [
            step for step in trace.steps[start.index + 1 :] if step.call is start.call and step.node is not start.node
        ]
        updates = [step for step in later if name in step.bound or name in step.changed]
        depth, gathering = len(start.rounds), {step.node for step in updates if _gathers(step, name)}
        uses = [step for step in later if name in step.read and step.node not in gathering]
        loops = [one.loop for one in updates[0].rounds[depth:]] if updates else []
        # A number that is used in the loop that gathers it may just as well be used too early.
        candidates = loops if gathering and start.bound[name].shape != () else loops[:-1]
        used_in = [
            loop for loop in candidates if any(one.loop is loop and one.number for use in uses for one in use.rounds)
        ]
        if not used_in or any(len(step.rounds) <= depth for step in updates):
            continue
        loop = used_in[-1]
        message = _("`{name}` is started before `{loop}` and not inside it, so each round builds on the rounds before.")
        words = message.format(name=name, loop=code_of(loop).removesuffix(":"))
        remedy = {loop.body[0]: f"{ast.unparse(start.node)}\n{ITSELF}"}
        is_per_round = all(step.node in gathering for step in updates) and all(len(use.rounds) > depth for use in uses)
        yield Fact(
            "never_reset", _("A total is never reset"), words, start, [remedy], is_per_round and loop is not loops[-1]
        )


def _is_fresh(start: Step, name: str) -> bool:
    """Tell whether the variable starts as a constant, as zeros or as an empty collection."""
    if name not in start.bound:
        return False
    data = start.bound[name].data
    if isinstance(data, np.ndarray):
        return not data.any()
    return (isinstance(data, list | dict) and not data) or start.read <= {"np", "np.inf", "math", "math.inf", "float"}


def _gathers(step: Step, name: str) -> bool:
    is_updated = name in step.changed or (name in step.bound and name in names_read(step.node) | step.read)
    return bool(step.rounds) and is_updated and isinstance(step.node, ast.Assign | ast.AugAssign | ast.Expr)


def reused_name(trace: Trace) -> Iterator[Fact]:
    """Find a loop whose variable takes over the name of a value that is still needed after it."""
    for step in first_runs(trace):
        loop = step.node
        if not isinstance(loop, ast.For) or not (name := variable_name(loop.target)) or name not in step.before:
            continue
        later = (one for one in trace.steps[step.index :] if one.call is step.call and loop not in dict(one.rounds))
        if (
            not (use := next((one for one in later if name in one.read or name in one.bound), None))
            or name not in use.read
        ):
            continue
        message = _("The loop `{loop}` takes over the name `{name}`, whose earlier value is lost but still needed.")
        words = message.format(loop=code_of(loop).removesuffix(":"), name=name)
        remedy = {loop: f"__kept__ = {name}\n{ITSELF}\n{name} = __kept__"}
        yield Fact("reused_name", _("A loop's variable overwrites another"), words, step, [remedy])


def early_exit(trace: Trace) -> Iterator[Fact]:
    """Find a `return` or a `break` that ends a loop while it still has rounds to go."""
    for step in first_runs(trace):
        if not isinstance(step.node, ast.Return | ast.Break) or not step.rounds:
            continue
        loop, number = step.rounds[-1]
        left = step.rounds if isinstance(step.node, ast.Return) else step.rounds[-1:]
        cut_short = [one.loop for one in left if _has_more_rounds(trace, step, one.loop, one.number)]
        if not cut_short:
            continue
        word, is_certain = type(step.node).__name__.lower(), step.node in loop.body and number == 0
        if is_certain:
            message = _("This `{word}` is inside the loop, and ends it in its first round. The other rounds never run.")
        else:
            message = _("This `{word}` ends the loop `{loop}` while it still has rounds to go.")
        words = message.format(word=word, loop=code_of(cut_short[-1]).removesuffix(":"))
        remedy: dict[ast.stmt, str] = {step.node: "continue"}
        if isinstance(step.node, ast.Return):
            remedy[step.rounds[0].loop] = f"{ITSELF}\n{ast.unparse(step.node)}"
        yield Fact("early_exit", _("A loop is left too soon"), words, step, [remedy], is_proven=is_certain)


def _has_more_rounds(trace: Trace, step: Step, loop: ast.For | ast.While, number: int) -> bool:
    """A `while` is taken to have more if nothing could have kept it going."""
    if isinstance(loop, ast.While):
        return not isinstance(loop.test, ast.Constant) and step.node in loop.body
    headers = (other for other in reversed(trace.steps[: step.index]) if other.node is loop and other.seen)
    header = next(headers, None)
    lengths = [
        len(value.data) if isinstance(value.data, list | tuple | dict) else (value.shape or (0,))[0]
        for node, value in (header.seen if header else ())
        if node is loop.iter or node in _zipped(loop.iter)
    ]
    return min(filter(None, lengths), default=0) > number + 1


def _zipped(items: ast.expr) -> list[ast.expr]:
    match items:
        case ast.Call(ast.Name("zip" | "enumerate" | "reversed"), arguments):
            return arguments
        case ast.Call(ast.Attribute(mapping, "items" | "keys" | "values")):
            return [mapping]
    return []
