"""All text that users read goes through here, so that it can be translated."""

from __future__ import annotations

import gettext
import os
import sys
from collections.abc import Iterable, Mapping, Sequence

LANGUAGES = ("en", "zh")
_LOCALE_FOLDER = os.path.join(os.path.dirname(__file__), "locale")
_translations: gettext.NullTranslations = gettext.NullTranslations()
_added: dict[str, dict[str, str]] = {}  # This holds what instructors' courses bring, by language.


class _AddedTranslations(gettext.NullTranslations):
    def gettext(self, message: str) -> str:
        return _added.get(current_language(), {}).get(message, message)


def use_language(code: str | None) -> None:
    """Speak that language, or the locale's for None. Text with no translation stays English."""
    global _translations
    code = code or _windows_language()
    _translations = gettext.translation("gradlings", _LOCALE_FOLDER, [code] if code else None, fallback=True)
    if isinstance(_translations, gettext.GNUTranslations):
        _translations.add_fallback(_AddedTranslations())


def _windows_language() -> str | None:
    """Windows keeps its display language outside the variables that gettext reads."""
    if sys.platform == "win32" and not any(map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))):
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    return None


def add_translations(code: str, translations: Mapping[str, str]) -> None:
    """These serve the texts that the built-in catalogue lacks."""
    _added.setdefault(code, {}).update(translations)


def _(text: str) -> str:
    return _translations.gettext(text)


def current_language() -> str:
    return _("en")  # Each translation gives its own code for this.


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations.ngettext(singular, plural, count)


def listed(items: Iterable[str]) -> str:
    return _(", ").join(items)


def first_few(items: Sequence[str], limit: int = 20) -> str:
    return listed([*items[:limit], "…"] if len(items) > limit else items)


def labelled(label: str, words: str) -> str:
    return _("{label}: {words}").format(label=label, words=words)


def translated_name(name: str) -> str:
    """Translates the name of a result or a term, which is either a phrase or code such as `loss` and `a.grad`."""
    return _(name) if " " in name else name
