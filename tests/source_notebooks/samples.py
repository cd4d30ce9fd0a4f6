"""One assignment in each format. Every line that students must not see has the word SECRET or the number 777."""

import json


def cell(kind, text, **fields):
    made = {"cell_type": kind, "source": text, "metadata": {}}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {}) | fields


def code(text, shows=None):
    outputs = [{"output_type": "execute_result", "data": {"text/plain": shows}, "metadata": {}, "execution_count": 1}]
    return cell("code", text, outputs=outputs if shows else [])


def markdown(text, **fields):
    return cell("markdown", text, **fields)


def role(made, id, *flags, **more):
    return made | {"metadata": {"nbgrader": {"grade_id": id, **dict.fromkeys(flags, True), **more}}}


def block(name, *cells, settings=""):
    return [cell("raw", f"# BEGIN {name}\n{settings}".strip()), *cells, cell("raw", f"# END {name}")]


def question(settings, *cells):
    return block("QUESTION", *cells, settings=settings)


def save(path, cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}))
    return path


def hidden(text):
    return f"### BEGIN HIDDEN TESTS\n{text}\n### END HIDDEN TESTS"


PICTURES = {"shown.png": {"image/png": "AAAA"}, "SECRET.png": {"image/png": "SECRET"}}
DOUBLE = "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x  # SECRET\n    # END SOLUTION"

NBGRADER = [
    role(code("import math\nbase = int(open('base.txt').read())"), "setup", "locked"),
    markdown("Write `double`. ![](attachment:shown.png)", attachments=PICTURES),
    role(code(DOUBLE), "a1", "solution"),
    role(code("assert double(1) == 2\n" + hidden("assert double(777) == 1554"), "SECRET"), "double", "grade", points=2),
    markdown("Set `result` to twice the base."),
    role(code("result = double(base)  # SECRET"), "a2", "solution"),
    role(code("assert result == 10"), "first", "grade", points=1),
    markdown("Now set `result` to the floor of pi."),
    role(code("result = math.floor(math.pi)  # SECRET"), "a3", "solution"),
    role(code("# The test of this is hidden.\n" + hidden("assert result == 3, 777")), "second", "grade", points="0.5"),
    markdown("Why is it so?"),
    role(
        markdown("It is SECRET. ![](attachment:SECRET.png)", attachments=PICTURES), "why", "solution", "grade", points=3
    ),
    role(markdown("Be tidy.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="), "tidy", "task", points=1),
]

OTTER = [
    cell(
        "raw", "# ASSIGNMENT CONFIG\nfiles: [base.txt]\nseed: {variable: seed, autograder_value: 777, student_value: 1}"
    ),
    code("import math\nseed = 777\nbase = int(open('base.txt').read())\nprint('SECRET') # IGNORE"),
    code("## Ignore ##\nSECRET = 1"),
    *question(
        "name: double\npoints: 2",
        markdown("Write `double`. ![](attachment:shown.png)", attachments=PICTURES),
        *block("SOLUTION", code(DOUBLE)),
        *block("TESTS", code("double(1)", "2"), code("# HIDDEN\ndouble(777)", "1554")),
    ),
    *question(
        "name: first",
        markdown("Set `result` to twice the base."),
        *block("SOLUTION", code("result = double(base) # SOLUTION SECRET", "SECRET"), markdown("SECRET")),
        *block("TESTS", code("result == 10", "True")),
    ),
    *question(
        "name: second\npoints: 0.5",
        markdown("Now set `result` to the floor of pi."),
        *block("SOLUTION", code("result = math.floor(math.pi) # SOLUTION")),
        *block(
            "TESTS",
            code('""" # BEGIN TEST CONFIG\nhidden: true\nfailure_message: SECRET\n""" # END TEST CONFIG\nresult', "3"),
        ),
    ),
    *question("name: why\nmanual: true\npoints: 3", markdown("Why is it so?"), *block("SOLUTION", markdown("SECRET"))),
]

NBGRADER_SCRIPT = f"""import math

base = int(open('base.txt').read())


{DOUBLE}


# points: 2
assert double(1) == 2
{hidden("assert double(777) == 1554")}

# Set `result` to twice the base.
### BEGIN SOLUTION
result = double(base)  # SECRET
### END SOLUTION

# name: first
assert result == 10

# Now set `result` to the floor of pi.
### BEGIN SOLUTION
result = math.floor(math.pi)  # SECRET
### END SOLUTION

# name: second
# points: 0.5
{hidden("assert result == 3, 777")}
"""

OTTER_SCRIPT = f"""import math

base = int(open('base.txt').read())

# BEGIN QUESTION
# name: double
# points: 2
# Write `double`.
# BEGIN SOLUTION
{DOUBLE}
# END SOLUTION
# BEGIN TESTS
double(1) == 2
# HIDDEN
assert double(777) == 1554
# END TESTS
# END QUESTION

# BEGIN QUESTION
# name: first
# BEGIN SOLUTION
result = double(base) # SOLUTION SECRET
# END SOLUTION
# BEGIN TESTS
assert result == 10
# END TESTS
# END QUESTION

# BEGIN QUESTION
# name: second
# points: 0.5
# Now set `result` to the floor of pi.
# BEGIN SOLUTION
result = math.floor(math.pi)  # SECRET
# END SOLUTION
# BEGIN TESTS
# HIDDEN
assert result == 3, 777
# END TESTS
# END QUESTION
"""

SOURCES = {"nbgrader.ipynb": NBGRADER, "otter.ipynb": OTTER, "nbgrader.py": NBGRADER_SCRIPT, "otter.py": OTTER_SCRIPT}
ANSWERS = ["def double(x):\n    return x + x", "result = base * 2", "result = int(math.pi)", "Because I say so."]


def write_source(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "base.txt").write_text("5")
    if name.endswith(".py"):
        (folder / name).write_text(SOURCES[name])
        return folder / name
    return save(folder / name, SOURCES[name], widgets={"state": "SECRET"})


def answered(cells):
    """Fills in the cells of a handout."""
    answers = iter(ANSWERS)
    is_answer = [one["metadata"].get("editable") for one in cells]
    return [
        one | {"source": next(answers) if own else "".join(one["source"])}
        for one, own in zip(cells, is_answer, strict=True)
    ]
