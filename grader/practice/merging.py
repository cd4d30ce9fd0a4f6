"""Brings a changed stub into a student's copy of the old one. No line that the student wrote is ever lost.

The three versions are compared definition by definition, and only within one by lines, since stubs repeat their
lines too much for a plain diff to keep its place. Merging a second time changes nothing.
"""

from __future__ import annotations

import ast
import codecs
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from grader.practice.notebooks import document
from grader.practice.notebooks.document import NotebookCell
from grader.practice.stubs import statement_lines
from grader.submissions.source import from_python
from grader.submissions.statements import DEFINITIONS, ParsedFile
from grader.submissions.syntax import syntax_error

Lines = list[bytes]  # They are bytes so that a file keeps its encoding, and have no ends.
_DOCSTRING = "__doc__"


class Merged(NamedTuple):
    data: bytes
    conflicts: list[str]  # A change to each of these definitions met the student's own, and was left out.


class _Piece(NamedTuple):
    span: slice
    is_definition: bool = False
    is_header: bool = False  # A docstring or an import goes near the top.


def merged_file(theirs: bytes, old: bytes, new: bytes) -> Merged:
    own, base, fresh = (data.removeprefix(codecs.BOM_UTF8).splitlines() for data in (theirs, old, new))
    conflicts: list[str] = []
    lines = fresh if own == base else _merged(own, base, fresh, _statements, conflicts)
    if lines == own:
        return Merged(theirs, conflicts)
    newline = b"\r\n" if b"\r\n" in theirs else b"\n"
    start = codecs.BOM_UTF8 if theirs.startswith(codecs.BOM_UTF8) else b""
    return Merged(start + b"".join(line + newline for line in lines), conflicts)


def with_additions(old: bytes, new: bytes) -> bytes:
    """Returns the new stub, together with whatever only the old one has."""
    base = old.splitlines()
    return b"".join(line + b"\n" for line in _merged(base, base, new.splitlines(), _statements, []))


def merged_notebook(name: str, theirs: bytes, old: bytes, new: bytes) -> Merged:
    notebook = document.load(name, theirs)
    cells: list[NotebookCell] = notebook["cells"]
    before = [document.text_of(cell) for cell in cells]
    base = {cell["id"]: cell for cell in document.load(name, old)["cells"]} if old else {}
    fresh, conflicts = document.load(name, new)["cells"], []
    for number, cell in enumerate(fresh):
        own = _counterpart(cell, base, cells)
        was = document.text_of(base[cell["id"]]) if cell["id"] in base else ""
        if own is None and not was:
            later = (_counterpart(other, base, cells) for other in fresh[number + 1 :])
            following = next((other for other in later if other is not None), None)
            cells.insert(next((at for at, other in enumerate(cells) if other is following), len(cells)), cell)
        elif was == document.text_of(cell):
            continue
        elif own is None:
            conflicts += _definitions(cell)
        elif document.is_code(cell):
            text, found = merged_file(document.text_of(own).encode(), was.encode(), document.text_of(cell).encode())
            conflicts += found
            if text.decode() != document.text_of(own):
                document.set_text(own, text.decode())
        elif document.text_of(own) == was:
            document.set_text(own, document.text_of(cell))
    is_changed = before != [document.text_of(cell) for cell in cells]
    return Merged(document.dump(notebook) if is_changed else theirs, conflicts)


def _counterpart(
    cell: NotebookCell, base: dict[str, NotebookCell], cells: Sequence[NotebookCell]
) -> NotebookCell | None:
    """Finds the student's version of one of our cells. A tool may have dropped its id, or they may have moved it."""
    texts = {document.text_of(cell), document.text_of(base.get(cell["id"], cell))}
    found = [own for own in cells if document.id_of(own) == cell["id"] and own["cell_type"] == cell["cell_type"]]
    found += [own for own in cells if document.text_of(own) in texts]
    if not found:
        found = [own for name in _definitions(cell) for own in cells if document.defines(own, name)]
    return next(iter(found), None)


def _definitions(cell: NotebookCell) -> list[str]:
    pieces = _statements(document.text_of(cell).encode().splitlines()) if document.is_code(cell) else {}
    return [key for key, piece in pieces.items() if piece.is_definition]


def _merged(
    theirs: Lines, old: Lines, new: Lines, split: Callable[[Lines], dict[str, _Piece]], conflicts: list[str]
) -> Lines:
    lines, base, fresh = list(theirs), split(old), split(new)
    for key, piece in fresh.items():
        was, wanted = old[base[key].span] if key in base else None, new[piece.span]
        if was == wanted:
            continue
        own = split(lines)
        if key in own and was is not None:
            lines[own[key].span] = _merged_piece(key, lines[own[key].span], was, wanted, conflicts)
        elif key not in own and was is None:
            _insert(lines, wanted, key, fresh, own)
        elif key not in own and piece.is_definition:  # They have moved it, or deleted it.
            conflicts.append(key)
    return lines


def _insert(lines: Lines, wanted: Lines, key: str, fresh: dict[str, _Piece], own: dict[str, _Piece]) -> None:
    keys = list(fresh)
    earlier = [own[other] for other in keys[: keys.index(key)] if other in own]
    later = [own[other] for other in keys[keys.index(key) :] if other in own]
    gap = [b""] * (1 if wanted[0].startswith((b" ", b"\t")) else 2)
    if fresh[key].is_header:
        at = earlier[-1].span.stop if earlier else min((piece.span.start for piece in own.values()), default=0)
        lines[at:at] = wanted
    elif later:
        at = later[0].span.start
        while at and lines[at - 1].lstrip().startswith(b"#"):  # A comment stays with what it stands above.
            at -= 1
        lines[at:at] = [*wanted, *gap]
    else:
        lines += [*gap, *wanted]


def _merged_piece(key: str, theirs: Lines, old: Lines, new: Lines, conflicts: list[str]) -> Lines:
    if theirs in (old, new):
        return new
    if all(map(_methods, (old, new))):
        inner: list[str] = []
        lines = _merged(theirs, old, new, _methods, inner) if _methods(theirs) else theirs
        conflicts += [key] if inner or not _methods(theirs) else []
        return lines
    lines, is_whole = _merged_lines(theirs, old, new)
    if not is_whole and key != _DOCSTRING:
        conflicts.append(key)
    return lines


def _merged_lines(theirs: Lines, old: Lines, new: Lines) -> tuple[Lines, bool]:
    """Makes each change that falls among lines which the student left alone. Also tells whether that was all."""
    kept, present = _matches(old, theirs), _matches(new, theirs)
    allowed = _free_names(theirs), _free_names(new)
    lines, is_whole = theirs, True
    for kind, start, stop, new_start, new_stop in reversed(SequenceMatcher(None, old, new, False).get_opcodes()):
        is_made = all(line in present for line in range(new_start, new_stop)) and (
            kind != "delete" or not any(line in kept for line in range(start, stop))
        )
        if kind == "equal" or is_made:
            continue
        span = _span_in_theirs(kept, start, stop)
        edited = [*lines[: span.start], *new[new_start:new_stop], *lines[span.stop :]] if span else None
        if edited is not None and _is_sound(edited, *allowed):
            lines = edited
        else:
            is_whole = False
    return lines, is_whole


def _matches(lines: Lines, theirs: Lines) -> dict[int, int]:
    """Gives the student's line for each of those that they have too. An editor may have trimmed its end."""
    matcher = SequenceMatcher(None, [line.rstrip() for line in lines], [line.rstrip() for line in theirs], False)
    return {a + step: b + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}


def _span_in_theirs(kept: dict[int, int], start: int, stop: int) -> slice | None:
    if start == stop:
        at = kept[start - 1] + 1 if start - 1 in kept else kept.get(start)
        return None if at is None else slice(at, at)
    is_intact = all(kept.get(line) == kept.get(start, -stop) + line - start for line in range(start, stop))
    return slice(kept[start], kept[stop - 1] + 1) if is_intact else None


def _is_sound(edited: Lines, theirs: frozenset[str] | None, new: frozenset[str] | None) -> bool:
    """A change must not break code that ran, as renaming a parameter that their lines use would."""
    names = _free_names(edited)
    return theirs is None or (names is not None and names <= theirs | (new or frozenset()))


def _free_names(lines: Lines) -> frozenset[str] | None:
    """Returns the global names that the lines read, or None if they do not parse."""
    indent = [b"class _:"] if lines and lines[0].startswith((b" ", b"\t")) else []
    if _parsed([*indent, *lines]) is None:
        return None
    file = ParsedFile(from_python("", b"\n".join([*indent, *lines])))
    return frozenset(name for statement in file.statements for name in statement.uses)


def _parsed(lines: Lines) -> ast.Module | None:
    text = from_python("", b"\n".join(lines)).text
    return None if syntax_error(text) else ast.parse(text)


def _statements(lines: Lines) -> dict[str, _Piece]:
    """Splits a file, even a broken one. Of several with one name, the last counts."""
    pieces = {}
    for number, (statement, span) in enumerate(statement_lines("", b"\n".join(lines))):
        if number == 0 and isinstance(statement.node, ast.Expr) and statement.is_plain:
            pieces[_DOCSTRING] = _Piece(span, is_header=True)
        elif statement.is_import:
            pieces[b" ".join(lines[span]).partition(b"#")[0].strip().decode(errors="replace")] = _Piece(
                span, False, True
            )
        elif statement.defines:
            pieces[", ".join(sorted(statement.binds))] = _Piece(span, is_definition=True)
        else:
            pieces.setdefault(", ".join(sorted(statement.binds)) or statement.text, _Piece(span))
    return pieces


def _methods(lines: Lines) -> dict[str, _Piece]:
    """Splits a class into its head and its methods. It gives nothing for anything else."""
    module = _parsed(lines)
    if not (module and module.body and isinstance(node := module.body[0], ast.ClassDef)):
        return {}
    methods = [part for part in node.body if isinstance(part, DEFINITIONS)]
    starts = [0, *(min(one.lineno for one in (method, *method.decorator_list)) - 1 for method in methods)]
    pieces = {}
    for name, start, stop in zip(["", *(m.name for m in methods)], starts, [*starts[1:], len(lines)], strict=True):
        while stop > start and not lines[stop - 1].strip():
            stop -= 1
        pieces[name] = _Piece(slice(start, stop), is_definition=True)
    return pieces
