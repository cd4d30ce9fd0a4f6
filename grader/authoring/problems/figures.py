"""Pictures as lists of shapes, which each format draws in its own way. A unit is about a centimetre, and y is up."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Point = tuple[float, float]
MARKERS: tuple[Literal["disc"], Literal["square"], Literal["triangle"]] = ("disc", "square", "triangle")
GLYPHS = {"disc": "●", "square": "■", "triangle": "▲", "cross": "×"}


class Line(NamedTuple):
    style: Literal["grid", "plain", "arrow", "bold"]
    points: Sequence[Point]


class Spot(NamedTuple):
    style: Literal["disc", "square", "triangle", "cross", "gate", "text", "tick", "note"]
    at: Point
    text: str = ""


@dataclass
class Figure:
    description: str
    width: float
    height: float
    cells: Point  # A unit takes this many columns and rows of a terminal.
    lines: list[Line] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)


class Plot:
    """Squared paper with numbered axes, large enough for the points that it is given."""

    def __init__(self, description: str, points: Iterable[Sequence[float]], axes: tuple[str, str]) -> None:
        xs, ys = zip(*points, strict=True)
        self.left, self.right = math.floor(min(*xs, 1)) - 1, math.ceil(max(*xs, 0)) + 1
        self.bottom, self.top = math.floor(min(*ys, 1)) - 1, math.ceil(max(*ys, 0)) + 1
        across, up = self.right - self.left, self.top - self.bottom
        self._unit = min(0.6, 5.4 / max(across, up))
        self._margin = self._unit * math.ceil(0.7 / self._unit)
        width, height = (squares * self._unit + 2 * self._margin for squares in (across, up))
        self.figure = Figure(description, width, height, (4 / self._unit, 1 / self._unit))
        every = math.ceil(0.5 / self._unit)
        for x in range(self.left, self.right + 1):
            self.line([(x, self.bottom), (x, self.top)], "grid" if x else "plain")
            if x % every == 0:
                self.spot("tick", (x, self.bottom), str(x), down=0.35)
        for y in range(self.bottom, self.top + 1):
            self.line([(self.left, y), (self.right, y)], "grid" if y else "plain")
            if y % every == 0:
                self.spot("tick", (self.left, y), str(y), right=-0.4)
        self.spot("text", (self.right, 0), axes[0], right=0.45)
        self.spot("text", (0, self.top), axes[1], down=-0.35)

    def _place(self, point: Sequence[float]) -> Point:
        x, y = point[0] - self.left, point[1] - self.bottom
        return self._margin + x * self._unit, self._margin + y * self._unit

    def line(self, points: Iterable[Sequence[float]], style: Literal["grid", "plain", "arrow", "bold"]) -> None:
        self.figure.lines.append(Line(style, [self._place(point) for point in points]))

    def spot(
        self,
        style: Literal["disc", "square", "triangle", "cross", "text", "tick", "note"],
        point: Sequence[float],
        text: str = "",
        right: float = 0,
        down: float = 0,
    ) -> None:
        x, y = self._place(point)
        self.figure.spots.append(Spot(style, (x + right, y - down), text))

    def straight(self, a: float, b: float, c: float) -> None:
        """Draws as much of the line a x + b y + c = 0 as lies on the paper."""
        ends = [(float(x), -(a * x + c) / b) for x in (self.left, self.right) if b]
        ends += [(-(b * y + c) / a, float(y)) for y in (self.bottom, self.top) if a]
        inside = sorted((x, y) for x, y in ends if self.left <= x <= self.right and self.bottom <= y <= self.top)
        self.line([inside[0], inside[-1]], "bold")
