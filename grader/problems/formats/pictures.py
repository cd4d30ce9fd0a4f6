"""Draws a figure as SVG, as TikZ, or with characters."""

from __future__ import annotations

import base64
import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from grader.authoring.problems.figures import GLYPHS, Figure, Point

_PIXELS = 40
_COLOURS = {"disc": "#1f6fd0", "square": "#d4620a", "triangle": "#1a8a4a", "note": "#c8323c", "bold": "#8a4fd0"}
_OUTLINES = {
    "square": [(-0.12, -0.12), (0.12, -0.12), (0.12, 0.12), (-0.12, 0.12)],
    "triangle": [(-0.16, -0.12), (0.16, -0.12), (0, 0.17)],
}
_DIRECTIONS = {(0, 0): 0, (-1, 0): 1, (1, 0): 2, (0, -1): 4, (0, 1): 8}  # These are left, right, up, down.
_JOINTS = " ───│┘└┴│┐┌┬│┤├┼"  # The index is the sum of the directions that meet.
_STROKES = {
    "grid": 'stroke="currentColor" opacity=".18"',
    "plain": 'stroke="currentColor"',
    "arrow": 'stroke="currentColor"',
    "bold": f'stroke="{_COLOURS["bold"]}" stroke-width="2"',
}


# A class's figures share most of their lines and spots, such as those of the axes.
@functools.lru_cache(maxsize=2**14)
def _pixels(points: tuple[tuple[float, ...], ...], height: float) -> str:
    return " ".join(f"{x * _PIXELS:.0f},{(height - y) * _PIXELS:.0f}" for x, y in points)


@functools.lru_cache(maxsize=2**14)
def _spot(kind: str, x: float, y: float, text: str, height: float) -> str:
    u, v = _pixels(((x, y),), height).split(",")
    shape, fill = "", f' fill="{_COLOURS[kind]}"' if kind in _COLOURS else ""
    if kind in _OUTLINES:
        corners = tuple((x + a, y + b) for a, b in _OUTLINES[kind])
        shape = f'<polygon points="{_pixels(corners, height)}"{fill}/>'
    elif kind == "disc":
        shape = f'<circle cx="{u}" cy="{v}" r="5.5"{fill}/>'
    elif kind == "cross":
        shape = f'<path d="M{u},{v}m-5,-5l10,10m0,-10l-10,10" stroke="currentColor" stroke-width="2"/>'
    elif kind == "gate":
        shape = f'<circle cx="{u}" cy="{v}" r="16" fill="none" stroke="currentColor"/>'
    if not text:
        return shape
    size = ' font-size="10"' if kind == "tick" else ' dx="7" text-anchor="start"' if kind in GLYPHS else ""
    v = str(int(v) - 8) if kind in GLYPHS else v
    return shape + f'<text x="{u}" y="{v}" dy=".35em"{size}{fill}>{escape(text.replace("-", "−"))}</text>'


def svg(figure: Figure, background: str = "") -> str:
    def at(*points: Point) -> str:
        return _pixels(tuple(map(tuple, points)), figure.height)  # A course may give lists.

    width, height = round(figure.width * _PIXELS), round(figure.height * _PIXELS)
    shapes = [f'<rect width="{width}" height="{height}" fill="{background}"/>'] if background else []
    for style, stroke in _STROKES.items():
        if path := "".join(f"M{at(*line.points)}" for line in figure.lines if line.style == style):
            shapes.append(f'<path d="{path}" fill="none" {stroke}/>')
    shapes += [f'<polygon points="{at(*_head(*line.points[-2:]))}"/>' for line in figure.lines if line.style == "arrow"]
    shapes += [_spot(kind, x, y, text, figure.height) for kind, (x, y), text in figure.spots]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(figure.description)}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="currentColor" '
        f'font-family="sans-serif" font-size="12" text-anchor="middle">{"".join(shapes)}</svg>'
    )


def svg_file(figure: Figure) -> bytes:
    """On white, since an image cannot take the colours of the page around it."""
    return svg(figure, "white").encode()


def svg_base64(figure: Figure) -> str:
    return base64.b64encode(svg_file(figure)).decode()


def _head(start: Point, tip: Point) -> list[Point]:
    angle = math.atan2(tip[1] - start[1], tip[0] - start[0])
    return [tip, *((tip[0] - 0.2 * math.cos(angle + a), tip[1] - 0.2 * math.sin(angle + a)) for a in (-0.4, 0.4))]


def tikz(figure: Figure) -> str:
    def at(*points: Point) -> str:
        return " -- ".join(f"({x:.2f},{y:.2f})" for x, y in points)

    styles = {"grid": "black!15", "plain": "thin", "arrow": "-latex", "bold": "very thick,violet"}
    commands = [rf"\draw[{styles[line.style]}] {at(*line.points)};" for line in figure.lines]
    for kind, (x, y), text in figure.spots:
        if kind in _OUTLINES:
            commands.append(rf"\fill {at(*((x + a, y + b) for a, b in _OUTLINES[kind]))} -- cycle;")
        elif kind in ("disc", "gate"):
            commands.append(
                rf"\fill {at((x, y))} circle (0.13);" if kind == "disc" else rf"\draw {at((x, y))} circle (0.4);"
            )
        elif kind == "cross":
            commands.append(rf"\node at {at((x, y))} {{\Large $\times$}};")
        label = text
        for character, tex in (("-", "$-$"), ("×", r"$\times$"), ("₁", "$_1$"), ("₂", "$_2$")):
            label = label.replace(character, tex)
        if label:
            size, place = r"\tiny" if kind == "tick" else r"\small", "[above right]" if kind in GLYPHS else ""
            commands.append(rf"\node{place} at {at((x, y))} {{{size} {label}}};")
    return "\n".join([r"\begin{tikzpicture}", *commands, r"\end{tikzpicture}"])


def characters(figure: Figure) -> str:
    across, up = figure.cells
    canvas = [[" "] * (round(figure.width * across) + 8) for _row in range(round(figure.height * up) + 2)]
    joints: dict[tuple[int, int], int] = defaultdict(int)

    def cell(point: Point) -> tuple[int, int]:
        return math.floor(point[0] * across + 0.501), math.floor((figure.height - point[1]) * up + 0.501)

    def cells(points: Sequence[Point]) -> Iterator[tuple[int, int]]:
        for (x, y), (u, v) in pairwise(map(cell, points)):
            count = max(1, abs(u - x), abs(v - y))
            yield from ((round(x + (u - x) * i / count), round(y + (v - y) * i / count)) for i in range(count + 1))

    for line in figure.lines:
        if line.style not in ("plain", "arrow"):
            continue
        for (x, y), (u, v) in pairwise(cells(line.points)):
            if (u - x, v - y) not in _DIRECTIONS:  # No box-drawing character slants.
                canvas[y][x] = canvas[v][u] = "·"
                continue
            joints[x, y] |= _DIRECTIONS[u - x, v - y]
            joints[u, v] |= _DIRECTIONS[x - u, y - v]
    for (x, y), directions in joints.items():
        canvas[y][x] = _JOINTS[directions]
    for x, y in (place for line in figure.lines if line.style == "bold" for place in cells(line.points)):
        canvas[y][x] = "·"
    for kind, at, text in sorted(figure.spots, key=lambda spot: spot.style in GLYPHS):
        label = GLYPHS[kind] + text if kind in GLYPHS else f"({text})" if kind == "gate" else text
        x, y = cell(at)
        x = max(0, x if kind in GLYPHS else x - len(label) // 2)
        canvas[y][x : x + len(label)] = label
    return "\n".join("".join(row).rstrip() for row in canvas).strip("\n")
