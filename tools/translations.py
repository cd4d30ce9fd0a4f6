"""Brings translations/zh/*.po up to date with the source, and compiles them into the package."""

from __future__ import annotations

import io
from datetime import datetime, timezone

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from tools.messages import PARTS, ROOT, by_part

FOLDER = ROOT / "translations" / "zh"
COMPILED = ROOT / "grader" / "locale" / "zh" / "LC_MESSAGES" / "gradlings.mo"
_FIXED_DATE = datetime(2000, 1, 1, tzinfo=timezone.utc)  # so that the same messages give the same file


def translated() -> Catalog:
    """All of the parts as one."""
    catalog = _new_catalog()
    for path in (FOLDER / f"{part}.po" for part in PARTS):
        for message in read_po(io.BytesIO(path.read_bytes())) if path.exists() else ():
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
    known = translated()
    for part, messages in by_part().items():
        catalog = _new_catalog()
        for id, where in messages:
            old = known.get(id)
            catalog.add(id, old.string if old else "", [(where, 0)]).flags.clear()
        with open(FOLDER / f"{part}.po", "wb") as file:
            file.write(b"# Simplified Chinese, model-translated. `make translations` keeps this file in step.\n\n")
            write_po(file, catalog, width=0, omit_header=True, include_lineno=False)
        print(f"{part}: {sum(known.get(id) is None for id, _where in messages)} of {len(messages)} to translate")
    COMPILED.parent.mkdir(parents=True, exist_ok=True)
    COMPILED.write_bytes(compiled(translated()))


if __name__ == "__main__":
    main()
