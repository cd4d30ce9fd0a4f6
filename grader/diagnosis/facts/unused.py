"""Finds what is worked out or given, and then never used."""

import ast
import copy
import functools
from collections.abc import Iterator

import numpy as np

from grader.diagnosis.facts.fact import Fact, Remedy, first_runs, names_read
from grader.diagnosis.operands import called_name, code_of
from grader.diagnosis.trace import Step, Trace, variable_name
from grader.language import _
from grader.text import closest

_FILLERS = ("zeros", "zeros_like", "empty", "empty_like")


def thrown_away(trace: Trace) -> Iterator[Fact]:
    has_effect = {step.node for step in trace.steps if step.changed or step.bound}
    has_effect |= {step.caller.node for step in trace.steps if step.caller and _reaches_outside(step)}
    for step in first_runs(trace):
        node = step.node
        value = step.value_of(node.value) if isinstance(node, ast.Expr) else None
        if not isinstance(node, ast.Expr) or not value or value.type == "NoneType" or node in has_effect:
            continue
        if isinstance(node.value, ast.Name) or "out=" in ast.unparse(node) or called_name(node.value) == "setdefault":
            continue
        code, words = ast.unparse(node.value), _("The result of `{code}` is worked out and then thrown away.")
        if isinstance(node.value, ast.Compare) and isinstance(node.value.ops[0], ast.Eq):
            remedies = [f"{ast.unparse(node.value.left)} = {ast.unparse(node.value.comparators[0])}"]
            words += " " + _("`==` compares, and stores nothing.")
        else:
            holders = [part for part, held in step.seen if _can_hold(part, held.shape, node.value, value.shape)]
            holders.sort(key=lambda part: (part.col_offset, -(part.end_col_offset or 0)))
            remedies = [f"{ast.unparse(part)} = {code}" for part in holders[:2]]
            words += " " + _("It makes a new value, and changes nothing that it is given.")
        heading, remedy = _("A result is thrown away"), [{node: text} for text in remedies]
        is_proven = _is_only_hope(trace, step)
        yield Fact("thrown_away", heading, words.format(code=code_of(node.value)), step, remedy, True, is_proven)


def _reaches_outside(step: Step) -> bool:
    return step is not step.call and (bool(step.changed) or any("." in name for name in step.bound))


def _can_hold(part: ast.expr, shape: object, whole: ast.expr, wanted: object) -> bool:
    """A call such as `x.sum()` may be left over from debugging, and was then never meant to replace `x`."""
    is_variable = bool(variable_name(part)) or isinstance(part, ast.Subscript)
    keeps_size = shape == wanted or called_name(whole) in ("append", "reshape", "flatten", "transpose", "delete")
    return is_variable and part is not whole and keeps_size and variable_name(part) not in ("np", "numpy", "math")


def never_read(trace: Trace) -> Iterator[Fact]:
    read_in = functools.cache(names_read)
    for step in first_runs(trace):
        function, node = step.call.node, step.node
        if step is step.call or not isinstance(node, ast.Assign | ast.AugAssign):
            continue
        read = read_in(function)
        for name in _stored_one_by_one(node):
            if name in read or name.startswith("_") or "locals" in read or _is_shared(function, name):
                continue
            words = _("`{name}` gets a value, and no line ever reads it.").format(name=name)
            fact = Fact("never_read", _("A value is never read"), words, step, is_proven=_is_only_hope(trace, step))
            # `dx` is no misspelling of `x`, nor is `cache2` one of `cache1`.
            others = {one for one in read & step.before.keys() if one.strip("d123456789") != name.strip("d123456789")}
            if meant := closest(name, others, likeness=0.8):
                words += " " + _("The variable that is used is spelt `{name}`.").format(name=meant)
                remedy = {node: _renamed(node, name, meant, ast.Store)}
                yield fact._replace(words=words, remedies=[remedy], is_never_meant=True)
            else:
                yield fact._replace(remedies=_uses_instead(step, name), is_fixed_elsewhere=True)


def _stored_one_by_one(node: ast.Assign | ast.AugAssign) -> list[str]:
    """Unpacking a shape often binds names that are not needed, so that is left out."""
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    if isinstance(targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
        targets = targets[0].elts
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _is_shared(function: ast.AST, name: str) -> bool:
    return any(isinstance(node, ast.Global | ast.Nonlocal) and name in node.names for node in ast.walk(function))


def _uses_instead(step: Step, name: str) -> list[Remedy]:
    """Make the later lines read the unread value, in place of one that it was made from."""
    simple = (ast.Assign, ast.AugAssign, ast.Return)
    later = [node for node in ast.walk(step.call.node) if isinstance(node, simple) and node.lineno > step.line]
    shape = step.bound[name].shape if name in step.bound else None
    sources = sorted(one for one in step.read if one in step.before and step.before[one].shape == shape)
    remedies: list[Remedy] = [
        {n: _renamed(n, old, name, ast.Load) for n in later if old in names_read(n)} for old in sources
    ]
    return [remedy for remedy in remedies if remedy][:2]


def _renamed(statement: ast.stmt, old: str, new: str, context: type) -> str:
    statement = copy.deepcopy(statement)
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and node.id == old and isinstance(node.ctx, context):
            node.id = new
    return ast.unparse(statement)


def _is_only_hope(trace: Trace, step: Step) -> bool:
    """Tell whether the wrong result is still the zeros that it began as, and this step made its last lost value."""
    last = trace.steps[-1]
    returned = variable_name(last.node.value) if isinstance(last.node, ast.Return) and last.node.value else None
    made = trace.origin(last, returned) if returned and last.call is step.call else None
    if not made or not isinstance(made.node, ast.Assign) or made.index > step.index:
        return False
    is_blank = called_name(made.node.value) in _FILLERS or isinstance(made.node.value, ast.Constant | ast.List)
    work = [
        other
        for other in trace.steps[:-1]
        if other.call is step.call and isinstance(other.node, ast.Assign | ast.AugAssign | ast.Expr)
    ]
    return is_blank and work[-1].node is step.node and not np.any(last.before[returned or ""].data)


def overwritten(trace: Trace) -> Iterator[Fact]:
    """Find a value that is replaced before anything reads it, where the replacing line may have meant to add."""
    unread: dict[tuple[Step, str], Step] = {}
    told = set()
    for step in trace.steps:
        for name in step.read:
            unread.pop((step.call, name), None)
        for name in (name for name in step.bound if "." not in name.removeprefix("self.")):
            earlier, node = unread.get((step.call, name)), step.node
            unread[step.call, name] = step
            if (
                not earlier
                or node in told
                or not isinstance(node, ast.Assign)
                or variable_name(node.targets[0]) != name
            ):
                continue
            if isinstance(earlier.node, ast.Assign | ast.AugAssign) and not _is_blank(earlier, name):
                told.add(node)
                if earlier.node is node:
                    words = _(
                        "Each round replaces `{name}` before anything has read it, so the earlier rounds are lost."
                    )
                else:
                    words = _("This line replaces `{name}` before anything has read it, so the earlier work is lost.")
                remedies = [{node: f"{name} = {name} {sign} ({ast.unparse(node.value)})"} for sign in "+-"]
                yield Fact(
                    "overwritten",
                    _("A value is replaced where it should be added to"),
                    words.format(name=name),
                    step,
                    remedies,
                )


def _is_blank(step: Step, name: str) -> bool:
    data = step.bound[name].data
    return not isinstance(data, np.ndarray | int | float) or not np.any(data)


def hidden_parameter(trace: Trace) -> Iterator[Fact]:
    """Find a parameter that is given another value before it is first read."""
    start = trace.steps[0]
    for name in start.bound:
        own = (step for step in trace.steps[1:] if step.call is start)
        step = next((step for step in own if name in step.read or name in step.bound), None)
        if step and name not in step.read and isinstance(step.node, ast.Assign) and len(step.bound) == 1:
            words = _("This line replaces the parameter `{name}` before anything has read it.").format(name=name)
            yield Fact("hidden_parameter", _("A parameter is overwritten"), words, step, [{step.node: "pass"}], True)


def no_return(trace: Trace) -> Iterator[Fact]:
    """Find the graded function ending with no result, where the stub asks for one."""
    answer = trace.answer
    if answer.outcome.value is not None or answer.case.in_place or not trace.is_complete:
        return
    last = [step for step in trace.steps if step.caller is None][-1]
    if not last.failed and last.function != "__init__" and not (isinstance(last.node, ast.Return) and last.node.value):
        words = _("`{function}` ends without returning a value, and so gives None.").format(function=last.function)
        if isinstance(last.node, ast.Expr) and called_name(last.node.value) == "print":
            words += " " + _("`print` only shows a value, and does not hand it back.")
        yield Fact("no_return", _("The function returns nothing"), words, last, is_proven=True)
