"""Reads an answer as people type it. What could mean two things is never guessed."""

from __future__ import annotations

import functools
import re
import unicodedata

from grader.authoring.problems.notation import convert
from grader.authoring.problems.parts import LETTERS, Part, Values
from grader.authoring.problems.precision import HUNDREDTHS, Precision
from grader.language import _, listed
from grader.problems.arithmetic import Unreadable, evaluate

MAX_LENGTH = 300
SYMBOLS = {
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("×·⋅∙", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("[{【", "("),
    **dict.fromkeys("]}】", ")"),
    **dict.fromkeys("≈~", "="),
    **dict.fromkeys("\u200b\ufeff$", ""),
    "。": ".",
    "、": ";",
    "\n": ";",
    "√": " sqrt ",
    "π": " pi ",
}
_SYMBOLS = str.maketrans(SYMBOLS)
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?(; ?-?[0-9]+(\.[0-9]+)?)*")
_PLAIN_WHOLE = re.compile(r"-?[0-9]+(; ?-?[0-9]+)*")  # There, 1.000 could mean a thousand.
_DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(\d\d|\d{4})")


def read_answer(typed: str, part: Part) -> Values:
    """Returns the values that were meant, or raises Unreadable."""
    if not part.options and (values := _plain_numbers(typed, part)):
        return values
    text = _normalise(typed)
    if part.options and (chosen := _option(text, part)) is not None:
        return (chosen,)
    if part.precision is None or (part.options and text.isalpha()):
        letters = listed(LETTERS[: len(part.options)])
        raise Unreadable(_("Which option do you mean? Give one of the letters {letters}.").format(letters=letters))
    text = text.rpartition("=")[2].strip() if len(part.answer) == 1 else re.sub(r"[a-z][a-z0-9_]* *=|^=", "", text)
    if len(part.answer) == 1:
        return (_number(text, part.precision),)
    return tuple(_number(entry, part.precision) for entry in _entries(text, len(part.answer)))


def _plain_numbers(typed: str, part: Part) -> Values | None:
    """Most answers are written as the key has them, and a class's are read far sooner without the calculator."""
    if not part.precision or not (_PLAIN_WHOLE if part.precision.is_whole else _PLAIN).fullmatch(typed):
        return None
    values = tuple(map(float, typed.split(";")))
    return values if len(values) == len(part.answer) and len(typed) <= MAX_LENGTH else None


def read_number(typed: str) -> float:
    """Reads one number, where no instruction says how many decimals to expect."""
    return _number(_normalise(typed), HUNDREDTHS)


@functools.lru_cache(maxsize=2**10)
def _normalise(typed: str) -> str:
    if len(typed) > MAX_LENGTH:
        raise Unreadable(_("That is over {limit} characters. Can you give just the result?").format(limit=MAX_LENGTH))
    # Before NFKC, which would turn 3² into 32 and 1½ into 11/2.
    text = re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^(\g<0>)", typed.strip())
    text = re.sub("([0-9]*) ?([¼-¾⅐-⅞])", r"(0\1+\2)", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_SYMBOLS).replace("**", "^")
    text = re.sub(r"(?<=\d) *x *(?=\d)", "*", text)
    return " ".join(text.split()).removeprefix("'").rstrip(".,; ")


def _option(text: str, part: Part) -> float | None:
    """A letter comes first, since another option's words may be that very letter."""
    lettered = list(zip(LETTERS.lower(), part.options, strict=False))
    if alone := re.fullmatch(r"\(?([a-z])\)?", text):
        for letter, option in lettered:
            if letter == alone[1]:
                return option.value
    for letter, option in lettered:
        words = _normalise(convert(option.text, str, str)[:MAX_LENGTH])
        if re.fullmatch(rf"\(?{letter}[).: ]+{re.escape(words)}", text):
            return option.value
        if part.precision is None and text.replace(" ", "") in (
            words.replace(" ", ""),
            words.partition("= ")[2] or None,
        ):
            return option.value
    return None


def _number(text: str, precision: Precision) -> float:
    if _DATE.fullmatch(text):
        raise Unreadable(_("That looks like a date, which spreadsheets make of fractions. Which number was it?"))
    if re.fullmatch(r"\([0-9.,]+\)", text):
        raise Unreadable(_("Spreadsheets put negative numbers in brackets. Can you give it with its sign alone?"))
    if re.fullmatch(r"-?[1-9]\d{0,2}( \d{3})+([.,]\d+)?", text):
        text = text.replace(" ", "")
    text = re.sub(r"[.,]\d{3}(?=e| ?\* ?10\^)", r"\g<0>0", text)  # In 1.536e8 the mark must be a decimal one.
    return evaluate(re.sub(r"[0-9.,]*[0-9]", lambda match: _with_point(match[0], precision), text))


def _with_point(digits: str, precision: Precision) -> str:
    """Settles which of the commas and points in a number is the decimal mark."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        is_comma = "," in digits
        if is_comma and precision.is_whole:
            return digits.replace(",", "")
        if precision.is_whole or (is_comma and (precision.digits, precision.significant) != (3, False)):
            question = _("Does {typed} mean {large} or {small}? Please write it without the mark, or add a 0.")
            small = f"{float(digits.replace(',', '.')):g}"
            raise Unreadable(question.format(typed=digits, large=re.sub("[.,]", "", digits), small=small))
    elif re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        return digits.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", digits):
        digits = digits.replace(".", "")
    if len(re.findall("[.,]", digits)) > 1:
        raise Unreadable(_("One number is wanted here. Which does {typed} mean?").format(typed=digits))
    return digits.replace(",", ".")


def _entries(text: str, count: int) -> list[str]:
    """Tries each way in which lists are written. Only one can give the right number of entries."""
    text = _without_list_brackets(text)
    text = re.sub(r"(?<=[-+*/^]) +| +(?=[*/^]|[-+] )|(?<=ln) +|(?<=sqrt|.log|.exp) +", "", f" {text}")
    attempts = [_split(text, separator) for separator in (r";|,? +|,$", r"[;, ]", r"[;*]")]
    # 1,2 3,4 could be two numbers or four, and the count decides. With 1,2, 3 the spaces and the count disagree.
    if re.search(r"\d,\d", text) and re.search(r"\d, ", text) and "." not in text:
        del attempts[1]
    if count != 2 or "*" not in text or len(attempts[0]) > 1:  # A shape may be written 3×4.
        del attempts[-1]
    for entries in attempts:
        if len(entries) == count:
            return entries
    question = _("{count} values are wanted here. Can you separate them with semicolons, as in 1.5; -2?")
    raise Unreadable(question.format(count=count))


def _split(text: str, separator: str) -> list[str]:
    return [entry for entry in re.split(separator, text) if entry.strip()]


def _without_list_brackets(text: str) -> str:
    """Brackets that hold a list become separators, and those of a calculation stay."""
    text = text.removesuffix("^t")
    characters, opened = list(text), []
    for i, character in enumerate(characters):
        if character == "(":
            opened.append(i)
        elif character == ")" and opened:
            start = opened.pop()
            is_operand = re.search(r"[a-z0-9^*/+-]$", text[:start]) or re.match(r" *[*/^]", text[i + 1 :])
            if not is_operand:
                characters[start] = characters[i] = ";"
    return re.sub(r"[ ,]*;[ ,;]*", ";", "".join(characters))
