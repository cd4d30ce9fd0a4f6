"""Holds what a lab found, as plain data. The page, the summary and the JSON are made from these alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]


class Curve(NamedTuple):
    name: str
    x: Sequence[float] | Array
    y: Sequence[float] | Array
    dots: Array | None = None  # These are the measurements, (runs, len(x)), of which y is the mean.


class Curves(NamedTuple):
    caption: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    x_ticks: Sequence[int] = ()  # Each of these values gets a marker.
    is_log_x: bool = False
    is_log_y: bool = False
    is_percent: bool = False


class Picture(NamedTuple):
    pixels: Array  # They are (H, W, 1 or 3), from 0 to 255.
    label: str = ""
    is_wrong: bool = False


class Pictures(NamedTuple):
    caption: str
    rows: Sequence[Sequence[Picture]]
    headings: Sequence[str] = ()  # Each column has one.


class Regions(NamedTuple):
    caption: str
    predicted: Array  # This square grid of labels covers -1..1 on both axes, the bottom row first.
    points: Array
    labels: Array
    is_outlined: bool = False


class Confusion(NamedTuple):
    caption: str
    counts: Array  # (true, predicted)
    classes: Sequence[str]


Chart = Curves | Pictures | Regions | Confusion


class ResultTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Section(NamedTuple):
    title: str
    method: str
    charts: Sequence[Chart]
    remarks: Sequence[str]
    table: ResultTable | None = None
    facts: Mapping[str, Any] = {}  # These are its share of the JSON.


class LabReport(NamedTuple):
    lab: str
    title: str
    data_id: str
    about_data: str
    functions: Sequence[str]
    isolation: str | None  # It is None for the reference.
    subsampled: Sequence[str]  # Each sentence says how slow code was given less to do.
    sections: Sequence[Section]
