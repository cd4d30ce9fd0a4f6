import json
from pathlib import Path

import pytest

from grader.problems import plan, problem_sets
from grader.problems.formats import SET_FORMATS
from grader.problems.loading import load_bank

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)


@pytest.fixture(scope="session")
def typed_answers():
    """(text, decimal places asked for, number of values, what it means or None), for Python and for the page."""
    cases = json.loads((Path(__file__).parent / "typed_answers.json").read_text(encoding="utf-8"))
    return [tuple(case) for case in cases]


@pytest.fixture(scope="session")
def awkward_name():
    return r'=1+1 <b id="x">$y$</b> \input{z} 5% [a](b) _&# 赵磊'


@pytest.fixture(scope="session")
def whole_set(tmp_path_factory, awkward_name):
    """Two papers with every kind, in every format but PDF."""
    folder = tmp_path_factory.mktemp("set")
    roster = folder / "roster.csv"
    quoted = awkward_name.replace('"', '""')
    roster.write_text(f'id,name\n00417,Ada Quill\n418,"{quoted}"\n', encoding="utf-8")
    flags = {
        "problems": [*KINDS, "concept", {"kind": "svm-table", "choices": True}],
        "roster": roster,
        "title": "Test <i>1</i> & $2$",
        "seed": "tests",
        "difficulty": "hard",
        "formats": [name for name in SET_FORMATS if name != "pdf"],
    }
    problem_sets.write_set(plan.make_plan(None, flags, folder), False)
    return folder


@pytest.fixture(scope="session")
def whole_key(whole_set):
    return json.loads((whole_set / "key.json").read_bytes())["papers"]
