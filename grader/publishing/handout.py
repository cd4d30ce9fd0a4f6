"""What students get: a workspace, a copy of gradlings, and a script that installs it."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from grader.authoring import Course
from grader.practice.stubs import packages_sentence, stubs_of
from grader.practice.workspace import MARKER, STATE, marker
from grader.publishing import packing, wheel
from grader.publishing.rendering import render
from grader.publishing.trial import try_out


class Handout(NamedTuple):
    files: dict[str, bytes]
    installer: str
    notes: list[str]


def make(name: str, course: Course) -> Handout:
    packed, stubs = packing.frozen(name, course), stubs_of(course)
    notes = [*packed.notes, *try_out(name, packed, course, course.exercises)]
    exercises = f"{packed.place}/exercises/"
    given = {file.removeprefix(exercises): data for file, data in packed.files.items() if file.startswith(exercises)}
    files = {**stubs, **given}
    installer = _free_name("install.py", files)
    ours = render(
        "handout",
        course=course,
        requirements=packed.requirements,
        installer=installer,
        packages=packages_sentence(course),
    )
    files |= {_free_name(file, files): data for file, data in ours.items()}
    state = {**packed.files, wheel.NAME: wheel.build(with_solutions=False)}
    state[MARKER] = marker(f"{STATE}/{packed.place}" if packed.files else name)
    if packed.files:
        state |= {exercises + file: stub for file, stub in stubs.items()}  # `grade reset` restores these.
    return Handout(files | {f"{STATE}/{file}": data for file, data in state.items()}, installer, notes)


def _free_name(name: str, taken: Collection[str]) -> str:
    """The instructor's file keeps its name, also on a disk that ignores case."""
    return f"gradlings-{name}" if name.lower() in map(str.lower, taken) else name
