"""Brings every .po file up to date with the source, and compiles them all into one catalogue, which loads quickly."""

from __future__ import annotations

import io
from datetime import datetime, timezone

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from tools.messages import ROOT, by_po_file, po_files

COMPILED = ROOT / "grader" / "locale" / "zh" / "LC_MESSAGES" / "gradlings.mo"
_FIXED_DATE = datetime(2000, 1, 1, tzinfo=timezone.utc)  # The same messages then give the same file.


def translated() -> Catalog:
    """Joins the .po files, so that a translation follows its message from one folder to another."""
    catalog = _new_catalog()
    for path in po_files():
        for message in read_po(io.BytesIO(path.read_bytes())):
            if message.id and any(message.string or ()):
                catalog.add(message.id, message.string)
    return catalog


def compiled(catalog: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalog)
    return buffer.getvalue()


def _new_catalog() -> Catalog:
    return Catalog(locale="zh", project="gradlings", creation_date=_FIXED_DATE, revision_date=_FIXED_DATE, fuzzy=False)


def main() -> None:
    known, wanted = translated(), by_po_file()
    for path, messages in wanted.items():
        catalog = _new_catalog()
        for id, source in messages:
            old = known.get(id)
            where = source.relative_to(path.parent if path.parent in source.parents else ROOT)
            catalog.add(id, old.string if old else "", [(where.as_posix(), 0)]).flags.clear()
        with open(path, "wb") as file:
            file.write(b"# Simplified Chinese, model-translated. `make translations` keeps this file in step.\n\n")
            write_po(file, catalog, width=0, omit_header=True, include_lineno=False)
        if missing := sum(known.get(message.id) is None for message in messages):
            print(f"{path.relative_to(ROOT)}: {missing} to translate")
    for path in set(po_files()) - wanted.keys():
        path.unlink()
    COMPILED.parent.mkdir(parents=True, exist_ok=True)
    COMPILED.write_bytes(compiled(translated()))


if __name__ == "__main__":
    main()
