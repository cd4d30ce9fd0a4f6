"""Finds why a run does not end: a loop whose condition never turns, or a function that keeps calling itself."""

import ast
from collections.abc import Iterator, Sequence

from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.diagnosis.operands import code_of
from grader.diagnosis.trace import Step, Trace, variable_name
from grader.language import _, listed
from grader.records import Suspect
from grader.values.plain import Opaque
from grader.values.show import brief

_MANY_ROUNDS = 12


def endless_loop(evidence: Evidence) -> Iterator[Finding]:
    stop = evidence.hidden_run.stop
    trace = evidence.trace if stop and stop.reason in ("time", "memory") else None
    headers = _rounds_of_stuck_loop(trace) if trace and not trace.is_complete else []
    if not trace or not headers or not (place := headers[0].place):
        return
    loop, suspects = headers[0].node, [Suspect(place, _("this loop does not end"))]
    if isinstance(loop, ast.While):
        explanation, stuck = _why_it_goes_on(loop, headers)
        suspects = [*_missed_updates(evidence, trace, headers, stuck), *suspects]
    elif isinstance(loop, ast.For) and _grows(variable_name(loop.iter), headers):
        explanation = _("The loop adds to `{name}` as it goes through it, so it never reaches the end.")
        explanation = explanation.format(name=code_of(loop.iter))
    else:
        return
    yield Finding(explanation=explanation, kind="endless:loop", heading=_("A loop that never ends"), suspects=suspects)


def endless_recursion(evidence: Evidence) -> Iterator[Finding]:
    is_recursion = evidence.raised and evidence.raised.kind == "RecursionError"
    trace = evidence.trace if is_recursion else None
    if not trace or trace.is_complete:
        return
    *callers, inner = _chain(max(trace.steps, key=lambda step: step.depth))
    again = [step for step in callers if step.call.node is inner.call.node]
    if len(again) < _MANY_ROUNDS // 2 or not (place := again[-1].place):
        return
    if again[-1].call.bound == inner.call.bound:
        message = _("This line leads to a new call of `{function}` with the same arguments, which does the same again.")
    else:
        message = _("This line leads to a new call of `{function}`, and no call reaches a case that stops.")
    if inner.function.startswith("__") and inner.function != "__init__":
        message += " " + _("An operator on one of your objects is itself a call of such a method.")
    suspects, heading = [Suspect(place, "")], _("A function calls itself without end")
    explanation = message.format(function=inner.function)
    yield Finding(explanation=explanation, kind="endless:recursion", heading=heading, suspects=suspects)


def _chain(step: Step) -> list[Step]:
    return [*_chain(step.caller), step] if step.caller else [step]


def _rounds_of_stuck_loop(trace: Trace) -> list[Step]:
    """Of the loops that were open when the run was cut, take the one with the most rounds, and return its headers."""
    rounds = [(one.number, one.loop, step.call) for step in _chain(trace.steps[-1]) for one in step.rounds]
    whiles = [one for one in rounds if isinstance(one[1], ast.While) and one[0] >= _MANY_ROUNDS]
    number, loop, call = max(whiles or rounds, key=lambda one: one[0], default=(0, None, None))
    headers = [step for step in trace.steps if step.node is loop and step.call is call]
    return headers[-number - 1 :] if number >= _MANY_ROUNDS else []


def _why_it_goes_on(loop: ast.While, headers: Sequence[Step]) -> tuple[str, list[str]]:
    """Also return the variables of the condition that are stuck."""
    first, last, test = headers[0].before, headers[-1].before, code_of(loop.test)
    names = [name for name in dict.fromkeys(map(variable_name, ast.walk(loop.test))) if name and name in first]
    if isinstance(loop.test, ast.Constant):
        message = _("`while {test}` ends only by `break` or `return`, and in {count} rounds it reached neither.")
        return message.format(test=test, count=len(headers) - 1), []
    moving = [
        name for name in names if any(step.before[name] is not last[name] for step in headers[len(headers) // 2 :])
    ]
    if moving or not names or any(isinstance(last[name].data, Opaque) for name in names if name != "self"):
        sentences = [_("After {count} rounds, `{test}` is still true.").format(count=len(headers) - 1, test=test)]
        for name in moving[:1]:
            if first[name].shape == last[name].shape == ():
                message = _("`{name}` went from {first} to {last}.")
                sentences.append(message.format(name=name, first=brief(first[name].data), last=brief(last[name].data)))
        return " ".join(sentences), []
    updated = {name for node in ast.walk(headers[0].call.node) for name in _updated_by(node)}
    stuck = [name for name in names if name in updated] or [name for name in names if name not in headers[0].call.bound]
    if all(step.before[name] is last[name] for name in names for step in headers):
        message = _("From one round to the next nothing changes {names}, so `{test}` stays true.")
    else:
        message = _("After some rounds nothing changes {names} any more, so `{test}` stays true.")
    return message.format(names=listed(f"`{name}`" for name in stuck or names), test=test), stuck or names


def _missed_updates(
    evidence: Evidence, trace: Trace, headers: Sequence[Step], stuck: Sequence[str]
) -> Iterator[Suspect]:
    """Point at a line that would move the loop on, and say why it does not."""
    loop, last_round = headers[0].node, trace.steps[headers[-2].index : headers[-1].index]
    inside, ran = set(ast.walk(loop)), {step.node: step for step in last_round if step.call is headers[0].call}
    for node in ast.walk(headers[0].call.node):
        if not isinstance(node, ast.stmt) or node.lineno <= loop.lineno:
            continue
        is_dropped = isinstance(node, ast.Expr) and isinstance(node.value, ast.BinOp | ast.Compare) and node in ran
        is_reset = isinstance(node, ast.Assign) and node in ran and variable_name(node.targets[0]) in stuck
        skips = [step for step in ran.values() if isinstance(step.node, ast.Continue)]
        if is_dropped and any(variable_name(part) in stuck for part in ast.walk(node)):
            reason = _("this result is not stored")
        elif is_reset:
            reason = _("this gives it the same value in each round")
        elif set(_updated_by(node)).isdisjoint(stuck) or node in ran:
            continue
        elif node not in inside:
            reason = _("this update is outside the loop")
        elif skips:
            node, reason = skips[0].node, _("this skips the update")
        else:
            reason = _("this update is not reached")
        if place := evidence.public.program.place(headers[0].path, node.lineno):
            yield Suspect(place, reason)
            return


def _updated_by(node: ast.AST) -> list[str]:
    """Return the variable of `i += 1` or `i = i + 1`."""
    match node:
        case ast.AugAssign(target):
            return [variable_name(target) or ""]
        case ast.Assign([ast.Name(name)], value) if name in map(variable_name, ast.walk(value)):
            return [name]
    return []


def _grows(name: str | None, headers: Sequence[Step]) -> bool:
    first, last = (step.before.get(name or "") for step in (headers[0], headers[-1]))
    if not first or not last or first.type != "list" or first.identity != last.identity:
        return False
    return isinstance(first.data, list) and (not isinstance(last.data, list) or len(last.data) > len(first.data))
