"""Gradients found in two ways: by finite differences, and by backpropagation."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from random import Random

from grader.language import _
from grader.problems.figures import Figure, Line, Point, Spot
from grader.problems.kinds._parts import EASY, HARD, Draft, Given, Kind, Vector, integers, miscounts, require, these
from grader.problems.model import LABELS
from grader.problems.notation import eq, frac, let, num, partial, plus, polynomial, products, result, term, vec
from grader.problems.precision import HUNDREDTHS, THOUSANDTHS, WHOLE
from reference.backprop import Value, add_backward, max_backward, multiply_backward
from reference.optimization import numerical_gradient

Backward = Callable[[float, float, float], tuple[float, float]]
Gates = list[list[str]]  # each as [output, operation, input, input], inputs first
_FORWARD: dict[str, Callable[[float, float], float]] = {"+": operator.add, "*": operator.mul, "max": max}
_BACKWARD: dict[str, Backward] = {"+": add_backward, "*": multiply_backward, "max": max_backward}
_WRONG_GATES: dict[str, dict[str, Backward]] = {
    "multiply_gate_own_input": {"*": lambda dout, a, b: multiply_backward(dout, b, a)},
    "multiply_gate_as_add": {"*": add_backward},
    "add_gate_scales": {"+": multiply_backward},
    "max_gate_both": {"max": add_backward},
    "max_gate_wrong_input": {"max": lambda dout, a, b: max_backward(dout, b, a)},
    "chain_rule_missing": {
        "+": lambda dout, a, b: add_backward(1, a, b),
        "*": lambda dout, a, b: multiply_backward(1, a, b),
        "max": lambda dout, a, b: max_backward(1, a, b),
    },
}


def _draw_cubic(rng: Random, level: int) -> Given:
    # A cubic, because the central difference of a quadratic is exact and would hide the method's error.
    a, b, c = integers(rng, 1, 2 + level)[0], *integers(rng, 2, 5)
    coefficients = [a, 0 if level == EASY else b, c]
    h = rng.choice(((1.0, 0.5), (0.5,), (0.1, 0.2))[level])
    return {"coefficients": coefficients, "x": integers(rng, 1, 3 if level == HARD else 4)[0], "h": h}


def _cubic(coefficients: Vector, x: float, h: float) -> Draft:
    a, b, c = coefficients

    def f(at: float) -> float:
        return a * at**3 + b * at**2 + c * at

    story = _("Estimate the derivative of {f} at {x}, with the step {h}.")
    formula = polynomial((a, "x^3"), (b, "x^2"), (c, "x"))
    draft = Draft([story.format(f=f"$f(x) = {formula}$", x=f"$x = {x}$", h=f"$h = {num(h)}$")])
    for name, at in (("f(x + h)", x + h), ("f(x - h)", x - h)):
        powers = [(k, power) for k, power in ((a, 3), (b, 2), (c, 1)) if k]
        terms = [k * at**power for k, power in powers]
        written = " + ".join(rf"{term(k)} \cdot {term(at)}" + f"^{power}" * (power > 1) for k, power in powers)
        draft.number(
            _("Find {value}.").format(value=f"${name}$"),
            f(at),
            THOUSANDTHS,
            [eq(f"f({num(at)})", written, plus(terms), num(f(at)))],
            slips=these(numgrad_same_point=f(x), numgrad_sign=f(2 * x - at)),
            maybe=miscounts(terms),
        )
    estimate = numerical_gradient(lambda at: f(at[0]), [x], h)[0]
    variable = Value(x)
    (a * variable**3 + b * variable**2 + c * variable).backward()
    exact = variable.grad
    draft.number(
        _("Find the central-difference estimate of $f'(x)$."),
        estimate,
        HUNDREDTHS,
        [
            eq(
                frac("f(x + h) - f(x - h)", "2h"),
                frac(f"{num(f(x + h))} - {term(f(x - h))}", num(2 * h)),
                result(estimate, HUNDREDTHS),
            )
        ],
        slips=[
            *these(numgrad_wrong_run=2 * estimate, numgrad_sign=-estimate, numgrad_one_sided=(f(x + h) - f(x)) / h),
            *these(numgrad_one_sided=(f(x) - f(x - h)) / h),
        ],
        maybe=these(numgrad_is_analytic=exact, numgrad_wrong_run=2 * h * estimate),
        follows=f"(@a - @b) / {2 * h}",
    )
    terms = [value for value in (3 * a * x**2, 2 * b * x, c) if value]
    draft.number(
        _("Find the exact derivative $f'(x)$."),
        exact,
        WHOLE,
        [
            eq("f'(x)", polynomial((3 * a, "x^2"), (2 * b, "x"), (c, "")), plus(terms), num(exact)),
            _("The estimate is off by {error}, which shrinks with $h^2$.").format(
                error=f"${num(abs(estimate - exact))}$"
            ),
        ],
        slips=these(power_rule=a * x**2 + b * x + c, numgrad_same_point=f(x)),
        maybe=miscounts(terms),
    )
    return draft


def _draw_graph(rng: Random, level: int) -> Given:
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
    """For each value, what each of its uses adds to its gradient."""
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
        beside = [places[a]] if b == "x" else [places[a], places[b]]  # the fork comes in from above
        places[out] = max(x for x, _y in beside) + 2.8, sum(y for _x, y in beside) / len(beside)
    description = _("The computation graph, with gradients in brackets.") if gradients else _("The computation graph.")
    figure = Figure(description, places["f"][0] + 2.2, 1.8 * len(inputs) - 0.3, (5, 1 / 0.45))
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


def _graph(gates: Gates, inputs: dict[str, float]) -> Draft:
    values = _forward(gates, inputs)
    shares = _backward(gates, values)
    gradients = {name: sum(parts) for name, parts in shares.items()}
    definitions = let(**{out: _gate(*rest) for out, *rest in gates})
    draft = Draft([definitions, let(**{name: num(v) for name, v in inputs.items()}), _picture(gates, values, {})])
    outputs = [gate[0] for gate in gates]
    draft.number(
        _("Run the forward pass, and give {values}.").format(values=f"${vec(outputs, str)}$"),
        [values[name] for name in outputs],
        WHOLE,
        [
            eq(out, _gate(op, *map(num if op == "max" else term, (values[a], values[b]))), num(values[out]))
            for out, op, a, b in gates
        ],
    )
    # Each value and gradient as the student has it, for carrying errors forward.
    their_value = {name: term(v) for name, v in inputs.items()} | {name: f"@a{i}" for i, name in enumerate(outputs, 1)}
    their_gradient = {"f": "1"}
    wrong = {slip: _backward(gates, values, rule) for slip, rule in _WRONG_GATES.items()}
    for name in [*reversed(outputs[:-1]), *inputs]:
        rules, numbers, formulas = [], [], []
        for out, operation, a, b in reversed(gates):
            if name in (a, b):
                local = _BACKWARD[operation](1, values[a], values[b])[name == b]
                their_local = their_value[b if name == a else a] if operation == "*" else num(local)
                rule = rf"{_slope('f', out)} \cdot " * (out != "f") + _slope(out, name)
                if out == "f" and len(shares[name]) > 1:  # its direct use is only a part of that derivative
                    rule = (b if name == a else a) if operation == "*" else num(local)
                rules.append(rule)
                numbers.append(num(local) if out == "f" else products([gradients[out]], [local]))
                formulas.append(f"{their_gradient[out]} * {their_local}")
        their_gradient[name] = f"@{LABELS[len(draft.parts)]}"
        draft.number(
            _("Find {derivative}.").format(derivative=f"${partial('f', name)}$"),
            gradients[name],
            WHOLE,
            [
                *[_("This value is used twice, and the gradients of its two uses add up.")] * (len(rules) > 1),
                eq(_slope("f", name), " + ".join(rules), " + ".join(numbers), num(gradients[name])),
            ],
            slips=[("fork_overwrites", share) for share in shares[name] if len(rules) > 1],
            maybe=[(slip, sum(theirs[name])) for slip, theirs in wrong.items()],
            follows=" + ".join(formulas),
            figure=_picture(gates, values, gradients) if name == list(inputs)[-1] else None,
        )
    return draft


def _slope(top: str, bottom: str) -> str:
    return frac(rf"\partial {top}", rf"\partial {bottom}")


KINDS = [
    Kind("numerical-gradient", "optimization", _("A numerical gradient"), _draw_cubic, _cubic),
    Kind("backprop-graph", "backprop", _("Backpropagation through a graph"), _draw_graph, _graph),
]
