import json

import pytest

STEP = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
MIXED = 'base = "basics"\nexercises = ["gd_step", "svm_loss", "squared_hinge"]\n'


def test_the_scaffold_passes_its_audit_and_is_never_overwritten(grade):
    assert grade("new-course", "mine").returncode == 0
    assert grade("audit", "--course", "mine", "--seeds", "30").returncode == 0
    assert grade("new-course", "mine").returncode == 2


def test_picking_and_points(grade, course, write, answer, tmp_path):
    folder = course(MIXED + "[points]\ngd_step = 2.5\nsquared_hinge = 1")
    path = write(answer.replace("    rows = ", "    scores += 1\n    rows = ") + STEP)
    report = json.loads(grade("run", path, "--course", folder, "--format", "json").stdout)
    marks = {result["id"]: (result["score"], result["max_score"]) for result in report["exercises"]}
    assert marks == {"gd_step": (2.5, 2.5), "svm_loss": (0, 10), "squared_hinge": (0.9, 1)}
    assert (report["score"], report["max_score"]) == (3.4, 13.5)
    whole_numbers = json.loads(grade("run", path, "--course", folder, "--format", "classroom50").stdout)
    assert (whole_numbers["score"], whole_numbers["max-score"]) == (340, 1350)

    grade("init", "work", "--course", folder)
    assert [line for line in (tmp_path / "work" / "svm.py").read_text().split("\n") if line.startswith("def ")] == [
        "def svm_loss(W, X, y, reg):"
    ]
    assert grade("audit", "--course", folder, "--seeds", "1", "--mutants", "0").returncode == 0


def test_limits_and_packages(results, course, write):
    folder = course(MIXED + 'timeout = 0.5\nmemory_mb = 100\npackages = ["jinja2"]')
    code = "def svm_loss(*args):\n    while True: pass\ndef squared_hinge(*args):\n    np.ones(2**25)\n"
    found = results(
        write(f"import jinja2\n{code}{STEP.replace('return', 'jinja2.Template; return')}"),
        "gd_step,svm_loss,squared_hinge",
        "--course",
        folder,
    )
    assert found["gd_step"]["status"] == "passed"  # with markupsafe, which jinja2 needs
    assert "after 0.5 s" in found["svm_loss"]["summary"]
    assert "100 MB" in found["squared_hinge"]["summary"]
    banned = results(
        write("from scipy import special\n" + STEP.replace("return", "special; return")), "gd_step", "--course", folder
    )
    assert "ModuleNotFoundError" in banned["gd_step"]["summary"]


@pytest.mark.parametrize(
    ("level", "shown"),
    [("full", "checks mistakes example"), ("mistakes", "checks mistakes"), ("checks", "checks"), ("score", "")],
)
def test_feedback(results, course, write, answer, level, shown):
    path = write(answer.replace("margins**2", "margins"))
    result = results(path, "squared_hinge", "--course", course(f'feedback = "{level}"'))["squared_hinge"]
    assert [key for key in ("checks", "mistakes", "example") if result[key]] == shown.split()
    assert (result["status"], result["score"]) == ("failed", 0)


def test_the_class_report_has_the_mistakes_that_students_are_not_shown(grade, course, write, answer, tmp_path):
    write(answer.replace("margins**2", "margins"), "class/ada.py")
    grade("class", "class", "--output", "out", "--course", course('feedback = "score"'))
    assert "hinge_not_squared" in (tmp_path / "out" / "class.html").read_text("utf-8")
    assert "hinge_not_squared" not in (tmp_path / "out" / "reports" / "ada.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("timout = 3", "“timout”"),
        ('timeout = "3"', "timeout should"),
        ("timeout = nan", "timeout: give a number"),
        ('exercises = ["squared_hing"]', "exercises: .* Did you mean squared_hinge"),
        ("[points]\nsvm_loss = 1", "points.svm_loss"),
        ("[points]\nsquared_hinge = -1", "points.squared_hinge"),
        ('feedback = "ful"', "feedback: .* Did you mean full"),
        ('base = "cs213n"', "base: "),
        ('packages = ["reference"]', "packages: reference holds"),
        ('packages = ["scikit-lean"]', "course.toml, packages: scikit-lean is not installed"),
        ("format = 2", "newer gradlings"),
        ("timeout =", "not valid TOML"),
    ],
)
def test_an_error_names_its_key(course, settings, words):
    from grader.catalog.loading import load_course
    from grader.errors import InputError

    with pytest.raises(InputError, match=words):
        load_course(str(course(settings)))


def test_a_workspace_cannot_bring_its_own_course_code(grade, write, tmp_path):
    write(f"open({str(tmp_path / 'ran')!r}, 'w')", "work/x/course.py")
    (tmp_path / "work" / ".gradlings").mkdir()
    (tmp_path / "work" / ".gradlings" / "workspace.json").write_text('{"format": 1, "course": "./x"}')
    assert grade(cwd=tmp_path / "work").returncode == 2
    assert not (tmp_path / "ran").exists()
