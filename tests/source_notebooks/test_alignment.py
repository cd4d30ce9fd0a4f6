"""Students' notebooks as they come back. The steps are run here as plain Python, so that only their order is tried."""

import json

import pytest

from grader.source_notebooks import student_version
from grader.source_notebooks.alignment import Code, align
from grader.source_notebooks.reading import read_assignment
from grader.submissions.reading import read
from tests.source_notebooks.samples import ANSWERS, SOURCES, answered, code, markdown, save, write_source

ALL = {"double", "first", "second"}


@pytest.fixture(scope="module", params=["nbgrader.ipynb", "otter.ipynb"])
def assignment(request, tmp_path_factory):
    return read_assignment(write_source(tmp_path_factory.mktemp("source"), request.param))


def handed_out(assignment):
    cells = student_version.cells_to_hand_out(student_version.public(assignment))
    return json.loads(json.dumps(list(map(student_version.as_json, cells))))


def passed(assignment, work):
    names, failed = {}, set()
    for step in work.steps:
        try:
            if isinstance(step, Code) or step.judging == "cell":
                exec(step.text.replace("open('base.txt').read()", "5"), names)
            else:
                assert repr(eval(step.text.strip(), names)) == step.expected
        except Exception:
            failed.add(getattr(step, "question", None))
    tests = [step for step in work.steps if not isinstance(step, Code)]
    assert sorted(test.cell for test in tests) == [test.cell for one in assignment.questions for test in one.tests]
    return ALL - failed


def at(cells, text):
    return next(index for index, cell in enumerate(cells) if text in cell["source"])


def is_test(cell):
    return cell["source"].startswith(("assert", "# The test", "grader.check"))


def as_given(cells):
    return cells


def without_tests(cells):
    return [cell for cell in cells if not is_test(cell)]


def with_edited_tests(cells):
    return [cell | {"source": cell["source"].replace("== ", "!= 1 + ")} if is_test(cell) else cell for cell in cells]


def with_tests_on_top(cells):
    return sorted(cells, key=lambda cell: not is_test(cell))


def prose_deleted(cells):
    return [cell for cell in cells if cell["cell_type"] == "code" or cell["source"] == ANSWERS[3]]


def cells_added(cells):
    return [new for cell in cells for new in ([cell, code("1 / 0")] if cell["cell_type"] == "code" else [cell])]


def answer_split(cells):
    index = at(cells, ANSWERS[1])
    return [*cells[:index], cells[index] | {"source": "half = base"}, code("result = half * 2"), *cells[index + 1 :]]


def answer_retyped(cells):
    return [cell | {"metadata": {}, "id": "new"} if cell["source"] in ANSWERS else cell for cell in cells]


def questions_swapped(cells):
    first, second, end = at(cells, "twice the base"), at(cells, "floor of pi"), at(cells, "Why is it")
    return [*cells[:first], *cells[second:end], *cells[first:second], *cells[end:]]


def all_copied(cells):
    return [new for cell in cells for new in (cell, cell | {"id": "copy"})]


def stub_left_below(cells):
    index = at(cells, ANSWERS[0])
    stub = (
        "    # YOUR CODE HERE\n    raise NotImplementedError()" if "nbgrader" in cells[index]["metadata"] else "    ..."
    )
    return [*cells[: index + 1], cells[index] | {"source": f"def double(x):\n{stub}"}, *cells[index + 1 :]]


def setup_deleted(cells):
    return [cell for cell in cells if "import math" not in cell["source"]]


def setup_made_raw(cells):
    return [cell | {"cell_type": "raw"} if "import math" in cell["source"] else cell for cell in cells]


def answered_below_the_test(cells):
    index = at(cells, ANSWERS[1])
    stub = "# YOUR CODE HERE\nraise NotImplementedError()" if "nbgrader" in cells[index]["metadata"] else "result = ..."
    return [*cells[:index], cells[index] | {"source": stub}, cells[index + 1], code(ANSWERS[1]), *cells[index + 2 :]]


def scratch_after_test(cells):
    index = at(cells, ANSWERS[1]) + 2
    return [*cells[:index], code("result = None"), *cells[index:]]


def helper_added_to_setup(cells):
    """With its metadata, a locked cell would be put back without the helper, as nbgrader does."""
    index = at(cells, "import math")
    cells[at(cells, ANSWERS[1])]["source"] = "result = twice(base)"
    return [*cells[:index], code(cells[index]["source"] + "\ntwice = lambda x: 2 * x"), *cells[index + 1 :]]


def setup_run_again(cells):
    index = at(cells, ANSWERS[1])
    return [*cells[:index], code("base = None"), code(cells[at(cells, "import math")]["source"]), *cells[index:]]


def with_labels(cells):
    return cells


def with_ids_alone(cells):
    return [cell | {"metadata": {}} for cell in cells]


def stripped(cells):
    return [cell | {"metadata": {}, "id": None} for cell in cells]


def with_ids_shifted(cells):
    return [cell | {"metadata": {}, "id": before.get("id")} for cell, before in zip(cells, [{}, *cells], strict=False)]


CHANGES = [
    as_given,
    without_tests,
    with_edited_tests,
    with_tests_on_top,
    prose_deleted,
    cells_added,
    answer_split,
    answer_retyped,
    questions_swapped,
    all_copied,
    stub_left_below,
    setup_deleted,
    setup_made_raw,
    answered_below_the_test,
    scratch_after_test,
    helper_added_to_setup,
    setup_run_again,
]


@pytest.mark.parametrize("labels", [with_labels, with_ids_alone, stripped, with_ids_shifted])
@pytest.mark.parametrize("change", CHANGES)
def test_right_work_passes_and_its_written_answer_is_found(assignment, change, labels, tmp_path):
    work = align(assignment, read(save(tmp_path / "mine.ipynb", labels(change(answered(handed_out(assignment)))))))
    assert passed(assignment, work) == ALL
    assert {part.text for part in work.written["why"].written.parts} == {ANSWERS[3]}


def as_jupyter_exports(cells):
    parts = [
        f"# In[ ]:\n\n\n{cell['source']}\n\n" if cell["cell_type"] == "code" else f"# {cell['source']}\n"
        for cell in cells
    ]
    return "#!/usr/bin/env python\n# coding: utf-8\n\n" + "\n".join(parts)


def as_colab_exports(cells):
    return "\n\n".join(cell["source"] if cell["cell_type"] == "code" else f'"""{cell["source"]}"""' for cell in cells)


@pytest.mark.parametrize("export", [as_jupyter_exports, as_colab_exports])
@pytest.mark.parametrize("change", [as_given, without_tests, with_edited_tests, cells_added, answer_split])
def test_a_notebook_that_was_exported_to_a_script(assignment, change, export, tmp_path):
    (tmp_path / "mine.py").write_text(export(change(answered(handed_out(assignment)))))
    work = align(assignment, read(tmp_path / "mine.py"))
    assert passed(assignment, work) == ALL
    assert [part.text for part in work.written["why"].written.parts] == [ANSWERS[3]]


@pytest.mark.parametrize("name", SOURCES)
def test_the_source_itself_passes(name, tmp_path):
    assignment = read_assignment(write_source(tmp_path, name))
    assert passed(assignment, align(assignment, read(assignment.path))) == ALL


@pytest.mark.parametrize("name", SOURCES)
def test_a_script_of_the_answers_alone_passes(name, tmp_path):
    assignment = read_assignment(write_source(tmp_path, name))
    (tmp_path / "mine.py").write_text("\n".join(ANSWERS[:3]))
    assert passed(assignment, align(assignment, read(tmp_path / "mine.py"))) == ALL


def test_an_edited_test_cannot_mend_a_wrong_answer(tmp_path):
    assignment = read_assignment(write_source(tmp_path, "nbgrader.ipynb"))
    cells = answered(handed_out(assignment))
    cells[at(cells, ANSWERS[1])]["source"] = "result = 0"
    cells[at(cells, "result == 10")]["source"] = "result = 10"
    cells[at(cells, "import math")]["source"] = "math = None"
    assert passed(assignment, align(assignment, read(save(tmp_path / "mine.ipynb", cells)))) == {"double", "second"}


def test_otter_counts_a_check_that_follows_a_second_answer(tmp_path):
    assignment = read_assignment(write_source(tmp_path, "otter.ipynb"))
    cells = answered(handed_out(assignment))
    cells[at(cells, ANSWERS[1])]["source"] = "result = 0"
    cells += [code("result = 10"), code("grader.check('first')")]
    assert passed(assignment, align(assignment, read(save(tmp_path / "mine.ipynb", cells)))) == ALL


def test_a_written_answer_is_a_zero_only_if_it_is_untouched(assignment, tmp_path):
    def result(cells):
        return align(assignment, read(save(tmp_path / "mine.ipynb", cells))).written["why"]

    assert result(handed_out(assignment)).status == result(stripped(handed_out(assignment))).status == "todo"
    cells = answered(handed_out(assignment))
    index = at(cells, ANSWERS[3])
    deleted = result(cells[:index] + cells[index + 1 :])
    assert deleted.status == "needs_marking" and "not found" in deleted.summary
    blank = handed_out(assignment)
    below = result([*blank[: index + 1], markdown("Below."), code("plot()"), *blank[index + 1 :]])
    assert [part.text for part in below.written.parts] == ["Below.", "plot()"]
    blank[index - 1]["source"] = "Why is it so?\nIn the question's cell."
    assert [part.text for part in result(blank).written.parts] == ["In the question's cell."]


def test_the_file_with_the_work_is_chosen(assignment, tmp_path):
    save(tmp_path / assignment.path.name, handed_out(assignment))
    save(tmp_path / "another.ipynb", [code("def double(x): return 0")])
    save(tmp_path / "Copy of it.ipynb", answered(handed_out(assignment)))
    (tmp_path / "source.ipynb").write_bytes(assignment.path.read_bytes())
    work = align(assignment, read(tmp_path))
    assert work.source.path == "Copy of it.ipynb" and "Copy of it.ipynb was graded" in work.notes[0]


def test_with_no_notebook_everything_is_missing(assignment, tmp_path):
    work = align(assignment, read(tmp_path))
    assert work.source is None and work.written["why"].status == "missing"
