"""Right answers that use files by their path, progress bars, pools or magics get full marks."""

import json
from pathlib import Path

import pytest

from grader.storage import toml

STYLES = toml.read(Path(__file__).with_name("styles.toml"))["answer"]


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style["name"])
def test_a_right_style_gets_full_marks(judge, tmp_path, style):
    files = dict(style.get("files", {}))
    if "code" in style:
        files["answer.py"] = style["code"]
    if "cells" in style:
        cells = [{"cell_type": "code", "source": cell} for cell in style["cells"]]
        files["answer.ipynb"] = json.dumps({"cells": cells})
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    result = judge(tmp_path, style["exercise"])
    assert result.status == "passed", result.summary
