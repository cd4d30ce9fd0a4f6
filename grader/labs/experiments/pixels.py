"""This lab makes three changes that leave a picture's meaning alone, and move it equally far."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Samples
from grader.labs.neighbours import Metric
from grader.labs.progress import track
from grader.labs.records import Array, Curve, Curves, Picture, Pictures, ResultTable, Section
from grader.language import _
from reference.images import shift, tint

_EXAMPLES = 4
_MOST_TO_COMPARE = 5_000
_FEWEST_TO_COMPARE = 20
_LONGEST_SHIFT = 4
_ALIKE = 0.05  # Distances that differ by a smaller share count as one.
_CHANGES = ("shifted", "occluded", "tinted")


class _Example(NamedTuple):
    image: Array
    label: int
    copies: Array  # There is one for each of _CHANGES.
    l1: Array
    l2: Array
    shifts: Array  # These are the L2 distances after a shift of 0, 1, 2... pixels.
    to_others: Array  # These are the L2 distances to the images that it is compared with.


def run(context: LabContext) -> list[Section]:
    train, test = context.data.train, context.data.test
    l1, l2 = Metric(context.functions, "l1", train.rows), Metric(context.functions, "l2", train.rows)
    full = min(train.size, _MOST_TO_COMPARE)
    count = context.buy_count(full, _FEWEST_TO_COMPARE, lambda n: _EXAMPLES * n * l2.price_per_pair)
    others = train.at_most(count, context.rng)
    if others.size < full:
        message = _("Each image is compared with {count:,} training images, not {full:,}.")
        context.subsampled.append(message.format(count=others.size, full=full))
    step = train.images.shape[2] // 8
    _labels, first_of_each_class = np.unique(test.labels, return_index=True)
    examples = [
        _measure(test.images[i], int(test.labels[i]), step, others, l1, l2)
        for i in track(sorted(first_of_each_class)[:_EXAMPLES], _("Measuring distances"))
    ]
    sections = [_same_distance(context, examples, step)]
    if len(np.unique(others.labels)) > 1:
        sections.append(_other_classes(context, examples, others))
    return [*sections, _shifts(context, examples)]


def _measure(image: Array, label: int, step: int, others: Samples, l1: Metric, l2: Metric) -> _Example:
    shifts = np.array([shift(image, 0, right) for right in range(_LONGEST_SHIFT + 1)])
    distance = float(np.linalg.norm(shifts[step] - image))
    occluded, tinted = _closest(image, distance, _occlusions(image, distance)), _closest(image, distance, _tints(image))
    copies = np.array([shifts[step], occluded, tinted])

    def from_image(metric: Metric, images: Array) -> Array:
        return np.asarray(metric.distances(image.reshape(1, -1), images.reshape(len(images), -1))[0])

    measured = from_image(l1, copies), from_image(l2, copies), from_image(l2, shifts), from_image(l2, others.images)
    return _Example(image, label, copies, *measured)


def _closest(image: Array, distance: float, candidates: Iterable[Array]) -> Array:
    return min(candidates, key=lambda candidate: abs(float(np.linalg.norm(candidate - image)) - distance))


def _occlusions(image: Array, distance: float) -> Iterator[Array]:
    """Cover the image with a square in each shade of grey. The square grows until a shade moves the image far enough.

    A square that would hide the whole subject starts again from a corner.
    """
    size = len(image)
    central = [(side, (size - side) // 2, (size - side) // 3) for side in range(1, size // 2)]
    in_corner = [(side, size - side, 0) for side in range(1, size + 1)]
    for side, top, left in central + in_corner:
        covered = np.repeat(image[None].astype(float), 256, axis=0)
        covered[:, top : top + side, left : left + side] = np.arange(256)[:, None, None, None]
        yield from covered
        if max(np.linalg.norm(covered[0] - image), np.linalg.norm(covered[-1] - image)) >= distance:
            return


def _tints(image: Array) -> Iterator[Array]:
    """Tint the image more and more towards blue, or a grey image towards white."""
    colour = np.array([-1, 0, 1]) if image.shape[2] == 3 else 1
    return (tint(image, strength * colour) for strength in np.linspace(0, 255, 1021))


def _same_distance(context: LabContext, examples: list[_Example], step: int) -> Section:
    headings = [_("original"), _("shifted"), _("occluded"), _("tinted")]
    rows = [
        [Picture(e.image, context.data.name_of(e.label)), *map(Picture, e.copies, (f"{d:,.0f}" for d in e.l2))]
        for e in examples
    ]
    l1, l2 = (np.mean([e.l1 for e in examples], axis=0), np.mean([e.l2 for e in examples], axis=0))
    gap = max(float(np.ptp(e.l2) / max(e.l2.max(), 1)) for e in examples)
    remarks = [_("In each row the three L2 distances differ by at most {gap:.1%}.").format(gap=gap)]
    if gap < _ALIKE and all(e.l2.all() for e in examples):
        line = _("You see three changes, and a distance cannot say which of them happened, or whether it matters.")
        remarks.append(line)
    _shifted, l1_occluded, l1_tinted = l1
    if l1_tinted > 1.2 * l1_occluded > 0:
        line = _(
            "By L1, the tinted copies are {ratio:.1f} times as far as the occluded ones. Compared with L2, it minds "
            "many small differences more, and a few large ones less."
        )
        remarks.append(line.format(ratio=l1_tinted / l1_occluded))
    method = _(
        "Each image is moved to the right by {step} px. Then a square and a tint are each chosen to come as near as "
        "they can to the same L2 distance from the original."
    ).format(step=step)
    table = ResultTable(
        [_("Copy"), _("Mean L2 distance"), _("Mean L1 distance")],
        [[name, f"{two:,.0f}", f"{one:,.0f}"] for name, two, one in zip(headings[1:], l2, l1, strict=True)],
    )
    results = [
        {"label": e.label, "change": change, "l1": float(one), "l2": float(two)}
        for e in examples
        for change, one, two in zip(_CHANGES, e.l1, e.l2, strict=True)
    ]
    charts = [Pictures(_("L2 distance from the original"), rows, headings)]
    return Section(_("Three changes, one distance"), method, charts, remarks, table, {"results": results})


def _other_classes(context: LabContext, examples: list[_Example], others: Samples) -> Section:
    name_of, rows, facts = context.data.name_of, [], []
    for e in examples:
        dists = np.where(others.labels == e.label, np.inf, e.to_others)
        closest, nearer = int(dists.argmin()), int(np.sum(dists < e.l2[0]))
        label = _("{name}: {distance:,.0f}").format(name=name_of(others.labels[closest]), distance=dists[closest])
        rows.append(
            [
                Picture(e.image, name_of(e.label)),
                Picture(e.copies[0], f"{e.l2[0]:,.0f}"),
                Picture(others.images[closest], label, is_wrong=nearer > 0),
            ]
        )
        facts.append({"label": e.label, "nearest_l2": float(dists[closest]), "nearer_than_shifted": nearer})
    fooled = sum(fact["nearer_than_shifted"] > 0 for fact in facts)
    if fooled:
        remark = _(
            "For {fooled} of these {count} images, a picture of something else is nearer than the same picture "
            "shifted. Distance follows where the light and dark areas are, not what they show."
        ).format(fooled=fooled, count=len(examples))
    else:
        remark = _(
            "For each of these images the shifted copy is no farther than any picture of something else. But the "
            "shift alone takes it up to {share:.0%} of the way there."
        ).format(share=max(e.l2[0] / max(fact["nearest_l2"], 1) for e, fact in zip(examples, facts, strict=True)))
    method = _("Beside each shifted copy is the nearest image of another class, among {count:,} training images.")
    caption = _("L2 distances. A red frame marks another class that is nearer than the shifted copy.")
    charts = [Pictures(caption, rows, [_("original"), _("shifted"), _("other class")])]
    title = _("How far is a picture of something else?")
    return Section(title, method.format(count=others.size), charts, [remark], facts={"other_classes": facts})


def _shifts(context: LabContext, examples: list[_Example]) -> Section:
    pixels = range(_LONGEST_SHIFT + 1)
    curves = [Curve(context.data.name_of(e.label), pixels, e.shifts) for e in examples]
    chart = Curves(_("Distance from the original"), _("shift in pixels"), _("L2 distance"), curves, pixels)
    mean, typical = (np.mean([e.shifts for e in examples], axis=0), np.mean([e.to_others for e in examples]))
    remark = _(
        "On average, a shift of one pixel gives a distance of {one:,.0f}, and a shift of {longest} gives {far:,.0f}. "
        "For comparison, the mean distance to a training image is {typical:,.0f}."
    ).format(one=mean[1], longest=_LONGEST_SHIFT, far=mean[-1], typical=typical)
    facts = {"shifts": [{"pixels": right, "mean_l2": float(mean[right])} for right in pixels]}
    method = _("The same images, moved to the right one pixel at a time.")
    return Section(_("How far is a small shift?"), method, [chart], [remark], facts=facts)
