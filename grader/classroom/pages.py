"""The names of the students' pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from grader.storage.disk import checksum

FOLDER = "reports"


def names(ids: Sequence[str]) -> list[str]:
    """Returns a name for each id. They are safe and distinct on every file system."""
    stems = [re.sub(r"[^\w@.-]", "_", id).strip(".-").encode()[:120].decode(errors="ignore") for id in ids]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        f"{FOLDER}/{stem}.html"
        if stem == id and counts[stem.casefold()] == 1 and not re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\b", stem)
        else f"{FOLDER}/{stem.replace('.', '_')}-{checksum(id.encode())[:8]}.html"
        for id, stem in zip(ids, stems, strict=True)
    ]
