import csv
import json
import socket
import textwrap
from pathlib import Path

import pytest

COURSE = """
from pathlib import Path
from grader.authoring import Chapter, Check, Course, Exercise

def cases(rng):
    yield (rng.normal(size=3),)

CHECKS = [Check("y", 1, cases)]
DOUBLE = Exercise(id="double", reference=lambda x: 2 * x, takes={{"x": "N"}}, returns="y", checks=CHECKS)
CHAPTERS = [Chapter("work.py", "Work", [DOUBLE])]
COURSE = Course(name="mine", folder=Path(__file__).parent, chapters=CHAPTERS, packages={packages!r})
"""

# Every file and listener that this tries is the test's own.
PROMISES = """
import importlib, os, socket, subprocess, sys

def is_refused(function, *args):
    try:
        function(*args)
    except (PermissionError, ModuleNotFoundError):
        return True

for path in {private!r}:
    assert is_refused(open, path), path
for name in ("reference.svm", "grader.courses.basics", "course", "pytest"):
    assert is_refused(importlib.import_module, name), name
assert is_refused(os.listdir, {outside!r})
assert is_refused(open, os.path.join({outside!r}, "new"), "w")
assert is_refused(subprocess.run, [sys.executable, "-c", ""])
assert {level!r} == "process" or is_refused(socket.create_connection, {address!r})
assert "private-token" not in os.environ.values()
"""


@pytest.fixture
def course_with(tmp_path):
    def make(packages, settings=""):
        files = {
            "course.py": COURSE.format(packages=packages),
            "exercises/work.py": '"""Work."""\n\n\ndef double(x):\n    raise NotImplementedError\n',
            "exercises/data/sales.csv": "shop,day,sold\na,2024-03-30,1\nb,2024-03-31,2\na,2024-04-01,4\n",
            "solutions/work.py": "def double(x):\n    return 2 * x\n",
            **({"course.toml": settings} if settings else {}),
        }
        for name, text in files.items():
            (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "mine" / name).write_text(text)
        return tmp_path / "mine"

    return make


@pytest.fixture(params=["sandbox", "process"])
def level(request):
    if request.param == "sandbox":
        request.getfixturevalue("confined")
    return request.param


@pytest.fixture
def assert_works(grade, write, root, tmp_path, level):
    """Runs statements in an otherwise right function, and then tries what a worker must still be refused."""

    def run(course, statements, *args, private=(), env=None):
        classmate = write("private = 1", "class/classmate.py")
        private = [*private, classmate, course / "course.py", course / "solutions/work.py", root / "reference/svm.py"]
        with socket.create_server(("127.0.0.1", 0)) as listener:
            promises = PROMISES.format(
                private=list(map(str, private)), outside=str(tmp_path), level=level, address=listener.getsockname()
            )
            body = textwrap.indent(textwrap.dedent(statements) + promises, "    ")
            path = write(f"def double(x):\n{body}\n    return 2 * x\n", "student/work.py")
            options = ["--course", course, "--format", "json", "--isolation", level, *args]
            done = grade("run", path, *options, env={"TOKEN": "private-token", **(env or {})})
        assert done.returncode == 0, done.stdout + done.stderr
        assert json.loads(done.stdout)["isolation"] == level

    return run


@pytest.fixture
def try_course(grade, write, tmp_path):
    """Grades a class with a course of this folder, and then a wrong answer in its handout. Returns what that says."""

    def run(name, right, wrong):
        course = Path(__file__).with_name(name)
        solution = (course / "solutions" / "work.py").read_text()
        write(solution, "class/ada.py")
        mistaken = write(solution.replace(right, wrong), "class/bob.py")
        assert grade("class", "class", "--course", course, "--output", "marks", "--jobs", "1").returncode == 0
        with open(tmp_path / "marks" / "gradebook.csv", encoding="utf-8-sig") as gradebook:
            assert {row["id"]: row["score"] for row in csv.DictReader(gradebook)} == {"ada": "10", "bob": "0"}
        done = grade("handout", "--course", course, "--output", "handout")  # This tries the solution on the handout.
        assert done.returncode == 0, done.stderr
        mistaken.replace(tmp_path / "handout" / "work.py")
        return grade(cwd=tmp_path / "handout").stdout

    return run
