import re
import shutil
from pathlib import Path

import pytest

collect_ignore = ["course"]


@pytest.fixture
def course(root, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "course", tmp_path / "mine")
    (folder / "examples").mkdir()
    manual = (root / "docs" / "authoring.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (examples/\S+)\n(.*?)```", manual, re.S):
        (folder / name).write_text(code, encoding="utf-8")
    return folder
