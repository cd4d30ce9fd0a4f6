"""Reads the questions that an instructor writes into a set's file, and poses them."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Mapping
from decimal import Decimal
from random import Random
from typing import Any

import numpy as np

from grader.authoring.problems.parts import LETTERS, Option, Part
from grader.authoring.problems.precision import HUNDREDTHS, Precision
from grader.errors import InputError
from grader.language import _, listed
from grader.problems import markdown
from grader.problems.formats import mathml
from grader.problems.model import OWN_QUESTION, OwnQuestion, Problem
from grader.problems.picture_files import PictureFiles
from grader.problems.questions import shuffled
from grader.storage.disk import checksum

KEYS = {
    "question": str,
    "answer": str | int | float | list,
    "options": list,
    "points": int | float,
    "title": str,
    "solution": str,
    "decimals": int,
    "tolerance": int | float,
    "shuffle": bool,
    "room": int,
    "practice": bool,
}
_MAX_DECIMALS, _MAX_VALUES, _MAX_ROOM = 10, 25, 30
# Between double quotes, TOML makes control characters of the start of \frac, \beta, \rho, \theta and \nabla.
_EATEN_IN_TEXT = re.compile(r"[\f\b]|\r(?!\n)")
_EATEN_IN_FORMULA = re.compile(r"\t[a-z]|\n(?:abla|eq?|u|ot|otin)(?![a-z])")


def prepared(text: str, pictures: PictureFiles, is_for_key: bool = False, is_inline: bool = False) -> str:
    """Checks a piece of Markdown, and takes in its pictures."""
    # TOML keeps the indent of a string of several lines, which Markdown would take for code.
    text = markdown.with_dollars(textwrap.dedent(text).strip(" \n"))
    formulas = [node.content for node in markdown.nodes(text, *markdown.FORMULAS, is_inline=is_inline)]
    if _EATEN_IN_TEXT.search(text) or any(map(_EATEN_IN_FORMULA.search, formulas)):
        raise InputError(_("TOML has used up a backslash. Put text with TeX in it between 'single quotes'."))
    for formula in formulas:
        if not mathml.can_show(formula):
            raise InputError(_("The formula “{formula}” cannot be shown.").format(formula=formula.strip()))
    return pictures.take(text, is_for_key, is_inline)


def with_prepared_texts(entry: Mapping[str, Any], pictures: PictureFiles) -> dict[str, Any]:
    def option(value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise InputError(_("Each option, and the answer, is a text in quotes or a number."))
        return prepared(str(value), pictures, is_inline=True)

    if "answer" not in entry:
        raise InputError(_("It has no `answer`."))
    texts: dict[str, Any] = {"question": prepared(entry["question"], pictures)}
    if "solution" in entry:
        texts["solution"] = prepared(entry["solution"], pictures, is_for_key=True)
    if "options" in entry:
        options, answer = entry["options"], entry["answer"]
        texts["options"] = list(map(option, options))
        texts["answer"] = option(options[options.index(answer)] if answer in options else answer)
    return {**entry, **texts}


def read(entry: Mapping[str, Any]) -> OwnQuestion:
    if not entry["question"]:
        raise InputError(_("The question is empty."))
    if not 0 <= entry.get("room", 0) <= _MAX_ROOM:
        raise InputError(_("`room` is a number of lines from 0 to {limit}.").format(limit=_MAX_ROOM))
    return OwnQuestion(
        title=" ".join(entry.get("title", "").split()),
        part=_choice(entry) if "options" in entry else _number(entry),
        is_shuffled=entry.get("shuffle", True),
        is_for_practice=entry.get("practice", False),
    )


def _part(entry: Mapping[str, Any], answer: tuple[float, ...], precision: Precision | None, **others: Any) -> Part:
    steps = [entry["solution"]] if entry.get("solution") else []
    return Part(entry["question"], answer, precision, steps, is_markdown=True, room=entry.get("room"), **others)


def _choice(entry: Mapping[str, Any]) -> Part:
    texts = entry["options"]
    if not 2 <= len(set(texts)) == len(texts) <= len(LETTERS) or not all(texts):
        raise InputError(_("It needs from 2 to {limit} different options, none empty.").format(limit=len(LETTERS)))
    if entry["answer"] not in texts:
        message = _("The answer “{answer}” is not one of its options, which are: {options}")
        raise InputError(message.format(answer=entry["answer"], options=listed(f"“{text}”" for text in texts)))
    if "decimals" in entry or "tolerance" in entry:
        raise InputError(_("`decimals` and `tolerance` do not go with `options`."))
    options = [Option(text, float(i)) for i, text in enumerate(texts)]
    return _part(entry, (float(texts.index(entry["answer"])),), None, options=options)


def _number(entry: Mapping[str, Any]) -> Part:
    array = np.array(entry["answer"], dtype=object)
    values = array.ravel().tolist()
    are_numbers = all(type(value) in (int, float) and abs(value) < 1e15 for value in values)
    if not are_numbers or array.ndim > 2 or not 1 <= len(values) <= _MAX_VALUES:
        message = _("With no `options`, the answer is a number without quotes, or a vector or matrix of up to {limit}.")
        raise InputError(message.format(limit=_MAX_VALUES))
    columns = array.shape[1] if array.ndim == 2 else 0
    return _part(entry, tuple(map(float, values)), _precision(entry, values), columns=columns)


def _precision(entry: Mapping[str, Any], values: list[float]) -> Precision:
    """By default the answer's own digits are asked for, and at least two places, so that 3.54 never passes for 3.5."""
    places = max(-int(Decimal(repr(value)).normalize().as_tuple().exponent) for value in values)
    is_whole = all(isinstance(value, int) for value in values)
    decimals = entry.get("decimals", 0 if is_whole and "tolerance" not in entry else max(places, HUNDREDTHS.digits))
    if not 0 <= decimals <= _MAX_DECIMALS:
        raise InputError(_("Give `decimals`, from 0 to {limit}.").format(limit=_MAX_DECIMALS))
    margin = entry.get("tolerance", HUNDREDTHS.tolerance(0) if is_whole and "decimals" not in entry else None)
    if margin is not None and not 0 <= margin < math.inf:
        raise InputError(_("`tolerance` is a number of 0 or more."))
    # With no margin at all, 0.1 + 0.2 would not pass for 0.3.
    precision = Precision(decimals, margin=None if margin is None else max(margin, 1e-12 * max(map(abs, [1, *values]))))
    if not all(precision.accepts(precision.round(value), value) for value in values):
        raise InputError(_("The answer, rounded to its `decimals`, is outside its `tolerance`."))
    return precision


def pose(question: OwnQuestion, seed: str, rng: Random, turn: int = 0) -> Problem:
    part = question.part
    if part.options and question.is_shuffled:
        part = part.with_order(shuffled(range(len(part.options)), rng, turn))
    # A paper's code is made from this. It leaves out the answer, so that a wrong key can be mended after the exam.
    shown = repr((seed, part.prompt, [option.text for option in part.options], len(part.answer)))
    given = {"question": checksum(shown.encode())[:16]}
    return Problem(OWN_QUESTION, question.title or _("Question"), "", given, [], [part])
