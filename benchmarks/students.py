"""Makes up a class whose students each wrote the six core exercises alone, in the ways that students.toml lists."""

from __future__ import annotations

import ast
import random
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grader.storage import toml
from reference import distances, knn, optimization, softmax, svm

_WAYS = toml.read(Path(__file__).with_suffix(".toml"))
_REFERENCES = {
    "l1_distances": distances.l1_distances,
    "l2_distances": distances.l2_distances,
    "knn_predict": knn.knn_predict,
    "svm_loss": svm.svm_loss,
    "softmax_loss": softmax.softmax_loss,
    "gd_step": optimization.gd_step,
}
_KINDS = ("right", "catalogued", "right", "right", "uncatalogued", "right")
_IMPORTS = "from collections import Counter\n\nimport numpy as np\n"
_COMMENTS = ("compute it", "see the lecture notes", "shape checked", "TODO: tidy", "the formula", "fixed", "main step")
_INNERMOST_STEP = re.compile(r"\{([^{}]*)\}")
_SLIPS_OF_THE_PEN = (
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" / ", " // "),
    (" += ", " = "),
    (" > ", " < "),
    (" == ", " != "),
    ("[0]", "[1]"),
    ("[1]", "[0]"),
    ("range(", "range(1, "),
    (".T", ""),
    ("axis=1", "axis=0"),
    ("max", "min"),
    ("zeros", "ones"),
    ("[i]", "[0]"),
    ("[j]", "[i]"),
    ("B", "A"),
)


class Student(NamedTuple):
    functions: dict[str, str]  # The source of each, by its name.
    kind: str  # "right", or where the slips come from: "catalogued" or "uncatalogued"
    wrong: Sequence[str]  # The names of the functions that have a slip.

    @property
    def code(self) -> str:
        return "\n\n".join([_IMPORTS, *self.functions.values()])


def honest_class(count: int, seed: int = 0) -> list[Student]:
    return [student(number, seed) for number in range(count)]


def student(number: int, seed: int = 0) -> Student:
    """Of every six students, four are right, one has catalogued slips, and one has others."""
    rng = random.Random(f"{seed} {number}")
    writer, kind = _Writer(rng), _KINDS[number % len(_KINDS)]
    functions = {name: writer.function(name) for name in _REFERENCES}
    wrong = [] if kind == "right" else rng.sample(list(functions), rng.choice((1, 1, 1, 2)))
    for name in wrong:
        functions[name] = next(source for source in writer.slips(name, kind) if not _is_right(name, source))
    return Student({name: writer.commented(source) for name, source in functions.items()}, kind, wrong)


class _Writer:
    """One student's names and habits."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.habits = {habit: self.popular(ways) for habit, ways in _WAYS["habits"].items()}
        self.comment_rate = rng.choice((0, 0, 0.1, 0.3))
        self.names: dict[str, str] = {}
        for role, names in _WAYS["names"].items():
            self.names[role] = self.popular([name for name in names if name not in self.names.values()])

    def popular(self, options: Sequence[str]) -> str:
        """Choose by Zipf's law, as real popularity goes."""
        return self.rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]

    def way(self, step: str) -> str:
        if step in self.habits and self.rng.random() < 0.85:
            return self.habits[step]
        return self.popular(_WAYS["habits"].get(step) or _WAYS["steps"][step])

    def function(self, name: str, slip: dict[str, str] | None = None) -> str:
        """`slip` has the wrong way to write some step, which is taken out of it if the function has that step."""
        text = f"{{{name}}}"
        while found := _INNERMOST_STEP.search(text):
            step, *arguments = found[1].split("; ")
            way = slip.pop(step) if slip and step in slip else self.way(step)
            for place, argument in enumerate(arguments, 1):
                way = way.replace(f"%{place}", argument)
            line = text[: found.start()].rpartition("\n")[2]
            indent = line.removesuffix(line.lstrip())
            text = text[: found.start()] + textwrap.indent(way, indent).lstrip() + text[found.end() :]
        return ast.unparse(ast.parse(re.sub(r"\$(\w+)", lambda role: self.names[role[1]], text))) + "\n"

    def slips(self, name: str, kind: str) -> Iterator[str]:
        """Yield versions of the function with one slip each, without end. A few of them happen to be right."""
        by_pen = kind == "uncatalogued" and name != "gd_step" and self.rng.random() < 0.5
        while True:
            if by_pen:
                header, _, body = self.function(name).partition("\n")
                right, wrong = self.rng.choice(_SLIPS_OF_THE_PEN)
                if places := [found.start() for found in re.finditer(re.escape(right), body)]:
                    place = self.rng.choice(places)
                    yield f"{header}\n{body[:place]}{wrong}{body[place + len(right) :]}"
            else:
                step = self.popular(list(_WAYS[kind]))
                slip = {step: self.popular(_WAYS[kind][step])}
                source = self.function(name, slip)
                if not slip:
                    yield source

    def commented(self, source: str) -> str:
        return "".join(
            f"{line}  # {self.rng.choice(_COMMENTS)}\n" if self.rng.random() < self.comment_rate else f"{line}\n"
            for line in source.splitlines()
        )


@cache
def _arguments(name: str) -> tuple[Any, ...]:
    rng = np.random.default_rng(0)
    if name.endswith("distances"):
        return rng.normal(size=(3, 4)), rng.normal(size=(5, 4))
    if name == "knn_predict":
        return rng.random((12, 9)), rng.integers(4, size=9), 4
    if name == "gd_step":
        return rng.normal(size=(3, 4)), rng.normal(size=(3, 4)), 0.3
    return rng.normal(size=(4, 3)), rng.normal(size=(6, 4)), rng.integers(3, size=6), 0.3


def _is_right(name: str, source: str) -> bool:
    """Try the function on one input. It is our own code, so it runs here."""

    def numbers(function: Any) -> Any:
        return np.concatenate([np.ravel(part) for part in function(*_arguments(name))])

    namespace: dict[str, Any] = {}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(_IMPORTS + source, namespace)
            return bool(np.allclose(numbers(namespace[name]), numbers(_REFERENCES[name])))
    except Exception:
        return False
