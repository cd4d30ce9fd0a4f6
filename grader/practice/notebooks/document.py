"""A notebook's file as plain JSON, so that whatever Jupyter or Colab added to it survives an edit."""

from __future__ import annotations

import json
from collections.abc import Collection
from itertools import count
from typing import Any

from grader.practice.stubs import definitions_of
from grader.submissions.notebook import from_notebook
from grader.submissions.source import with_plain_newlines

NotebookCell = dict[str, Any]
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def new_cell(kind: str, id: str, text: str) -> NotebookCell:
    cell: NotebookCell = {"cell_type": kind, "id": id, "metadata": {}}
    set_text(cell, text)
    return cell


def text_of(cell: NotebookCell) -> str:
    return with_plain_newlines("".join(cell.get("source", "")).encode(errors="replace").decode())


def set_text(cell: NotebookCell, text: str) -> None:
    """The outputs go, since they came from other code."""
    cell["source"] = text.rstrip("\n").splitlines(keepends=True)
    if is_code(cell):
        cell.update(execution_count=None, outputs=[])


def is_code(cell: NotebookCell) -> bool:
    return bool(cell["cell_type"] == "code")


def id_of(cell: NotebookCell) -> str:
    """Colab keeps it in the metadata."""
    metadata = cell.get("metadata")
    return str(cell.get("id") or (metadata.get("id", "") if isinstance(metadata, dict) else ""))


def unused_id(ids: Collection[str]) -> str:
    return next(id for number in count(1) if (id := f"cell-{number}") not in ids)


def defines(cell: NotebookCell, name: str) -> bool:
    return is_code(cell) and name in text_of(cell) and bool(definitions_of(name, "", text_of(cell).encode()))


def new_notebook(cells: list[NotebookCell]) -> dict[str, Any]:
    return {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}


def load(name: str, data: bytes) -> dict[str, Any]:
    """Raises InputError for a file that is no notebook."""
    source = from_notebook(name, data)
    notebook: dict[str, Any] = json.loads(data)
    if "cells" in notebook:
        return notebook
    cells = sorted([*source.shown, *source.text_cells])  # This is format 3, which Jupyter converts too.
    return new_notebook([new_cell("code" if c in source.shown else "markdown", f"c{c.number}", c.text) for c in cells])


def dump(notebook: dict[str, Any]) -> bytes:
    for cell in notebook["cells"]:
        if "id" in cell and notebook.get("nbformat_minor") in range(5):  # Only from 4.5 on may a cell have that key.
            cell.setdefault("metadata", {})["id"] = cell.pop("id")
    return (json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n").encode(errors="replace")
