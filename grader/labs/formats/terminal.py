"""Prints a lab's summary: its tables and what to notice, without the figures."""

from __future__ import annotations

from rich import box
from rich.console import Console
from rich.table import Table

from grader.labs.formats import wording
from grader.labs.records import LabReport, ResultTable
from grader.reports.console import grid, text


def print_summary(report: LabReport, console: Console) -> None:
    console.print(text(report.title, "bold"))
    console.print(text(f"{report.about_data}\n{wording.whose_code(report)}", "dim"))
    if report.subsampled:
        console.print(text("\n".join([wording.why_subsampled(), *report.subsampled]), "yellow"))
    for section in report.sections:
        console.print()
        console.print(text(section.title, "bold"))
        if section.table:
            console.print(_table(section.table))
        console.print(grid(*((text("-"), text(line)) for line in section.remarks), gap=1))


def _table(table: ResultTable) -> Table:
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
    for position, heading in enumerate(table.headings):
        shown.add_column(text(heading), justify="right" if position else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*map(text, row))
    return shown
