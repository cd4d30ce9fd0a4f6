"""GitHub Actions: annotations on the student's lines, and a step summary.

Text from a student is printed only inside an annotation, escaped, so it can never start a workflow command.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from grader.language import _, listed
from grader.records import ExerciseResult, Report, SourceLocation
from grader.reports import layout, wording
from grader.reports.feedback import plain_block, plain_feedback
from grader.reports.writer import write
from grader.storage.disk import relative_path
from grader.storage.outputs import File
from grader.text import printable

_MAX_MESSAGE = 4000
_MAX_SUMMARY_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB whole.
_MAX_RELEASE_BYTES = 100_000  # GitHub refuses a release whose text has more than 125,000 characters.


def render(report: Report) -> str:
    lines = []
    for result in report.exercises:
        if wording.status_class(result.status) == "bad" or (result.summary and not result.awaits_marking):
            title = f"{result.id}: {wording.status_word(result.status)}"
            for place, message in _annotations(result):
                lines.append(_command("error", message, **_location(place, Path(report.folder)), title=title))
    if unwritten := [result.id for result in report.exercises if result.status in ("todo", "missing")]:
        lines.append(_command("warning", _("Not written yet: {ids}").format(ids=listed(unwritten))))
    lines.append(_command("notice", wording.overview(report), title="gradlings"))
    return "\n".join(lines) + "\n"


def fault(reason: str) -> str:
    return _command("error", reason, title=_("The grader failed, so there is no mark")) + "\n"


def _annotations(result: ExerciseResult) -> Iterator[tuple[SourceLocation | None, str]]:
    """The whole feedback goes on the likeliest line, and each cause that lies elsewhere is put on its own line too."""
    yield result.likeliest_place, plain_feedback(result)
    for block in layout.blocks(result):
        if block.number and block.lines and block.lines[0].place != result.likeliest_place:
            yield block.lines[0].place, plain_block(block)


def _location(place: SourceLocation | None, folder: Path) -> dict[str, str]:
    if place is None:
        return {}
    file = Path(relative_path(folder / place.file, os.environ.get("GITHUB_WORKSPACE") or os.curdir)).as_posix()
    return {"file": file} if place.cell is not None else {"file": file, "line": str(place.line)}


def _command(name: str, message: str, **properties: str) -> str:
    pairs = (f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::{name} {','.join(pairs)}".rstrip() + f"::{_escaped(message[:_MAX_MESSAGE])}"


def _escaped(text: str) -> str:
    # The runner obeys the old form of command, ##[...], anywhere in a line.
    return printable(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")


def add_step_summary(report: Report, output: Path | None) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with contextlib.suppress(OSError), open(path, "a", encoding="utf-8") as file:
            file.write(step_summary(report))


def write_release_body(report: Report, output: Path | None) -> None:
    """Classroom 50 shows students this file alone."""
    if output:
        write(step_summary(report, _MAX_RELEASE_BYTES), File(output.with_name("release-body.md"), "run", "set aside"))


def step_summary(report: Report, max_bytes: int = _MAX_SUMMARY_BYTES) -> str:
    rows = [f"| `{r.id}` | {wording.status_word(r.status)} | {wording.points(r)} |" for r in report.exercises]
    header = f"| {_('Exercise')} | {_('Result')} | {_('Points')} |\n|---|---|--:|"
    blocks = [f"## {wording.outcome(report)}", "\n".join([header, *rows]), _fenced(wording.overview(report)[:20_000])]
    room = max_bytes - len("".join(blocks).encode())
    for result in (result for result in report.exercises if wording.needs_explaining(result) or result.notes):
        block = f"### `{result.id}`\n\n{_fenced(plain_feedback(result))}"
        room -= len(block.encode()) + 2
        if room > 0:
            blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{printable(text)}\n{fence}"
