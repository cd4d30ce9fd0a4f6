"""What a lab found, as plain data. The page, the summary and the JSON are made from these alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]


class Curve(NamedTuple):
    name: str
    x: Sequence[float] | Array
    y: Sequence[float] | Array
    dots: Array | None = None  # (runs, len(x)): the measurements that y is the mean of


class Curves(NamedTuple):
    caption: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    x_ticks: Sequence[int] = ()  # for a few chosen values, each of which then gets a marker
    is_log_x: bool = False
    is_log_y: bool = False
    is_percent: bool = False


class Picture(NamedTuple):
    pixels: Array  # (H, W, 1 or 3), from 0 to 255
    label: str = ""
    is_wrong: bool = False


class Pictures(NamedTuple):
    caption: str
    rows: Sequence[Sequence[Picture]]
    headings: Sequence[str] = ()  # one for each column


class Regions(NamedTuple):
    caption: str
    predicted: Array  # a square grid of labels over -1..1 on both axes, the bottom row first
    points: Array
    labels: Array


class Confusion(NamedTuple):
    caption: str
    counts: Array  # (true, predicted)
    classes: Sequence[str]


Chart = Curves | Pictures | Regions | Confusion


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Section(NamedTuple):
    title: str
    method: str
    charts: Sequence[Chart]
    notice: Sequence[str]
    table: Table | None = None
    facts: Mapping[str, Any] = {}  # its share of the JSON


class LabReport(NamedTuple):
    lab: str
    title: str
    data: str  # an id
    about_data: str
    functions: Sequence[str]
    isolation: str | None  # None for the reference
    subsampled: Sequence[str]  # each way in which slow code was given less to do
    sections: Sequence[Section]
