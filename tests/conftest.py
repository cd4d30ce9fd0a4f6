import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile("fuzz", max_examples=2000, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", settings.get_profile("fuzz"), max_examples=100, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


def _need(what, present):
    if not present:
        is_required = os.environ.get("CI") and what.split()[0] not in os.environ.get("CI_LACKS", "").split()
        (pytest.fail if is_required else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    def find(name):
        path = shutil.which(name)
        # pyenv has a stand-in on PATH for every version, even one that is not switched on.
        _need(f"{name} on PATH", path and (not name.startswith("python") or not subprocess.call([path, "-c", ""])))
        return path

    return find


@pytest.fixture(scope="session")
def command():
    return shutil.which("grade", path=Path(sys.executable).parent)


@pytest.fixture
def grade(command, tmp_path):
    """Runs the real command, by default in the test's own folder."""

    def run(*args, cwd=tmp_path, env=None, input=""):
        environment = {**os.environ, "COLUMNS": "80", "LANGUAGE": "en", "PYTHONIOENCODING": "utf-8", **(env or {})}
        done = subprocess.run(
            [command, *map(str, args)],
            cwd=cwd,
            env=environment,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def at_start(tmp_path_factory):
    """Gives the environment in which the command first runs this code, which can then stop it at an exact moment."""

    def environment(code):
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text("import os, sys\n" + textwrap.dedent(code))
        return {"PYTHONPATH": str(folder)}

    return environment


@pytest.fixture
def write(tmp_path):
    """Writes a student's file, with NumPy imported on line 1 and the given code from line 2."""

    def write_file(code, name="answer.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("import numpy as np\n" + textwrap.dedent(code).lstrip("\n"), encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def results(grade):
    """The JSON results of `grade run`, by exercise id."""

    def run(path, only, *args, **options):
        report = json.loads(grade("run", path, "--only", only, "--format", "json", *args, **options).stdout)
        return {exercise["id"]: exercise for exercise in report["exercises"]}

    return run


@pytest.fixture(params=sorted(path.name for path in (ROOT / "tests" / "releases").glob("[0-9]*")))
def released(request, tmp_path):
    """Fills the test's folder with what a release wrote. tests/releases/README.md says what is there."""
    shutil.copytree(ROOT / "tests" / "releases" / request.param, tmp_path, dirs_exist_ok=True)
    for results in tmp_path.glob("*/private/results.sqlite"):
        with contextlib.closing(sqlite3.connect(results)) as database, database:
            database.execute("UPDATE settings SET value = replace(value, '/tmp/gradlings-release', ?)", [str(tmp_path)])
    return tmp_path


@pytest.fixture(scope="session")
def sandbox():
    from grader.sandbox.processes import Sandbox

    with Sandbox() as started:
        yield started


@pytest.fixture
def confined(sandbox):
    if sys.platform != "linux":
        pytest.skip("needs Linux")
    sandbox.start().end()
    _need("a kernel with Landlock and seccomp", sandbox.level == "sandbox")


@pytest.fixture
def judge(sandbox, write):
    """Grades code with real workers, without paying for a new command each time."""
    from grader.catalog.loading import load_course
    from grader.catalog.selection import select
    from grader.pipeline import Grader
    from grader.submissions.reading import read

    def run(code, only, course="basics", seed="tests", seconds=None):
        loaded = load_course(course)
        path = code if isinstance(code, Path) else write(code)
        report = Grader(loaded, sandbox, seed, seconds).grade(read(path), select(loaded, only), path.name)
        assert not [note for result in report.exercises for note in result.notes if note.id == "no_explanation"]
        return report.exercises[0] if len(report.exercises) == 1 else {r.id: r for r in report.exercises}

    return run


@pytest.fixture
def marked():
    """Marks a problem set without paying for a new command, and gives the students of marks.json."""
    import typer

    from grader.cli.problems import mark

    def run(folder, *sources, **options):
        with pytest.raises(typer.Exit):
            mark(folder, list(sources), **options)
        return json.loads((folder / "marks/marks.json").read_bytes())["students"]

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    _need("Chromium on PATH", chromium)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    context = browser.new_context(offline=True)
    yield context.new_page()
    context.close()
