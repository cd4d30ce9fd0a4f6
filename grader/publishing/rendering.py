"""Fills in the scripts and settings in templates/. A value goes through the filter for its file's language."""

from __future__ import annotations

import html
import json
import re
import shlex
from pathlib import Path
from typing import Any

from grader.publishing import wheel
from grader.reports.templating import environment
from grader.text import printable


def render(folder: str, **values: Any) -> dict[str, bytes]:
    """Fills in every template in that folder, and returns each by the name of the file that it makes."""
    templates = environment(Path(__file__).parent / "templates" / folder, is_html=False)
    templates.filters.update(
        shell=shlex.join, json=json.dumps, python=ascii, markdown=_markdown, upload_name=_upload_name
    )
    return {
        name.removesuffix(".j2"): templates.get_template(name).render(wheel=wheel.NAME, **values).encode()
        for name in templates.list_templates(["j2"])
    }


def _markdown(text: str) -> str:
    """Keeps text on one line, and from acting as markup. An underscore within a word is none."""
    escaped = re.sub(r"[\\`*\[\]#|~$]|\b_+|_+\b", _backslashed, printable(" ".join(text.split())))
    return html.escape(escaped, quote=False)


def _backslashed(match: re.Match[str]) -> str:
    return "".join(f"\\{character}" for character in match[0])


def _upload_name(name: str) -> str:
    """PrairieLearn reads the page as a Mustache template, then as HTML, and then splits the list at commas."""
    return html.escape(name.replace(",", "\\,")).replace("{", "&#123;")
