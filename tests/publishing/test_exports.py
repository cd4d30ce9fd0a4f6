"""Each platform's generated script, run against that platform's layout in a temporary root."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the platforms are Linux")
SETTINGS = 'base = "basics"\nexercises = ["gd_step", "squared_hinge"]'
BORROW_PIP = """
import pathlib, venv

def create(builder, folder, real=venv.EnvBuilder.create):
    builder.with_pip = False
    real(builder, folder)
    pip = pathlib.Path(folder, "bin", "pip")
    pip.write_text('''#!/bin/sh\\nexec "$(dirname "$0")/python" {pip!r} "$@"''')
    pip.chmod(0o755)

venv.EnvBuilder.create = create
"""


@pytest.fixture
def export(grade, with_given_files, tmp_path, assert_no_secret):
    """Exports to one folder under the root, and hands in half of the work, without the given files, at another."""

    def run(platform, target, submission, *args):
        folder = with_given_files(SETTINGS)
        done = grade("export", platform, "--course", folder, "--output", target, *args)
        assert done.returncode == 0, done.stderr
        if platform in ("github", "gitlab", "classroom50"):  # Students can read these.
            assert_no_secret(tmp_path / target)
        answer = (folder / "solutions" / "hinge.py").read_text().replace("# TOP-SECRET\n", "")
        shutil.rmtree(tmp_path / "mine")
        (tmp_path / submission).mkdir(parents=True, exist_ok=True)
        (tmp_path / submission / "hinge.py").write_text(answer)
        for module in ("venv", "pip"):  # which a careless script would import from the checkout
            (tmp_path / submission / f"{module}.py").write_text("raise SystemExit(9)")
        return tmp_path / target

    return run


@pytest.fixture(scope="module")
def platform_python(tmp_path_factory):
    """Gives the folder of a Python whose new environments borrow the tests' pip, which takes seconds to install."""
    home = tmp_path_factory.mktemp("python")
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrow_pip.py").write_text(BORROW_PIP.format(pip=str(Path(sysconfig.get_path("purelib"), "pip"))))
    (packages / "borrow_pip.pth").write_text("import borrow_pip")
    return home / "bin"


@pytest.fixture
def environment(quick_install, platform_python):
    return {**quick_install, "PATH": f"{platform_python}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.slow
def test_gradescope_on_python_3_10(export, tmp_path, program):
    # What is on PATH may be a stand-in that picks the version by its own name.
    python = subprocess.check_output([program("python3.10"), "-c", "import sys; print(sys.executable)"], text=True)
    archive = export("gradescope", "set-up", "autograder/submission") / "autograder.zip"
    root, tools = tmp_path / "autograder", tmp_path / "tools"
    subprocess.run([program("unzip"), "-q", archive, "-d", root / "source"], check=True)
    shutil.copy(root / "source" / "run_autograder", root)
    tools.mkdir()
    (tools / "python3").symlink_to(Path(python.strip()).resolve())
    environment = {
        **os.environ,
        "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
        "PIP_COMPILE": "0",
        "LANGUAGE": "en",
    }
    subprocess.run([root / "source" / "setup.sh"], env=environment, check=True)
    assert (root / "source" / "venv" / "lib" / "python3.10").is_dir()
    for isolation in ("sandbox", "process"):
        subprocess.run([root / "run_autograder"], env={**environment, "GRADLINGS_ISOLATION": isolation}, check=True)
        result = json.loads((root / "results" / "results.json").read_text())
        assert [test["score"] for test in result["tests"]] == [0, 10]
    assert "without a sandbox" in result["output"]
    assert not list((root / "source" / "course").rglob("solutions"))


def test_github(export, tmp_path, environment, program):
    repository = export("github", "repository", "repository", "--fail-under", "50")
    workflow = repository / ".github" / "workflows" / "grade.yml"
    subprocess.run([program("actionlint"), workflow], check=True)
    assert re.findall(r"uses: (.*)", workflow.read_text()) == ["actions/checkout@v7", "actions/setup-python@v7"]
    assert not list(repository.rglob("course.py"))
    environment |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    for step in yaml.safe_load(workflow.read_text())["jobs"]["grade"]["steps"]:
        subprocess.run(["bash", "-ec", step.get("run", "")], cwd=repository, env=environment, check=True)
    assert "10/20 points" in (tmp_path / "summary.md").read_text()


def test_gitlab(export, environment):
    repository = export("gitlab", "repository", "repository")
    job = yaml.safe_load((repository / ".gitlab-ci.yml").read_text())["grade"]
    assert subprocess.run(["bash", "-ec", "\n".join(job["script"])], cwd=repository, env=environment).returncode == 1
    suite = ElementTree.parse(repository / job["artifacts"]["reports"]["junit"]).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")


def test_classroom50(export, tmp_path, environment):
    script = export("classroom50", "ml101/autograders/hinge", "checkout") / "autograder.py"
    (tmp_path / "checkout" / "result.json").symlink_to(tmp_path / "elsewhere")
    subprocess.run(["python", script], cwd=tmp_path / "checkout", env={**environment, "OWNER": "ada"}, check=True)
    result = json.loads((tmp_path / "checkout" / "result.json").read_text())
    assert (result["score"], result["max-score"], result["owner"]) == (10, 20, "ada")
    assert not (tmp_path / "elsewhere").exists()
    assert "| `squared_hinge` | passed | 10/10 |" in (tmp_path / "checkout" / "release-body.md").read_text()


def test_prairielearn(export, tmp_path, environment):
    question = export("prairielearn", "question", "grade/student")
    options = json.loads((question / "info.json").read_text())["externalGradingOptions"]
    assert options["timeout"] <= 600
    assert '<pl-file-upload optional-file-names="optimization.py, hinge.py"' in (question / "question.html").read_text()
    shutil.copytree(question / "tests", tmp_path / "grade" / "tests")

    def result():
        command = options["entrypoint"].replace("/grade", f"{tmp_path}/grade").split()
        subprocess.run(command, env=environment, check=True)
        return json.loads((tmp_path / "grade" / "results" / "results.json").read_text())

    assert result()["score"] == 0.5
    next((tmp_path / "grade" / "tests").glob("*.whl")).unlink()
    assert result() == {
        "gradable": False,
        "format_errors": ["The grader could not run. That is no fault of this code."],
    }


def test_an_export_overwrites_no_work(grade, tmp_path):
    (tmp_path / ".gitlab-ci.yml").write_text("mine")
    assert grade("export", "gitlab", "--output", ".").returncode == 2
    assert (tmp_path / ".gitlab-ci.yml").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "year"),
    [
        ([], None),
        (["--only", "softmax.py"], None),
        (["--only", "k_nearest_neighbor.py"], "2026"),
        (["--only", "linear_svm.py,softmax.py"], "2024"),
        (["--edition", "2025"], "2025"),
    ],
)
def test_the_edition_follows_from_the_exercises_or_is_asked_for(grade, tmp_path, words, year):
    done = grade("export", "gitlab", "--course", "cs231n", "--output", ".", *words)
    if year:
        assert f"It grades the {year} edition." in done.stdout
        assert f"--edition {year}" in (tmp_path / ".gitlab-ci.yml").read_text()
    else:
        assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
        assert "(2015–2024, 2025–2026). Give yours with --edition" in done.stderr


def test_a_borrowed_course_keeps_its_edition_when_frozen(grade, course, tmp_path):
    grade("export", "github", "--course", course('base = "cs231n"'), "--edition", "2026")
    frozen = tmp_path / "github" / ".github" / "gradlings" / "course"
    done = grade("run", "mine/solutions", "--course", frozen, "--edition", "2026", "--format", "json")
    ids = [result["id"] for result in json.loads(done.stdout)["exercises"]]
    assert ("squared_hinge" in ids, "svm_loss_naive" in ids) == (True, False)


def test_gradescope_hides_the_chosen_results_and_the_total(grade, write, tmp_path):
    done = grade("export", "gradescope", "--only", "gd_step,svm.py", "--hide-until-due", "optimization.py")
    assert "no result of: gd_step\n" in done.stdout
    with zipfile.ZipFile(tmp_path / "gradescope" / "autograder.zip") as archive:
        assert b" --hide-until-due gd_step " in archive.read("run_autograder")
    flags = "--only", "gd_step,svm_loss", "--hide-until-due", "gd_step", "--format", "gradescope"
    result = json.loads(grade("run", write("def gd_step(W, dW, lr):\n    return W - lr * dW\n"), *flags).stdout)
    shown = {test["name"]: test["visibility"] for test in result["tests"]}
    assert shown == {"gd_step": "after_due_date", "svm_loss": "visible"}
    assert result["score"] == 10 and "10/20" not in result["output"] and "passed" not in result["output"]


def test_the_timeout_is_never_cut(grade, course, tmp_path):
    (tmp_path / "long.toml").write_text('exercises = ["gd_step", "bias_trick"]\ntimeout = 180')
    said = {name: grade("export", name, "--course", "long.toml").stdout for name in ("gradescope", "prairielearn")}
    grade("export", "github", "--course", "long.toml")
    with zipfile.ZipFile(tmp_path / "gradescope" / "autograder.zip") as archive:
        assert b"--timeout 180 " in archive.read("run_autograder")
    assert "timeout to 13 minutes" in said["gradescope"]
    assert "--timeout 180 " in (tmp_path / "prairielearn" / "tests" / "grade.sh").read_text()
    assert json.loads((tmp_path / "prairielearn" / "info.json").read_text())["externalGradingOptions"]["timeout"] == 600
    assert "timeout-minutes: 15" in (tmp_path / "github" / ".github" / "workflows" / "grade.yml").read_text()


def test_an_export_carries_what_the_course_uses_and_nothing_else(grade, course, answer, write, tmp_path):
    imports = """import sys
sys.path.insert(0, str(Path(__file__).parents[1] / "shared"))
import common, yaml
from library.maths import ONE
from ref.power import POWER
import numpy as np

from grader"""
    folder = course(None, [("import numpy as np\n\nfrom grader", imports), ("power=2", "power=POWER * ONE")])
    for name in ("mine/ada.py", "mine/data/roster.csv", "mine/marks/gradebook.csv", "shared/common.py"):
        write("", name)
    write("POWER = 2", "mine/ref/power.py")
    write("ONE = 1", "path/library/maths.py")
    done = grade("export", "prairielearn", "--course", folder, env={"PYTHONPATH": str(tmp_path / "path")})
    assert "left out: ada.py, data/roster.csv, marks/gradebook.csv" in done.stderr
    tests = tmp_path / "prairielearn" / "tests"
    carried = {path.relative_to(tests / "course").as_posix() for path in tests.glob("course/**/*.*")}
    own = ("course.py", "exercises/hinge.py", "gradlings-given.json", "library/maths.py", "ref/power.py")
    assert carried == {"shared/common.py", *(f"mine/{name}" for name in own)}
    assert re.search(r" pyyaml\n.*--course tests/course/mine ", (tests / "grade.sh").read_text(), re.S)
    for name in ("mine", "shared", "path"):
        shutil.rmtree(tmp_path / name)
    assert grade("run", write(answer), "--course", tests / "course" / "mine").returncode == 0


@pytest.mark.parametrize(
    ("path", "words"), [("'mine/power.txt'", "power.txt not found"), ("{absolute!r}", "which will not be there")]
)
def test_a_course_that_works_only_where_it_lies_is_refused(grade, course, tmp_path, path, words):
    path = path.format(absolute=str(tmp_path / "mine" / "power.txt"))
    folder = course(None, [("power=2", f"power=np.loadtxt({path})")])
    (folder / "power.txt").write_text("2")
    done = grade("export", "gradescope", "--course", folder)
    assert (done.returncode, words in done.stderr, (tmp_path / "gradescope").exists()) == (2, True, False)
