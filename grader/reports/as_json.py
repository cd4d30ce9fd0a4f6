"""The report for programs. docs/reference.md lists the keys, which later versions only add to."""

from __future__ import annotations

import json
import math
from typing import Any

from grader.records import Cause, ExerciseResult, Report, Suspect

SCHEMA = 1


def render(report: Report) -> str:
    document = {
        "schema": SCHEMA,
        "course": report.course,
        "edition": report.edition,
        "score": report.score,
        "max_score": report.max_score,
        "isolation": report.isolation,
        "exercises": [_exercise(result) for result in report.exercises],
        "notes": [note._asdict() for note in report.notes],
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _exercise(result: ExerciseResult) -> dict[str, Any]:
    return {
        "id": result.id,
        "status": result.status,
        "score": result.score,
        "max_score": result.max_score,
        "file": result.file,
        "checks": [check._asdict() for check in result.checks if check.name],
        "summary": result.summary,
        "mistakes": [mistake._asdict() for mistake in result.mistakes],
        "explanation": result.explanation,
        "suspects": [_suspect(suspect) for suspect in result.suspects],
        "causes": [_cause(cause) for cause in result.causes if cause.message],
        "drills": result.drills,
        "notes": [note._asdict() for note in result.notes],
        "traceback": [place._asdict() for place in result.traceback],
        "example": result.example and _finite(result.example._asdict()),
        "output": result.output,
    }


def _cause(cause: Cause) -> dict[str, Any]:
    return {
        "mistake": cause.mistake or None,
        "message": cause.message,
        "drill": cause.drill or None,
        "suspects": [_suspect(suspect) for suspect in cause.suspects],
        "example": cause.example and _finite(cause.example._asdict()),
    }


def _suspect(suspect: Suspect) -> dict[str, Any]:
    return {**suspect.place._asdict(), "reason": suspect.reason, "is_symptom": suspect.is_symptom}


def _finite(value: Any) -> Any:
    """JSON has no nan or inf, so those become strings."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
