"""Makes source notebooks, and submissions to them, of the texts in assignments/.

A line `%% ROLE [ID [POINTS]]` starts a cell. `result` and `printed` give the saved output of the cell before. A text
with nbgrader's roles can be written in Otter's format too.
"""

from __future__ import annotations

import copy
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import v4

from grader.storage import toml

FOLDER = Path(__file__).parent / "assignments"
GIVEN = sorted((FOLDER / "given").glob("*.*"))

_FLAGS = {
    "answer": ["solution"],
    "test": ["grade", "locked"],
    "written": ["solution", "grade"],
    "task": ["task", "locked"],
    "locked": ["locked"],
}
_CELL_TYPES = {"markdown": "markdown", "written": "markdown", "task": "markdown", "raw": "raw"}
_MARKERS = re.compile(
    r'^ *""" # BEGIN PROMPT\n.*?END PROMPT\n|^[ #=]*(BEGIN|END) SOLUTION[^\n]*\n?| # SOLUTION$|^[^\n]*# SEED\n',
    re.M | re.S,
)


class _Cell(NamedTuple):
    text: str
    role: str
    id: str = ""
    points: str = ""


class Assignment(NamedTuple):
    name: str
    tool: str

    def __str__(self) -> str:
        return f"{self.name}-{self.tool}"

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"

    def write(self, folder: Path) -> Path:
        """Writes the source notebook with the files beside it, and returns its path."""
        folder.mkdir(parents=True, exist_ok=True)
        for path in GIVEN:
            shutil.copy(path, folder)
        save(self._notebook(), folder / self.file)
        return folder / self.file

    def submissions(self, blank: Any) -> dict[str, Any]:
        """Returns each submission's notebook, by its name. `blank` is the students' version."""
        tables = {"right": {"edits": []}, **toml.read(FOLDER / "submissions.toml")[self.name]}
        return {"untouched": blank} | {name: self.filled(blank, table["edits"]) for name, table in tables.items()}

    def recorded_marks(self) -> dict[str, dict[str, float]]:
        """Returns what its own tool gives each submission, by question."""
        recorded = toml.read(FOLDER / "marks.toml")[str(self)]
        marks = {name: recorded["right"] | own for name, own in recorded.items()}
        return marks | {"untouched": dict.fromkeys(recorded["right"], 0)}

    def filled(self, blank: Any, edits: Sequence[Sequence[str]]) -> Any:
        answers = dict(self._answers())
        for old, new in edits:
            (id,) = (id for id, text in answers.items() if old in text)
            answers[id] = answers[id].replace(old, new)
        notebook = copy.deepcopy(blank)
        for cell in notebook.cells:
            cell.source = answers.pop(cell.id, cell.source)
        assert not answers, answers
        return notebook

    def _answers(self) -> Iterator[tuple[str, str]]:
        block = ""
        for cell in self._notebook().cells:
            block = cell.source if cell.cell_type == "raw" else block
            is_answer = block == "# BEGIN SOLUTION" or cell.metadata.get("nbgrader", {}).get("solution")
            if is_answer and cell.cell_type == "code":
                yield cell.id, _MARKERS.sub("", cell.source)

    def _notebook(self) -> Any:
        parts = re.split(r"^%% (.*)\n", (FOLDER / f"{self.name}.txt").read_text(encoding="utf-8"), flags=re.M)
        cells = [_Cell(text.rstrip("\n"), *head.split()) for head, text in zip(parts[1::2], parts[2::2], strict=True)]
        if self.tool == "otter" and cells[0].role != "raw":
            cells = list(_in_otters_format(cells))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = v4.new_notebook(metadata={"kernelspec": kernel})
        for number, cell in enumerate(cells):
            if cell.role == "result":
                notebook.cells[-1].outputs.append(v4.new_output("execute_result", {"text/plain": cell.text}))
            elif cell.role == "printed":
                notebook.cells[-1].outputs.append(v4.new_output("stream", text=cell.text + "\n"))
            else:
                new_cell = getattr(v4, f"new_{_CELL_TYPES.get(cell.role, 'code')}_cell")
                notebook.cells.append(new_cell(cell.text, id=f"cell-{number}", metadata=_metadata(cell)))
        return notebook


ASSIGNMENTS = [
    *(Assignment(name, tool) for name in ("python", "tables", "classifier") for tool in ("nbgrader", "otter")),
    Assignment("nbgrader_rules", "nbgrader"),
    Assignment("otter_rules", "otter"),
    Assignment("otter_functions", "otter"),
]


def save(notebook: Any, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.from_dict(notebook), path)


def _metadata(cell: _Cell) -> dict[str, Any]:
    if cell.role not in _FLAGS:
        return {}
    flags = {flag: flag in _FLAGS[cell.role] for flag in ("solution", "grade", "locked", "task")}
    points = {"points": float(cell.points)} if cell.points else {}
    return {"nbgrader": {"schema_version": 3, "grade_id": cell.id, **flags, **points}}


def _in_otters_format(cells: Sequence[_Cell]) -> Iterator[_Cell]:
    """Each test becomes a question, with the answer above it, and a case each for its public and its hidden part."""

    def block(name: str, contents: Sequence[_Cell], settings: str = "") -> list[_Cell]:
        return [_Cell(f"# BEGIN {name}{settings}", "raw"), *contents, _Cell(f"# END {name}", "raw")] if contents else []

    yield _Cell(f"# ASSIGNMENT CONFIG\nexport_cell: false\nfiles: {[path.name for path in GIVEN]}", "raw")
    answers = []
    for cell in cells:
        settings = f"\nname: {cell.id}\npoints: {cell.points}"
        if cell.role == "answer":
            answers.append(_Cell(cell.text.replace("### ", "# "), "code"))
        elif cell.role == "test":
            cases = cell.text.replace("\n### END HIDDEN TESTS", "").replace("### BEGIN HIDDEN TESTS", "\0# HIDDEN")
            tests = [_Cell(case.strip(), "code") for case in cases.split("\0")]
            yield from block("QUESTION", [*block("SOLUTION", answers), *block("TESTS", tests)], settings)
            answers = []
        elif cell.role == "written":
            solution = block("SOLUTION", [_Cell(_MARKERS.sub("", cell.text), "markdown")])
            yield from block("QUESTION", [_Cell("Say why.", "markdown"), *solution], settings + "\nmanual: true")
        else:
            yield cell
