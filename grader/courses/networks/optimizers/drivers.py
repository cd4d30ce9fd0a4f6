"""These take one step with an update rule. They run in the worker, beside the student's code, and hold no answers."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from typing import Any

Rule = Callable[..., Any]
Config = dict[str, Any] | None

NO_PAIR = "no pair (next_w, config)"
SETTINGS_LOST = "a config without its settings"


def _step(rule: Rule, w: Any, dw: Any, config: Config, *state: str) -> tuple[Any, ...]:
    """Returns next_w and these entries of the config that comes back. A rule may overwrite w and the config."""
    result = rule(w.copy("K"), dw) if config is None else rule(w.copy("K"), dw, copy.deepcopy(config))
    if not (isinstance(result, tuple | list) and len(result) == 2 and isinstance(result[1], Mapping)):
        return (None if result is None else NO_PAIR,) * (1 + len(state))
    next_w, new_config = result
    if next_w is None:
        return (None,) * (1 + len(state))
    if not new_config.keys() >= (config or {}).keys() - set(state):
        return (SETTINGS_LOST,) * (1 + len(state))
    return next_w, *map(new_config.get, state)


def sgd_step(rule: Rule, w: Any, dw: Any, config: Config) -> Any:
    return _step(rule, w, dw, config)[0]


def momentum_step(rule: Rule, w: Any, dw: Any, config: Config) -> tuple[Any, ...]:
    return _step(rule, w, dw, config, "velocity")


def rmsprop_step(rule: Rule, w: Any, dw: Any, config: Config) -> tuple[Any, ...]:
    return _step(rule, w, dw, config, "cache")


def adam_step(rule: Rule, w: Any, dw: Any, config: Config) -> tuple[Any, ...]:
    """Where t is not given, it may start at 0 or at 1."""
    next_w, m, v, t = _step(rule, w, dw, config, "m", "v", "t")
    return next_w, m, v, t if "t" in (config or {}) else None
