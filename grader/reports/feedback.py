"""The feedback on one exercise as text, for a terminal and for the platforms that show text as it is."""

from __future__ import annotations

import io
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from grader.language import _, labelled, listed
from grader.records import Example, ExerciseResult
from grader.reports import layout, wording
from grader.reports.console import MAX_WIDTH, grid, style_of, text

_MAX_CALLERS = 3
_LAST_CALLS = 2


class Detail(IntEnum):
    """Each level shows less than the one before."""

    FULL = 0
    NO_WORKING = 1
    CLIPPED_INPUT = 2
    CLIPPED_RESULTS = 3
    NO_OUTPUT = 4
    NO_EXAMPLE = 5


def panel(result: ExerciseResult, console: Console, height: int, least: Detail = Detail.NO_EXAMPLE) -> Panel:
    """Leave out the evidence, piece by piece, sooner than let the line and the cause scroll away."""
    style = style_of(result.status)
    title = text(labelled(result.id, wording.status_word(result.status)), f"bold {style}")
    for detail in Detail:
        framed = Panel(body(result, detail), title=title, title_align="left", border_style=style)
        if detail == least or len(console.render_lines(framed)) <= height:
            break
    return framed


def plain_feedback(result: ExerciseResult) -> str:
    verdict = wording.to_be_marked(result.max_score) if result.awaits_marking else wording.status_word(result.status)
    shown = body(result) if wording.needs_explaining(result) else text(verdict)
    return _plain(shown, *(grid((text(_("Note")), text(note.message))) for note in result.notes))


def plain_block(block: layout.Block) -> str:
    return _plain(_block(block._replace(number=None), Detail.FULL))


def plain_example(example: Example) -> str:
    """This is for an instructor to read."""
    rows = _example_rows(example, Detail.NO_WORKING)
    return _plain(grid(*((text(_("theirs") if label == _("yours") else label), shown) for label, shown in rows)))


def _plain(*parts: RenderableType) -> str:
    file = io.StringIO()
    Console(file=file, width=MAX_WIDTH, color_system=None, force_jupyter=False).print(Group(*parts))
    return "\n".join(line.rstrip() for line in file.getvalue().splitlines())


def body(result: ExerciseResult, detail: Detail = Detail.FULL) -> Group:
    parts: list[RenderableType] = []
    for block in layout.blocks(result):
        if parts:
            parts.append(Text())
        parts.append(_block(block, detail))
    if result.output and detail < Detail.NO_OUTPUT:
        parts.append(grid((text(_("printed").ljust(len(_("expected"))), "dim"), printed(result.output))))
    if callers := layout.callers(result)[:_MAX_CALLERS]:
        parts.append(text(_("Called from: {places}").format(places=listed(map(str, callers))), "dim"))
    if failed := wording.failed_checks(result):
        parts.append(text(_("Failed: {checks}").format(checks=_("; ").join(failed)), "dim"))
    if result.drills:
        parts.append(text(wording.drill_advice(result)))
    return Group(*parts)


def printed(output: str) -> Text:
    return text("\n".join(f"> {line}" for line in wording.start_of(output).split("\n")), "dim")


def _block(block: layout.Block, detail: Detail) -> RenderableType:
    parts: list[RenderableType] = []
    for line in block.lines:
        style = "not bold red" if line.is_to_fix else "not bold yellow"
        parts.append(text(str(line.place), "bold") + text(f"  {line.words}", style))
        parts.append(grid((Text("  "), text(line.place.code, "cyan"))))
    if block.cause.message:
        parts.append(text(block.cause.message))
    if block.summary:
        parts.append(text(block.summary))
    if block.example and detail < Detail.NO_EXAMPLE:
        if parts and detail == Detail.FULL and not block.number:
            parts.append(Text())
        parts.append(grid(*((text(label, "dim"), shown) for label, shown in _example_rows(block.example, detail))))
    return grid((Text(f"{block.number}.", "bold"), Group(*parts)), gap=1) if block.number else Group(*parts)


def _example_rows(example: Example, detail: Detail) -> Iterator[tuple[str, RenderableType]]:
    is_clipped = detail >= Detail.CLIPPED_INPUT
    arguments = [_inline(name, value, is_clipped) for name, value in example.arguments.items()]
    yield _("input"), Group(*_packed(arguments))
    if example.calls:
        is_long = is_clipped and len(example.calls) > _LAST_CALLS + 1
        yield _("calls"), Group(*map(text, ["...", *example.calls[-_LAST_CALLS:]] if is_long else example.calls))
    if example.working and detail < Detail.NO_WORKING:
        yield _("by hand"), Group(*map(text, example.working))
    is_clipped, digits = detail >= Detail.CLIPPED_RESULTS, wording.digits_for(example)
    yield _("expected"), _inline(example.part, example.expected, is_clipped, example.wrong, digits, "green")
    if example.actual is not None:
        yield _("yours"), _inline(example.part, example.actual, is_clipped, example.wrong, digits, "red")
    if example.remark:
        yield _("yours") if example.actual is None else "", text(example.remark)


def _packed(arguments: list[Text]) -> list[Text]:
    """Put as many arguments on each line as fit in a panel of 80 columns."""
    lines = arguments[:1]
    for argument in arguments[1:]:
        if len(lines[-1]) + len(argument) <= 60:
            lines[-1] += Text(",  ") + argument
        else:
            lines.append(argument)
    return lines


def _inline(name: str, value: Any, is_clipped: bool, wrong: Any = None, digits: int = 6, colour: str = "") -> Text:
    pieces = wording.pieces_of(value, wrong, digits)
    line = text(f"{name} = ") + Text().join(text(piece, f"bold {colour}" if marked else "") for piece, marked in pieces)
    return line[:60] + "..." if is_clipped and len(line) > 63 else line
