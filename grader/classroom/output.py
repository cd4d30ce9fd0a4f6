"""The folder of results. It is rewritten from the store on each run, and a person's changes to it are never lost."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

from grader.classroom import gradebooks, store
from grader.classroom.handins import Query
from grader.disk import checksum, write_file
from grader.errors import InputError
from grader.language import _

PAGES, CLASS_PAGE, QUERIES, OVERRIDES = "reports", "class.html", "to-check.csv", "overrides.csv"


def check_is_free(folder: Path, source: Path) -> None:
    if folder.resolve() == source.resolve() or (folder.exists() and not folder.is_dir()):
        raise InputError(_("--output needs a folder of its own."))
    if not (folder / store.FILE).exists():
        for name in (PAGES, CLASS_PAGE, QUERIES, *gradebooks.NAMES):
            if (folder / name).exists():
                raise InputError(_("{path} is there already. Choose a new folder.").format(path=folder / name))


def page_names(ids: Sequence[str]) -> list[str]:
    """Safe and distinct on every file system."""
    stems = [re.sub(r"[^\w@.-]", "_", id).strip(".-").encode()[:120].decode(errors="ignore") for id in ids]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        f"{PAGES}/{stem}.html"
        if stem == id and counts[stem.casefold()] == 1 and not re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\b", stem)
        else f"{PAGES}/{stem.replace('.', '_')}-{checksum(id.encode())[:8]}.html"
        for id, stem in zip(ids, stems, strict=True)
    ]


def write_if_changed(path: Path, data: bytes) -> None:
    if not path.is_file() or path.read_bytes() != data:
        write_file(path, data)


def write_gradebooks(folder: Path, files: Mapping[str, bytes], results: store.Store) -> list[Query]:
    ours, queries = results.note_written(map(checksum, files.values())), []
    for name in gradebooks.NAMES:
        path = folder / name
        if path.is_file() and checksum(old := path.read_bytes()) not in ours:
            copy = next(copy for n in count(1) if not (copy := path.with_stem(f"{path.stem}-edited-{n}")).exists())
            write_file(copy, old)
            message = _("It had been edited, and is kept as {copy}. To change a mark for good, use {overrides}.")
            queries.append(Query(name, message.format(copy=copy.name, overrides=OVERRIDES)))
        if name in files:
            write_if_changed(path, files[name])
        else:
            path.unlink(missing_ok=True)
    return queries


def tidy(folder: Path, pages: Collection[str], earlier_pages: Iterable[str]) -> None:
    """Removes the pages of students who are gone, and what a kill left half written."""
    for name in set(earlier_pages).difference(pages):
        (folder / PAGES / Path(name).name).unlink(missing_ok=True)
    for pattern in (".*.csv.*.tmp", ".*.html.*.tmp", f"{PAGES}/.*.html.*.tmp"):
        for path in folder.glob(pattern):
            path.unlink(missing_ok=True)
