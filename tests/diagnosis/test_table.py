import graphlib

from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.diagnosis.findings import Finding
from grader.diagnosis.table import DETECTORS, Row, run
from grader.pipeline import Grader
from grader.submissions.reading import read


def test_a_detector_that_gives_way_is_not_run_and_stands_in_nobodys_way():
    ran = []

    def detector(name, finds=True):
        def detect(evidence):
            ran.append(name)
            return [Finding(clue=name)] if finds else []

        return detect

    a, b, c, silent = detector("a"), detector("b"), detector("c"), detector("silent", finds=False)
    rows = [Row(a, unless=[b]), Row(b, unless=[c]), Row(c, unless=[silent]), Row(silent)]
    assert [finding.clue for finding in run(rows, None)] == ["a", "c"]
    assert sorted(ran) == ["a", "c", "silent"]


def test_each_detector_has_one_row_and_none_gives_way_in_a_circle():
    assert len(list(graphlib.TopologicalSorter(dict(DETECTORS)).static_order())) == len(DETECTORS)


def test_right_code_does_not_import_the_table(grade, write):
    code = "def gd_step(W, dW, lr):\n    print(lr)\n    return W - lr * dW"
    done = grade("run", write(code), "--only", "gd_step", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "grader.diagnosis.diagnose" in imported
    assert not imported & {"grader.diagnosis.table", "grader.diagnosis.shrink", "grader.mutations"}


def test_a_detector_that_fails_costs_neither_the_mark_nor_the_findings_before_it(sandbox, write, monkeypatch):
    def broken(evidence):
        raise ValueError("a hidden input")

    monkeypatch.delenv("GRADLINGS_DEBUG", raising=False)
    monkeypatch.setattr("grader.diagnosis.table.DETECTORS", [*DETECTORS, Row(broken)])
    course, files = load_course("basics"), read(write("def gd_step(W, dW, lr): return W + lr * dW"))
    (result,) = Grader(course, sandbox).grade(files, select(course, "gd_step"), "").exercises
    assert (result.status, [mistake.id for mistake in result.mistakes]) == ("failed", ["gd_uphill"])
    assert [note.id for note in result.notes] == ["no_explanation"]
    assert "hidden input" not in result.notes[0].message
