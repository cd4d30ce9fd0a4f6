"""Builds small source notebooks, and students' copies of them."""

from tests.source_notebooks.samples import block, code, question, role, save


def nbgrader(path, setup, questions):
    """Each question is its id, its answer and its test. Any other entry is the text of a plain cell.

    So is what follows a line `#given` in an answer.
    """
    cells = [role(code(setup), "setup", "locked")]
    for entry in questions:
        if isinstance(entry, str):
            cells.append(code(entry))
        else:
            id, answer, test = entry
            answer, *given = answer.split("\n#given\n")
            cells += [role(code(answer), f"{id}_answer", "solution"), *map(code, given)]
            cells.append(role(code(test), id, "grade", points=1))
    return save(path, cells)


def otter(path, questions):
    """Each question is its settings, its solution, and its tests, each with its saved output."""
    cells = []
    for settings, solution, *tests in questions:
        cases = [code(text, shows) for text, shows in tests]
        cells += question(settings, *block("SOLUTION", code(solution)), *block("TESTS", *cases))
    return save(path, cells)
