"""A scalar autograd class, tried on short programs that a student can paste into Python."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from grader.authoring import Check, Exercise, show
from grader.courses.basics._inputs import Inputs, Rng
from grader.courses.basics._value_mistakes import MISTAKES, Node, model
from grader.language import _
from reference import backprop

_BACKWARD = "; out.backward()"
_LARGEST = 500  # random graphs keep to small whole numbers, so no order of adding them can round differently


def _drive(Value: Callable[[float], Any], program: str, a: float, b: float) -> dict[str, Any]:
    values = {"a": Value(a), "b": Value(b)}
    for statement in program.split("; "):
        exec(statement, {"Value": Value}, values)
        for name, value in values.items():
            if not hasattr(value, "grad"):
                raise TypeError(f"after `{statement}`, {name} should be a Value with a grad, but it is {value!r}")
    seen = {"out.data": values["out"].data}
    for attribute in ("grad", "data"):
        seen |= {f"{name}.{attribute}": getattr(value, attribute) for name, value in values.items()}
    return seen


def _inputs(rng: Rng) -> tuple[float, float]:
    """a is positive and b negative. Neither they nor their sum is 0 or ±1, which would hide a wrong factor."""
    return float(rng.integers(5, 8)), float(rng.integers(-3, -1))


def _differentiated(rng: Rng, *programs: str) -> Inputs:
    for program in programs:
        yield program + _BACKWARD, *_inputs(rng)


def _forward(rng: Rng) -> Inputs:
    for program in ("out = a + b", "out = a * b", "c = a * b; out = c + a"):
        a, b = _inputs(rng)
        yield program, a + 0.25, b


def _sums_and_products(rng: Rng) -> Inputs:
    yield from _differentiated(rng, "out = a + b", "out = a * b")
    yield from _differentiated(rng, "c = Value(2.0); d = a + b; out = d * c", "c = Value(2.0); d = a * b; out = c * d")


def _powers_and_relu(rng: Rng) -> Inputs:
    yield from _differentiated(rng, "out = a ** 3", "c = b ** -2; out = c * a", "out = a ** 0.5", "out = b ** 2")
    yield from _differentiated(rng, "c = a.relu(); out = c * b", "out = b.relu()")
    yield "out = a.relu()" + _BACKWARD, 0.0, 1.0
    yield "out = a.relu()" + _BACKWARD, 0.25, 1.0
    # Each of these gates reaches `a` after another use of it has.
    yield from _differentiated(rng, "c = a ** 2; out = c + a", "c = a.relu(); out = c + a")


def _plain_numbers(rng: Rng) -> Inputs:
    yield from _differentiated(rng, "c = a + 2; out = c * 0.5", "c = 1.5 + a; out = 3 * c")


def _forks(rng: Rng) -> Inputs:
    yield from _differentiated(rng, "out = a * a", "out = a + a", "c = a * b; out = c + a", "c = a + b; out = c * a")


def _random_program(rng: Rng, a: float, b: float) -> str:
    """Each value uses the one before it and any earlier one, so all of them matter and most are forks."""
    bounds, statements = {"a": abs(a), "b": abs(b)}, []
    for name in (*"cdefg", "out"):
        names = list(bounds)
        pair = [names[-1], names[rng.integers(len(names))]]
        left, right = pair if rng.random() < 0.5 else pair[::-1]
        multiplies = rng.random() < 0.6 and bounds[left] * bounds[right] <= _LARGEST
        bounds[name] = bounds[left] * bounds[right] if multiplies else bounds[left] + bounds[right]
        statements.append(f"{name} = {left} {'*' if multiplies else '+'} {right}")
    return "; ".join(statements)


def _graphs(rng: Rng) -> Inputs:
    yield from _differentiated(
        rng,
        "c = a + b; out = c * c",
        "c = a * b; d = c + c; out = d * a",
        "c = a + b; d = c * a; e = c * b; out = d + e",  # any depth-first walk reaches c too early
        "c = a + b; d = c * a; e = d + b; out = c * e",  # and so does any breadth-first one here
    )
    for _step in range(3):
        a, b = _inputs(rng)
        yield _random_program(rng, a, b) + _BACKWARD, a, b


def _working(program: str, a: float, b: float) -> Iterator[str]:
    nodes: dict[str, Node] = {"a": model(a), "b": model(b)}
    exec(program, {"Value": model}, nodes)
    yield _("forward: ") + ", ".join(f"{name} = {show(node.data)}" for name, node in nodes.items())
    if not program.endswith(_BACKWARD):
        yield _("backward() has not been called, so every grad is still 0")
        return
    yield "out.grad = 1"
    for name, node in reversed(nodes.items()):
        shares = [
            f"{show(float(slope))} · {user}.grad"
            for user, other in nodes.items()
            for source, slope in other.inputs
            if source is node
        ]
        if shares:
            yield f"{name}.grad = {' + '.join(shares)} = {show(node.grad)}"


VALUE = Exercise(
    id="Value",
    title="A number that differentiates itself",
    reference=backprop.Value,
    takes={"code": "", "a.data": "", "b.data": ""},
    returns="Values whose data and grad are numbers",
    valid=lambda program, a, b: (a > 0 or "a ** 0.5" not in program) and (b != 0 or "b ** -" not in program),
    driver=_drive,
    observe=lambda seen, *args: dict(seen.items()),
    checks=[
        Check("values of + and *", 1, _forward),
        Check("gradients of + and *", 2, _sums_and_products),
        Check("plain numbers on either side", 1, _plain_numbers),
        Check("an input that is used twice", 2, _forks),
        Check("** and relu", 2, _powers_and_relu),
        Check("graphs that need the right order", 2, _graphs),
    ],
    model=model,
    mistakes=MISTAKES,
    working=dict.fromkeys(("out.data", *(f"{name}.grad" for name in ("a", "b", "c", "out"))), _working),
    hints=[
        "Get the values right first. Then ask what a result must remember, so that it can later hand its gradient "
        "back to the Values that it was made from.",
        "Let each result keep a list of pairs: an input, and the local derivative with respect to it. Going back "
        "through any operation is then the same line, which adds to that input's grad.",
        "List the graph with a recursive helper that skips a Value it has seen, and appends each one after its inputs. "
        "Set the output's grad to 1, and go through that list in reverse.",
    ],
)
