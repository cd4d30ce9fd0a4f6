"""The student moves an axis, which a reshape cannot do."""

from __future__ import annotations

from grader.authoring import Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, H: int, W: int, C: int) -> Case:
    return (distinct(rng, H, W, C),)


_MISTAKES = [
    Mistake(
        "planes_reshaped",
        "The shape is right, but each plane holds a mixture of channels. A reshape keeps the values in reading order, "
        "and only regroups them. Look for something that exchanges axes.",
        lambda image: image.reshape(image.shape[2], *image.shape[:2]),
    ),
    Mistake(
        "planes_mirrored",
        "The channels come first, but rows and columns have changed places too. `.T` reverses all the axes, and "
        "swapaxes moves two. Look at where H ends up.",
        lambda image: image.T,
    ),
    Mistake(
        "planes_order_inverted",
        "The axes move the wrong way round. transpose does not ask where each axis goes, but which old axis each "
        "place gets. Look at which number comes first.",
        lambda image: image.transpose(1, 2, 0),
    ),
    Mistake(
        "planes_unmoved",
        "The image comes back as it was. transpose returns the new array, and leaves the old one alone. Look at "
        "whether you keep its result.",
        lambda image: image,
    ),
]

CHANNELS_FIRST = Exercise(
    id="channels_first",
    title="Transpose, where a reshape would scramble",
    reference=arrays.channels_first,
    takes={"image": "H W C"},
    returns="planes",
    checks=usual_checks("one plane for each channel", _draw, axes=3),
    mistakes=_MISTAKES,
    hints=[
        "planes[0] should be all the red values. Would a reshape, which keeps the reading order, bring them together?",
        "The old axes have the numbers 0, 1 and 2. Give them to transpose in the order in which you want them.",
    ],
)
