"""Each platform's generated script, run against that platform's layout in a temporary root."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the platforms are Linux")
SETTINGS = 'base = "basics"\nexercises = ["gd_step", "squared_hinge"]'


@pytest.fixture
def export(grade, course, answer, tmp_path):
    """Exports to one folder under the root, and hands in half of the work at another."""

    def run(platform, target, submission, *args):
        assert grade("export", platform, "--course", course(SETTINGS), "--output", target, *args).returncode == 0
        shutil.rmtree(tmp_path / "mine")
        (tmp_path / submission).mkdir(parents=True, exist_ok=True)
        (tmp_path / submission / "hinge.py").write_text(answer)
        for module in ("venv", "pip"):  # which a careless script would import from the checkout
            (tmp_path / submission / f"{module}.py").write_text("raise SystemExit(9)")
        return tmp_path / target

    return run


@pytest.fixture
def environment(quick_install):
    return {**quick_install, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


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
    subprocess.run([sys.executable, script], cwd=tmp_path / "checkout", env={**environment, "OWNER": "ada"}, check=True)
    result = json.loads((tmp_path / "checkout" / "result.json").read_text())
    assert (result["score"], result["max-score"], result["owner"]) == (10, 20, "ada")
    assert not (tmp_path / "elsewhere").exists()


def test_prairielearn(export, tmp_path, environment):
    question = export("prairielearn", "question", "grade/student")
    options = json.loads((question / "info.json").read_text())["externalGradingOptions"]
    assert options["timeout"] <= 600
    assert 'file-names="optimization.py, hinge.py"' in (question / "question.html").read_text()
    shutil.copytree(question / "tests", tmp_path / "grade" / "tests")
    subprocess.run(options["entrypoint"].replace("/grade", f"{tmp_path}/grade").split(), env=environment, check=True)
    assert json.loads((tmp_path / "grade" / "results" / "results.json").read_text())["score"] == 0.5


def test_an_export_pins_the_edition_and_overwrites_no_work(grade, tmp_path):
    grade("export", "gitlab", "--course", "cs231n", "--output", ".")
    assert "--edition 2024" in (tmp_path / ".gitlab-ci.yml").read_text()
    (tmp_path / ".gitlab-ci.yml").write_text("mine")
    assert grade("export", "gitlab", "--output", ".").returncode == 2
    assert (tmp_path / ".gitlab-ci.yml").read_text() == "mine"
