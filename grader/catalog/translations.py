"""An instructor's course is translated by a zh.po beside course.py, or in a folder there, such as a chapter's."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from grader.errors import InputError
from grader.language import _, add_translations

LANGUAGE = "zh"
NAME = f"{LANGUAGE}.po"


def files_in(folder: Path) -> list[Path]:
    inner = [path for path in sorted(folder.glob(f"*/{NAME}")) if path.parent.name not in ("exercises", "solutions")]
    return [path for path in (folder / NAME, *inner) if path.is_file()]


def use_those_in(folder: Path) -> None:
    """They are read whatever the language, so that the author sees a fault in one, and an export carries them."""
    add_translations(LANGUAGE, _read_all(folder))


def only_for(texts: Collection[str], folder: Path) -> bytes | None:
    """Makes a .po file for these texts alone, since the others may be an exam's questions."""
    wanted = {text: translation for text, translation in _read_all(folder).items() if text in texts}
    if not wanted:
        return None
    import polib

    file = polib.POFile(wrapwidth=0)
    file.extend(polib.POEntry(msgid=text, msgstr=translation) for text, translation in wanted.items())
    return str(file).encode()


def _read_all(folder: Path) -> dict[str, str]:
    return {text: translation for path in files_in(folder) for text, translation in _read(path).items()}


def _read(path: Path) -> dict[str, str]:
    import polib  # A course with no translations starts sooner without it.

    try:
        entries = polib.pofile(str(path), encoding="utf-8", autodetect_encoding=False).translated_entries()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(_("Cannot read {path}: {reason}.").format(path=path, reason=error)) from error
    for entry in entries:
        if not _places(entry.msgstr) <= _places(entry.msgid):
            message = _("In {path}, the translation of “{text}” has a name in braces that the original lacks.")
            raise InputError(message.format(path=path, text=entry.msgid))
    return {entry.msgid: entry.msgstr for entry in entries if entry.msgstr}


def _places(text: str) -> set[str]:
    return set(re.findall(r"\{[^{}]*\}", re.sub(r"\$[^$]*\$", "", text)))
