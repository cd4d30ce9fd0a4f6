"""The student swaps two rows of a copy, which views make hard."""

from __future__ import annotations

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, D: int) -> Case:
    """The rows differ, unless there is only one."""
    rows = rng.permutation(N)
    return distinct(rng, N, D), int(rows[0]), int(rows[-1])


def _orders(rng: Rng) -> Inputs:
    for i, j in ((0, 3), (3, 0), (2, 2)):
        yield distinct(rng, 4, 3), i, j


def _with_rows(X: Array, sources: dict[int, int]) -> Array:
    """Gives each row in `sources` the values of the row that it maps to."""
    return X[[sources.get(row, row) for row in range(len(X))]]


_MISTAKES = [
    Mistake(
        "swap_through_view",
        "One row appears twice, and the other is lost. A row that you put aside, also in `a, b = b, a`, is a view, so "
        "it changes when the row is overwritten. Look at what needs a copy.",
        lambda X, i, j: _with_rows(X, {i: j}),
        lambda X, i, j: _with_rows(X, {j: i}),
    ),
    Mistake(
        "swap_nothing_moves",
        "The rows come back in their old order. Look at which array you write to, which you return, and whether both "
        "sides name the rows in the same order.",
        lambda X, i, j: X,
    ),
    Mistake(
        "swap_columns",
        "It exchanges columns, not rows. Look at which axis your indices go to.",
        lambda X, i, j: _with_rows(X.T, {i: j, j: i}).T,
    ),
]

SWAP_ROWS = Exercise(
    id="swap_rows",
    title="Views against copies",
    reference=arrays.swap_rows,
    takes={"X": "N D", "i": "", "j": ""},
    returns="swapped",
    valid=lambda X, i, j: 0 <= min(i, j) <= max(i, j) < len(X),
    checks=usual_checks(
        "two rows exchanged",
        _draw,
        Check("either order, or the same row", 1, _orders),
        axes=2,
        loops=False,
        unchanged=3,
        new_result=True,
    ),
    mistakes=_MISTAKES,
    hints=[
        "After `Y = X` or `Y = X[:]`, write to Y and print X. What happened?",
        "Make one real copy. Read the rows from X, which never changes, and write them to the copy.",
    ],
)
