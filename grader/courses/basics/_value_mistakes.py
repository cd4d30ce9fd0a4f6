"""A scalar autograd class in which each rule can be replaced, and what goes wrong with those rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from grader.authoring import Mistake

Order = Callable[["Node"], list["Node"]]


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


class _Rules(NamedTuple):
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
    def __init__(self, rules: _Rules, data: float, gate: str = "", *inputs: tuple[Node, float]) -> None:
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


def model(data: float, **rules: Any) -> Node:
    return Node(_Rules(**rules), data)


_GATES = ("+", "*", "**", "relu")
_EITHER_WAY = (1, -1)  # which input of a gate is visited first

MISTAKES = [
    Mistake(
        "fork_overwrites",
        "A value that is used twice keeps the gradient of only one use: the later share replaces the earlier. "
        "Gradients add up at a fork. Look at how each operation stores into grad.",
        *({"overwrite": gates} for gates in (_GATES, ("+", "*"), *zip(_GATES))),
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
    Mistake(
        "chain_rule_missing",
        "An operation hands back its local derivative alone, which is right only for the last one in the graph. Look "
        "at where the gradient of its output comes in.",
        *({"unchained": gates} for gates in (_GATES, *zip(_GATES))),
    ),
    Mistake(
        "multiply_gate_own_input",
        "In a product, each input's gradient is scaled by its own value. Look at how fast a * b changes with a.",
        {"multiply": lambda a, b: (a, b)},
    ),
    Mistake(
        "multiply_gate_as_add",
        "A product hands its gradient on unchanged, as a sum does. Look at how fast a * b changes with a.",
        {"multiply": lambda a, b: (1, 1)},
    ),
    Mistake(
        "add_gate_scales",
        "A sum scales its gradient, or shares it out, on the way to its inputs. Look at how fast a + b changes with a.",
        {"add": lambda a, b: (0.5, 0.5)},
        {"add": lambda a, b: (a, b)},
        {"add": lambda a, b: (b, a)},
    ),
    Mistake(
        "power_rule",
        "The slope of a ** n is wrong. Differentiate a ** 3 by hand, and compare both the factor and the exponent.",
        {"power": lambda a, n: a ** (n - 1)},
        {"power": lambda a, n: n * a**n},
        {"power": lambda a, n: n * a},
        {"power": lambda a, n: 2 * a},
        {"power": lambda a, n: n * (a**n) ** (n - 1)},
    ),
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
