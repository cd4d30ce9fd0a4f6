"""Gives the text in which a driver goes to a worker or into a handout."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def shipped(driver: Any) -> Any:
    """Returns the text of a driver, or a dict of texts for a dict of drivers. A handout's drivers are text already."""
    if isinstance(driver, Mapping):
        return {part: shipped(one) for part, one in driver.items()}
    return driver if driver is None or isinstance(driver, str) else _text_of(driver)


@functools.cache
def _text_of(driver: Any) -> str:
    home, name = getattr(driver, "__globals__", {}), getattr(driver, "__name__", "")
    module = home.get("__name__", "")
    if module.startswith("grader.courses.") and module.endswith(".drivers") and home.get(name) is driver:
        # Such a file holds no answers and imports none, so it can go whole. That is far quicker than picking from it.
        return Path(home["__file__"]).read_text(encoding="utf-8") + f"\n_driver_ = {name}"
    from grader.grading.driver_source import driver_source

    return driver_source(driver).text
