"""Backpropagation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from grader.courses.basics._value import VALUE
from grader.language import _
from reference import backprop

Gate = Callable[[float, float, float], tuple[float, float]]  # (dout, a, b) to (da, db)


def _numbers(rng: Rng, *centres: float) -> list[float]:
    return [centre + rng.uniform(-0.2, 0.2) for centre in centres]


def _graph_inputs(rng: Rng) -> Inputs:
    """z and w each win with both signs, and once against a rival of greater magnitude."""
    for centres in ((3, 2, 5, 4), (-2, 4, 1.5, 3), (4, -3, -2, -5), (-3, -2, -6, -4), (2, 5, 0.5, -3)):
        yield tuple(_numbers(rng, *centres))


def _ties(rng: Rng) -> Inputs:
    for centres in ((3, 2, 4), (-2, 4, -3)):
        x, y, z = _numbers(rng, *centres)
        yield x, y, z, z


def _graph_model(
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


_GRAPH_MISTAKES = [
    Mistake(
        "fork_overwrites",
        "dx holds the gradient of just one of the two places where x is used. Gradients add up at a fork. Look at "
        "both paths from x to f.",
        {"fork": lambda outer, inner: outer},
        {"fork": lambda outer, inner: inner},
    ),
    Mistake(
        "fork_multiplies",
        "The gradients from the two uses of x are multiplied. The chain rule multiplies along one path; look at what "
        "happens where two paths meet.",
        {"fork": lambda outer, inner: outer * inner},
    ),
    Mistake(
        "chain_rule_missing",
        "A gate hands back its local derivative alone, as if its output were f itself. Look at where the gradient "
        "that arrives from the gates after it comes in.",
        {"into_product": lambda dp: 1.0, "into_maximum": lambda dq: 1.0},
        {"into_product": lambda dp: 1.0},
        {"into_maximum": lambda dq: 1.0},
    ),
    Mistake(
        "multiply_gate_own_input",
        "In a product, each input's gradient is scaled by its own value. Look at how fast a * b changes with a.",
        {"multiply": lambda dout, a, b: (dout * a, dout * b)},
        lambda x, y, z, w: (x * y + max(z, w) + x * x, x * y, *backprop.max_backward(x, z, w)),
    ),
    Mistake(
        "add_gate_scales",
        "The sum scales its gradient, or shares it out, on the way to its inputs. Look at how fast p + q changes "
        "with p.",
        {"add": lambda dout, a, b: (dout / 2, dout / 2)},
        {"add": lambda dout, a, b: (dout * a, dout * b)},
        {"add": lambda dout, a, b: (dout * b, dout * a)},
    ),
    Mistake(
        "max_gate_both",
        "Both inputs of the max get a gradient, but a small change in the smaller one does not alter f at all. Look "
        "at which of them reached the output.",
        {"maximum": lambda dout, a, b: (dout, dout)},
        {"maximum": lambda dout, a, b: (dout / 2, dout / 2)},
    ),
    Mistake(
        "max_gate_wrong_input",
        "The max gate's gradient does not always go to the larger input, the only one that affects f. Look at how "
        "you choose between z and w.",
        {"maximum": lambda dout, a, b: (0.0, dout) if a >= b else (dout, 0.0)},
        {"maximum": lambda dout, a, b: (0.0, dout) if a > b else (dout, 0.0)},
        {"maximum": lambda dout, a, b: (dout, 0.0)},
    ),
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


def _factor(number: float) -> str:
    return show(number) if number >= 0 else f"({show(number)})"


def _graph_working(x: float, y: float, z: float, w: float) -> Iterator[str]:
    p, q = x * y, max(z, w)
    dx, dy, dz, dw = backprop.graph_backward(x, y, z, w)
    yield _("forward: p = {0}, q = {1}, s = {2}, f = {3}").format(show(p), show(q), show(p + q), show((p + q) * x))
    yield _("f = s · x sends {0} to s, and {1} to x").format(show(x), show(p + q))
    yield _("s = p + q sends {0} to both p and q").format(show(x))
    yield _("q = max(z, w) sends {0} to z, and {1} to w").format(show(dz), show(dw))
    yield _("p = x · y sends {0} · {1} to x, and {2} · {3} = {4} to y").format(
        _factor(x), _factor(y), _factor(x), _factor(x), show(dy)
    )
    yield _("x gets {0} + {1} = {2} in all").format(show(p + q), _factor(p), show(dx))


GRAPH_BACKWARD = Exercise(
    id="graph_backward",
    title="Backpropagation through a small graph",
    reference=backprop.graph_backward,
    takes=dict.fromkeys("xyzw", ""),
    returns=("dx", "dy", "dz", "dw"),
    checks=[
        Check("dy, through the products", 3, _graph_inputs, ["dy"]),
        Check("dz and dw, through the max", 3, _graph_inputs, ["dz", "dw"]),
        Check("dx, at the fork", 3, _graph_inputs, ["dx"]),
        Check("a tie in the max", 1, _ties),
    ],
    model=_graph_model,
    mistakes=_GRAPH_MISTAKES,
    working=dict.fromkeys(("dx", "dy", "dz", "dw"), _graph_working),
    terms=lambda x, y, z, w: {"dx": {"the path through p": x * y, "the direct path to f": x * y + max(z, w)}},
    hints=[
        "Draw the four gates, and calculate p, q and s first. The way back needs those values.",
        "Start at f, whose gradient is 1, and undo one gate at a time: first find ds, then dp and dq. How many arrows "
        "leave x in your drawing?",
        "A product hands each input the arriving gradient times the other input, a sum hands it to both, and a max "
        "to the winner alone. x gets one share from f = s * x and one from p = x * y: add them.",
    ],
)


def _layer(rng: Rng, N: int, D: int, C: int) -> tuple[Array, Array, Array]:
    return rng.normal(size=(N, C)), rng.normal(size=(N, D)), rng.normal(size=(D, C))


def _layers(rng: Rng) -> Inputs:
    for shape in shapes(rng, 3):
        yield _layer(rng, *shape)


def _thin_layers(rng: Rng) -> Inputs:
    N, D, C = sizes(rng, 3)
    for shape in ((1, D, C), (N, 1, C), (N, D, 1)):
        yield _layer(rng, *shape)


def _linear_model(
    dS: Array,
    X: Array,
    W: Array,
    *,
    dX: Callable[[Array, Array], Array] = lambda dS, W: dS @ W.T,
    dW: Callable[[Array, Array], Array] = lambda dS, X: X.T @ dS,
    db: Callable[[Array], Any] = lambda dS: dS.sum(axis=0),
    averaged: tuple[int, ...] = (),
    order: tuple[int, ...] = (0, 1, 2),
) -> tuple[Array, ...]:
    parts = dX(dS, W), dW(dS, X), db(dS)
    return tuple(parts[i] / (len(X) if i in averaged else 1) for i in order)


_LINEAR_MISTAKES = [
    Mistake(
        "backward_transposed",
        "A gradient comes out transposed. It needs the shape of the array that it belongs to, entry for entry. Look "
        "at the order of the two factors, and at which one you transpose.",
        {"dW": lambda dS, X: dS.T @ X},
        {"dX": lambda dS, W: W @ dS.T},
    ),
    Mistake(
        "backward_averaged",
        "A gradient is divided by N, but S = X @ W + b takes no mean. If the loss does, that factor is already in dS. "
        "Look for a mean or a division.",
        *({"averaged": parts} for parts in ((2,), (1,), (1, 2), (0, 1, 2))),
    ),
    Mistake(
        "bias_grad_wrong_axis",
        "db is summed over the classes, but each class has a bias of its own, which all samples share. Look at which "
        "axis of dS has to disappear.",
        {"db": lambda dS: dS.sum(axis=1)},
        {"db": np.sum},
    ),
    Mistake(
        "bias_grad_not_summed",
        "db does not gather the shares of all the samples. b is added to every row of S, which is a fork. Look at "
        "what happens to gradients at a fork.",
        {"db": lambda dS: dS},
        {"db": lambda dS: dS[0]},
        {"db": lambda dS: dS[-1]},
    ),
    Mistake(
        "bias_grad_extra_axis",
        "db has the right numbers, but the shape (1, C), so a step would turn b into a matrix. Look at keepdims.",
        {"db": lambda dS: dS.sum(axis=0, keepdims=True)},
    ),
    Mistake(
        "chain_rule_missing",
        "A result is a derivative of the scores alone, and dS plays no part in it. Look at where the gradient that "
        "arrives from the loss comes in.",
        {"db": lambda dS: np.ones(dS.shape[1])},
        {"db": lambda dS: np.ones_like(dS).sum(axis=0)},
        {"dX": lambda dS, W: W.T, "dW": lambda dS, X: X.T},
        {"dX": lambda dS, W: W, "dW": lambda dS, X: X},
    ),
    Mistake(
        "backward_results_swapped",
        "The three gradients come in the wrong order. Look at the order that the stub asks for.",
        {"order": (1, 0, 2)},
        {"order": (1, 2, 0)},
    ),
]


def _dot(left: Array, right: Array) -> str:
    return " + ".join(f"{_factor(a)} · {_factor(b)}" for a, b in zip(left, right, strict=True))


def _dX_working(dS: Array, X: Array, W: Array) -> Iterator[str]:
    for i, d in np.ndindex(X.shape):
        yield f"dX[{i}, {d}] = {_dot(dS[i], W[d])} = {show(dS[i] @ W[d])}"


def _dW_working(dS: Array, X: Array, W: Array) -> Iterator[str]:
    for d, c in np.ndindex(W.shape):
        yield f"dW[{d}, {c}] = {_dot(dS[:, c], X[:, d])} = {show(dS[:, c] @ X[:, d])}"


def _db_working(dS: Array, X: Array, W: Array) -> Iterator[str]:
    for c, column in enumerate(dS.T):
        yield f"db[{c}] = {' + '.join(map(_factor, column))} = {show(column.sum())}"


LINEAR_BACKWARD = Exercise(
    id="linear_backward",
    title="Backpropagation through a linear layer",
    reference=backprop.linear_backward,
    takes={"dS": "N C", "X": "N D", "W": "D C"},
    returns=("dX", "dW", "db"),
    checks=[
        Check("dX", 3, _layers, ["dX"]),
        Check("dW", 3, _layers, ["dW"]),
        Check("db", 2, _layers, ["db"]),
        Check("one sample, feature or class", 1, _thin_layers),
        KeepsArguments(),
    ],
    model=_linear_model,
    mistakes=_LINEAR_MISTAKES,
    working={"dX": _dX_working, "dW": _dW_working, "db": _db_working},
    terms=lambda *args: {
        part: {"the gradient": gradient}
        for part, gradient in zip(("dX", "dW", "db"), backprop.linear_backward(*args), strict=True)
    },
    hints=[
        "Write out one score. Which scores does W[d, c] affect, and how fast? Ask the same of X[i, d] and b[c].",
        "A sum of products over a shared index is a matrix product. Each gradient has the shape of its array, and "
        "there is just one way to get (D, C) from X and dS.",
        "dX is a product of dS and W, and dW one of X and dS, each with one transpose. b is added to every row, so db "
        "adds up the rows of dS.",
    ],
)

CHAPTER = Chapter("backprop.py", "Backpropagation", [GRAPH_BACKWARD, LINEAR_BACKWARD, VALUE])
