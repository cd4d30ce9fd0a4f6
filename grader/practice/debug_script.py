"""Writes a failing call as a plain script, for any editor's debugger."""

import ast
import importlib.util
import keyword
import math
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from grader.compat import old_names
from grader.diagnosis.failing_call import FailingCall
from grader.grading.driver_source import driver_source
from grader.language import _
from grader.storage.disk import relative_path
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel
from grader.values.codec import to_json
from grader.values.show import brief

# The student's code comes last and under the guard, so that grading never takes this file for their answer.
_SCRIPT = """\
{header}

from __future__ import annotations

import sys
from pathlib import Path


def make_the_call(function, **others):
{call}


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    sys.path[:0] = [{folders}]
{loading}

    make_the_call({functions})
"""


def script_for(call: FailingCall, folder: Path, script: Path, stop: tuple[str, int] | None) -> str:
    """The paths of the student's files start from `folder`."""
    exercise, program = call.student.exercise, call.student.program
    module = ".".join(PurePosixPath(program.path).with_suffix("").parts)
    is_in_package = any(getattr(statement.node, "level", 0) for statement in program.files[program.path].statements)
    module = module if is_in_package else module.rpartition(".")[2]
    header = [_("This calls {id} on a small input that it gets wrong.").format(id=exercise.id)]
    if _can_be_imported(program, folder, module) and not program.replaced:
        loading = f"from {module} import {', '.join([program.name, *exercise.uses])}"
        if stop:
            header.append(_("Set a breakpoint at {place}, and debug this file.").format(place=program.place(*stop)))
    else:
        loading = "\n".join([*_copied(program, stop), *_replacements(program)])
        message = _("{file} cannot simply be imported, so its code is copied below. Make your changes in {file}.")
        header.append(message.format(file=program.path))
    if program.code.old_division:
        header.append(_("It was graded with Python 2's division. Here, write // for / between integers."))
    if program.code.is_legacy and any(old_names.appear_in(statement.text) for statement in program.running):
        loading = "from grader.compat import old_names\nold_names.restore()\n" + loading
    homes = dict.fromkeys([(folder / program.path).parent, folder])
    return _SCRIPT.format(
        header="\n".join(map(_comment, header)),
        call=_indented("\n".join(_call(call))),
        folders=", ".join(f"str(here / {_relative(home, script)!r})" for home in homes),
        loading=_indented(loading),
        functions=", ".join([program.name, *(f"{name}={name}" for name in exercise.uses)]),
    )


def _call(call: FailingCall) -> Iterator[str]:
    exercise = call.student.exercise
    names = [name if _is_name(name) else f"argument_{n}" for n, name in enumerate(exercise.takes, 1)]
    lines = [f"{name} = {_literal(arg)}" for name, arg in zip(names, call.case.args, strict=True)]
    if exercise.driver:
        driver = exercise.driver if isinstance(exercise.driver, str) else driver_source(exercise.driver).text
        driver = re.sub(r"(?m)^from __future__ .*\n", "", driver)
        if "_constant_(" in driver:
            driver = "import json\n_constant_ = lambda text: from_json(json.loads(text))\n" + driver
        lines += ["", _comment(_("The course calls your code in this way.")), driver]
        lines.append(f"result = _driver_({', '.join(['function', *names])}, **others)")
    else:
        lines.append(f"result = function({', '.join(names)})")
    yield "import numpy as np"
    if any("from_json(" in line for line in lines):
        yield "from grader.values.codec import from_json"
    yield from ["", *lines, f"print({_('yours') + ':'!r}, result)"]
    for part, value in call.case.expected.items():
        text = _("Expected: {values}").format(values=f"{part} = {brief(value, 600)}")
        yield f"print({text!r})"


def _literal(value: Any) -> str:
    """Write a value so that it is read back exactly."""
    if value is None or type(value) in (bool, int, str):
        return repr(value)
    if type(value) is float:
        return repr(value) if math.isfinite(value) else f"np.{value}".replace("np.-", "-np.")
    if type(value) is list:
        return f"[{', '.join(map(_literal, value))}]"
    if type(value) is tuple:
        return f"({', '.join(map(_literal, value))}{',' if len(value) == 1 else ''})"
    if type(value) is dict:
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.size:
        dtype = "" if value.dtype == float else f", dtype={value.dtype.name!r}"
        return f"np.array({_literal(value.tolist())}{dtype})"
    return f"from_json({_literal(to_json(value))})"


def _can_be_imported(program: Program, folder: Path, module: str) -> bool:
    """An import runs the whole file, so it must be today's Python and hold no trials."""
    path, file = folder / program.path, program.files[program.path]
    if path.suffix != ".py" or not path.is_file() or not all(map(_is_name, module.split("."))):
        return False
    try:
        compile(path.read_bytes(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return all(_is_found(s, folder) if s.is_import else s.is_plain or s in program.needed for s in file.statements)


def _copied(program: Program, stop: tuple[str, int] | None) -> Iterator[str]:
    """The student's other files are copied too, since they may be in an archive or be no easier to import."""
    for path in sorted(program.files, key=lambda path: path == program.path):
        for statement in program.statements[path]:
            is_copied = statement.binds <= program.defined_names() or _is_own_star_import(statement, program)
            if statement.is_import and (is_copied or _package(statement) == "past"):
                continue
            if statement.defines:
                yield "\n" + _comment(str(program.place(path, statement.line)))
            for number, line in enumerate(statement.text.split("\n"), statement.line):
                is_marked = (path, number) == stop and not line.endswith("\\")
                yield f"{line}  {_comment(_('Set a breakpoint here.'))}" if is_marked else line


def _is_own_star_import(statement: TopLevel, program: Program) -> bool:
    """One of a file that is not there, such as a compiled one, is left out too."""
    if not isinstance(statement.node, ast.ImportFrom) or "*" not in statement.binds:
        return False
    stems = {file.source.stem for file in program.files.values()}
    return bool(statement.node.level) or _package(statement) in {*stems, *program.import_folders}


def _replacements(program: Program) -> Iterator[str]:
    if program.replaced:
        yield "\n" + _comment(_("The course puts these functions in the place of yours."))
        yield "from grader.sandbox.calling import load_driver"
    yield from (f"{name} = load_driver({source!r})" for name, source in program.replaced.items())


def _package(statement: TopLevel) -> str:
    node: Any = statement.node
    return str(getattr(node, "module", None) or node.names[0].name).partition(".")[0]


def _is_found(statement: TopLevel, folder: Path) -> bool:
    name, home = _package(statement), (folder / statement.source.path).parent
    is_theirs = any((one / name).is_dir() or (one / f"{name}.py").is_file() for one in (folder, home))
    is_relative = isinstance(statement.node, ast.ImportFrom) and statement.node.level > 0
    return is_theirs or is_relative or importlib.util.find_spec(name) is not None


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text) and text not in ("function", "others", "np")


def _relative(folder: Path, script: Path) -> str:
    return Path(relative_path(folder.resolve(), script.resolve().parent)).as_posix()


def _comment(text: str) -> str:
    return "# " + " ".join(text.split())


def _indented(code: str) -> str:
    return textwrap.indent(code, "    ")
