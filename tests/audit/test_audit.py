import json
import re

import pytest


@pytest.mark.parametrize("course", ["basics", "arrays", "cs231n"])
@pytest.mark.slow
def test_the_built_in_courses_pass(grade, course):
    done = grade("audit", "--course", course, "--quick", "--mutants", "4")
    assert done.returncode == 0, done.stdout
    assert course == "cs231n" or "Shortcuts" not in done.stdout


@pytest.fixture
def course(root, tmp_path):
    """The example of docs/authoring.md, with edits."""

    def make(*edits):
        blocks = re.findall(r"```python\n# (\S+)\n(.*?)```", (root / "docs" / "authoring.md").read_text(), re.S)
        assert all(any(old in code for _name, code in blocks) for old, _new in edits)
        for name, code in blocks:
            for old, new in edits:
                code = code.replace(old, new)
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(code)
        return tmp_path / "mine"

    return make


def audited(grade, folder):
    done = grade("audit", "--course", folder, "--seeds", "20", "--format", "json")
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["passed"] else 1)
    return report, {claim["id"]: claim["complaints"][0]["message"] for claim in report["claims"] if claim["complaints"]}


def test_the_example_in_the_docs_passes_and_diagnoses(grade, course, results, write):
    folder = course()
    report, complaints = audited(grade, folder)
    assert (report["passed"], complaints) == (True, {})
    assert report["mutants"]["caught"] > 20
    answer = (folder / "solutions" / "hinge.py").read_text().replace("margins**2", "margins")
    result = results(write(answer), "squared_hinge", "--course", folder)["squared_hinge"]
    assert result["mistakes"][0]["id"] == "hinge_not_squared"


@pytest.mark.parametrize(
    ("edit", "claim", "words"),
    [
        (("raise NotImplementedError", "return scores * 2"), "stubs", "not as todo"),
        (("margins[rows, y] = 0", "pass"), "solutions", "fails with --seed"),
        (('{"power": 1}', '{"power": 2}'), "mistakes", "not caught"),
        (('{"delta": 0}', '{"power": 1}'), "mistakes", "is named as hinge_not_squared"),
        (("yield 2 *", "yield 1 / 0 *"), "declarations", "course.py:15: ZeroDivisionError"),
        (('{"power": 1}', '{"powr": 1}'), "declarations", "sets powr"),
        (('"scores": "N C", "y": "N < C"', '"y": "N < C", "scores": "N C"'), "declarations", "order"),
        (('"N C"', '"(N, C)"'), "declarations", "axes of scores"),
        (("yield 2 *", "return 2 *"), "declarations", "yielded as a tuple"),
    ],
)
@pytest.mark.slow
def test_a_faulty_course_fails(grade, course, edit, claim, words):
    report, complaints = audited(grade, course(edit))
    assert not report["passed"]
    assert words in complaints[claim]


def test_weak_cases_leave_survivors(grade, course):
    report, _complaints = audited(grade, course(("rng.normal(size=(N, C))", "rng.uniform(0.3, 0.5, size=(N, C))")))
    assert not report["passed"]
    assert any("scores" in survivor["differs_on"] for survivor in report["mutants"]["survivors"])


def test_shortcuts_are_listed_until_the_extreme_check_of_the_docs_is_added(grade, course, root):
    report, _complaints = audited(grade, course())
    inputs = {gap["differs_on"] for gap in report["mutants"]["gaps"]}
    assert report["passed"] and {"a long axis N", "huge numbers in scores"} <= inputs
    example = re.search(r"## Extreme cases.*?```python\n(.*?)```", (root / "docs" / "authoring.md").read_text(), re.S)
    folder = course(("SQUARED_HINGE = ", example[1] + "SQUARED_HINGE = "), ("KeepsArguments(1)]", "EXTREMES]"))
    report, complaints = audited(grade, folder)
    assert (complaints, report["mutants"]["gaps"]) == ({}, [])


def test_right_answers_are_tried_on_the_probes(grade, course):
    probing = ("KeepsArguments(1)]", 'Check("extremes", 1, batches, extreme=True, probes_up_to=2000)]')
    assert audited(grade, course(probing))[1] == {}
    two_classes_or_more = ("margins[rows, y] = 0", "margins[rows, y] = 0 * margins[0, 1]")
    assert "fails on a probe" in audited(grade, course(probing, two_classes_or_more))[1]["solutions"]


def test_a_course_file_that_exits_is_bad_input(grade, course):
    done = grade("list", "--course", course(("COURSE = Course(", "raise SystemExit(0)\nCOURSE = Course(")))
    assert (done.returncode, "SystemExit" in done.stderr) == (2, True)


def test_an_error_in_a_course_file_gives_its_line(grade, course):
    done = grade("list", "--course", course(("COURSE = Course(", "COURSE = Corse(")))
    assert done.returncode == 2
    assert re.search(r"course.py:\d+: NameError", done.stderr)
