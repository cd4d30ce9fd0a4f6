"""Reads an instructor's table of scores: a row for each sample, a column for each class, and one for the label."""

from __future__ import annotations

from grader.authoring import _, listed
from grader.authoring.problems import CsvFile, Given, InputError, Row, Sheet
from grader.authoring.problems.precision import Precision

_MAX_SAMPLES, _MAX_CLASSES, _MAX_SCORE, _MAX_PLACES = 20, 10, 10_000, 4
_LABEL_HEADINGS = ("label", "trueclass", "truelabel", "class", "y", "标签")
_NOT_SCORES = ("", "sample", "image", "id", "name", "样本")


def read_scores(file: CsvFile) -> Given:
    complaint = _("{path} has no header row with the classes and a column called label, as in: cat,car,frog,label")
    sheet, path = file.read(_LABEL_HEADINGS, complaint), file.path
    label_column = sheet.column(_LABEL_HEADINGS)
    assert label_column is not None
    columns = [i for i, name in enumerate(sheet.header) if i != label_column and name.casefold() not in _NOT_SCORES]
    classes = [sheet.header[i] for i in columns]
    if not (1 <= len(sheet.rows) <= _MAX_SAMPLES and 2 <= len(classes) <= _MAX_CLASSES):
        message = _("{path} needs from 1 to {samples} rows of scores, for 2 to {classes} classes.")
        raise InputError(message.format(path=path, samples=_MAX_SAMPLES, classes=_MAX_CLASSES))
    if len({name.casefold() for name in classes}) < len(classes):
        raise InputError(_("{path} has two classes of the same name.").format(path=path))
    return {
        "scores": [[_score(file, sheet, row, i) for i in columns] for row in sheet.rows],
        "labels": [_label(sheet, row, label_column, classes) for row in sheet.rows],
        "classes": classes,
    }


def _score(file: CsvFile, sheet: Sheet, row: Row, column: int) -> float:
    cell = row.cells[column]
    try:
        score = file.read_number(cell)
    except ValueError as question:
        cause = _("the score for {name} is “{cell}”. {question}")
        raise sheet.error(row, cause.format(name=sheet.header[column], cell=cell[:40], question=question)) from question
    if abs(score) > _MAX_SCORE or abs(Precision(_MAX_PLACES).round(score) - score) > 1e-9:
        cause = _("{cell} is not for hand calculation. Keep scores within ±{limit}, with at most {places} decimals.")
        raise sheet.error(row, cause.format(cell=cell, limit=_MAX_SCORE, places=_MAX_PLACES))
    return Precision(_MAX_PLACES).round(score)


def _label(sheet: Sheet, row: Row, column: int, classes: list[str]) -> int:
    cell, names = row.cells[column], [name.casefold() for name in classes]
    if cell.casefold() in names:
        return names.index(cell.casefold())
    # Numbers count from 0, as in the course. With no 0 among them they might count from 1, so they are refused.
    numbers = [str(i) for i in range(len(classes))]
    if cell in numbers and any(other.cells[column] == "0" for other in sheet.rows):
        return int(cell)
    cause = _("the label “{cell}” is not one of the classes. Give one of these names: {classes}.")
    raise sheet.error(row, cause.format(cell=cell[:40], classes=listed(classes)))
