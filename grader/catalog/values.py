"""Arguments and results as JSON, keeping the types that code can tell apart."""

from __future__ import annotations

import json
from typing import Any

import numpy as np


class Unfreezable(Exception):
    """This is code, or something else that is not plain data."""


def to_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return {"array": np.ravel(value).tolist(), "dtype": value.dtype.name, "shape": list(value.shape)}
    if isinstance(value, tuple):
        return {"tuple": list(map(to_json, value))}
    if isinstance(value, list):
        return list(map(to_json, value))
    if isinstance(value, dict):
        return {"dict": [[to_json(key), to_json(item)] for key, item in value.items()]}
    if value is None or isinstance(value, int | float | str):
        return value
    raise Unfreezable


def from_json(tree: Any) -> Any:
    match tree:
        case {"array": numbers, "dtype": dtype, "shape": shape}:
            return np.array(numbers, dtype).reshape(shape)[()]
        case {"tuple": items}:
            return tuple(map(from_json, items))
        case {"dict": pairs}:
            return {from_json(key): from_json(item) for key, item in pairs}
        case list():
            return list(map(from_json, tree))
    return tree


def key(args: tuple[Any, ...]) -> str:
    return json.dumps(to_json(args))
