"""Problems, solutions and marks in a terminal."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table

from grader.authoring.problems.figures import Figure
from grader.authoring.problems.notation import links, pieces
from grader.authoring.problems.parts import LETTERS, Block, DataTable, Part
from grader.language import _
from grader.problems.formats import pictures
from grader.problems.formats.plain import MATRIX, cells, spell, to_plain
from grader.problems.marking import MarkedAnswer, status_words
from grader.problems.model import Paper, Problem, ProblemSet
from grader.reports.console import grid, new_console, text


def render(_exam: ProblemSet, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    file = io.StringIO()
    for problem in (problem for paper in papers for problem in paper.problems):
        print_problem(problem, with_solutions, new_console(file))
    return re.sub(" +$", "", file.getvalue(), flags=re.MULTILINE).encode()


def print_problem(problem: Problem, with_solution: bool, console: Console) -> None:
    print_statement(problem, console)
    for label, part in problem.labelled:
        print_question(label if len(problem.parts) > 1 else "", part, console)
        if with_solution:
            print_solution(part, console)


def print_statement(problem: Problem, console: Console, lead: str = "") -> None:
    console.print(text(lead + problem.title, "bold"))
    for block in problem.statement:
        console.print(_block(block, console.width))


def print_question(label: str, part: Part, console: Console) -> None:
    console.print()
    aside = _(" ({aside})").format(aside=part.instruction)
    question = text(to_plain(part.prompt), "bold") + text(aside, "not bold dim")
    console.print(grid((text(f"({label})", "bold"), question), gap=1) if label else question)
    rows = [(text(letter, "cyan"), text(to_plain(o.text))) for letter, o in zip(LETTERS, part.options, strict=False)]
    if rows:
        console.print(_indented(grid(*rows)))


def print_solution(part: Part, console: Console) -> None:
    for block in part.solution:
        console.print(_indented(_block(block, console.width - 4)))
    console.print(_indented(_block(_("Answer: {answer}").format(answer=part.answer_text), console.width - 4, "green")))


def print_mark(mark: MarkedAnswer, console: Console) -> None:
    style = "green" if mark.points else "red" if mark.status == "wrong" else "yellow"
    verdict = text(status_words()[mark.status], f"bold {style}")
    console.print(_indented(verdict + text(f"  {to_plain(mark.message)}", "not bold default")))


def _indented(content: RenderableType) -> Padding:
    return Padding(content, (0, 0, 0, 4), expand=False)


def _block(block: Block, width: int, style: str = "") -> RenderableType:
    if isinstance(block, Figure):
        picture = text(pictures.characters(block))
        picture.no_wrap, picture.overflow = True, "crop"
        return picture
    if isinstance(block, DataTable):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for heading in block.header:
            table.add_column(text(to_plain(heading)), justify="right", overflow="fold")
        for row in block.rows:
            table.add_row(*(text(to_plain(cell)) for cell in row))
        return Padding(table, (1, 0, 0, 2), expand=False)
    if MATRIX.search(block):
        return _with_matrices(block, style)
    first, *others = (to_plain(link).strip() for link in links(block))
    if len(to_plain(block)) <= min(width, 60) or not others or len(first) > 16:
        return text(to_plain(block), style)
    # The signs of equality go one below the other, as on a blackboard.
    return grid((text(first), Group(*map(text, others))), gap=1)


def _with_matrices(line: str, style: str) -> Table:
    columns = list(_columns(line))
    table = Table.grid()
    for _column in columns:
        table.add_column(vertical="middle", overflow="fold")
    table.add_row(*(text(column.replace(" ", "\u00a0"), style) for column in columns))
    return table


def _columns(line: str) -> Iterator[str]:
    for piece, is_tex in pieces(line):
        for i, stretch in enumerate(MATRIX.split(piece) if is_tex else [piece]):
            if i % 2:
                yield _matrix(cells(stretch))
            elif stretch:
                yield spell(stretch) if is_tex else stretch


def _matrix(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["[]"] if len(rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
    return "\n".join(side[0] + line + side[1] for side, line in zip(sides, lines, strict=True))
