import os
import re
import sysconfig

import pytest


@pytest.fixture
def course(root, tmp_path):
    """The example of docs/authoring.md, with a marker in every file that students must not get."""

    def make(settings=None, edits=()):
        blocks = re.findall(r"```python\n# (\S+)\n(.*?)```", (root / "docs" / "authoring.md").read_text(), re.S)
        for name, code in blocks:
            for old, new in edits:
                code = code.replace(old, new)
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(code + "# TOP-SECRET\n" * ("exercises" not in name))
        if settings is not None:
            (tmp_path / "mine" / "course.toml").write_text(f"# TOP-SECRET\n{settings}")
        return tmp_path / "mine"

    return make


@pytest.fixture
def answer(course):
    return (course() / "solutions" / "hinge.py").read_text().replace("# TOP-SECRET\n", "")


@pytest.fixture
def quick_install():
    """pip installs the bundled wheel alone, which then borrows its dependencies from the tests' environment."""
    borrowed = {
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_COMPILE": "0",
        "PYTHONPATH": sysconfig.get_path("purelib"),
    }
    return {**os.environ, **borrowed, "LANGUAGE": "en"}
