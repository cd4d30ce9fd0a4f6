"""Makes the linear lab's charts of losses and weights."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grader.labs.records import Array, Curve, Picture, Pictures
from reference.linear import weight_templates


def smoothed(name: str, losses: Array) -> Curve:
    """Return a running mean, whose window starts short so that the first fall is not blurred."""
    ends = np.arange(1, len(losses) + 1)
    windows = np.minimum(1 + ends // 5, max(len(losses) // 25, 1))
    totals = np.concatenate([[0], np.cumsum(losses)])
    return Curve(name, ends - 1, (totals[ends] - totals[ends - windows]) / windows)


def final_loss(losses: Array) -> float:
    return float(smoothed("", losses).y[-1])


def templates(caption: str, W: Array, image_shape: Sequence[int], classes: Sequence[str]) -> Pictures:
    """Mid-grey is a weight of 0. The last row of W is the bias, which is no pixel."""
    images = weight_templates(W[:-1], image_shape)
    scale = np.quantile(np.abs(images), 0.998) or 1
    pictures = list(map(Picture, np.clip(127.5 * (1 + images / scale), 0, 255), classes))
    return Pictures(caption, [pictures[start : start + 5] for start in range(0, len(pictures), 5)])
