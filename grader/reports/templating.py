"""Makes the Jinja environment of every page, document and script that is filled in from a template."""

from __future__ import annotations

from pathlib import Path

import jinja2
from markupsafe import Markup

from grader.language import _
from grader.text import printable

_SHARED = Path(__file__).parent / "templates"


def environment(folder: Path = _SHARED, is_html: bool = True) -> jinja2.Environment:
    """In HTML every value is escaped. In any other language, a template must put each through a filter."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, _SHARED]),
        autoescape=is_html,
        finalize=_printable if is_html else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(_=_)
    return templates


def _printable(value: object) -> str:
    return value if isinstance(value, Markup) else printable(str(value))
