"""Words the crashes in which a name or an attribute is not there."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import TypeGuard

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
    meant = closest(name, variables - {name.removeprefix("d")}, _LIKENESS)  # A gradient is no misspelling of its array.
    if not meant and any(name[:cut] in variables and name[cut:] in variables for cut in range(1, len(name))):
        return Misfit([fact, _("Two names that are written together make a new name, and not a product.")])
    meant = meant or closest(name, dir(builtins), 0.8)
    made = crash.trace.origin(crash.step, meant or "")
    if made and made is not made.call and not any(meant in step.read for step in crash.trace.steps):
        message = _("An earlier line sets `{name}`, which is spelt otherwise.").format(name=meant)
        return Misfit([fact, message], suspects=_suspects(made, _("`{name}` gets its value here").format(name=meant)))
    return Misfit([fact, suggestion(meant) or _("A variable must be given a value before it is read.")])


def unbound(crash: Crash) -> Misfit | None:
    name, statement = _quoted(crash.message), crash.step.node
    assignments = [node for node in ast.walk(crash.step.call.node) if _sets(node, name)]
    starts = [node for node in assignments if isinstance(node, ast.Assign) and node is not statement]
    guards = [step for step in _latest_steps(crash) if any(_guards(step.node, node, statement) for node in starts)]
    suspects = []
    if guards:
        return _skipped(crash, name, max(guards, key=_differs_in_case_alone))
    if starts and all(node.lineno > statement.lineno for node in starts):
        message = _("`{name}` is read here, before the later line that gives it a value.")
    elif starts:
        message = _("`{name}` is read here, but no line that gives it a value has run.")
    elif statement in assignments and name not in crash.program.defined_names():
        message = _("`{name}` is updated, but no earlier line gives it a starting value.")
        places = [crash.program.place(crash.step.path, one.loop.lineno) for one in crash.step.rounds[:1]]
        suspects = [Suspect(place, _("a starting value is missing before this loop")) for place in places if place]
    else:
        message = _("The function assigns to `{name}`, so that is a variable of its own, and it has no value yet here.")
    return Misfit([message.format(name=name)], suspects=suspects)


def _skipped(crash: Crash, name: str, guard: Step) -> Misfit:
    header = guard.node
    branches = [*header.body, *header.orelse] if isinstance(header, ast.If) else []
    for step in _latest_steps(crash):
        if step.node in branches and not isinstance(step.node, ast.If):
            message = _("`{name}` is set in one branch, but not in the other, which this input takes.")
            return Misfit([message.format(name=name)], suspects=_suspects(step, _("this branch does not set it")))
    test = header.iter if isinstance(header, ast.For) else getattr(header, "test", header)
    message = _("`{name}` is set only in blocks that this input never enters, such as the one under `{test}`.")
    sentences = [message.format(name=name, test=code_of(test))]
    for node, value in guard.seen[:1]:
        if variable_name(node) and value.type == "str":
            sentences.append(_("`{code}` is {text}.").format(code=code_of(node), text=brief(value.data)))
    return Misfit(sentences, suspects=_suspects(guard, _("this block is skipped")))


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
    is_plain_data = owner.value.shape == () or owner.value.type in ("list", "tuple", "range")
    if is_plain_data and name in dir(np.ndarray) and name not in (*dir(list), "data"):
        return Misfit([crash.describe(owner), _("`.{name}` belongs to arrays.").format(name=name)], made)
    if owner.value.type == "ndarray" and name in dir(list):
        return Misfit(
            [_("`{code}` is an array, and `.{name}` belongs to lists.").format(code=owner.code, name=name)], made
        )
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


def _sets(node: ast.AST, name: str) -> TypeGuard[ast.Assign | ast.AugAssign]:
    names = ast.walk(node) if isinstance(node, ast.Assign | ast.AugAssign) else ()
    return any(isinstance(one, ast.Name) and one.id == name and isinstance(one.ctx, ast.Store) for one in names)


def _latest_steps(crash: Crash) -> Iterator[Step]:
    """Yield the last run of each statement of this call, from the crash backwards."""
    steps = {step.node: step for step in crash.trace.steps if step.call is crash.step.call}
    return reversed(steps.values())


def _guards(header: ast.stmt, assignment: ast.stmt, reader: ast.stmt) -> bool:
    """Tell whether the header decides if the assignment runs, and lets the reader run anyway."""
    is_block = isinstance(header, ast.If | ast.For | ast.While) and assignment in (*header.body, *header.orelse)
    return is_block and reader not in ast.walk(header)


def _differs_in_case_alone(step: Step) -> bool:
    texts = {value.data for _node, value in step.seen if isinstance(value.data, str)}
    return len({text.lower() for text in texts}) < len(texts)


def _suspects(step: Step, reason: str) -> list[Suspect]:
    return [Suspect(step.place, reason)] if step.place else []
