"""Names the students' pages, and gathers the code that each shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from grader.classroom.work import Contents, Work, files_of
from grader.language import _
from grader.reports.page import CodeFile
from grader.storage.disk import checksum

FOLDER = "reports"


def names(ids: Sequence[str], folder: str = FOLDER) -> list[str]:
    """Returns a name for each id. They are safe and distinct on every file system."""
    stems = [re.sub(r"[^\w@.-]", "_", id).strip(".-").encode()[:120].decode(errors="ignore") for id in ids]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        f"{folder}/{stem}.html"
        if stem == id and counts[stem.casefold()] == 1 and not re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\b", stem)
        else f"{folder}/{stem.replace('.', '_')}-{checksum(id.encode())[:8]}.html"
        for id, stem in zip(ids, stems, strict=True)
    ]


def code_of(work: Work, contents: Contents) -> list[CodeFile]:
    """Returns each file that was graded, and each cell of a notebook."""
    return [
        CodeFile(_("{file}, cell {cell}").format(file=source.path, cell=number) if number else source.path, text)
        for source in files_of(work.load_files(contents), {}, "").graded
        for number, text in source.shown
        if text.strip()
    ]
