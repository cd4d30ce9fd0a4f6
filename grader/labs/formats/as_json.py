"""Writes a lab's numbers for scripts. Keys and ids are the same in every language."""

from __future__ import annotations

import json
from typing import Any

from grader.labs.functions import LabStopped
from grader.labs.records import LabReport


def render(report: LabReport) -> str:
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


def render_stopped(lab: str, stopped: LabStopped) -> str:
    return _dump(lab, {"error": str(stopped), "unfinished": stopped.unfinished})


def _dump(lab: str, document: dict[str, Any]) -> str:
    return json.dumps({"schema": 1, "lab": lab, **document}, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
