"""A test whose check is under a magic, in a suite or in another program never passes for everyone."""

import json

from grader.catalog.loading import load_any_course
from grader.source_notebooks.student_version import public
from tests.cells.notebooks import nbgrader

SUITE = "class Test_NAME(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(NAME(1), 0)\n"
RUN = "unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Test_NAME))"
SETUP = f"import doctest, os, unittest\ndef run(Test_NAME):\n    {RUN}"
ANSWER = 'def NAME(x):\n    """\n    >>> NAME(1)\n    0\n    """\n    return x - {}'
HIDDEN = "### BEGIN HIDDEN TESTS\nassert NAME(1) == 0\n### END HIDDEN TESTS"
RUN_HERE = {
    "doctests": "doctest.testmod()",
    "more_doctests": "doctest.testmod();",
    "timed": "%time assert NAME(1) == 0",
    "repeated": "%timeit -n 10 -r1 assert NAME(1) == 0",
    "repeated_call": "%timeit -q [0][NAME(1)]  # It gives 0.",
    "profiled": "for x in [1]:\n    %prun -s cumulative assert NAME(x) == 0",
    "script": "%run -i check.py",
    "set_up": f"%matplotlib inline\n!ls\n{HIDDEN}",
    "main": SUITE + "unittest.main(exit=False)",
    "guarded": SUITE + "if __name__ == '__main__':\n    _ = unittest.main(argv=[''], exit=False)",
    "subtest": SUITE.replace("self.assert", "with self.subTest(): self.assert") + RUN,
    "helper": SUITE + "run(Test_NAME)",
    "printed": SUITE + f"print({RUN}.wasSuccessful())",
    "credit": SUITE + f"1 - len({RUN}.failures)",
    "must_fail": SUITE.replace("Equal", "NotEqual") + f"assert not {RUN}.wasSuccessful()",
}
NOT_RUN = {
    "bash": "%%bash\nexit 1",
    "shell": "import pytest\n!pytest\nprint('Well done')",
    "captured": "out = !pytest\nassert 'failed' not in out",
    "timing": "t = %timeit -o NAME(1)\nassert t.best < 1",
    "system": "os.system('pytest')",
    "no_suite": "unittest.TextTestRunner().run(unittest.TestSuite())",
}
TESTS = RUN_HERE | NOT_RUN


def notebook(folder, wrong=()):
    def question(name, test):
        return name, ANSWER.format(0 if name in wrong else 1).replace("NAME", name), test.replace("NAME", name)

    return nbgrader(folder / "a.ipynb", SETUP, [question(name, test) for name, test in TESTS.items()])


def test_only_right_answers_pass(grade, tmp_path):
    source = notebook(tmp_path / "course")
    (tmp_path / "course/check.py").write_text("if __name__ == '__main__':\n    assert script(1) == 0")
    names = list(TESTS)
    for wrong in (names[::2], names[1::2]):
        done = grade("run", notebook(tmp_path / "in", wrong), "--course", source, "--format", "json")
        statuses = {one["id"]: one["status"] for one in json.loads(done.stdout)["exercises"]}
        expected = {name: "failed" if name in wrong else "passed" for name in RUN_HERE}
        assert statuses == expected | dict.fromkeys(NOT_RUN, "needs_marking")
    assert all(f"({name}): the solution fails this test" in done.stderr for name in NOT_RUN)
    assert "line 2 raises SyntaxError: !pytest is not supported" in done.stderr


def test_a_handout_has_no_test_that_cannot_run(tmp_path):
    assignment = public(load_any_course(str(notebook(tmp_path))).assignment)
    assert {question.id for question in assignment.questions} == RUN_HERE.keys() - {"set_up"} | {"no_suite"}
