"""Every row of the table of formats works, and costs no other format anything."""

import json
import re

import pytest

from grader.errors import GraderFault
from grader.records import CheckResult, ExerciseResult, Report, WrittenAnswer
from grader.reports.formats import FORMATS
from grader.reports.writer import ReportWriter


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_reports_a_result_and_a_fault(name, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    checks = [CheckResult("value", 0, 10)]
    result = ExerciseResult("gd_step", "a.py", "a.py", "failed", 10, checks, "It goes uphill.", fingerprint="1")
    report, row, path = Report("basics", "a.py", "sandbox", [result]), FORMATS[name], tmp_path / "report"
    writer = ReportWriter(name, path, force=False)
    writer.send(report)
    assert "It goes uphill." in path.read_text("utf-8")
    assert writer.exit_code(report) == (0 if row.is_platform else 1)
    assert len(list(tmp_path.glob("[!.]*"))) == (2 if row.write_extras else 1)

    with pytest.raises(GraderFault), writer.reporting_faults():
        raise GraderFault("The disk is full.")
    if row.render_fault:
        assert "The disk is full." in path.read_text("utf-8")
    else:
        assert path.exists() != row.is_platform


@pytest.mark.parametrize("name", FORMATS)
def test_an_answer_that_awaits_a_person_is_neither_a_failure_nor_a_zero(name, tmp_path):
    right = ExerciseResult("mean", "a.py", "a.py", "passed", 2, [CheckResult("value", 2, 2)], fingerprint="1")
    written = ExerciseResult("why", "a.py", "a.py", "needs_marking", 3, written=WrittenAnswer("Why?"))
    report, writer = Report("hw", "a.py", "sandbox", [right, written]), ReportWriter(name, tmp_path / "out", False)
    writer.send(report)
    text = (tmp_path / "out").read_text("utf-8")
    assert writer.exit_code(report) == 0
    assert re.search("needs.marking|still to be marked by hand: 3", text)
    assert not re.search('::error|<failure|"failed"|"passed": false|class="bad"', text)
    if FORMATS[name].is_platform:
        document = json.loads(text)
        maxima = [value for test in document["tests"] for key, value in test.items() if key.startswith("max")]
        assert maxima == [2, 0] and document["score"] == (1 if name == "prairielearn" else 2)


@pytest.mark.parametrize(("name", "needed"), [("json", set()), ("text", {"rich"})])
def test_a_run_imports_only_what_its_format_needs(grade, write, name, needed):
    path = write("def gd_step(W, dW, lr):\n    return W - lr * dW\n")
    done = grade("run", path, "--only", "gd_step", "--format", name, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.M))
    slow = {"numpy", "rich", "jinja2", "msgspec", "pkgutil", "sqlite3", "wheel", "yaml", "zipfile"}
    assert imported & slow == {"numpy", *needed} and "grader.submissions.repair" not in done.stderr
