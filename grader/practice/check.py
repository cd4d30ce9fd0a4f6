"""`grader.check`, `grader.hint` and `grader.start`, which are called from a student's own notebook or script."""

from __future__ import annotations

import atexit
import contextlib
import inspect
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.authoring import Course, Exercise
from grader.catalog.loading import load_course
from grader.catalog.selection import BUILT_IN, DEFAULT_COURSE, one_exercise
from grader.errors import GraderFault, InputError
from grader.language import _, use_language
from grader.pipeline import Grader
from grader.practice import workspace
from grader.practice.notebooks import output
from grader.practice.notebooks.importing import allow_imports_from
from grader.practice.notebooks.kernel import Kernel
from grader.practice.notebooks.live import Explained, LiveNotebook
from grader.practice.session import WorkspaceSession
from grader.practice.stubs import name_in_stub
from grader.records import Report
from grader.sandbox.processes import Sandbox
from grader.streams import prepare_streams
from grader.submissions.reading import read


class Checker:
    """It keeps its sandbox and its course from one cell to the next, which is what makes a check quick."""

    def __init__(self) -> None:
        self._chapter = ""
        self._course_name = DEFAULT_COURSE
        self._language: str | None = None
        self._kernel: Kernel | None = None
        self._grader: Grader | None = None
        self._loaded: object = None  # This tells which course the grader has, and how its files stood.
        self._explained: Explained = {}
        self._hints_shown = Counter[str]()  # Outside a workspace they are counted only here.
        atexit.register(self._close)

    def start(self, chapter: str, course_name: str | None, language: str | None) -> None:
        self._chapter, self._course_name, self._language = chapter, course_name or DEFAULT_COURSE, language
        with self._turn():
            here = self._enter()
            allow_imports_from(here.root if here else Path.cwd())
            if kernel := self._current_kernel():
                kernel.path = self._notebook_path(kernel.shell)
                # A stub may find its data files by this name, which grading sets too.
                kernel.shell.user_ns.setdefault("__file__", str(kernel.path or Path.cwd() / "notebook.ipynb"))
            self._grader_for(here.course if here else self._course_name)

    def check(self, function: Any, course_name: str | None, namespace: Mapping[str, Any]) -> None:
        """`namespace` holds the caller's global names."""
        with self._turn():
            grader, session, exercises = self._find(function, course_name, namespace)
            is_alias = any(namespace.get(name_in_stub(exercise)) is function for exercise in exercises)
            module = inspect.getmodule(function)
            if module and not (is_alias and getattr(function, "__name__", None) != name_in_stub(exercises[0])):
                namespace = vars(module)
            shown, kernel = output.ReportOutput(), self._current_kernel()
            if kernel and namespace.get("__name__") == "__main__":
                shown.show(LiveNotebook(kernel, grader, session, self._explained).grade(exercises, shown.show_marks))
            else:
                shown.show(_grade_file(namespace, exercises, grader, session))

    def hint(self, function: Any, course_name: str | None, namespace: Mapping[str, Any]) -> None:
        with self._turn():
            _grader, session, exercises = self._find(function, course_name, namespace)
            for exercise in [e for e in exercises if not (session and session.has_passed(e))] or exercises:
                self._hints_shown[exercise.id] += 1
                count = session.reveal_hint(exercise) if session else self._hints_shown[exercise.id]
                output.show_hints(exercise, min(count, len(exercise.hints)))

    def _find(
        self, function: Any, course_name: str | None, namespace: Mapping[str, Any]
    ) -> tuple[Grader, WorkspaceSession | None, list[Exercise]]:
        """There is a session if the exercises are those of the workspace that we are in."""
        here = self._enter()
        names = (
            [os.fspath(course_name)] if course_name else [here.course if here else self._course_name, DEFAULT_COURSE]
        )
        for name in names:
            grader = self._grader_for(name)
            if exercises := _exercises_for(function, grader.course, namespace, self._chapter):
                is_ours = here and os.path.realpath(here.course) == os.path.realpath(name)
                return grader, WorkspaceSession(here, grader) if here and is_ours else None, exercises
        wanted = function if isinstance(function, str) else getattr(function, "__name__", None)
        if wanted is None:
            raise InputError(_("Give check the function itself, without calling it: check(svm_loss)."))
        grader = self._grader_for(names[0])
        return grader, None, [one_exercise(grader.course, wanted)]  # This refuses it, and suggests a name.

    def _enter(self) -> workspace.Workspace | None:
        here = workspace.find()
        use_language((here and here.language) or self._language)
        prepare_streams()
        return here

    def _grader_for(self, course_name: str) -> Grader:
        files = () if course_name in BUILT_IN else (Path(course_name), *Path(course_name).glob("*.*"))
        loaded = course_name, [(file.absolute(), file.stat().st_mtime_ns) for file in files if file.is_file()]
        if self._grader is None or loaded != self._loaded:
            course = load_course(course_name)
            self._close()
            sandbox = Sandbox("process" if os.environ.get("GRADLINGS_ISOLATION") == "process" else "sandbox")
            self._grader, self._loaded = Grader(course, sandbox), loaded
        return self._grader

    def _current_kernel(self) -> Kernel | None:
        if self._kernel is None and "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
            self._kernel = Kernel(shell, self._notebook_path(shell))
        return self._kernel

    def _notebook_path(self, shell: Any) -> Path | None:
        """Jupyter and VS Code tell the notebook's name. Otherwise it is taken to be the chapter's."""
        names = [Path(str(shell.user_ns.get(key, ""))).name for key in ("__session__", "__vsc_ipynb_file__")]
        paths = [Path.cwd() / name for name in (*names, f"{self._chapter}.ipynb") if name.endswith(".ipynb")]
        return next(filter(os.path.isfile, paths), None)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """Wraps one call. Its errors are shown as messages, and the sandbox is left ready for the next."""
        try:
            yield
            if self._grader:
                self._grader.sandbox.start_spares()
        except InputError as error:
            output.show_error(str(error))
        except GraderFault as error:
            self._close()
            output.show_error(str(error))
        except BaseException:
            self._close()  # An interrupt may have come between a request to the sandbox and its answer.
            raise

    def _close(self) -> None:
        if self._grader:
            self._grader.sandbox.close()
            self._grader, self._explained = None, {}


def _exercises_for(function: Any, course: Course, namespace: Mapping[str, Any], chapter: str) -> list[Exercise]:
    """A class stands for all of its exercises. An alias or a partial does not know the name that it goes by."""
    if isinstance(function, str):
        names = [function]
    else:
        qualified = getattr(function, "__qualname__", "").rpartition("<locals>.")[2]
        aliases = [name for name, value in namespace.items() if value is function]
        names = [qualified, *aliases] if qualified in aliases else [*aliases, qualified]
    # Two chapters may each have a class of the same name.
    chapters = sorted(course.chapters, key=lambda other: other.file != f"{chapter}.py")
    for name in names:
        for exercises in (one.exercises for one in chapters):
            if found := [e for e in exercises if name in (e.id, e.target, name_in_stub(e)) and name]:
                return found
    return []


def _grade_file(
    namespace: Mapping[str, Any], exercises: list[Exercise], grader: Grader, session: WorkspaceSession | None
) -> Report:
    try:
        path = Path(namespace["__file__"])
        files = read(
            path, [other.name for other in path.parent.glob("*.py")] + [c.file for c in grader.course.chapters]
        )
    except (KeyError, OSError, InputError) as error:
        raise InputError(_("check needs a function that was defined in a notebook or in a .py file.")) from error
    report = grader.grade(files, exercises, "")
    if session and session.workspace.holds(path):
        session.remember(report)
    return report


CHECKER = Checker()
