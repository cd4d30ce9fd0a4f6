"""The delimiters and stubs of an nbgrader course. Its nbgrader_config.py may change them, and is read but never run."""

from __future__ import annotations

import ast
import contextlib
from pathlib import Path
from typing import Any, NamedTuple

from grader.source_notebooks.regions import Markers
from grader.storage.disk import read_bytes

NAME = "nbgrader_config.py"
# nbgrader would hand out what such a line was meant to hide.
_OR_MISSPELT = r"{}|(?i:^\s*#[\s#]*%s[\s_]+hidden[\s_]+tests?[\s#]*$)"


class Config(NamedTuple):
    solution: Markers
    hidden_tests: Markers
    mark_scheme: Markers
    code_stub: str
    text_stub: str
    is_strict: bool  # whether a region in the wrong kind of cell is an error
    files: tuple[Path, ...]  # The one that was read, if there is any.


def config_for(notebook: Path) -> Config:
    """The notebook lies in COURSE/source/ASSIGNMENT/, and the file in COURSE/."""
    files = tuple(folder / NAME for folder in notebook.absolute().parents[:3] if (folder / NAME).is_file())[:1]
    settings = _settings_in(files[0]) if files else {}

    def markers(section: str, key: str, words: str) -> Markers:
        begin = settings.get(f"{section}.begin_{key}_delimeter") or f"BEGIN {words}"  # nbgrader spells it so.
        end = settings.get(f"{section}.end_{key}_delimeter") or f"END {words}"
        return Markers(str(begin), str(end), needs_begin=False)

    stub = settings.get("ClearSolutions.code_stub")
    stub = stub.get("python") if isinstance(stub, dict) else stub
    return Config(
        markers("ClearSolutions", "solution", "SOLUTION"),
        markers("ClearHiddenTests", "test", "HIDDEN TESTS")._replace(
            begin_pattern=_OR_MISSPELT % "begin", end_pattern=_OR_MISSPELT % "end"
        ),
        markers("ClearMarkScheme", "mark_scheme", "MARK SCHEME"),
        stub if isinstance(stub, str) else "# YOUR CODE HERE\nraise NotImplementedError()",
        str(settings.get("ClearSolutions.text_stub", "YOUR ANSWER HERE")),
        all(value for key, value in settings.items() if key.endswith(".enforce_metadata")),
        files,
    )


def _settings_in(file: Path) -> dict[str, Any]:
    """Returns the constants that are assigned as `c.Section.key = ...`, by `Section.key`."""
    settings: dict[str, Any] = {}
    with contextlib.suppress(SyntaxError, ValueError):  # nbgrader, too, goes on without a file that it cannot parse.
        for node in ast.parse(read_bytes(file, 1)).body:
            if isinstance(node, ast.Assign):
                with contextlib.suppress(ValueError, TypeError):
                    settings[ast.unparse(node.targets[0]).partition(".")[2]] = _constant(node.value)
    return settings


def _constant(node: ast.expr) -> Any:
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "dict":
        return {keyword.arg: ast.literal_eval(keyword.value) for keyword in node.keywords}
    return ast.literal_eval(node)
