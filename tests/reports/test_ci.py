import json
import re
from xml.etree import ElementTree

import pytest

from grader.courses.basics import COURSE

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
HOSTILE = """
def l1_distances(A, B):
    print("\\n::error::forged\\n  ::stop-commands::x\\n##[error]old\\x1b[31m\\0\\uffff ```")
    raise ValueError("a\\r\\n::add-mask::%0A ]]> <b>")
"""
ONLY = ("--only", "gd_step,l1_distances,svm_loss")


@pytest.fixture
def mixed(write):
    return write(HOSTILE + RIGHT, "work/a,b.py").parent


@pytest.fixture
def faulty(grade, tmp_path):
    """A course whose reference raises."""
    grade("new-course", "faulty")
    code = tmp_path / "faulty" / "course.py"
    code.write_text(code.read_text().replace("return combine(", "return 1 / 0 * combine("))
    return "faulty/solutions", "--course", "faulty"


def test_junit(grade, mixed):
    done = grade("run", mixed, *ONLY, "--format", "junit")
    suite = ElementTree.fromstring(done.stdout).find("testsuite")
    assert done.returncode == 1
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["3", "1", "1", "0"]
    cases = {case.get("name"): case for case in suite.iter("testcase")}
    assert len(cases["gd_step"]) == 0
    assert cases["svm_loss"][0].get("type") == "missing"
    assert "ValueError" in cases["l1_distances"][0].get("message")
    assert "]]> <b>" in cases["l1_distances"][0].text


def test_github(grade, mixed, tmp_path):
    summary = tmp_path / "summary.md"
    done = grade(
        "run", "work", *ONLY, "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": ""}
    )
    lines = (done.stdout + done.stderr).splitlines()
    assert [re.match(r"::(\w+)", line)[1] for line in lines] == ["error", "warning", "notice"]
    assert lines[0].startswith("::error file=work/a%2Cb.py,line=4,title=l1_distances%3A error::a,b.py:4 ")
    assert "##[" not in done.stdout
    assert "%250A" in lines[0]
    assert "| `gd_step` | passed | 10/10 |" in summary.read_text("utf-8")
    assert "````text" in summary.read_text("utf-8")


def test_platforms_get_the_mark_and_exit_code_0(grade, mixed):
    def result(format):
        done = grade("run", mixed, *ONLY, "--format", format, env={"OWNER": "ada", "COMMIT_URL": "c", "REVIEW_URL": ""})
        assert done.returncode == 0
        return json.loads(done.stdout)

    gradescope, classroom, prairie = map(result, ("gradescope", "classroom50", "prairielearn"))
    assert (gradescope["score"], gradescope["output_format"]) == (10, "text")
    assert [test["status"] for test in gradescope["tests"]] == ["failed", "passed", "failed"]
    assert [classroom[key] for key in ("score", "max-score", "owner", "review")] == [10, 30, "ada", "c"]
    assert len(classroom) == 13
    assert (prairie["gradable"], prairie["score"]) == (True, pytest.approx(1 / 3))
    assert [(test["points"], test["max_points"]) for test in prairie["tests"]] == [(0, 10), (10, 10), (0, 10)]


def test_one_file_still_counts_what_is_missing(grade, write):
    assert len(json.loads(grade("run", write(RIGHT), "--format", "gradescope").stdout)["tests"]) == len(COURSE.ids)


def test_an_unreadable_submission_is_the_students_to_mend(grade, tmp_path):
    (tmp_path / "work.zip").write_text("not a zip")
    gradescope = json.loads(grade("run", "work.zip", *ONLY, "--format", "gradescope").stdout)
    assert (gradescope["score"], "damaged" in gradescope["output"]) == (0, True)
    prairie = json.loads(grade("run", "work.zip", *ONLY, "--format", "prairielearn").stdout)
    assert (prairie["gradable"], "damaged" in prairie["format_errors"][0]) == (False, True)


@pytest.mark.parametrize("format", ["gradescope", "classroom50"])
def test_a_fault_leaves_no_result(grade, faulty, tmp_path, format):
    (tmp_path / "result.json").write_text('{"score": 10}')
    assert grade("run", *faulty, "--format", format, "--output", "result.json").returncode == 3
    assert not (tmp_path / "result.json").exists()


@pytest.mark.parametrize(
    ("format", "words"),
    [("prairielearn", '"gradable": false'), ("junit", '<error type="grader_error"'), ("github", "The grader failed")],
)
def test_a_fault_is_the_platforms_own_error(grade, faulty, format, words):
    done = grade("run", *faulty, "--format", format, "--fail-under", "0")
    assert (done.returncode, words in done.stdout, '"score"' in done.stdout) == (3, True, False)


@pytest.mark.parametrize(("percent", "exit_code"), [("50", 0), ("50.1", 1), ("101", 2)])
def test_fail_under(grade, write, percent, exit_code):
    assert grade("run", write(RIGHT), "--only", "gd_step,svm_loss", "--fail-under", percent).returncode == exit_code


def test_prairielearn_gets_a_result_when_the_course_is_missing(grade, mixed, tmp_path):
    grade("run", mixed, "--course", "gone", "--format", "prairielearn", "--output", "results.json")
    result = json.loads((tmp_path / "results.json").read_text())
    assert (result["gradable"], "no course gone" in result["format_errors"][0]) == (False, True)


def test_classroom50_shows_the_feedback(grade, mixed, tmp_path):
    grade("run", mixed, *ONLY, "--format", "classroom50", "--output", "out/result.json")
    assert re.search(
        r"### `l1_distances`\n\n````text\na,b.py:4 .*\n.*\nValueError",
        (tmp_path / "out" / "release-body.md").read_text("utf-8"),
    )
