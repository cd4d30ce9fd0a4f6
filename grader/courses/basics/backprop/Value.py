"""The student writes a scalar autograd class. It is tried on short programs that they can paste into Python."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng, _, extremes_of, show
from grader.courses.basics.backprop import drivers
from grader.courses.common import gates
from grader.courses.common.inputs import probing_check
from reference import backprop

Order = Callable[["Node"], list["Node"]]

_BACKWARD = "; out.backward()"
_CHANGING_NOTHING = ("a + 0", "0 + a", "a * 1", "1 * a", "a ** 1", "a + Value(0.0)", "a * Value(1.0)")
_LARGEST = 500  # random graphs keep to small whole numbers, so no order of adding them can round differently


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


def _extremes(rng: Rng) -> Inputs:
    for program in ("c = a * b; d = c.relu(); out = d * b", "c = a + b; out = c ** -2", "c = a ** 0.5; out = c * b"):
        yield from extremes_of((program + _BACKWARD, 3.0, 2.0))
    for program, a, b in (
        ("c = a ** 1; out = c * b", 0.0, 2.0),
        ("c = a ** 2; d = a * b; out = c + d", 0.0, 2.0),
        ("c = a ** 0; d = b ** 3; e = b ** -1; f = c * d; out = f + e", 3.0, -2.0),
        ("c = a + 0; d = c * 1; e = 0 * b; f = d ** 1; out = f + e", 3.0, 2.0),
        ("c = a * b; d = a * b; e = d * 3; out = c + e", 2.0, 2.0),  # Different Values hold equal numbers.
        ("c = a.relu(); d = c * b; out = d + b", -1e-18, 2.0),
        ("c = a * 1e-18; d = 1e15 * b; out = c * d", 3.0, 2.0),
        ("out = a * b; c = out * a", 3.0, 2.0),  # c has no part in out.
        ("out = a", 3.0, 2.0),
        # An operation that changes nothing still makes a Value of its own.
        *((f"c = {same}; d = c * b; out = d + a", 3.0, 2.0) for same in _CHANGING_NOTHING),
        ("c = a * 0; d = c + b; out = d * c", 3.0, 2.0),
        ("c = a + b; d = c * a; out = d * 5", 2.0, -2.0),  # Numbers in the middle are 0, but their gradients are not.
        ("c = a * b; d = c * -1; e = c + d; out = e + a", 3.0, 2.0),  # Here it is the other way round.
        ("c = b ** 2.0; d = a ** -1.5; e = b ** 21; f = c * d; out = f + e", 3.0, -1.1),
        ("c = a ** 2; d = c ** 0.5; e = d.relu(); out = e.relu()", -3.0, 2.0),
        ("c = a.relu(); d = c.relu(); e = d * b; out = e + c", 3.0, 2.0),
        ("c = a * b; d = c; d += a; e = c; e *= b; out = d + e", 3.0, 2.0),  # These make new Values too.
        ("c = a * b; out = c" + "; out = out + c" * 60, 3.0, 2.0),
        ("out = a" + "; out = out * b" * 60, 3.0, 1.01),
    ):
        yield program + _BACKWARD, a, b


def _after_inputs(out: Node, direction: int = 1) -> list[Node]:
    done: list[Node] = []

    def visit(node: Node) -> None:
        if node not in done:
            for source, _slope in node.inputs[::direction]:
                visit(source)
            done.append(node)

    visit(out)
    return done


def _topological(direction: int) -> Order:
    return lambda out: _after_inputs(out, direction)[::-1]


def _as_met(*, depth_first: bool, once: bool, direction: int = 1) -> Order:
    def order(out: Node) -> list[Node]:
        met: list[Node] = []
        waiting = [out]
        while waiting:
            node = waiting.pop(0)
            if not (once and node in met):
                met.append(node)
                sources = [source for source, _slope in node.inputs[::direction]]
                waiting = sources + waiting if depth_first else waiting + sources
        return met

    return order


class Rules(NamedTuple):
    add: Callable[[float, float], tuple[float, float]] = lambda a, b: (1, 1)
    multiply: Callable[[float, float], tuple[float, float]] = lambda a, b: (b, a)
    power: Callable[[float, float], float] = lambda a, n: n * a ** (n - 1)
    relu: Callable[[float], float] = lambda a: a > 0
    own_grad: float = 1.0
    order: Order = _topological(1)
    overwrite: tuple[str, ...] = ()  # the gates that assign a gradient
    unchained: tuple[str, ...] = ()  # the gates that leave out the gradient of their output
    distinct_inputs: bool = False


class Node:
    def __init__(self, rules: Rules, data: float, gate: str = "", *inputs: tuple[Node, float]) -> None:
        self.rules, self.data, self.gate, self.grad = rules, data, gate, 0.0
        self.inputs = list(dict(inputs).items() if rules.distinct_inputs else inputs)

    def _node(self, other: Node | float) -> Node:
        return other if isinstance(other, Node) else Node(self.rules, other)

    def __add__(self, other: Node | float) -> Node:
        other = self._node(other)
        left, right = self.rules.add(self.data, other.data)
        return Node(self.rules, self.data + other.data, "+", (self, left), (other, right))

    def __mul__(self, other: Node | float) -> Node:
        other = self._node(other)
        left, right = self.rules.multiply(self.data, other.data)
        return Node(self.rules, self.data * other.data, "*", (self, left), (other, right))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, n: float) -> Node:
        return Node(self.rules, self.data**n, "**", (self, self.rules.power(self.data, n)))

    def relu(self) -> Node:
        return Node(self.rules, max(self.data, 0.0), "relu", (self, self.rules.relu(self.data)))

    def backward(self) -> None:
        self.grad = self.rules.own_grad
        for node in self.rules.order(self):
            for source, slope in node.inputs:
                share = slope * (1.0 if node.gate in self.rules.unchained else node.grad)
                source.grad = share if node.gate in self.rules.overwrite else source.grad + share


def _model(data: float, **rules: Any) -> Node:
    return Node(Rules(**rules), data)


def _working(program: str, a: float, b: float) -> Iterator[str]:
    nodes: dict[str, Node] = {"a": _model(a), "b": _model(b)}
    exec(program, {"Value": _model}, nodes)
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


_GATES = ("+", "*", "**", "relu")
_EACH_GATE_ALONE = [(gate,) for gate in _GATES]
_EITHER_WAY = (1, -1)  # which input of a gate is visited first

MULTIPLY_GATE_AS_ADD = Mistake(
    "multiply_gate_as_add",
    "A product hands its gradient on unchanged, as a sum does. Look at how fast a * b changes with a.",
    {"multiply": lambda a, b: (1, 1)},
    by_hand="A multiply gate does not pass the gradient on unchanged: it scales it.",
)

POWER_RULE = Mistake(
    "power_rule",
    "The slope of a ** n is wrong. Differentiate a ** 3 by hand, and compare both the factor and the exponent.",
    {"power": lambda a, n: a ** (n - 1)},
    {"power": lambda a, n: n * a**n},
    {"power": lambda a, n: n * a},
    {"power": lambda a, n: 2 * a},
    {"power": lambda a, n: n * (a**n) ** (n - 1)},
    by_hand="The power rule brings the exponent down as a factor, and lowers it by 1.",
)

_MISTAKES = [
    gates.FORK_OVERWRITES.with_forms(
        *({"overwrite": gates} for gates in (_GATES, ("+", "*"), *_EACH_GATE_ALONE)),
        *({"overwrite": gates, "order": _topological(-1)} for gates in (_GATES, ("+",), ("*",))),
    ),
    Mistake(
        "value_inputs_merged",
        "In a * a or a + a, the value counts as one input, though it fills both places and earns a share from each. "
        "Look for a set or a dict that holds a gate's inputs.",
        {"distinct_inputs": True},
    ),
    Mistake(
        "backward_too_early",
        "A value passes its gradient on when it is first reached, before all of its uses have added their share, so "
        "the late shares never get further. Look at the order in which backward visits the graph.",
        *(
            {"order": _as_met(depth_first=depth_first, once=True, direction=direction)}
            for depth_first in (True, False)
            for direction in _EITHER_WAY
        ),
    ),
    Mistake(
        "backward_revisits",
        "A value that is used twice passes on its whole gradient each time that it is reached, so earlier shares are "
        "counted again. Look at how often backward handles each value.",
        *(
            {"order": _as_met(depth_first=depth_first, once=False, direction=direction)}
            for depth_first in (True, False)
            for direction in _EITHER_WAY
        ),
    ),
    Mistake(
        "backward_stops_early",
        "The gradient gets only one operation back from the output. Either backward goes no further, or it starts at "
        "the inputs, when there is nothing to pass on yet. Look at which values it visits, and in which direction.",
        {"order": _after_inputs},
    ),
    Mistake(
        "backward_not_seeded",
        "Every gradient stays 0, because the chain of products starts from 0. Look at what the output's own grad "
        "should be: its derivative with respect to itself.",
        {"own_grad": 0.0},
    ),
    gates.CHAIN_RULE_MISSING.with_forms(*({"unchained": gates} for gates in (_GATES, *_EACH_GATE_ALONE))),
    gates.MULTIPLY_GATE_OWN_INPUT.with_forms({"multiply": lambda a, b: (a, b)}),
    MULTIPLY_GATE_AS_ADD,
    gates.ADD_GATE_SCALES.with_forms(
        {"add": lambda a, b: (0.5, 0.5)}, {"add": lambda a, b: (a, b)}, {"add": lambda a, b: (b, a)}
    ),
    POWER_RULE,
    Mistake(
        "relu_always_open",
        "relu lets the gradient through for a negative input too, where its output is flat. Look at your condition: "
        "the output is never below 0, so asking that of it tells nothing.",
        {"relu": lambda a: 1},
    ),
    Mistake(
        "relu_slope_at_zero",
        "relu lets the gradient through when its input is exactly 0, where the stub asks for a slope of 0. Look at "
        "your comparison.",
        {"relu": lambda a: a >= 0},
    ),
    Mistake(
        "relu_slope_is_value",
        "relu scales the gradient by its own value, but above 0 it is a straight line, equally steep everywhere. Look "
        "at its local derivative.",
        {"relu": lambda a: max(a, 0)},
    ),
]

VALUE = Exercise(
    id="Value",
    title="A number that differentiates itself",
    reference=backprop.Value,
    takes={"code": "", "a.data": "", "b.data": ""},
    returns="Values whose data and grad are numbers",
    valid=lambda program, a, b: (
        (a > 0 or not re.search(r"a \*\* -?\d\.5", program)) and (b != 0 or "b ** -" not in program)
    ),
    driver=drivers.run_program,
    observe=lambda seen, *args: dict(seen.items()),
    checks=[
        Check("values of + and *", 1, _forward),
        Check("gradients of + and *", 2, _sums_and_products),
        Check("plain numbers on either side", 1, _plain_numbers),
        Check("an input that is used twice", 1, _forks),
        Check("** and relu", 2, _powers_and_relu),
        Check("graphs that need the right order", 2, _graphs),
        probing_check(_extremes),
    ],
    model=_model,
    mistakes=_MISTAKES,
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
