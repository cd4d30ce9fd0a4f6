"""The student reshapes a vector into rows."""

from __future__ import annotations

from grader.authoring import Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, width: int) -> Case:
    return distinct(rng, N * width), width


_MISTAKES = [
    Mistake(
        "rows_lengths_swapped",
        "The result has `width` rows, where it should have `width` columns. A shape gives the number of rows first. "
        "Look at the order of the lengths.",
        lambda values, width: values.reshape(width, -1),
    ),
    Mistake(
        "rows_filled_downwards",
        "The shape is right, but the values run down the columns and not along the rows. A reshape already fills row "
        "by row. Look for a transpose or an `order`.",
        lambda values, width: values.reshape(width, -1).T,
    ),
    Mistake(
        "rows_still_flat",
        "The vector comes back as it was. reshape returns the new array, and leaves the old one alone. Look at "
        "whether you keep its result.",
        lambda values, width: values,
    ),
]

AS_ROWS = Exercise(
    id="as_rows",
    title="Reshape a vector into rows",
    reference=arrays.as_rows,
    takes={"values": "L", "width": ""},
    returns="rows",
    valid=lambda values, width: width >= 1 and len(values) % width == 0,
    checks=usual_checks("rows in reading order", _draw, axes=2),
    mistakes=_MISTAKES,
    hints=[
        "For 6 values and a width of 3, what shape should come out?",
        "reshape takes the number of rows, then the number of columns. One of them may be -1.",
    ],
)
