"""Chooses the data and helper modules that come along with a source notebook.

Its folder may also hold a roster, marks and other answers, and students' code can read whatever comes along. So a file
comes only if the notebook names it or its folder, or if the tool itself would give it out.
"""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from grader.source_notebooks.model import Assignment
from grader.storage.disk import read_bytes, reading_from
from grader.storage.outputs import LEDGER
from grader.submissions.reading import walk

_NEVER = re.compile(
    r"(?i)\.ipynb\b|~$|\.(bak|orig|sw[a-p]|pyc)$|autograder.*\.zip$|^(nbgrader_config\.py|gradebook\.(db|csv))$"
)
_FOLDERS_OF_SOURCES = ("source", "source_with_tests")  # nbgrader gives out all that lies in a folder of these.
_FOLDERS_OF_TOOLS = ("dist", "autograder", "autograded", "submitted", "submissions", "feedback", "release")
_SECRET = re.compile(
    r"(?i)(?<![a-z])(sol|solutions?|answers?|key|hidden|private|secret|roster|grades|marks|overrides|students)(?![a-z])"
    r"|\.zip$"  # It may be the class's download.
)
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
    tests = [test for cell in assignment.cells for test in cell.tests]
    shown = [*(cell.student_text or "" for cell in assignment.cells), *(test.public_text for test in tests)]
    solution = [cell.text for cell in assignment.cells if cell.role != "test"]
    with reading_from(assignment.path):
        everything = _files_for(
            assignment, [*shown, *solution, *(test.text for test in tests)], [*given, *private, *made]
        )
        for_students = _files_for(assignment, [*shown, *solution], given)
    outputs = list(_outputs_of(assignment))  # What the solution left behind would be an answer that everyone has.
    files = {name: path for name, path in everything.items() if name in given or not _is_among(name, outputs)}
    public, solved, tested = _Mentions(shown), _Mentions(solution), _Mentions(test.text for test in tests)

    def is_private(name: str) -> bool:
        if name in given or _is_among(name, private):
            return name not in given
        if name not in for_students or public.names(name) or _is_among(name, given):
            return name not in for_students
        return _is_solution_module(name) if solved.names(name) else tested.names(name)

    own = frozenset(map(posixpath.normpath, made))
    hidden = frozenset(name for name in files if name in own or is_private(name))
    of_solution = (name for name in hidden if name in own or (_is_solution_module(name) and not tested.names(name)))
    return replace(
        assignment, files=files, private_files=hidden, solution_files=frozenset(of_solution), student_files=own
    )


def _outputs_of(assignment: Assignment) -> Iterator[str]:
    """Yields the files that the solution writes before it names them in any other way."""
    code = "\n".join(cell.text for cell in assignment.cells if cell.kind == "code" and cell.role != "test")
    for written in _WRITTEN.finditer(code):
        name = "".join(written.groups(""))
        if not re.search(rf"""(?m)^[^#\n]*\(\s*["']{re.escape(name)}["']""", code[: written.start()]):
            yield name


def _is_solution_module(name: str) -> bool:
    """Students need the data and the helpers that the solution uses, but not a solution that it imports."""
    return name.endswith(".py") and _SECRET.search(name) is not None


class _Mentions:
    """The files and folders that some texts speak of."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._text = "\n".join(texts)
        self._strings = {_BLANK.sub("*", part) for string in _STRING.findall(self._text) for part in string.split("/")}
        self._patterns = [string for string in self._strings if re.search(r"\*.*\.[A-Za-z]\w*$", string)]
        imports = re.findall(r"(?m)(?:^|;)[ \t]*(?:from|import|%run|%aimport)[ \t]+([^#\n;]*)", self._text)
        self._imported = {name for line in imports for name in re.findall(r"\w+", line)}

    def names(self, path: str) -> bool:
        name = posixpath.basename(path)
        stem, suffix = posixpath.splitext(name)
        if name in self._strings or (suffix in ("", ".py") and stem in self._imported):
            return True
        end = r"(?!\w)" if suffix else r"[/\\]"
        return name in self._text and re.search(rf"(?<![\w-]){re.escape(name)}{end}", self._text) is not None

    def may_mean(self, name: str) -> bool:
        """The name fits a pattern, or could be put together from strings."""
        stem, suffix = posixpath.splitext(name)
        is_put_together = suffix in self._strings and not self._strings.isdisjoint((stem, stem.rstrip("0123456789")))
        return is_put_together or any(fnmatch.fnmatchcase(name, pattern) for pattern in self._patterns)


def _files_for(assignment: Assignment, texts: list[str], listed: Collection[str]) -> dict[str, Path]:
    """A helper module may name further files."""
    files: dict[str, Path] = {}
    while True:
        found = dict(_mentioned(assignment, _Mentions([*texts, *map(repr, listed)]), listed))
        new = [name for name in found if name.endswith(".py") and name not in files]
        files = found
        if not new:
            return files
        texts = [*texts, *(_code_in(found[name]) for name in new)]


def _mentioned(assignment: Assignment, mentions: _Mentions, listed: Collection[str]) -> Iterator[tuple[str, Path]]:
    folder = assignment.path.absolute().parent
    is_all_given = folder.parent.name in _FOLDERS_OF_SOURCES and assignment.tool == "nbgrader"
    for top in sorted(folder.iterdir()):
        if top.name == assignment.path.name or top.name.startswith((".", "__")) or top.name in _FOLDERS_OF_TOOLS:
            continue
        if not (is_all_given or mentions.names(top.name) or (mentions.may_mean(top.name) and top.is_file())):
            continue
        files = {path.relative_to(folder).as_posix(): path for path in _files_at(top)}
        # A word in a string may by chance be the name of the folder that holds the class's work.
        holds_work = any(path.suffix == ".ipynb" or path.name == assignment.path.name for path in files.values())
        for name, path in files.items():
            is_doubtful = holds_work or any(
                _SECRET.search(part) and not mentions.names(part) for part in name.split("/")
            )
            is_wanted = not is_doubtful or _is_among(name, listed) or all(map(mentions.names, name.split("/")))
            if is_wanted and not _NEVER.search(path.name) and (name in listed or not _MARKERS.search(_code_in(path))):
                yield name, path


def _code_in(path: Path) -> str:
    return read_bytes(path, 100).decode(errors="replace") if path.suffix == ".py" else ""


def _files_at(top: Path) -> Iterator[Path]:
    if top.is_file():
        yield top
    for parent, folders, names in walk(top) if top.is_dir() else ():
        if (parent / LEDGER).exists():  # A `grade` command wrote here: a handout, or a class's marks.
            folders.clear()
        else:
            yield from filter(Path.is_file, (parent / name for name in names))


def _is_among(name: str, paths: Iterable[str]) -> bool:
    return any(f"{name}/".startswith(f"{posixpath.normpath(path)}/") for path in paths)
