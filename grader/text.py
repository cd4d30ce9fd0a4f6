"""Keeps users' text from acting on the terminal or page that shows it."""

import re

# Control characters can rewrite a terminal, and the bidirectional ones can reorder what is around them.
# The rest cannot be written as UTF-8 or in XML.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)
