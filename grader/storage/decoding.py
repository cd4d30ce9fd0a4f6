"""Turns what a spreadsheet or an archiver saved into text. Such files seldom say which code page they are in."""

from __future__ import annotations

import codecs
import re

import chardetng_py

from grader.errors import InputError
from grader.language import _, listed

_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_FEWEST_LETTERS = 4
_NO_WORD = re.compile("[\x80-\xff]{3}|[a-z][ŠŽŸ†‡‰ƒˆ˜‚]")
_USUAL = ("cp1252", "gbk", "big5", "cp1251", "cp1250", "cp932", "cp949", "cp1254", "mac-roman", "cp850")


def decode(data: bytes, name: object, encoding: str | None = None, western: str = "cp1252") -> str:
    """`encoding` replaces the guess, except for a file that says what it is with a byte order mark."""
    known = next((marked for mark, marked in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), encoding)
    chosen = known or chardetng_py.detect(data, allow_utf8=True).replace("windows-1252", western)
    try:
        text = data.decode(chosen)
    except (UnicodeError, LookupError) as error:
        message = _("{path} cannot be read as {encoding}. Give the right --encoding, or save it as CSV UTF-8.")
        raise InputError(message.format(path=name, encoding=chosen) + _choices(data)) from error
    if not known and chosen != "UTF-8" and _is_unsure(text):
        message = _("It is not certain how {path} is encoded. Give --encoding NAME, or save it as CSV UTF-8.")
        raise InputError(message.format(path=name) + _choices(data))
    return text


def _is_unsure(text: str) -> bool:
    """The library gives no confidence. Its wrong guesses rest on very few letters, or spell no word."""
    letters = sum(letter.isalpha() for letter in re.findall("[^\0-\xff]", text))
    return 0 < letters < _FEWEST_LETTERS or _NO_WORD.search(text) is not None


def _choices(data: bytes) -> str:
    """Shows a few words in each encoding, by which a person can tell the right one."""
    words = [word[:40] for word in re.split(rb"[,;\t\r\n]", data[:1_000_000]) if not word.isascii()][:3]
    samples = {encoding: listed(word.decode(encoding, "replace") for word in words) for encoding in _USUAL}
    return "".join(f"\n    --encoding {name:10} {sample}" for name, sample in samples.items() if "\ufffd" not in sample)
