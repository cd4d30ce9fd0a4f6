"""Exercises, and the chapters and courses that they make up."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from grader.authoring._checks import Check, Rule
from grader.authoring._mistakes import Form, Fragility, Mistake
from grader.values.compare import TOLERANCE

if TYPE_CHECKING:
    import typing_extensions

    from grader.authoring.problems import ProblemKind
    from grader.source_notebooks.model import Assignment

    _Graded = typing_extensions.TypeVar("_Graded", bound="Graded", default="Exercise", covariant=True)
else:
    _Graded = TypeVar("_Graded")

_Declared = TypeVar("_Declared")


class Graded(Protocol):
    """This is what a course lists: a function with a reference, or a notebook's test cells or written answer."""

    @property
    def id(self) -> str: ...

    @property
    def points(self) -> float: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    """One graded function. It needs only `id`, `reference`, `takes` and `checks`.

    Wherever a function below takes `*args`, those are one case's arguments, in the order of `takes`.
    """

    id: str
    """The name of the student's function."""

    reference: Callable[..., Any]
    """A right answer, with the same signature."""

    takes: Mapping[str, str | Mapping[Any, Any]]
    """Each argument's axes: "N D" for a matrix, "N < C" for N labels below C, a dict of those for a dict, or ""."""

    returns: str | Sequence[str] = "result"
    """The result's name, or one for each part of a tuple."""

    checks: Sequence[Check | Rule]

    title: str = ""

    valid: Callable[..., bool] | None = None
    """valid(*args): whether the stub allows this input. No other is ever graded or shown."""

    hints: Sequence[str] = ()

    mistakes: Sequence[Mistake] = ()

    model: Callable[..., Any] | None = None
    """The reference again, with a keyword argument for each step that a mistake may alter."""

    fragilities: Sequence[Fragility] = ()

    working: Mapping[str, Callable[..., Iterable[str]]] = field(default_factory=dict)
    """For each part, working(*args) gives the lines of a hand calculation on a small input."""

    terms: Callable[..., Mapping[str, Mapping[str, Any]]] | None = None
    """terms(*args)[part] names the terms that add up to that part, so that a wrong factor can be told."""

    gradients: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """{"dW": ("loss", "W")} says that the part dW is the gradient of the part loss with respect to W."""

    tolerance: float = TOLERANCE
    """How far a number may be from the reference's, relative to its size."""

    in_place: Sequence[str] | None = None
    """The arguments that are compared after the call. Without it, they are those that the reference changes."""

    driver: Callable[..., Any] | Mapping[str, Callable[..., Any]] | None = None
    """driver(function, *args) makes the call where the student's code needs more than plain data.

    It runs beside that code, so it may hold no answers. A dict gives each part a driver, and one that raises then
    costs only its own part.
    """

    drives_reference: bool = True
    """If False, only the student's code goes through the driver. The reference gets the arguments as they are."""

    uses: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Other functions of the student's that the driver gets as keyword arguments, each with its reference."""

    follow_through: FollowThrough | None = None
    """How to keep a fault in a function of `uses` from being charged here a second time."""

    builds_on: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Earlier exercises that the code may call, each with a right version.

    If the code fails, and so does one of these that it names, it is marked again with all of the right versions.
    """

    replaces: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Functions that stand in for these names in the student's files, such as random or compiled ones."""

    observe: Callable[..., Mapping[str, Any]] | None = None
    """observe(result, *args) gives the facts that every right result shares, to be compared in its place.

    If a driver hands it a dict, reports show the first entry as the student's result.
    """

    target: str = ""
    """What to look for if that is not `id`: a name, or Class.method, for which the class is what gets loaded."""

    alternatives: Sequence[Exercise] = ()
    """The same exercise under other conventions that are right too. The one that scores best counts."""

    convention: str = ""
    """A note that says which convention this is, where there are alternatives."""

    applies_to: Callable[[str], bool] | None = None
    """applies_to(text): whether this convention is open to the student's `def` or `class`, comments included."""

    skeletons: Sequence[Form] = ()
    """What untouched starter code does, if it does part of the work."""

    @property
    def points(self) -> int:
        return sum(check.points for check in self.checks)

    @property
    def probed_check(self) -> Check | None:
        return next((check for check in self.checks if isinstance(check, Check) and check.probes_up_to), None)


@dataclass(frozen=True, eq=False)
class FollowThrough:
    """If the student fails the `earlier` exercise, a result that follows from their own function counts as right."""

    earlier: Exercise

    driver: Callable[..., Any]
    """It is called as the exercise's own driver is, but runs only the earlier function, and raises if that fails."""

    results: Callable[..., Iterable[Any]]
    """results(seen, *args) yields each result that is right, given what the driver saw. `seen` is untrusted.

    It also yields None if the fault may have spoilt this case in ways that cannot be foreseen.
    """


class _Modules(Sequence[_Declared]):
    """Imports each module when what it declares is first used, so that no command waits for the rest."""

    def __init__(self, package: str, ids: Sequence[str]) -> None:
        self.package = package
        self.ids = ids

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(self.package, self.ids[index])
        return self._load(self.ids[index])

    def __iter__(self) -> Iterator[_Declared]:
        # Sequence's own would take an IndexError inside a module for the end of the list.
        return (self[index] for index in range(len(self)))

    def _load(self, id: str) -> Any:
        raise NotImplementedError


class ExerciseModules(_Modules[Exercise]):
    """The exercises with these ids, from a package in which the module `gd_step` declares `GD_STEP`.

    A method's module has the words of its id: that of "TwoLayerNet.__init__" is `two_layer_net_init`.
    """

    def _load(self, id: str) -> Any:
        name = module_name(id)
        return getattr(importlib.import_module(f"{self.package}.{name}"), name.upper())


def module_name(id: str) -> str:
    return "_".join(re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])", id)).lower() if "." in id else id


class ProblemModules(_Modules["ProblemKind"]):
    """The kinds of problem with these ids. That of "gd-step" is `KIND` in the package's `problems/gd_step.py`."""

    def _load(self, id: str) -> Any:
        return importlib.import_module(f"{self.package}.problems.{id.replace('-', '_')}").KIND


@dataclass(frozen=True, eq=False)
class Chapter(Generic[_Graded]):
    """The exercises that a student writes in one file, and the worked problems and questions on their topic."""

    file: str
    title: str
    exercises: Sequence[_Graded]

    # course.toml sets these two, when it picks from a chapter or borrows one from another course.
    folder: Path | None = None
    left_out: Sequence[str] = ()

    problems: Sequence[ProblemKind] = field(default=(), kw_only=True)

    questions: Path | str | None = field(default=None, kw_only=True)
    """This names a TOML file of multiple-choice questions. A relative path starts beside course.py."""

    formulas: Path | str | None = field(default=None, kw_only=True)
    """This names a TOML file of the formulas and conventions for `grade formulas`, in the same way."""

    topic: str = field(default="", kw_only=True)
    """The quiz knows the chapter by this name, if that is not the name of its file."""

    python2: bool = field(default=False, kw_only=True)
    """Whether the file may count on Python 2's `/`, which rounds the quotient of two integers down."""

    @property
    def topic_name(self) -> str:
        return self.topic or Path(self.file).stem

    @property
    def ids(self) -> Sequence[str]:
        """Lists the exercises' ids without importing any of them."""
        if isinstance(self.exercises, ExerciseModules):
            return self.exercises.ids
        return [exercise.id for exercise in self.exercises]


@dataclass(frozen=True, eq=False)
class Policy:
    """What course.toml says about marks, limits and feedback."""

    points: Mapping[str, float] = field(default_factory=dict)
    seconds: float | None = None
    memory_mb: int | None = None
    feedback: str = "full"


@dataclass(frozen=True, kw_only=True, eq=False)
class Course(Generic[_Graded]):
    name: str
    chapters: Sequence[Chapter[_Graded]]

    folder: Path
    """Holds exercises/ and solutions/, each with a file for every chapter.

    It may also hold right_answers/, with a folder for each other style of answer that the audit should try.
    """

    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Names that --only accepts for several exercises."""

    packages: Sequence[str] = ("numpy",)
    """What student code may import besides the standard library."""

    legacy: bool = False
    """Whether to accept Python 2, and names that NumPy has dropped, such as np.int."""

    import_folders: Sequence[str] = ()
    """Package names through which the student's files import each other, even when handed in loose."""

    editions: Mapping[str, Sequence[Chapter[_Graded]]] = field(default_factory=dict)
    """What each edition of the course asks for."""

    infer_edition: Callable[[Mapping[str, str]], str] | None = None
    """Gets the text of each file that was handed in, by its name."""

    pick_files: Callable[[Mapping[str, str]], Collection[str]] | None = None
    """Gets the text of each Python file in a folder, by its path, and returns the paths to grade.

    The others can still be imported. If the folder is no work for this course, it raises InputError.
    """

    policy: Policy = Policy()
    """Left to course.toml."""

    given: Mapping[str, Path] = field(default_factory=dict)
    """What exercises/ gives to students besides the stubs, by its path there. Loading the course sets this."""

    withheld: Mapping[str, str] = field(default_factory=dict)
    """Why students do not get each other file of exercises/. Loading the course sets this too."""

    assignment: Assignment | None = None
    """The source notebook, for a course that is one."""

    @property
    def exercises(self) -> list[_Graded]:
        return [exercise for chapter in self.chapters for exercise in chapter.exercises]

    @property
    def every_chapter(self) -> list[Chapter[_Graded]]:
        """Those of all editions."""
        return list(dict.fromkeys(c for chapters in (self.chapters, *self.editions.values()) for c in chapters))

    def chapter_of(self, exercise: Graded) -> Chapter[_Graded]:
        return next(chapter for chapter in self.chapters if exercise.id in chapter.ids)

    def folder_of(self, chapter: Chapter[Any]) -> Path:
        return chapter.folder or self.folder

    @property
    def ids(self) -> list[str]:
        return [id for chapter in self.chapters for id in chapter.ids]

    def exercises_among(self, ids: Collection[str]) -> list[_Graded]:
        """Returns those with these ids, in the course's order, and imports no others."""
        return [
            chapter.exercises[index] for chapter in self.chapters for index, id in enumerate(chapter.ids) if id in ids
        ]
