"""The student backpropagates through a small graph."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from random import Random

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, LABELS, Draft, Given, ProblemKind, require
from grader.authoring.problems.figures import Figure, Line, Point, Spot
from grader.authoring.problems.notation import (
    definitions,
    derivative,
    equation,
    frac,
    num,
    operand,
    sum_of_products,
    vec,
)
from grader.authoring.problems.precision import WHOLE
from grader.courses.basics.backprop.graph_backward import MAX_GATE_BOTH, MAX_GATE_WRONG_INPUT
from grader.courses.basics.backprop.Value import MULTIPLY_GATE_AS_ADD
from grader.courses.common.gates import (
    ADD_GATE_SCALES,
    CHAIN_RULE_MISSING,
    FORK_OVERWRITES,
    MULTIPLY_GATE_OWN_INPUT,
)
from reference.backprop import add_backward, max_backward, multiply_backward

Backward = Callable[[float, float, float], tuple[float, float]]
Gates = list[list[str]]  # Each is [output, operation, input, input], and follows those that feed it.
_FORWARD: dict[str, Callable[[float, float], float]] = {"+": operator.add, "*": operator.mul, "max": max}
_BACKWARD: dict[str, Backward] = {"+": add_backward, "*": multiply_backward, "max": max_backward}
_WRONG_GATES: dict[Mistake, dict[str, Backward]] = {
    MULTIPLY_GATE_OWN_INPUT: {"*": lambda dout, a, b: multiply_backward(dout, b, a)},
    MULTIPLY_GATE_AS_ADD: {"*": add_backward},
    ADD_GATE_SCALES: {"+": multiply_backward},
    MAX_GATE_BOTH: {"max": add_backward},
    MAX_GATE_WRONG_INPUT: {"max": lambda dout, a, b: max_backward(dout, b, a)},
    CHAIN_RULE_MISSING: {
        "+": lambda dout, a, b: add_backward(1, a, b),
        "*": lambda dout, a, b: multiply_backward(1, a, b),
        "max": lambda dout, a, b: max_backward(1, a, b),
    },
}


def _draw(rng: Random, level: int) -> Given:
    if level == EASY:
        first, second = rng.choice((("+", "*"), ("*", "*")))
        gates = [["q", first, "x", "y"], ["f", second, "q", "z"]]
    elif level == HARD:
        gates = [["p", "*", "x", "y"], ["q", "max", "z", "w"], ["r", "+", "p", "q"], ["f", "*", "r", "x"]]
    else:
        gates = [["p", rng.choice("+*"), "x", "y"], ["q", "max", "z", "w"], ["f", "*", "p", "q"]]
    names = "xyz" if level == EASY else "xyzw"
    inputs = dict(zip(names, rng.sample([-6, -5, -4, -3, -2, 2, 3, 4, 5, 6], len(names)), strict=True))
    values = _forward(gates, inputs)
    require(all(abs(value) > 1 for value in values.values()))
    right = _backward(gates, values)
    for wrong in _WRONG_GATES.values():
        if any(gate[1] in wrong for gate in gates):
            gradients = _backward(gates, values, wrong)
            require(any(sum(gradients[name]) != sum(right[name]) for name in inputs))
    return {"gates": gates, "inputs": inputs}


def _forward(gates: Gates, inputs: Mapping[str, float]) -> dict[str, float]:
    values = dict(inputs)
    for out, operation, a, b in gates:
        values[out] = _FORWARD[operation](values[a], values[b])
    return values


def _backward(gates: Gates, values: dict[str, float], wrong: Mapping[str, Backward] = {}) -> dict[str, list[float]]:
    """Returns, for each value, what each of its uses adds to its gradient."""
    shares: dict[str, list[float]] = {name: [] for name in values} | {"f": [1.0]}
    for out, operation, a, b in reversed(gates):
        da, db = {**_BACKWARD, **wrong}[operation](sum(shares[out]), values[a], values[b])
        shares[a].append(da)
        shares[b].append(db)
    return shares


def _gate(operation: str, a: str, b: str) -> str:
    return {"+": f"{a} + {b}", "*": rf"{a} \cdot {b}", "max": rf"\max({a}, {b})"}[operation]


def _picture(gates: Gates, values: Mapping[str, float], gradients: Mapping[str, float]) -> Figure:
    inputs = [name for name in values if all(name != gate[0] for gate in gates)]
    places: dict[str, Point] = {name: (0.9, 1.8 * (len(inputs) - i) - 1.2) for i, name in enumerate(inputs)}
    for out, _operation, a, b in gates:
        beside = [places[a]] if b == "x" else [places[a], places[b]]  # The fork comes in from above.
        places[out] = max(x for x, _y in beside) + 2.8, sum(y for _x, y in beside) / len(beside)
    description = _("The computation graph, with gradients in brackets.") if gradients else _("The computation graph.")
    figure = Figure(description, places["f"][0] + 2.2, 1.8 * len(inputs) - 0.3, (5.0, 1 / 0.45))
    for out, operation, *sources in gates:
        x, y = places[out]
        figure.spots.append(Spot("gate", (x, y), operation.replace("*", "×")))
        for i, name in enumerate(sources):
            u, v = places[name]
            route = [(u + (0.6 if name in inputs else 0.4), v)]
            if i and name == "x":
                route = [(u + 2, v), (u + 2, v + 0.6), (x, v + 0.6), (x, y + 0.4)]
            elif v == y:
                route += [(x - 0.4, y)]
            else:
                route += [(x, v), (x, y + math.copysign(0.4, v - y))]
            figure.lines.append(Line("arrow", route))
    x, y = places["f"]
    figure.lines.append(Line("arrow", [(x + 0.4, y), (x + 2, y)]))
    for name, (x, y) in places.items():
        at = (x - 0.1, y) if name in inputs else (x + 1.3, y + 0.3)
        figure.spots.append(Spot("text", at, f"{name} = {num(values[name])}" if gradients or name in inputs else name))
        if gradients:
            figure.spots.append(Spot("note", (x + 1.3, y - 0.3), f"[{num(gradients[name])}]"))
    return figure


def _slope(top: str, bottom: str) -> str:
    return frac(rf"\partial {top}", rf"\partial {bottom}")


def _pose(gates: Gates, inputs: dict[str, float]) -> Draft:
    values = _forward(gates, inputs)
    shares = _backward(gates, values)
    gradients = {name: sum(parts) for name, parts in shares.items()}
    gate_formulas = definitions(**{out: _gate(*rest) for out, *rest in gates})
    draft = Draft(
        [gate_formulas, definitions(**{name: num(v) for name, v in inputs.items()}), _picture(gates, values, {})]
    )
    outputs = [gate[0] for gate in gates]
    draft.ask_number(
        _("Run the forward pass, and give {values}.").format(values=f"${vec(outputs, str)}$"),
        [values[name] for name in outputs],
        WHOLE,
        [
            equation(out, _gate(op, *map(num if op == "max" else operand, (values[a], values[b]))), num(values[out]))
            for out, op, a, b in gates
        ],
    )
    # Each value and gradient as the student has it, for carrying errors forward.
    their_value = {name: operand(v) for name, v in inputs.items()} | {
        name: f"@a{i}" for i, name in enumerate(outputs, 1)
    }
    their_gradient = {"f": "1"}
    wrong = {slip: _backward(gates, values, rule) for slip, rule in _WRONG_GATES.items()}
    for name in [*reversed(outputs[:-1]), *inputs]:
        rules, numbers, formulas = [], [], []
        for out, operation, a, b in reversed(gates):
            if name in (a, b):
                local = _BACKWARD[operation](1, values[a], values[b])[name == b]
                their_local = their_value[b if name == a else a] if operation == "*" else num(local)
                rule = _slope(out, name) if out == "f" else rf"{_slope('f', out)} \cdot {_slope(out, name)}"
                if out == "f" and len(shares[name]) > 1:  # Its direct use is only a part of that derivative.
                    rule = (b if name == a else a) if operation == "*" else num(local)
                rules.append(rule)
                numbers.append(num(local) if out == "f" else sum_of_products([gradients[out]], [local]))
                formulas.append(f"{their_gradient[out]} * {their_local}")
        steps = [equation(_slope("f", name), " + ".join(rules), " + ".join(numbers), num(gradients[name]))]
        if len(rules) > 1:
            steps.insert(0, _("This value is used twice, and the gradients of its two uses add up."))
        their_gradient[name] = f"@{LABELS[len(draft.parts)]}"
        draft.ask_number(
            _("Find {derivative}.").format(derivative=f"${derivative('f', name)}$"),
            gradients[name],
            WHOLE,
            steps,
            slips=[(FORK_OVERWRITES, share) for share in shares[name] if len(rules) > 1],
            optional_slips=[(slip, sum(theirs[name])) for slip, theirs in wrong.items()],
            follows=" + ".join(formulas),
            figure=_picture(gates, values, gradients) if name == list(inputs)[-1] else None,
        )
    return draft


KIND = ProblemKind("backprop-graph", "Backpropagation through a graph", _draw, _pose)
