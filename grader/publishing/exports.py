"""Ready set-ups for autograding platforms. Each holds a copy of this build and of the course."""

from __future__ import annotations

import math
import uuid
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.authoring import Course, Exercise
from grader.catalog.selection import in_edition
from grader.errors import InputError
from grader.language import _, listed
from grader.publishing import packing, wheel
from grader.publishing.rendering import render
from grader.publishing.trial import try_out
from grader.records import total
from grader.sandbox import limits
from grader.storage.zipping import zipped

PUBLIC = ("github", "gitlab", "classroom50")  # Students can read all that these hold.

# The wheel and the course go under this prefix.
_HOME = {"github": ".github/gradlings/", "gitlab": ".gitlab/gradlings/", "prairielearn": "tests/"}
# A wheel leaves out files whose names start with a dot, so their templates have other names.
_PLACES = {
    "workflow.yml": ".github/workflows/grade.yml",
    "gitlab-ci.yml": ".gitlab-ci.yml",
    "run.sh": "tests/run.sh",
    "grade.sh": "tests/grade.sh",
}
_INSTALLING_SECONDS, _EXPLAINING_SECONDS = 150, 1.5
_GRADESCOPE_MINUTES, _GRADESCOPE_MAX_MINUTES, _GRADESCOPE_MB = 10, 40, 768
_GRADER_MB = 350  # This is allowed for the grader itself, beside the student's code.
_PRAIRIELEARN_MAX_SECONDS = 600
_CLASSROOM50_MAX_MB = 10


class ExportRequest(NamedTuple):
    platform: str
    name: str
    course: Course
    exercises: Sequence[Exercise]
    edition: str | None
    options: Sequence[str]  # These are passed on to `grade run`.
    image: str | None

    @property
    def seconds(self) -> float:
        return self.course.policy.seconds or limits.SECONDS

    @property
    def seconds_in_all(self) -> int:
        """This is how long grading takes if every exercise runs into its time limit."""
        return math.ceil(len(self.exercises) * (self.seconds + _EXPLAINING_SECONDS))

    @property
    def memory_mb(self) -> int:
        return self.course.policy.memory_mb or limits.MEMORY_MB


class Export(NamedTuple):
    files: dict[str, bytes]
    steps: list[str]  # These tell the instructor what to do next.
    notes: list[str]


def edition_for(course: Course, only: str | None) -> str | None:
    """Returns the latest edition that has the chosen exercises, unless the editions differ in what they ask.

    An export never infers it from the files, since that would let a student lower the maximum.
    """
    alike: dict[tuple[object, ...], list[str]] = {}
    for year in course.editions:
        chosen, exercises = in_edition(course, only, year)
        if chosen.chapters is course.editions[year]:  # Another comes back for an edition that lacks an exercise.
            alike.setdefault(tuple(exercises), []).append(year)
    if len(alike) > 1:
        spans = [years[0] if len(years) == 1 else f"{years[0]}–{years[-1]}" for years in alike.values()]
        message = _("The editions of {course} differ in what they ask ({editions}). Give yours with --edition.")
        raise InputError(message.format(course=course.name, editions=listed(spans)))
    return next((years[-1] for years in alike.values()), None)


def make(request: ExportRequest) -> Export:
    platform, name, course, exercises, edition, options, image = request
    if platform == "container":  # It is given the course when it runs.
        needed = packing.whole(name, course, None).requirements
        files = {**render(platform, requirements=needed), wheel.NAME: wheel.build(with_solutions=True)}
        return Export(files, [_("Build it with `docker build -t gradlings .` in that folder.")], [])
    packed = (packing.frozen if platform in PUBLIC else packing.whole)(name, course, edition)
    ids = [exercise.id for exercise in exercises if exercise.id not in packed.unfrozen]
    if not ids:
        raise InputError("\n".join([*packed.notes, _("So students would have nothing to practise on.")]))
    notes = [*packed.notes, *try_out(name, packed, course, exercises)]
    if packed.requirements:
        notes.append(_("The platform will install these with pip: {names}").format(names=listed(packed.requirements)))
    options = ["--timeout", f"{request.seconds:g}", "--memory", str(request.memory_mb), *options]
    if packed.edition:
        options += ["--edition", packed.edition]
    if len(exercises) < len(course.exercises):
        options += ["--only", ",".join(ids)]
    files = render(
        platform,
        course=course,
        place=packed.place,
        is_built_in=not packed.files,
        options=options,
        requirements=packed.requirements,
        minutes=max(15, math.ceil((_INSTALLING_SECONDS + 2 * request.seconds_in_all) / 60)),
        seconds_in_all=min(_PRAIRIELEARN_MAX_SECONDS, _INSTALLING_SECONDS + 2 * request.seconds_in_all),
        file_names=list(dict.fromkeys(course.chapter_of(exercise).file for exercise in exercises)),
        uuid=str(uuid.uuid5(uuid.NAMESPACE_OID, f"gradlings {course.name} {ids}")),
        image=image,
    )
    files = {_PLACES.get(file, file): data for file, data in files.items()}
    carried = {**packed.files, wheel.NAME: wheel.build(with_solutions=False)}
    files |= {_HOME.get(platform, "") + file: data for file, data in carried.items()}
    if platform == "classroom50" and len(zipped(files)) > _CLASSROOM50_MAX_MB * 10**6:
        message = _("Classroom 50 takes at most {limit} MB, and this set-up is larger. Give smaller files.")
        raise InputError(message.format(limit=_CLASSROOM50_MAX_MB))
    if platform == "gradescope":
        files = {"autograder.zip": zipped(files)}
    return Export(files, list(_steps(request)), notes)


def _steps(request: ExportRequest) -> Iterator[str]:
    platform = request.platform
    yield {
        "gradescope": _("Upload autograder.zip under Configure Autograder."),
        "github": _("Commit the .github folder to the repository that students start from."),
        "gitlab": _("Commit .gitlab-ci.yml and the .gitlab folder to the repository that students start from."),
        "classroom50": _("Copy these files to CLASSROOM/autograders/ASSIGNMENT/."),
        "prairielearn": _("Copy this folder into your course's questions/."),
    }[platform]
    if platform in PUBLIC:
        yield _(
            "Students can read this set-up, so it has none of your code or hidden cases. "
            "Take marks that count from `grade class`."
        )
    if platform == "gradescope":
        yield from _gradescope_settings(request)
    if platform == "classroom50" and request.seconds_in_all > 600:
        minutes = math.ceil((_INSTALLING_SECONDS + request.seconds_in_all) / 60)
        yield _("Allow the grading job {minutes} minutes.").format(minutes=minutes)
    if platform == "prairielearn" and _INSTALLING_SECONDS + request.seconds_in_all > _PRAIRIELEARN_MAX_SECONDS:
        yield _(
            "PrairieLearn allows {limit} s in all, and these exercises may take {seconds} s. Work that overruns gets "
            "no mark and costs no attempt. To avoid that, make several questions with --only."
        ).format(limit=_PRAIRIELEARN_MAX_SECONDS, seconds=request.seconds_in_all)


def _gradescope_settings(request: ExportRequest) -> Iterator[str]:
    automatic = [one for one in request.exercises if not getattr(one, "is_manual", False)]
    points = total(request.course.policy.points.get(one.id, one.points) for one in automatic)
    yield _("Set the assignment's autograder points to {points}.").format(points=points)
    minutes = math.ceil(2 * request.seconds_in_all / 60)  # A container has half a processor.
    if minutes > _GRADESCOPE_MAX_MINUTES:
        yield _(
            "Set the autograder's timeout to {limit} minutes, the most that Gradescope allows. These exercises may "
            "take {minutes}, and work that overruns scores 0, so make several assignments with --only."
        ).format(limit=_GRADESCOPE_MAX_MINUTES, minutes=minutes)
    elif minutes > _GRADESCOPE_MINUTES:
        yield _("Set the autograder's timeout to {minutes} minutes or more.").format(minutes=minutes)
    if (needed := request.memory_mb + _GRADER_MB) > _GRADESCOPE_MB:
        yield _("Give the autograder's container {megabytes} MB of memory or more.").format(megabytes=needed)
