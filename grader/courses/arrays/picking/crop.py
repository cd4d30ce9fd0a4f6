"""The student slices along two axes."""

from __future__ import annotations

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, sizes
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, height: int, width: int) -> Case:
    top, left = sizes(rng, 2, smallest=1)
    return distinct(rng, top + height + 1, left + width + 2), top, left, height, width


def _at_the_edges(rng: Rng) -> Inputs:
    for rectangle in ((0, 0, 4, 5), (0, 2, 2, 3), (1, 0, 3, 2)):
        yield distinct(rng, 4, 5), *rectangle


def _far_corners(rng: Rng) -> Inputs:
    yield distinct(rng, 1031, 2), 1029, 0, 2, 1
    yield distinct(rng, 2, 1031), 0, 1029, 1, 2


def _is_inside(image: Array, top: int, left: int, height: int, width: int) -> bool:
    H, W = image.shape
    return bool(0 <= top < top + height <= H and 0 <= left < left + width <= W)


_MISTAKES = [
    Mistake(
        "crop_length_for_end",
        "A slice gets the rectangle's size as its second number, but that number says where to stop, and not how many "
        "to take. Look at where each slice ends.",
        lambda image, top, left, height, width: image[top:height, left:width],
    ),
    Mistake(
        "crop_chained",
        "Both slices cut rows. a[x][y] slices the first axis twice, since a[x] is again a matrix. Look at how one "
        "index can name two axes.",
        lambda image, top, left, height, width: image[top : top + height][left : left + width],
    ),
    Mistake(
        "crop_axes_swapped",
        "Rows and columns are mixed up. The first index counts down from the top, and the second across from the "
        "left. Look at which numbers go in each slice.",
        lambda image, top, left, height, width: image[left : left + width, top : top + height],
        lambda image, top, left, height, width: image[top : top + width, left : left + height],
    ),
    Mistake(
        "crop_off_by_one",
        "The patch is one row and one column too large or too small. A slice includes its start and leaves out its "
        "end. Look for a 1 that is not needed.",
        lambda image, top, left, height, width: image[top : top + height + 1, left : left + width + 1],
        lambda image, top, left, height, width: image[top : top + height - 1, left : left + width - 1],
    ),
]

CROP = Exercise(
    id="crop",
    title="Slice rows and columns",
    reference=arrays.crop,
    takes={"image": "H W", "top": "", "left": "", "height": "", "width": ""},
    returns="patch",
    valid=_is_inside,
    checks=usual_checks(
        "the rectangle", _draw, Check("at the edges", 1, _at_the_edges), axes=2, loops=False, extremes=_far_corners
    ),
    mistakes=_MISTAKES,
    hints=[
        "Which is the first row that you want, and which is the first that you no longer want?",
        "Put two slices in one pair of brackets, with a comma between them: rows first.",
    ],
)
