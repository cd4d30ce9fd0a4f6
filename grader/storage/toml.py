"""Reads settings in TOML, with errors that name the key."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _, listed
from grader.storage.disk import read_bytes

if sys.version_info >= (3, 11):
    from tomllib import TOMLDecodeError, loads
else:
    from tomli import TOMLDecodeError, loads

__all__ = ["check", "loads", "read"]


def read(file: Path) -> dict[str, Any]:
    try:
        return loads(read_bytes(file, 1).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(_("{path} is not UTF-8 text. Save it as UTF-8.").format(path=file)) from error
    except (TOMLDecodeError, RecursionError) as error:
        raise InputError(_("{path} is not valid TOML: {reason}").format(path=file, reason=error)) from error


def check(settings: Mapping[str, Any], types: Mapping[str, Any], file: Path | None) -> None:
    examples = {int: "3", int | float: "3", bool: "true", list: '["a", "b"]', dict: "{ a = 1 }"}
    for name, value in settings.items():
        if name not in types:
            message = _("{path} has a setting called “{name}”, where only these can be: {choices}.")
            raise InputError(message.format(path=file, name=name, choices=listed(types)))
        if not isinstance(value, types[name]) or isinstance(value, bool) != (types[name] is bool):
            message = _("In {path}, {name} should have a value like {example}.")
            raise InputError(message.format(path=file, name=name, example=examples.get(types[name], '"text"')))
