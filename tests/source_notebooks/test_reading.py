import json

import pytest

from grader.errors import InputError
from grader.source_notebooks.model import Seed
from grader.source_notebooks.reading import read_assignment
from tests.source_notebooks.samples import (
    NBGRADER,
    SOURCES,
    block,
    cell,
    code,
    hidden,
    markdown,
    question,
    role,
    save,
    write_source,
)

TEST = role(code("assert True"), "t", "grade", points=1)
TESTS = block("TESTS", code("1", "1"))


@pytest.fixture
def read(tmp_path):
    return lambda *cells, **metadata: read_assignment(save(tmp_path / "hw.ipynb", list(cells), **metadata))


def points(assignment):
    return {one.id: one.points for one in assignment.questions}


def handed_out(assignment):
    return [one.student_text for one in assignment.cells if one.student_text is not None]


@pytest.mark.parametrize("name", SOURCES)
def test_every_format_gives_the_same_ids_and_points(name, tmp_path):
    questions = read_assignment(write_source(tmp_path, name)).questions
    assert [(one.id, one.points) for one in questions if one.tests] == [("double", 2), ("first", 1), ("second", 0.5)]


def test_jupytexts_percent_format_is_read_as_the_notebook(read, tmp_path):
    parts = ["# ---\n# jupyter:\n#   kernelspec:\n#     name: python3\n# ---"]
    for one in NBGRADER:
        is_code = one["cell_type"] == "code"
        metadata = "".join(f" {key}={json.dumps(value)}" for key, value in one["metadata"].items())
        text = one["source"] if is_code else "# " + one["source"].replace("\n", "\n# ")
        parts.append(f"# %%{'' if is_code else ' [markdown]'}{metadata}\n{text}")
    (tmp_path / "hw.py").write_text("\n\n".join(parts))
    script, notebook = read_assignment(tmp_path / "hw.py"), read(*NBGRADER)
    assert (points(script), handed_out(script)) == (points(notebook), handed_out(notebook))


def script_with(tmp_path, tests):
    (tmp_path / "hw.py").write_text(f"### BEGIN SOLUTION\nx = 1\n### END SOLUTION\n{tests}\n")
    return read_assignment(tmp_path / "hw.py")


def test_a_name_or_points_begin_another_exercise_of_a_script(tmp_path):
    tests = "# points: 2\nassert x\n\n# name: more\n# points: 3\ny = 1\nassert x == y"
    assert points(script_with(tmp_path, tests)) == {"x": 2, "more": 3}


def test_a_scripts_test_function_counts_if_it_is_called_and_is_refused_if_not(tmp_path):
    function = f"def test_x():\n    assert x\n{hidden('    assert x == 1')}\n"
    (test,) = script_with(tmp_path, function + "test_x()").questions[0].tests
    assert test.text.endswith("test_x()")
    with pytest.raises(InputError, match="line 4: test_x is never called"):
        script_with(tmp_path, function)


def test_nbgraders_stubs_and_hidden_lines(read):
    answer = role(
        code("def f():\n    ### BEGIN SOLUTION\n    a = 1\n    ### END SOLUTION\n    return a"), "a", "solution"
    )
    test = role(code(f"assert f()\n{hidden('assert f() == 1')}\n"), "t", "grade", points="")
    assignment = read(
        answer, role(code("b = 2"), "b", "solution"), test, role(markdown("So."), "w", "solution", "grade")
    )
    assert handed_out(assignment) == [
        "def f():\n    # YOUR CODE HERE\n    raise NotImplementedError()\n    return a",
        "# YOUR CODE HERE\nraise NotImplementedError()",
        "assert f()",
        "YOUR ANSWER HERE",
    ]
    assert assignment.questions[0].tests[0].hidden_lines == {2, 3, 4}
    assert points(assignment) == {"t": 0, "w": 0} and assignment.questions[1].mark_scheme == "So."


def test_a_misspelt_beginning_hides_more_and_not_less(read):
    test = TEST | {"source": "# BEGIN HIDDEN TEST\nassert 777\n# END HIDDEN TESTS\nassert 1"}
    assert handed_out(read(markdown("END SOLUTION"), test)) == ["END SOLUTION", "assert 1"]


@pytest.mark.parametrize("marker", ["### {} HIDDEN TEST", "# {} hidden tests ###", "### {}  HIDDEN_TESTS"])
def test_hidden_tests_stay_hidden_if_both_markers_are_misspelt(read, marker):
    lines = ["assert 1  # Now begin hidden tests.", marker.format("BEGIN"), "assert 777", marker.format("End")]
    assert handed_out(read(TEST | {"source": "\n".join(lines)})) == lines[:1]


def test_nbgraders_settings_are_read_and_not_run(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text(
        "c = get_config()\nraise SystemExit\nc.ClearSolutions.begin_solution_delimeter = 'ANFANG'\n"
        "c.ClearSolutions.end_solution_delimeter = 'ENDE'\nc.ClearSolutions.code_stub = dict(python='pass')\n"
    )
    answer = role(code("a = 1\n# ANFANG\nb = 2\n# ENDE"), "a", "solution")
    assert handed_out(read_assignment(save(tmp_path / "source/ps1/hw.ipynb", [answer, TEST])))[0] == "a = 1\npass"


def test_format_3_with_a_byte_order_mark(tmp_path):
    cells = [{"cell_type": "heading", "level": 1, "source": ["Hi"]}, TEST | {"input": ["assert 1\n", "assert 2"]}]
    notebook = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    (tmp_path / "hw.ipynb").write_text(json.dumps(notebook), encoding="utf-8-sig")
    assert handed_out(read_assignment(tmp_path / "hw.ipynb")) == ["# Hi", "assert 1\nassert 2"]


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("x = 1 # SOLUTION", "x = ..."),
        ("a, o.b = 1, 2 # SOLUTION", "a, o.b = ..."),
        ("  a['k'][i] = b[0] = 2 #SOLUTION", "  a['k'][i] = ..."),
        ("df.loc[df.a == 1, 'b'] = 2 # SOLUTION", "df.loc[df.a == 1, 'b'] = ..."),
        ("x == 1 # SOLUTION", "..."),
        ("  return f(a=1) # SOLUTION", "  ..."),
        ("x += 1 # SOLUTION\ny: int = 2 # SOLUTION", "...\n..."),
        ("a\nb # SOLUTION NO PROMPT\nseed(1) # SEED\nc # IGNORE", "a"),
        ("if a:\n  # BEGIN SOLUTION\n  b\n  # END SOLUTION\nc", "if a:\n  ...\nc"),
        ('# BEGIN SOLUTION NO PROMPT\na\n# END SOLUTION\n""" # BEGIN PROMPT\nb = ...\n"""; # END PROMPT', "b = ..."),
        ("# BEGIN IGNORE\na\n# END IGNORE\nb", "b"),
    ],
)
def test_otters_markers(read, source, given):
    assert handed_out(read(*question("name: q", *block("SOLUTION", code(source)), *TESTS)))[0] == given


def priced(own):
    return code(f'""" # BEGIN TEST CONFIG\npoints: {own}\n""" # END TEST CONFIG\n1', "1")


@pytest.mark.parametrize(
    ("total", "own", "shares"),
    [
        ("null", ["null", "null"], [0.5, 0.5]),
        ("null", [0, "null"], [0, 1]),
        ("null", [2, "null"], [2, 0]),
        (5, [2, "null", "null"], [2, 1.5, 1.5]),
        (5, [1, 1], [1, 1]),
        (0.3, [0.1, 0.2], [0.1, 0.2]),
        ("[1, 2]", [7, "null"], [1, 2]),
        ("{each: 2}", ["null", "null"], [2, 2]),
    ],
)
def test_otters_points(read, total, own, shares):
    (made,) = read(*question(f"name: q\npoints: {total}", *block("TESTS", *map(priced, own)))).questions
    assert [test.points for test in made.tests] == shares and made.points == pytest.approx(sum(shares))


def test_otters_fences_settings_file_and_functions(read, tmp_path):
    (tmp_path / "otter.yml").write_text("tests: {ok_format: false}\ngenerate: {seed: 3}")
    assignment = read(
        markdown(
            "```otter\n# ASSIGNMENT CONFIG\nconfig_file: otter.yml\n```\n"
            "Hello\n```otter\n# begin question\nname: 1\n```\nAsk"
        ),
        *block("TESTS", code("# hidden\ndef test(a):\n    assert a\ntest(a)")),
        markdown("```otter\n# END QUESTION\n```"),
    )
    (test,) = assignment.questions[0].tests
    assert (test.question, test.judging, test.is_hidden) == ("1", "function", True) and test.text.endswith("assert a")
    assert handed_out(assignment) == ["Hello", "Ask"] and assignment.seed == Seed(3)


def test_otters_old_format(read):
    assignment = read(
        markdown("```\nBEGIN ASSIGNMENT\ngenerate:\n  seed: 4\n```"),
        markdown("Set x.\n\n```\nBEGIN QUESTION\nname: q1\npoints: 2\n```"),
        code("x = 1 # SOLUTION"),
        code("## Test ##\nx > 0", "True"),
        code("# HIDDEN TEST\nx", "1"),
        code("y = 2"),
        markdown("Why?\n<!--\n```\nBEGIN QUESTION\nname: q2\nmanual: true\n```\n-->"),
        markdown("**SOLUTION:** Because."),
        markdown("The end."),
    )
    assert points(assignment) == {"q1": 2, "q2": 0} and assignment.seed == Seed(4)
    assert [(test.expected, test.is_hidden) for test in assignment.questions[0].tests] == [("True", False), ("1", True)]
    prompt = "_Type your answer here, replacing this text._"
    assert handed_out(assignment)[1:] == [
        "x = ...",
        'grader.check("q1")',
        "y = 2",
        "Why?\n<!--\n\n-->",
        prompt,
        "The end.",
    ]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([TEST, role(code("# BEGIN SOLUTION"), "a", "solution")], "cell 2: BEGIN SOLUTION has no END SOLUTION"),
        ([TEST, role(code("# BEGIN SOLUTION\n" * 2), "a", "solution")], "cell 2: BEGIN SOLUTION comes again"),
        (question("name: q", *block("SOLUTION", code("# END SOLUTION"))), "cell 3: END SOLUTION has no BEGIN"),
        ([TEST, code(hidden("assert 1"))], "cell 2: BEGIN HIDDEN TESTS does not belong"),
        ([TEST, TEST], "cell 2: The id t is taken already, by cell 1"),
        ([role(code(""), "", "grade")], "cell 1: It is graded, but has no grade_id"),
        ([role(markdown(""), "t", "grade")], "cell 1: It is graded, but is neither"),
        ([role(code(""), "t", "grade", points="many")], "cell 1: Points have to be"),
        ([TEST | {"source": "### AUTOTEST f(1)"}], "cell 1: AUTOTEST"),
        ([TEST, {"source": "", "metadata": {}}], "cell 2: It is neither code"),
        (question("name: q", *TESTS)[:-1], "cell 1: BEGIN QUESTION has no END QUESTION"),
        (question("name: q", *TESTS[:-1]), "cell 2: BEGIN TESTS has no END TESTS"),
        (question("name: q", *TESTS[1:]), "cell 3: END TESTS has no BEGIN TESTS"),
        (TESTS, "cell 1: BEGIN TESTS has no BEGIN QUESTION"),
        (question("points: 1"), "cell 1: The question has no `name`"),
        (question("name: [q"), "cell 1: Its settings are not valid YAML"),
        (question("name: q", *TESTS) * 2, "cell 6: The id q is taken"),
        (question("name: q\npoints: [1, 2]", *TESTS), "cell 1: It lists 2 points for 1 tests"),
        (question("name: q\npoints: 1", *block("TESTS", priced(2))), "cell 1: Its tests have 2 points"),
        (question("name: q", *block("TESTS", markdown("a"))), "cell 3: Only code"),
        (question("name: q", *block("TESTS", code("%time f("))), "cell 3: The test is not valid Python"),
        ([markdown("```otter\n# BEGIN QUESTION")], "cell 1: ```otter has no"),
        ([cell("code", "x = 1")], "has nothing to grade"),
    ],
)
def test_a_malformed_notebook_is_told_by_its_cell(read, cells, words):
    with pytest.raises(InputError) as error:
        read(*cells)
    assert words in str(error.value)


def test_another_language_is_refused(read):
    with pytest.raises(InputError, match="written in R"):
        read(TEST, kernelspec={"language": "R"})


def test_only_the_files_that_the_notebook_uses_come_along(read, tmp_path):
    given = ["helper.py", "inner.py", "train.csv", "part1.txt", "data/a.csv", "data/deep/b.csv", "figure.png"]
    private = ["data/test.csv", "solution.py"]
    others = [
        "roster.csv",
        "out.csv",
        "other.py",
        "data/answers.csv",
        "class/ann/hw.ipynb",
        "class/ann/work.py",
        "data/.hidden",
        "dist/train.csv",
    ]
    for name in [*given, *private, *others, "data/marks/.written.json", "data/marks/ann.html"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text({"helper.py": "import inner", "other.py": "# BEGIN SOLUTION"}.get(name, ""))
    assignment = read(
        markdown("![](figure.png) See also other.py, and dist/."),
        code("import helper\nload('data/a.csv', f'part{n}.txt', 'class')"),
        role(code("load('train.csv').to_csv('out.csv')\nnp.savetxt('train.csv')"), "a", "solution"),
        TEST | {"source": "load('out.csv')\n" + hidden("import solution\nload('data/test.csv')")},
    )
    assert sorted(assignment.files) == sorted([*given, *private]) and assignment.private_files == set(private)
