"""Makes exercises out of what practice_writer.py wrote. Their functions only look results up."""

from __future__ import annotations

import ast
import builtins
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from grader.authoring import (
    Avoids,
    Chapter,
    Check,
    Course,
    Exercise,
    Fragility,
    KeepsArguments,
    Mistake,
    NoLoops,
    PeakMemory,
    Rule,
)
from grader.catalog.values import from_json, key
from grader.language import _
from grader.storage.disk import damaged, read_versioned

VERSION = 1


class _NotFrozen(Exception):
    """Only the instructor's code could tell."""


def thaw(path: Path) -> tuple[Course | None, dict[str, Any]]:
    """The instructor's own exercises, if there are any, and the course's settings."""
    document = read_versioned(path, VERSION, 200)
    try:
        chapters = [
            Chapter(chapter["file"], chapter["title"], [_Thawer(one).exercise() for one in chapter["exercises"]])
            for chapter in document["chapters"]
        ]
        own = Course(name="", folder=path.parent, chapters=chapters, **document["course"])
        return own if chapters else None, dict(document["settings"])
    except (LookupError, TypeError, ValueError, SyntaxError) as error:
        raise damaged(path) from error


class _Thawer:
    def __init__(self, frozen: Mapping[str, Any]) -> None:
        self.frozen = frozen
        self.inputs = list(map(from_json, frozen["inputs"]))
        self.numbers = {key(args): number for number, args in enumerate(self.inputs)}
        self.wrong = {frozenset(made): self._table(results) for made, results in frozen["wrong"]}
        self.generators: dict[tuple[int, ...], Callable[[Any], Any]] = {}

    def exercise(self) -> Exercise:
        frozen = self.frozen
        checks = list(map(self._check, frozen["checks"]))
        if frozen["examples"]:
            checks.append(Check(_("small examples"), 0, self._cases(frozen["examples"])))
        return Exercise(
            **{name: frozen[name] for name in ("id", "title", "target", "convention", "returns", "hints", "takes")},
            gradients=frozen["gradients"],
            reference=self._table(frozen["reference"]),
            valid=lambda *args: key(args) in self.numbers,
            checks=checks,
            model=self._model,
            mistakes=[
                Mistake(id, message, *({str(form): True} for form, owner in enumerate(frozen["forms"]) if owner == n))
                for n, (id, message) in enumerate(frozen["mistakes"])
            ],
            fragilities=[Fragility(id, message, self._cases(cases)) for id, message, cases in frozen["fragilities"]],
            working={part: self._table(lines) for part, lines in frozen["working"].items()},
            skeletons=list(map(self._table, frozen["skeletons"])),
            adapter=_as_one_adapter(frozen["adapter"], frozen["driver"]),
            alternatives=[_Thawer(other).exercise() for other in frozen["alternatives"]],
        )

    def _table(self, results: Sequence[Any] | Mapping[int, Any]) -> Callable[..., Any]:
        def look_up(*args: Any) -> Any:
            result = results[self.numbers[key(args)]]
            if isinstance(result, dict) and "raises" in result:
                error = getattr(builtins, result["raises"], None)
                raise error if isinstance(error, type) and issubclass(error, Exception) else _NotFrozen
            return from_json(result)

        return look_up

    def _model(self, *args: Any, **forms: bool) -> Any:
        made = frozenset(map(int, forms))
        if made and made not in self.wrong:
            raise _NotFrozen
        return (self.wrong[made] if made else self._table(self.frozen["reference"]))(*args)

    def _cases(self, numbers: Sequence[int]) -> Callable[[Any], Any]:
        """The same generator for the same inputs, so that checks share their calls."""
        return self.generators.setdefault(tuple(numbers), lambda rng: [self.inputs[number] for number in numbers])

    def _check(self, frozen: Mapping[str, Any]) -> Check | Rule:
        name, points = frozen["name"], frozen["points"]
        match frozen["kind"]:
            case "Check":
                return Check(name, points, self._cases(frozen["cases"]), frozen["parts"])
            case "KeepsArguments":
                return KeepsArguments(points, name)
            case "Avoids":
                return Avoids(points, frozen["names"], name)
            case "NoLoops":
                return NoLoops(points, self._cases(frozen["cases"]), name)
        limit = self._table(dict(zip(frozen["cases"], frozen["limit"], strict=True)))
        return PeakMemory(points, self._cases(frozen["cases"]), limit, frozen["message"], name)


def _as_one_adapter(adapter: str | None, driver: str | None) -> Callable[[Any], Any] | None:
    """An adapter runs only in the worker, whereas the host would call a driver on the tables too."""
    lines = ["def adapt(theirs):"]
    if adapter:
        lines += [textwrap.indent(adapter, " "), f" theirs = {_name(adapter)}(theirs)"]
    if driver:
        lines += [textwrap.indent(driver, " "), f" return lambda *args: {_name(driver)}(theirs, *args)"]
    if len(lines) == 1:
        return None
    source = "\n".join(["from __future__ import annotations", *lines, " return theirs"])
    code = next(constant for constant in compile(source, "adapter", "exec").co_consts if isinstance(constant, CodeType))
    return FunctionType(code, {})


def _name(source: str) -> str:
    return str(getattr(ast.parse(source).body[0], "name", ""))
