"""The student backpropagates through a small graph of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng, _, extremes_of, show
from grader.courses.common import gates
from grader.courses.common.by_hand import operand
from grader.courses.common.inputs import probing_check
from reference import backprop

Gate = Callable[[float, float, float], tuple[float, float]]  # (dout, a, b) to (da, db)


def _numbers_near(rng: Rng, *centres: float) -> list[float]:
    return [centre + rng.uniform(-0.2, 0.2) for centre in centres]


def _graph_inputs(rng: Rng) -> Inputs:
    """z and w each win with both signs, and once against a rival of greater magnitude."""
    for centres in ((3, 2, 5, 4), (-2, 4, 1.5, 3), (4, -3, -2, -5), (-3, -2, -6, -4), (2, 5, 0.5, -3)):
        yield tuple(_numbers_near(rng, *centres))


def _ties(rng: Rng) -> Inputs:
    for centres in ((3, 2, 4), (-2, 4, -3)):
        x, y, z = _numbers_near(rng, *centres)
        yield x, y, z, z


def _extremes(rng: Rng) -> Inputs:
    for z in (4.0, 6.0):
        yield from extremes_of(_numbers_near(rng, 3, 2, z, 5), (1, 0, 1, 1), (0, 1, 1, 1))
    yield from ((3.0, 2.0, 4.0, 4 + 1e-13), (3.0, 2.0, 4 + 1e-13, 4.0))
    yield from ((1e10, 1e10, 4.0, 5.0), (1e10, 1e10, 5.0, 4.0))  # The product swallows both z and w.
    yield from ((0.0, 2.0, 4.0, 5.0), (3.0, 0.0, 0.0, -1.0), (3.0, 2.0, -1.0, 0.0), (3.0, 2.0, 0.0, 0.0))
    for x, y, (z, w) in product((-1.0, 0.0, 1.0), (-1.0, 0.0, 1.0), ((-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0))):
        yield x, y, z, w
    yield from ((2.0, 2.0, 2.0, 2.0), (2.0, -3.0, 6.0, 1.0))  # In the last, s is 0.


def _model(
    x: float,
    y: float,
    z: float,
    w: float,
    *,
    multiply: Gate = backprop.multiply_backward,
    add: Gate = backprop.add_backward,
    maximum: Gate = backprop.max_backward,
    into_product: Callable[[float], float] = lambda dp: dp,
    into_maximum: Callable[[float], float] = lambda dq: dq,
    fork: Callable[[float, float], float] = lambda outer, inner: outer + inner,
) -> tuple[float, ...]:
    p, q = x * y, max(z, w)
    ds, dx_outer = multiply(1.0, p + q, x)
    dp, dq = add(ds, p, q)
    dx_inner, dy = multiply(into_product(dp), x, y)
    return fork(dx_outer, dx_inner), dy, *maximum(into_maximum(dq), z, w)


def _working(x: float, y: float, z: float, w: float) -> Iterator[str]:
    p, q = x * y, max(z, w)
    dx, dy, dz, dw = backprop.graph_backward(x, y, z, w)
    yield _("forward: p = {0}, q = {1}, s = {2}, f = {3}").format(show(p), show(q), show(p + q), show((p + q) * x))
    yield _("f = s · x sends {0} to s, and {1} to x").format(show(x), show(p + q))
    yield _("s = p + q sends {0} to both p and q").format(show(x))
    yield _("q = max(z, w) sends {0} to z, and {1} to w").format(show(dz), show(dw))
    yield _("p = x · y sends {0} · {1} to x, and {2} · {3} = {4} to y").format(
        operand(x), operand(y), operand(x), operand(x), show(dy)
    )
    yield _("x gets {0} + {1} = {2} in all").format(show(p + q), operand(p), show(dx))


MAX_GATE_BOTH = Mistake(
    "max_gate_both",
    "Both inputs of the max get a gradient, but a small change in the smaller one does not alter f at all. Look "
    "at which of them reached the output.",
    {"maximum": lambda dout, a, b: (dout, dout)},
    {"maximum": lambda dout, a, b: (dout / 2, dout / 2)},
    by_hand="A max gate sends the gradient to the larger input alone. The other gets 0.",
)

MAX_GATE_WRONG_INPUT = Mistake(
    "max_gate_wrong_input",
    "The max gate's gradient does not always go to the larger input, the only one that affects f. Look at how "
    "you choose between z and w.",
    {"maximum": lambda dout, a, b: (0.0, dout) if a >= b else (dout, 0.0)},
    {"maximum": lambda dout, a, b: (0.0, dout) if a > b else (dout, 0.0)},
    {"maximum": lambda dout, a, b: (dout, 0.0)},
    by_hand="A max gate picks the larger input, and sends the gradient there.",
)

_MISTAKES = [
    gates.FORK_OVERWRITES.reworded(
        "dx holds the gradient of just one of the two places where x is used. Gradients add up at a fork. Look at "
        "both paths from x to f."
    ).with_forms({"fork": lambda outer, inner: outer}, {"fork": lambda outer, inner: inner}),
    Mistake(
        "fork_multiplies",
        "The gradients from the two uses of x are multiplied. The chain rule multiplies along one path; look at what "
        "happens where two paths meet.",
        {"fork": lambda outer, inner: outer * inner},
    ),
    gates.CHAIN_RULE_MISSING.with_forms(
        {"into_product": lambda dp: 1.0, "into_maximum": lambda dq: 1.0},
        {"into_product": lambda dp: 1.0},
        {"into_maximum": lambda dq: 1.0},
    ),
    gates.MULTIPLY_GATE_OWN_INPUT.with_forms(
        {"multiply": lambda dout, a, b: (dout * a, dout * b)},
        lambda x, y, z, w: (x * y + max(z, w) + x * x, x * y, *backprop.max_backward(x, z, w)),
    ),
    gates.ADD_GATE_SCALES.with_forms(
        {"add": lambda dout, a, b: (dout / 2, dout / 2)},
        {"add": lambda dout, a, b: (dout * a, dout * b)},
        {"add": lambda dout, a, b: (dout * b, dout * a)},
    ),
    MAX_GATE_BOTH,
    MAX_GATE_WRONG_INPUT,
    Mistake(
        "max_gate_scales",
        "The max gate scales the gradient by the winner's value, but the output follows the winner one for one. Look "
        "at its local derivative.",
        {"maximum": lambda dout, a, b: (dout * a, 0.0) if a >= b else (0.0, dout * b)},
    ),
    Mistake(
        "max_gate_tie",
        "When z equals w, the gradient does not go to z alone, as the stub asks. Look at what your comparisons say of "
        "equal numbers.",
        {"maximum": lambda dout, a, b: (dout * (a > b), dout * (b >= a))},
        {"maximum": lambda dout, a, b: (dout * (a >= b), dout * (b >= a))},
        {"maximum": lambda dout, a, b: (dout * (a > b), dout * (b > a))},
    ),
]

GRAPH_BACKWARD = Exercise(
    id="graph_backward",
    title="Backpropagation through a small graph",
    reference=backprop.graph_backward,
    takes=dict.fromkeys("xyzw", ""),
    returns=("dx", "dy", "dz", "dw"),
    checks=[
        Check("dy, through the products", 2, _graph_inputs, ["dy"]),
        Check("dz and dw, through the max", 3, _graph_inputs, ["dz", "dw"]),
        Check("dx, at the fork", 3, _graph_inputs, ["dx"]),
        Check("a tie in the max", 1, _ties),
        probing_check(_extremes),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working=dict.fromkeys(("dx", "dy", "dz", "dw"), _working),
    terms=lambda x, y, z, w: {"dx": {"the path through p": x * y, "the direct path to f": x * y + max(z, w)}},
    hints=[
        "Draw the four gates, and calculate p, q and s first. The way back needs those values.",
        "Start at f, whose gradient is 1, and undo one gate at a time: first find ds, then dp and dq. How many arrows "
        "leave x in your drawing?",
        "A product hands each input the arriving gradient times the other input, a sum hands it to both, and a max "
        "to the winner alone. x gets one share from f = s * x and one from p = x * y: add them.",
    ],
)
