"""Works out which packages a notebook's code may import, and which of them to load before any of it runs."""

from __future__ import annotations

import ast
import functools
import sys
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.cells.statements import parsed
from grader.sandbox import distributions
from grader.sandbox.packages import Packages, locate
from grader.source_notebooks.model import Assignment

# A right answer may use one of these although the solution does not, and pandas imports several when it needs them.
_USUAL = ("scipy", "pandas", "matplotlib", "seaborn", "sklearn", "statsmodels", "sympy", "PIL", "openpyxl", "jinja2")
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "PIL": "pillow"}  # These spare a slow search of all that is installed.
# Workers have stand-ins for the first of these, and the last hold answers.
_NEVER = ("IPython", "ipywidgets", "tqdm", "nose", "otter", "nbgrader", "grader", "gradlings", "reference")


def imported_by(assignment: Assignment) -> list[str]:
    """Returns the installed modules that the notebook and its helper modules import, by their full names."""
    helpers = {name: path for name, path in assignment.files.items() if name.endswith(".py")}
    texts = [cell.text for cell in assignment.cells if cell.kind == "code"]
    texts += [test.text for question in assignment.questions for test in question.tests]
    texts += [path.read_text("utf-8", "replace") for path in helpers.values()]
    own = {PurePosixPath(name).parts[0].removesuffix(".py") for name in (*helpers, *assignment.student_files)}
    names = imports_in(texts)
    tops = {name.partition(".")[0] for name in names} - {*own, *_NEVER, *sys.stdlib_module_names}
    installed = set(filter(locate, tops))
    return [name for name in names if name.partition(".")[0] in installed]


def imports_in(texts: Iterable[str]) -> list[str]:
    """What follows `from ... import` may be a module or not, so it is listed too."""
    names = []
    for statement in (statement for text in texts if "import" in text for statement in parsed(text).statements):
        for node in statement.nodes:
            match node:
                case ast.Import(aliases):
                    names += [alias.name for alias in aliases]
                case ast.ImportFrom(str(module), aliases, 0):
                    names += [module, *(f"{module}.{alias.name}" for alias in aliases)]
    return list(dict.fromkeys(names))


@functools.cache
def allowed(imported: tuple[str, ...]) -> Packages:
    tops = dict.fromkeys([*(name.partition(".")[0] for name in imported), *filter(locate, _USUAL)])
    return distributions.resolve([_DISTRIBUTIONS.get(top, top) for top in tops])._replace(
        preloaded=[], imported_early=list(imported)
    )
