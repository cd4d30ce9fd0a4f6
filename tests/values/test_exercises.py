"""Every kind of value works wherever a course is used."""

import json
import shutil
import subprocess
import sys

import pytest

from grader.catalog.loading import load_course
from grader.errors import InputError

SLIPS = [
    ("text.lower()", "text"),
    ('"-".join(words)', '"-".join(words)[:2000] + "\\x1b<b>" * (len(words) > 600)'),
    (".sum(min_count=1)", ".mean()"),
    ("1.0005", "1.005"),
    ("errors = 2 *", "errors = 1 *"),
    ("w += velocity", "w = w + velocity"),
    ("(Z - self.mean) / self.std", "Z - self.mean / self.std"),
    ("twice * dout", "twice + dout"),
]
SCORES = [0, 0, 0, 0, 0, 5, 7, 0]


def edited(course, edits):
    code = (course / "solutions" / "work.py").read_text()
    for old, new in edits:
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return code


def by_id(done):
    results = {result["id"]: result for result in json.loads(done.stdout)["exercises"]}
    assert not [note for result in results.values() for note in result["notes"] if note["id"] == "no_explanation"]
    return results


def assert_explained(results):
    assert [result["score"] for result in results.values()] == SCORES
    named = [[mistake["id"] for mistake in results[id]["mistakes"]] for id in ("count_words", "gradients", "momentum")]
    assert named == [["case_kept"], ["factor_left_out"], ["not_in_place"]]
    remarks = {id: result["example"]["remark"] for id, result in results.items()}
    assert remarks["count_words"].startswith('counts["')
    assert remarks["describe"].startswith('facts["text"][1970:] is ')
    assert remarks["totals"].startswith('sums["sold"][')
    assert remarks["gradients"].startswith('grads["W"][0, 0] is ')
    assert [call.split("  ")[0] for call in results["Scaler"]["example"]["calls"]] == [".fit(X)", ".transform(Z)"]
    assert "twice + dout" in results["square_backward"]["suspects"][0]["code"]


def test_the_course_passes_its_audit(grade, course):
    done = grade("audit", "--course", course, "--seeds", "2", "--mutants", "3")
    assert done.returncode == 0, done.stdout


def test_wrong_answers_are_explained_on_small_examples(grade, course, tmp_path):
    (tmp_path / "work.py").write_text(edited(course, SLIPS))
    results = by_id(grade("run", "work.py", "--course", course, "--format", "json"))
    assert_explained(results)
    assert len(results["count_words"]["example"]["arguments"]["text"]) == len("'A'")
    assert len(results["gradients"]["example"]["expected"]) == 1


def test_a_handout_does_the_same_without_the_course(grade, course, tmp_path):
    done = grade("handout", "--course", course, "--output", "handout")
    assert done.returncode == 0, done.stderr
    wrong = edited(course, SLIPS)
    shutil.rmtree(course)
    stored = next((tmp_path / "handout").rglob("practice.json")).read_text()
    assert not [secret for secret in ("TOP-SECRET", "f(x + h)", "hidden", "2 * cache") if secret in stored]
    (tmp_path / "handout" / "work.py").write_text(wrong)
    assert_explained(by_id(grade("--format", "json", cwd=tmp_path / "handout")))


def test_a_class_s_reports_keep_text_as_text(grade, course, tmp_path):
    for name, edits in (("ada", []), ("bo", SLIPS)):
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "work.py").write_text(edited(course, edits))
    done = grade(
        "class", "class", "--course", course, "--output", "out", "--only", "describe,Scaler", "--no-find-lines"
    )
    assert done.returncode == 0, done.stderr
    page = next(path for path in (tmp_path / "out").rglob("bo*.html")).read_text(encoding="utf-8")
    assert (".transform(Z)" in page, "\\x1b&lt;b&gt;" in page, "\x1b" in page) == (True, True, False)


def test_a_method_that_is_not_written_costs_only_its_own_points(course):
    code = edited(course, [("return (Z - self.mean) / self.std", "raise NotImplementedError")])
    (course.parent / "work.py").write_text(f"{code}\nimport grader\ngrader.check(Scaler, course='mine')\n")
    said = subprocess.check_output([sys.executable, "work.py"], cwd=course.parent, text=True)
    assert ("7/10" in said, "not written yet" in said) == (True, True)


COURSE = """
import collections, contextlib, functools, os.path, re, xml.dom.minidom
from functools import partial
from math import sqrt
from pathlib import Path
import numpy as np
import beside
from grader.authoring import *

def reference(x):
    return 2 * x

def cases(rng):
    yield (rng.normal(size=3),)

{code}

FIELDS = dict(id="double", reference=reference, takes=dict(x="N"), checks=[Check("y", 10, cases)]) | dict({fields})
CHAPTERS = [Chapter("work.py", "Work", [Exercise(**FIELDS)])]
COURSE = Course(name="mine", folder=Path(__file__).parent, chapters=CHAPTERS)
"""
BESIDE = (
    "from reference import linear\nSCALE = 3\ndef scaled(x): return SCALE * x\ndef answer(): return linear.bias_trick"
)


@pytest.fixture
def load(tmp_path, monkeypatch):
    def write_course(code, fields):
        monkeypatch.delitem(sys.modules, "beside", raising=False)
        monkeypatch.setattr(sys, "path", sys.path[:])
        (tmp_path / "mine").mkdir()
        (tmp_path / "mine" / "beside.py").write_text(BESIDE)
        (tmp_path / "mine" / "course.py").write_text(COURSE.format(code=code, fields=fields))
        return str(tmp_path / "mine")

    return write_course


@pytest.mark.parametrize(
    ("code", "driver"),
    [
        ("", "lambda f, x: f(x=x), valid=lambda x: True"),
        ("def d(f, x): return f(beside.scaled(x)), os.path.join('a', 'b'), sqrt(4), xml.dom.minidom.__name__", "d"),
        ("def make(k):\n def d(f, x, j=k + 1): return f(x * k + j)\n return d", "{'a': make(1), 'b': make(2)}"),
        ("def even(n): return n == 0 or odd(n - 1)\ndef odd(n): return not even(n)", "lambda f, x: (f(x), odd(0))"),
        ("@np.errstate(all='ignore')\ndef d(f, x): return f(x) + one()\n@functools.cache\ndef one(): return 1", "d"),
        ("P = collections.namedtuple('P', 'y')\nM = {'m': np.eye(3), 'f': np.sin}", "lambda f, x: P(M['m'] @ f(x))"),
        ("def d(f, x, post):\n from fractions import Fraction\n return post(f(x))", "partial(d, post=np.cumsum)"),
        ("class Twice:\n def __call__(self, f, x): return f(f(x))\nTWICE = Twice()\nd = lambda *a: TWICE(*a)", "d"),
    ],
)
def test_a_driver_is_ordinary_python(judge, load, code, driver):
    assert judge("def double(x): return x + x", "double", load(code, f"driver={driver}")).status == "passed"


def test_a_reference_may_work_in_its_copy_of_an_array(judge, load):
    fields = "checks=[Check('y', 9, cases), KeepsArguments()]"
    assert (
        judge("def double(x): return x + x", "double", load("def reference(x): x *= 2; return x", fields)).score == 10
    )


@pytest.mark.parametrize(
    ("code", "fields", "words"),
    [
        ("def reference(x): return {'a': [re.compile('')]}", "", "cannot be compared (Pattern)"),
        ("def reference(x): return x / 0", "", "nan or inf"),
        ("def reference(x): print(x)", "", "returns nothing"),
        ("def reference(x): return 'x' * 10**7", "", "too large"),
        ("", "returns=['a', 'b']", "other parts than a, b"),
        ("def cases(rng): yield (1,); yield (lambda: 1,)", "reference=callable", "x is not a plain value"),
        ("import pandas\ndef cases(rng): yield (pandas.Series([1]),)", "", "x needs pandas"),
        ("", "tolerance='1e-3'", "`tolerance`"),
        ("", "in_place=['y']", "`in_place`"),
        ("", "driver=3", "driver(function, x)"),
        ("", "driver=lambda f: f(1)", "driver(function, x)"),
        ("", "driver=lambda f, x: f(x) + typo", "typo"),
        ("def right(x): return reference(x)", "driver=lambda f, x: f(x) - right(x)", "uses reference, which holds"),
        ("ALL = [(1,)]\ndef cases(rng): yield from ALL", "driver=lambda f, x: f(*ALL[0])", "uses ALL, which holds"),
        ("", "driver=lambda f, x: [f(x), beside.answer().__name__]", "uses reference.linear.bias_trick"),
        ("def d(f, x):\n import pandas\n return f(x)", "driver=d", "imports pandas"),
        ("exec('def d(f, x): return f(x)')", "driver=d", "source of d"),
    ],
)
def test_what_cannot_be_graded_is_refused_when_the_course_loads(load, code, fields, words):
    with pytest.raises(InputError, match="double") as refusal:
        load_course(load(code, fields))
    assert words in str(refusal.value)
