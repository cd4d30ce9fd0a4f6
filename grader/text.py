"""Words messages, and keeps users' text from acting on the terminal or page that shows it."""

import difflib
import re
import shlex
import sys
from collections.abc import Iterable

from grader.language import _

# Control characters can rewrite a terminal, and the bidirectional ones can reorder what is around them.
# The rest cannot be written as UTF-8 or in XML.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    print(printable(message), flush=True)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def shell_word(path: object) -> str:
    """Quotes a path for a command that the user is told to type. Windows's cmd knows only double quotes."""
    if sys.platform != "win32":
        return shlex.quote(str(path))
    return str(path) if re.fullmatch(r"[\w.:\\-]+", str(path)) else f'"{path}"'


def closest(name: str, choices: Iterable[str], likeness: float = 0.5) -> str | None:
    """Returns the choice that is spelt most like the name, whatever its case. A `likeness` of 1 allows no slip."""
    by_lower_case = {choice.lower(): choice for choice in sorted(choices)}
    matches = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(name: str, choices: Iterable[str], likeness: float = 0.5) -> str:
    """Returns a sentence to add to a message, with a space before it, or nothing if no choice is close."""
    return suggestion(closest(name, choices, likeness))


def suggestion(name: object) -> str:
    return " " + _("Did you mean {name}?").format(name=name) if name else ""
