"""Chooses the data and helper modules that come along with a source notebook.

Its folder may also hold a roster, marks and other answers, and students' code can read whatever comes along. So a file
comes only if the notebook names it or its folder, or if the tool itself would give it out.
"""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from grader.source_notebooks.model import Assignment
from grader.storage.disk import read_bytes, reading_from
from grader.storage.outputs import LEDGER
from grader.submissions.reading import walk

_NEVER = re.compile(
    r"(?i)\.ipynb\b|~$|\.(bak|orig|sw[a-p]|pyc)$|autograder.*\.zip$|^(nbgrader_config\.py|gradebook\.(db|csv))$"
)
_FOLDERS_OF_TOOLS = ("dist", "autograder", "autograded", "submitted", "submissions", "feedback", "release")
_PRIVATE = re.compile(r"(?i)(?<![a-z])(solutions?|answers?|hidden|private|secret)(?![a-z])")
_MARKERS = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|QUESTION)|# ?SOLUTION")
_STRING = re.compile(r"""["']([^"'\n]{1,200})["']""")
_BLANK = re.compile(r"\{[^{}]*\}|%\d*[sd]")
_WRITTEN = re.compile(
    r"""\.(?:to_(?:csv|json|pickle|parquet|excel)|save\w*|tofile)\(\s*["'](.+?)["']"""
    r"""|open\(\s*["'](.+?)["'],[ mode=]*["'][wx]"""
    r"""|Path\(["'](.+?)["']\)\.write_|dump\([^,()]+,\s*["'](.+?)["']|%%(?:write)?file +([^\s-]\S*)"""
)


def with_files(
    assignment: Assignment, given: Collection[str] = (), private: Collection[str] = (), made: Collection[str] = ()
) -> Assignment:
    """The last three are what Otter's settings list: for everyone, for grading alone, and as students' own."""
    cells, folder = assignment.cells, assignment.path.absolute().parent
    tests = [test for cell in cells for test in cell.tests]
    shown = "\n".join([*(cell.student_text or "" for cell in cells), *(test.public_text for test in tests)])
    solution = "\n".join(cell.text for cell in cells if cell.role != "test")
    testing = "\n".join(test.text for test in tests)
    # What the solution left behind would be an answer that every student has.
    answers = "\n".join(cell.text for cell in cells if cell.role == "answer")
    outputs = [*made, *("".join(names) for names in _WRITTEN.findall(answers))]
    is_all_given = folder.parent.name == "source" and assignment.tool == "nbgrader"  # This is nbgrader's own layout.
    listed = [*given, *private]
    with reading_from(folder):
        tops = [path for path in sorted(folder.iterdir()) if path.name != assignment.path.name]
        found = _followed(tops, "\n".join([shown, solution, testing, *map(repr, listed)]), is_all_given)
    public, hinted = _Mentions(shown), _Mentions(solution)
    files = {name: path for name, path in found.items() if not _is_among(name, outputs) or _is_among(name, given)}
    tested = _Mentions(testing)

    def is_private(name: str) -> bool:
        if _is_among(name, private) or _is_among(name, given):
            return _is_among(name, private)
        if _PRIVATE.search(name) or tested.name(name):
            return not (public.name(name) or (hinted.name(name) and not _PRIVATE.search(name)))
        top = name.partition("/")[0]
        return tested.name(top) and not (public.name(top) or hinted.name(top))

    hidden = frozenset(filter(is_private, files))
    used = _Mentions("\n".join([solution, testing, *map(repr, listed)]))
    files = {n: path for n, path in files.items() if n not in hidden or not _PRIVATE.search(n) or used.path(n)}
    own = frozenset(map(posixpath.normpath, made))
    return replace(assignment, files=files, private_files=hidden.intersection(files), student_files=own)


class _Mentions:
    """The names of files that a text speaks of: whole, in an import, or as a pattern in a string."""

    def __init__(self, text: str) -> None:
        self._text = text
        strings = {_BLANK.sub("*", part) for string in _STRING.findall(text) for part in string.split("/")}
        self._strings = {string.strip("_-") for string in strings}
        self._patterns = [string for string in strings if "*" in string and re.search(r"\.[A-Za-z]\w*$", string)]
        imports = re.findall(r"(?m)(?:^|;)[ \t]*(?:from|import|%run|%aimport)[ \t]+([^#\n;]*)", text)
        self._imported = {name for line in imports for name in re.findall(r"\w+", line)}

    def name(self, path: str) -> bool:
        name = posixpath.basename(path)
        stem, suffix = posixpath.splitext(name)
        if name in self._strings or (suffix in ("", ".py") and stem in self._imported):
            return True
        if suffix and suffix in self._strings and stem.rstrip("0123456789_-") in self._strings:  # It is put together.
            return True
        written = re.escape(name) + (r"(?!\w)" if suffix else r"[/\\]")
        is_written = name in self._text and re.search(rf"(?<![\w-]){written}", self._text) is not None
        return is_written or any(fnmatch.fnmatchcase(name, pattern) for pattern in self._patterns)

    def path(self, path: str) -> bool:
        return any(map(self.name, path.split("/")))


def _followed(tops: list[Path], text: str, is_all_given: bool) -> dict[str, Path]:
    """A helper module may name further files."""
    files: dict[str, Path] = {}
    while text:
        mentions = _Mentions(text)
        chosen = [top for top in tops if is_all_given or mentions.name(top.name)]
        tops = [top for top in tops if top not in chosen]
        new = {path.relative_to(top.parent).as_posix(): path for top in chosen for path in _files_at(top)}
        modules = _modules(new)
        files |= {name: path for name, path in new.items() if not _MARKERS.search(modules.get(name, ""))}
        text = "\n".join(code for name, code in modules.items() if name in files)
    return files


def _modules(files: Mapping[str, Path]) -> dict[str, str]:
    return {
        name: read_bytes(path, 100).decode(errors="replace") for name, path in files.items() if name.endswith(".py")
    }


def _files_at(top: Path) -> Iterator[Path]:
    if top.name.startswith((".", "__")) or top.name in _FOLDERS_OF_TOOLS or _NEVER.search(top.name):
        return
    if top.is_file():
        yield top
    for parent, folders, names in walk(top) if top.is_dir() else ():
        if (parent / LEDGER).exists():  # A `grade` command wrote here: a handout, or a class's marks.
            folders.clear()
        else:
            yield from (parent / name for name in names if not _NEVER.search(name) and (parent / name).is_file())


def _is_among(name: str, paths: Iterable[str]) -> bool:
    return any(f"{name}/".startswith(f"{posixpath.normpath(path)}/") for path in paths)
