"""Keeps output readable in any encoding. On Windows, output to a file or a pipe has a code page such as cp1252."""

import codecs
import io
import os
import sys
import unicodedata

from grader.language import _

_PLAIN_SIGNS = {
    "→": "->",
    "·": "*",
    "×": "x",
    "−": "-",
    "⁻": "^-",
    "–": "-",
    "≈": "~",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "←": "<-",
    "∂": "d",
    "Σ": "Sum",
    "⊙": "*",
    "⌈": "ceil(",
    "⌉": ")",
    "⌊": "floor(",
    "⌋": ")",
    "ŷ": "y_hat",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "_hat",
    "±": "+-",
    "√": "sqrt",
    "‖": "||",
    "“": '"',
    "”": '"',
}


def prepare_streams() -> None:
    """Call this once the language is chosen."""
    codecs.register_error("spell out", _spell_out)
    # Git Bash is a pipe to Python, and gives its encoding only in LANG.
    is_utf8_terminal = os.environ.get("MSYSTEM") and os.environ.get("LANG", "").upper().endswith("UTF-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_the_letters = b"?" not in _("passed").encode(stream.encoding, "replace")
            encoding = stream.encoding if has_the_letters and not is_utf8_terminal else "utf-8"
            stream.reconfigure(encoding=encoding, errors="spell out")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    spelt = "".join(map(_in_ascii, error.object[error.start : error.end]))
    return spelt.replace("^-^", "^-"), error.end


def _in_ascii(character: str) -> str:
    if character in _PLAIN_SIGNS:
        return _PLAIN_SIGNS[character]
    if (name := unicodedata.name(character, "")).startswith("GREEK"):
        return name.removesuffix(" SYMBOL").split()[-1].lower().replace("lamda", "lambda")
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode() or "?"
    return "^" + plain if unicodedata.decomposition(character).startswith("<super>") else plain
