"""Words the crashes in which a name or an attribute is not there."""

import ast
import builtins
import re
from collections.abc import Iterator

import numpy as np

from grader.diagnosis.misfits.crash import Crash, Misfit
from grader.diagnosis.operands import code_of, origin_of
from grader.diagnosis.trace import Step, variable_name
from grader.language import _
from grader.records import Suspect
from grader.text import closest, suggestion
from grader.values.show import brief

_MODULES = {"numpy": np, "numpy.linalg": np.linalg, "numpy.random": np.random}
_TYPES = {"ndarray": np.ndarray, "list": list, "dict": dict, "tuple": tuple, "str": str}
_USUAL_IMPORTS = ("np", "numpy", "math", "random", "itertools", "Counter", "defaultdict")
_LIKENESS = 0.7


def undefined(crash: Crash) -> Misfit | None:
    name = _quoted(crash.message)
    if not name:
        return None
    fact = _("Nothing here is called `{name}`.").format(name=name)
    files = {exercise.id: crash.course.chapter_of(exercise).file for exercise in crash.course.exercises}
    if name in files and not crash.program.path.endswith(files[name]):
        line = f"from {files[name].removesuffix('.py')} import {name}"
        return Misfit([fact, _("To use that function here, add: {line}").format(line=line)])
    if name in _USUAL_IMPORTS:
        return Misfit([_("`{name}` is used, but this file never imports it.").format(name=name)])
    variables = {*crash.step.before, *crash.program.defined_names()} - {name}
    if f"self.{name}" in variables:
        return Misfit([fact, suggestion(f"self.{name}")])
    if isinstance(crash.node, ast.Call) and name in dir(np):
        return Misfit([fact, suggestion(f"np.{name}")])
    meant = closest(name, variables, _LIKENESS) or closest(name, dir(builtins), 0.8)
    made = crash.trace.origin(crash.step, meant or "")
    if made and made is not made.call and not any(meant in step.read for step in crash.trace.steps):
        message = _("An earlier line sets `{name}`, which is spelt otherwise.").format(name=meant)
        return Misfit([fact, message], suspects=_suspects(made, _("`{name}` gets its value here").format(name=meant)))
    return Misfit([fact, suggestion(meant) or _("A variable must be given a value before it is read.")])


def unbound(crash: Crash) -> Misfit | None:
    name, function = _quoted(crash.message), crash.step.call.node
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign) and _sets(node, name)]
    others = [node for node in assignments if node is not crash.step.node]
    guards = [step for step in _latest_steps(crash) if any(_guards(step.node, node) for node in others)]
    if guards:
        guards.sort(key=lambda step: not _differs_in_case_alone(step))
        header = guards[0].node
        branch = [*header.body, *header.orelse] if isinstance(header, ast.If) else []
        if taken := [
            step for step in _latest_steps(crash) if step.node in branch and not isinstance(step.node, ast.If)
        ]:
            message = _("`{name}` is set in one branch, but not in the other, which this input takes.")
            return Misfit([message.format(name=name)], suspects=_suspects(taken[0], _("this branch does not set it")))
        test = header.iter if isinstance(header, ast.For) else getattr(header, "test", header)
        message = _("`{name}` is set only in blocks that this input never enters, such as the one under `{test}`.")
        texts = [(node, value) for node, value in guards[0].seen if variable_name(node) and value.type == "str"]
        sentences = [message.format(name=name, test=code_of(test))]
        sentences += [_("`{code}` is {what}").format(code=code_of(n), what=brief(v.data)) + "." for n, v in texts[:1]]
        return Misfit(sentences, suspects=_suspects(guards[0], _("this block is skipped")))
    if others and all(node.lineno > crash.step.line for node in others):
        return Misfit([_("`{name}` is read here, before the later line that gives it a value.").format(name=name)])
    if others:
        return Misfit([_("`{name}` is read here, but no line that gives it a value has run.").format(name=name)])
    if isinstance(crash.step.node, ast.AugAssign) and variable_name(crash.step.node.target) == name:
        message = _("`{name}` is updated, but no earlier line gives it a starting value.")
        loop = crash.step.rounds[0].loop if crash.step.rounds else None
        place = loop and crash.program.place(crash.step.path, loop.lineno)
        suspects = [Suspect(place, _("a starting value is missing before this loop"))] if place else []
        return Misfit([message.format(name=name)], suspects=suspects)
    message = _("The function assigns to `{name}`, so that is a variable of its own, and it has no value yet here.")
    return Misfit([message.format(name=name)])


def attribute(crash: Crash) -> Misfit | None:
    found = re.search(r"'([\w.]+)' (?:object )?has no attribute '(\w+)'|`(?:np\.)?(\w+)` was removed", crash.message)
    node = crash.node.func if isinstance(crash.node, ast.Call) else crash.target or crash.node
    if not found or not isinstance(node, ast.Attribute) or node.attr != (found[2] or found[3]):
        return None
    name, owner = node.attr, crash.at(node.value)
    if not owner:
        return None
    fact = _("`{code}` has nothing that is called `{name}`.").format(code=owner.code, name=name)
    if owner.value.type == "module":
        if found[3] or "deprecated" in crash.message:
            return Misfit(
                [_("`{code}` is a name of older NumPy, which has since dropped it.").format(code=code_of(node))]
            )
        places = [f"np.{part}.{name}" for part in ("linalg", "random") if name in dir(getattr(np, part))]
        meant = closest(name, dir(_MODULES[found[1]]), _LIKENESS) if found[1] in _MODULES else None
        return Misfit([fact, suggestion(next(iter(places), meant))])
    made = origin_of(crash.trace, owner)
    if owner.value.type != "ndarray" and name in dir(np.ndarray) and (owner.number_kind or owner.value.type in _TYPES):
        return Misfit([crash.describe(owner), _("Only an array has `.{name}`.").format(name=name)], made)
    if owner.value.type == "ndarray" and name in dir(list):
        return Misfit([_("`{code}` is an array. Only a list has `.{name}`.").format(code=owner.code, name=name)], made)
    if owner.value.type == "ndarray" and name in dir(np):
        return Misfit([_("`{name}` is a function of NumPy's, and not a method of arrays.").format(name=name)])
    fields = [key.partition(".")[2] for key in crash.step.before if key.startswith(f"{owner.code}.")]
    if meant := closest(name, [*fields, *dir(_TYPES.get(owner.value.type, object))], _LIKENESS):
        return Misfit([fact, suggestion(meant)])
    fact = _("`{code}` is {what}, and has nothing that is called `{name}`.")
    return Misfit([fact.format(code=owner.code, what=crash.what(owner), name=name)], made)


def _quoted(message: str) -> str:
    found = re.search(r"(?:name|variable) '(\w+)'", message)
    return found[1] if found else ""


def _sets(assignment: ast.Assign, name: str) -> bool:
    nodes = (node for target in assignment.targets for node in ast.walk(target))
    return any(isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store) for node in nodes)


def _latest_steps(crash: Crash) -> Iterator[Step]:
    """Yield the last run of each statement of this call, from the crash backwards."""
    steps = {step.node: step for step in crash.trace.steps if step.call is crash.step.call}
    return reversed(steps.values())


def _guards(header: ast.stmt, statement: ast.stmt) -> bool:
    return isinstance(header, ast.If | ast.For | ast.While) and statement in (*header.body, *header.orelse)


def _differs_in_case_alone(step: Step) -> bool:
    texts = {value.data for _node, value in step.seen if isinstance(value.data, str)}
    return len({text.lower() for text in texts}) < len(texts)


def _suspects(step: Step, reason: str) -> list[Suspect]:
    return [Suspect(step.place, reason)] if step.place else []
