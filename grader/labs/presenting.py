"""Shows a lab's report as a page, as a summary in the terminal, and as JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from markupsafe import Markup
from rich import box
from rich.table import Table

from grader.labs.functions import LabStopped
from grader.labs.progress import track
from grader.labs.records import LabReport, ResultTable
from grader.language import _, listed
from grader.reports.console import grid, new_console, text
from grader.reports.templating import environment
from grader.reports.wording import isolation_words


def as_page(report: LabReport) -> str:
    """Returns one HTML file that needs no network and runs no script."""
    from grader.labs import drawing  # It loads Matplotlib, which takes longer than a small lab does.

    template = environment(Path(__file__).parent / "templates").get_template("lab.html")
    charts = [chart for section in report.sections for chart in section.charts]
    drawn = {id(chart): Markup(drawing.svg(chart)) for chart in track(charts, _("Drawing the figures"))}
    return template.render(
        report=report,
        whose_code=_whose_code(report),
        why_subsampled=_why_subsampled(),
        colours=drawing.COLOURS,
        svg=lambda chart: drawn[id(chart)],
    )


def print_summary(report: LabReport) -> None:
    """Prints the tables and what to notice, without the figures."""
    console = new_console()
    console.print(text(report.title, "bold"))
    console.print(text(f"{report.about_data}\n{_whose_code(report)}", "dim"))
    if report.subsampled:
        console.print(text("\n".join([_why_subsampled(), *report.subsampled]), "yellow"))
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


def _whose_code(report: LabReport) -> str:
    names = listed(report.functions)
    if report.isolation is None:
        return _("With the reference code: {names}.").format(names=names)
    return _("With your code, {isolation}: {names}.").format(isolation=isolation_words(report.isolation), names=names)


def _why_subsampled() -> str:
    return _("Subsampled, because the full lab is too much work. Fewer loops or a larger --budget gets more of it.")


def as_json(report: LabReport) -> str:
    """Keys and ids are the same in every language."""
    document: dict[str, Any] = {
        "data": report.data_id,
        "reference": report.isolation is None,
        "isolation": report.isolation,
        "functions": report.functions,
        "subsampled": report.subsampled,
        "results": [result for section in report.sections for result in section.facts.get("results", ())],
    }
    for section in report.sections:
        document |= {key: fact for key, fact in section.facts.items() if key != "results"}
    document["notice"] = [line for section in report.sections for line in section.remarks]
    return _dump(report.lab, document)


def stopped_as_json(lab: str, stopped: LabStopped) -> str:
    return _dump(lab, {"error": str(stopped), "unfinished": stopped.unfinished})


def _dump(lab: str, document: dict[str, Any]) -> str:
    return json.dumps({"schema": 1, "lab": lab, **document}, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
