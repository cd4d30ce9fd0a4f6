"""What students get: a workspace, a copy of gradlings, and a script that installs it."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader import __version__
from grader.authoring import Course
from grader.catalog import sources, translations
from grader.practice.notebooks.writing import as_written
from grader.practice.stubs import ORIGINALS, docstrings, given_to_students, packages_sentence, stubs_of
from grader.practice.workspace import marker
from grader.problems import formulas, handed_out
from grader.problems.bank import ProblemBank
from grader.problems.coverage import topics_covered
from grader.problems.loading import load_bank
from grader.publishing import notebook_handout, packing, wheel
from grader.publishing.rendering import render
from grader.publishing.trial import try_out
from grader.storage.disk import MARKER, STATE
from grader.submissions.submitted_files import as_notebook


class Handout(NamedTuple):
    files: dict[str, bytes]
    installer: str
    notes: list[str]


def make(name: str, course: Course, with_notebooks: bool, language: str | None) -> Handout:
    packed = packing.frozen(name, course)
    notes, state = list(packed.notes), {**packed.files, wheel.NAME: wheel.build(with_solutions=False)}
    if course.assignment:
        files, stubs = notebook_handout.files_of(course.assignment, with_notebooks), {}
        names = [next(iter(files))]
    else:
        notes += try_out(name, packed, course, course.exercises)
        stubs = stubs_of(course)
        chapters = {as_notebook(one.file) if with_notebooks else one.file: one for one in course.chapters}
        files = {file: as_written(file, course, one, stubs[one.file]) for file, one in chapters.items()}
        files |= given_to_students(course)[0]
        names = list(chapters)
        if packed.files:
            state |= {f"{packed.place}/exercises/{file}": stub for file, stub in stubs.items()}
            state |= {f"{packed.place}/{file}": data for file, data in _extras(name, course, packed).items()}
    installer = _free_name("install.py", files)
    ours = render(
        "handout",
        course=course,
        requirements=packed.requirements,
        installer=installer,
        names=names,
        with_notebooks=names[0].endswith(".ipynb"),
        version=__version__,
        packages=packages_sentence(course),
    )
    ours = {_free_name(file, files): data for file, data in ours.items()}
    place = f"{STATE}/{packed.place}" if packed.files else name
    state[MARKER] = marker(place, language, has_notebooks=with_notebooks and not course.assignment)
    if not course.assignment:  # `grade reset` restores these, and `grade update` tells by them what a student changed.
        state |= {f"{ORIGINALS}/{file}": data for file, data in (stubs | ours).items() if file != installer}
    return Handout(files | ours | {f"{STATE}/{file}": data for file, data in state.items()}, installer, notes)


def _extras(name: str, course: Course, packed: packing.PackedCourse) -> dict[str, bytes]:
    """Makes the quiz's data, the formulas, and the translations of just those texts that students get."""
    quiz = handed_out.dump(ProblemBank(topics_covered(load_bank(name), name)))
    sheet, source = formulas.dump(name), sources.source_of(name)
    documents = [packed.files[f"{packed.place}/{sources.FROZEN}"], quiz or b"null", sheet or b"null"]
    texts = set(_strings_in(list(map(json.loads, documents))))
    for chapter in course.chapters:
        stub = course.folder_of(chapter) / "exercises" / chapter.file
        texts.update(docstrings(stub.read_text("utf-8", "replace")))
    files = {
        handed_out.NAME: quiz,
        formulas.NAME: sheet,
        translations.NAME: translations.only_for(texts, source.path.parent),
    }
    return {file: data for file, data in files.items() if data}


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)


def _free_name(name: str, taken: Collection[str]) -> str:
    """The instructor's file keeps its name, also on a disk that ignores case."""
    return f"gradlings-{name}" if name.lower() in map(str.lower, taken) else name
