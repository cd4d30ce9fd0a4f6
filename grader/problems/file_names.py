"""Names a student's page after their id."""

from __future__ import annotations

import hashlib
import re


def page_name(folder: str, student_id: str) -> str:
    """Ids that differ never share a name, even where file names ignore case."""
    is_plain = re.fullmatch(r"[a-z0-9][a-z0-9_]{0,39}", student_id)
    if is_plain and not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", student_id):
        return f"{folder}/{student_id}.html"
    safe = re.sub(r"\W", "_", student_id)[:40]
    return f"{folder}/{safe}-{hashlib.sha256(student_id.encode()).hexdigest()[:8]}.html"
