import os
import re
import sysconfig
import zipfile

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
def assert_no_secret(tmp_path):
    def check(folder):
        contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
        with zipfile.ZipFile(next(folder.rglob("*.whl"))) as wheel:
            assert not [name for name in wheel.namelist() if "/solutions/" in name or "/right_answers/" in name]
            contents += [wheel.read(name) for name in wheel.namelist()]
        answers = ("margins**power", "margins**2, axis", "raised(margins", "combine(size(predictions")
        for secret in ("TOP-SECRET", *answers, "2 * rng.normal(size=(N, C)), rng", str(tmp_path)):
            assert not any(secret.encode() in content for content in contents), secret

    return check


@pytest.fixture
def quick_install(tmp_path_factory):
    """pip installs the bundled wheel alone, which then borrows its dependencies from the tests' environment."""
    borrowed = {
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_COMPILE": "0",
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "XDG_DATA_HOME": str(tmp_path_factory.mktemp("data")),  # Handouts put their shared environment here.
    }
    return {**os.environ, **borrowed, "LANGUAGE": "en"}


@pytest.fixture
def with_given_files(course):
    """The solution needs a given module, a given package, and a data file that it finds in two ways."""

    def make(settings=None):
        uses = """from pathlib import Path

import numpy as np
from helpers import DELTA, maths
from utils import rows_of

POWER = np.loadtxt(Path(__file__).parent / "data" / "power.txt")


def squared_hinge(scores, y):
    assert POWER == np.loadtxt("data/power.txt")
    rows = rows_of(y)"""
        start = "import numpy as np\n\n\ndef squared_hinge(scores, y):\n    rows = np.arange(len(y))"
        edits = [(start, uses), ("None] + 1)", "None] + DELTA)"), ("margins**2", "maths.raised(margins, POWER)")]
        folder = course(settings, edits)
        given = {
            "utils.py": "import numpy as np\n\ndef rows_of(y):\n    return np.arange(len(y))\n",
            "helpers/__init__.py": "from .constants import DELTA\n",
            "helpers/constants.py": "DELTA = 1\n",
            "helpers/maths.py": "def raised(x, power):\n    return x**power\n",
            "data/power.txt": "2\n",
            "README.md": "# From the instructor\n",
            "sheet.pdf": "%PDF",
        }
        for name, text in given.items():
            (folder / "exercises" / name).parent.mkdir(exist_ok=True)
            (folder / "exercises" / name).write_text(text)
        return folder

    return make
