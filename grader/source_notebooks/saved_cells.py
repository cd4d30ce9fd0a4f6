"""A cell as a file has it, before it is given a role. Any field of the file may be absent, or of the wrong type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.source_notebooks.model import Role, SourceCell
from grader.submissions.source import with_plain_newlines


@dataclass(frozen=True)
class SavedCell:
    number: int  # among a notebook's cells from 1, or in a script that of its first line
    kind: str
    text: str
    id: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    attachments: Mapping[str, Any] = field(default_factory=dict)
    outputs: Sequence[Mapping[str, Any]] | None = None  # A script saves none.

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def nbgrader(self) -> Mapping[str, Any]:
        return as_mapping(self.metadata.get("nbgrader"))

    @property
    def tags(self) -> list[Any]:
        return as_list(self.metadata.get("tags"))

    @property
    def as_markdown(self) -> str:
        return f"````python\n{self.text}\n````" if self.kind == "code" else self.text

    def as_source(self, role: Role, student_text: str | None, question: str | None = None) -> SourceCell:
        return SourceCell(
            self.number,
            self.kind,
            role,
            self.text,
            student_text,
            question,
            id=self.id,
            metadata=self.metadata,
            attachments=self.attachments,
        )


def from_json(number: int, cell: Mapping[str, Any]) -> SavedCell:
    metadata = as_mapping(cell.get("metadata"))
    id = cell.get("id") or metadata.get("id")  # Colab keeps it in the metadata.
    return SavedCell(
        number,
        str(cell["cell_type"]),
        with_plain_newlines(as_text(cell.get("source"))).removesuffix("\n"),
        id if isinstance(id, str) else None,
        metadata,
        as_mapping(cell.get("attachments")),
        [as_mapping(output) for output in as_list(cell.get("outputs"))],
    )


def is_ignored(metadata: Mapping[str, Any]) -> bool:
    """Tells whether Otter would not run the cell."""
    return "otter_ignore" in as_list(metadata.get("tags")) or bool(as_mapping(metadata.get("otter")).get("ignore"))


def as_mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    """A notebook holds a text either whole or as a list of its lines."""
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str)).encode(errors="replace").decode()
