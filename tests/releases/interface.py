"""Prints, as JSON, the names that the installed gradlings promises to keep."""

import importlib
import inspect
import json
import pkgutil
import typing

import typer

import grader
import reference
from grader import authoring
from grader.cli.app import build


def parameters(function):
    return [
        {"name": p.name, "kind": p.kind.name, "required": p.default is p.empty}
        | ({"default": p.default} if isinstance(p.default, int | float | str) else {})
        for p in inspect.signature(function).parameters.values()
    ]


def has_signature(value):
    is_exception = isinstance(value, type) and issubclass(value, Exception)
    return callable(value) and not typing.get_origin(value) and not is_exception


def signatures():
    public = {"grader.check": grader.check}
    public |= {f"grader.authoring.{name}": getattr(authoring, name) for name in authoring.__all__}
    for name in ("reference", *(module.name for module in pkgutil.iter_modules(reference.__path__, "reference."))):
        for member, function in inspect.getmembers(importlib.import_module(name), inspect.isfunction):
            if function.__module__.startswith(name) and "._" not in f"{name}.{member}":
                public[f"{name}.{member}"] = function
    return {name: parameters(value) if has_signature(value) else [] for name, value in public.items()}


def flags():
    group = typer.main.get_command(build(""))
    return {
        name: [flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag.startswith("-")]
        for name, command in {"": group, **group.commands}.items()
    }


print(json.dumps({"signatures": signatures(), "flags": flags()}))
