"""A kind of worked problem is written with these. docs/writing-problems.md works through an example.

`notation` writes mathematics, `precision` says how answers are rounded, and `figures` draws pictures.
"""

from grader.authoring.problems._drawing import EASY, HARD, MEDIUM, RejectedDraw, distinct, integers, require, tenths
from grader.authoring.problems._kind import CsvFile, Draft, Given, Matrix, ProblemKind, Vector
from grader.authoring.problems._slips import TERM_LEFT_OUT, TERM_SIGN, TERM_TWICE, Slips, results_of, sum_slips
from grader.authoring.problems.parts import LABELS, DataTable
from grader.errors import InputError
from grader.storage.spreadsheets import Row, Sheet

__all__ = [
    "EASY",
    "HARD",
    "LABELS",
    "MEDIUM",
    "TERM_LEFT_OUT",
    "TERM_SIGN",
    "TERM_TWICE",
    "CsvFile",
    "DataTable",
    "Draft",
    "Given",
    "InputError",
    "Matrix",
    "ProblemKind",
    "RejectedDraw",
    "Row",
    "Sheet",
    "Slips",
    "Vector",
    "distinct",
    "integers",
    "require",
    "results_of",
    "sum_slips",
    "tenths",
]
