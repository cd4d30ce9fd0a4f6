"""Fills in the scripts and settings in templates/."""

from __future__ import annotations

import json
import shlex
from typing import Any

import jinja2

from grader.language import _
from grader.shipping import wheel


def render(folder: str, **values: Any) -> dict[str, bytes]:
    """Every template in that folder, by the name of the file that it makes."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.shipping", f"templates/{folder}"),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    templates.filters.update(shell=shlex.join, json=json.dumps)
    return {
        name.removesuffix(".j2"): templates.get_template(name).render(_=_, wheel=wheel.NAME, **values).encode()
        for name in templates.list_templates(["j2"])
    }
