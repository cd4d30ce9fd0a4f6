"""Texts with their TeX spelt out in Unicode. A command that it does not know is shown by its name."""

from __future__ import annotations

import re
import unicodedata

from grader.authoring.problems.notation import convert

MATRIX = re.compile(r"\\begin\{bmatrix\}(.*?)\\end\{bmatrix\}")
_SYMBOLS = {
    r"\approx": "≈",
    r"\cdot": "·",
    r"\eta": "η",
    r"\lambda": "λ",
    r"\theta": "θ",
    r"\infty": "∞",
    r"\le": "≤",
    r"\ge": "≥",
    r"\odot": "⊙",
    r"\partial": "∂",
    r"\sum": "Σ",
    r"\times": "×",
    r"\top": "T",
    r"\left": "",
    r"\right": "",
    r"\text": r"\mathrm",
    r"\|": "‖",
    r"\,": "\u00a0",
}
_WITH_ARGUMENTS = (r"\frac", r"\sqrt", r"\mathrm", r"\max", r"\ln", r"\cos")
_SCRIPTS = {"^": str.maketrans("0123456789-T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ"), "_": str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")}
_INNERMOST = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(\\sqrt|\\mathrm|[_^])\{([^{}]*)\}")


def to_plain(text: str) -> str:
    return convert(text, str, spell)


def cells(matrix: str) -> list[list[str]]:
    return [[cell.strip() for cell in row.split("&")] for row in matrix.split(r"\\")]


def spell(tex: str) -> str:
    tex = MATRIX.sub(lambda match: "[" + "; ".join(" ".join(row) for row in cells(match[1])) + "]", tex)
    tex = tex.replace("{}", " ").replace(r"\partial ", r"\partial{}")
    tex = re.sub(r"\\hat\{(\w)\}", lambda match: unicodedata.normalize("NFC", match[1] + "\u0302"), tex)
    tex = re.sub(r"\\[A-Za-z]+|\\[|,]", lambda match: _symbol(match[0]), tex).replace("{}", "")
    tex = re.sub(r"([_^])(\w)", r"\1{\2}", tex)
    changes = 1
    while changes:
        tex, changes = _INNERMOST.subn(_flatten, tex)
    return tex.replace("\\", "")


def _symbol(command: str) -> str:
    if command in _SYMBOLS or command in _WITH_ARGUMENTS:
        return _SYMBOLS.get(command, command)
    from latex2mathml.symbols_parser import convert_symbol  # Its table takes a while to load.

    code = convert_symbol(command)
    return chr(int(code, 16)) if code else command


def _flatten(match: re.Match[str]) -> str:
    top, bottom, command, inside = match.groups()
    if command is None:
        return f"{top if _is_simple(top.removeprefix('-')) else f'({top})'}/{_bracketed(bottom)}"
    if command == r"\sqrt":
        return f"√{_bracketed(inside)}"
    if command in _SCRIPTS:
        small = inside.translate(_SCRIPTS[command])
        return small if all(ord(character) > 127 for character in small) else command + _bracketed(inside)
    return inside


def _is_simple(piece: str) -> bool:
    return bool(re.fullmatch(r"[∂√]?([0-9.\u00a0]+|[A-Za-z]+)[⁰-₉²³ᵢⱼ]*|‖\w‖|\|[^|]+\|", piece))


def _bracketed(piece: str) -> str:
    return piece if _is_simple(piece) else f"({piece})"
