"""Makes exercises out of what practice_writer.py wrote. Their functions only look results up."""

from __future__ import annotations

import ast
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from grader.authoring import Chapter, Check, Course, Exercise, Fragility, Mistake, Rule
from grader.grading.evaluation import Recorded
from grader.grading.parts import Args
from grader.language import _
from grader.sandbox.calling import Returned
from grader.storage.disk import damaged, read_versioned
from grader.values.codec import from_json, to_json
from grader.values.plain import plain

VERSION = 2
_KINDS_OF_CHECK: dict[str, Callable[..., Check | Rule]] = {kind.__name__: kind for kind in (Check, *get_args(Rule))}
_FIELDS_OF_VERSION_1 = ("id", "title", "target", "convention", "returns", "hints", "takes", "gradients")


class _NotFrozen(Exception):
    """Only the instructor's code could tell."""


def thaw(path: Path) -> tuple[Course | None, dict[str, Any]]:
    """Returns the instructor's own exercises, if there are any, and the course's settings."""
    document = read_versioned(path, VERSION, 200)
    try:
        chapters = []
        for chapter in document["chapters"]:
            stored = map(_from_version_1, chapter["exercises"]) if document["version"] == 1 else chapter["exercises"]
            exercises = [_Thawer(one).exercise() for one in stored]
            chapters.append(Chapter(chapter["file"], chapter["title"], exercises, topic=chapter.get("topic", "")))
        own = Course(name="", folder=path.parent, chapters=chapters, **document["course"])
        return own if chapters else None, dict(document["settings"])
    except (LookupError, TypeError, ValueError, SyntaxError) as error:
        raise damaged(path) from error


class _Thawer:
    def __init__(self, frozen: Mapping[str, Any]) -> None:
        self.frozen = frozen
        self.inputs = list(map(from_json, frozen["inputs"]))
        self.numbers = {key(args): number for number, args in enumerate(self.inputs)}
        self.wrong = {frozenset(made): self._recorded(results) for made, results in frozen["wrong"]}
        self.generators: dict[tuple[int, ...], Callable[[Any], Any]] = {}

    def exercise(self) -> Exercise:
        frozen = self.frozen
        checks = list(map(self._check, frozen["checks"]))
        if frozen["examples"]:
            checks.append(Check(_("small examples"), 0, self._cases(frozen["examples"])))
        return Exercise(
            **from_json(frozen["fields"]),
            reference=self._recorded(frozen["reference"]),
            valid=lambda *args: key(args) in self.numbers,
            checks=checks,
            model=self._model,
            mistakes=[
                Mistake(id, message, *self._forms(number), drill=drill)
                for number, (id, message, drill) in enumerate(frozen["mistakes"])
            ],
            fragilities=[Fragility(id, message, self._cases(cases)) for id, message, cases in frozen["fragilities"]],
            working={part: self._table(lines) for part, lines in frozen["working"].items()},
            skeletons=list(map(self._recorded, frozen["skeletons"])),
            driver=frozen["driver"],
            uses=dict.fromkeys(frozen["uses"], _NotFrozen),
            replaces=frozen.get("replaces", {}),
            alternatives=[_Thawer(other).exercise() for other in frozen["alternatives"]],
        )

    def _forms(self, mistake: int) -> list[dict[str, bool]]:
        return [{str(form): True} for form, owner in enumerate(self.frozen["forms"]) if owner == mistake]

    def _table(self, entries: Sequence[Any] | Mapping[int, Any]) -> Callable[..., Any]:
        return lambda *args: entries[self.numbers[key(args)]]

    def _recorded(self, results: Sequence[Any]) -> Recorded:
        return Recorded(lambda *args: _returned(self._table(results)(*args)))

    def _model(self, *args: Any, **forms: bool) -> Any:
        made = frozenset(map(int, forms))
        if made and made not in self.wrong:
            return Returned(None, _NotFrozen(), {})
        return (self.wrong[made] if made else self._recorded(self.frozen["reference"]))(*args)

    def _cases(self, numbers: Sequence[int]) -> Callable[[Any], Any]:
        """Gives the same generator for the same inputs, so that checks share their calls."""
        return self.generators.setdefault(tuple(numbers), lambda rng: [self.inputs[number] for number in numbers])

    def _check(self, frozen: Mapping[str, Any]) -> Check | Rule:
        fields = dict(frozen)
        if "cases" in fields:
            fields["cases"] = self._cases(frozen["cases"])
        if "limit" in fields:
            fields["limit"] = self._table(dict(zip(frozen["cases"], frozen["limit"], strict=True)))
        return _KINDS_OF_CHECK[fields.pop("kind")](**fields)


def _returned(stored: Any) -> Returned:
    """A call is stored as its result alone, unless it raised or changed an argument."""
    if not isinstance(stored, dict) or "raises" not in stored:
        return Returned(plain(from_json(stored)), None, {})
    value, changed = plain(from_json(stored.get("result"))), plain(from_json(stored.get("changed"))) or {}
    if stored["raises"] is None:
        return Returned(value, None, changed)
    # Only the name of the exception is ever compared.
    return Returned(value, type(stored["raises"], (Exception,), {})(), changed)


def key(args: Args) -> str:
    return json.dumps(to_json(args))


def _from_version_1(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Version 1 has the bare source of a driver and of an adapter, which stood between it and the student's code."""
    adapter, driver = stored["adapter"], stored["driver"]
    theirs = f"{_name(adapter)}(theirs)" if adapter else "theirs"
    call = f"{_name(driver)}({theirs}, *args)" if driver else f"{theirs}(*args)"
    source = "\n".join(["import numpy as np", adapter or "", driver or "", f"_driver_ = lambda theirs, *args: {call}"])
    return {
        **stored,
        "fields": to_json({name: stored[name] for name in _FIELDS_OF_VERSION_1} | {"in_place": []}),
        "driver": source if adapter or driver else None,
        "uses": [],
        "mistakes": [[id, message, ""] for id, message in stored["mistakes"]],
        "alternatives": list(map(_from_version_1, stored["alternatives"])),
    }


def _name(source: str) -> str:
    return str(getattr(ast.parse(source).body[0], "name", ""))
