"""Ready set-ups for autograding platforms. Each holds a copy of this build and of the course."""

from __future__ import annotations

import uuid
from collections.abc import Sequence

from grader.authoring import Course, Exercise
from grader.language import _
from grader.sandbox import limits
from grader.shipping import packing, wheel
from grader.shipping.packing import Packed
from grader.shipping.rendering import render

# Where a platform's own files go, as a prefix.
_HOME = {"github": ".github/gradlings/", "gitlab": ".gitlab/gradlings/", "prairielearn": "tests/"}
# A wheel leaves out files whose names start with a dot, so their templates have other names.
_PLACES = {
    "workflow.yml": ".github/workflows/grade.yml",
    "gitlab-ci.yml": ".gitlab-ci.yml",
    "run.sh": "tests/run.sh",
}
_IN_STUDENTS_REPOSITORY = ("github", "gitlab")
_SECONDS_IN_ALL = {"gradescope": 270, "prairielearn": 420}  # of 600, on half a processor or after an install
_GRADESCOPE_MB = 400  # of its 768, which the grader and two workers share
_EXPLAINING_SECONDS = 1.5


def make(
    platform: str, name: str, course: Course, exercises: Sequence[Exercise], options: Sequence[str], image: str | None
) -> Packed:
    """`options` are passed on to `grade run`."""
    if platform == "container":  # it is given the course when it runs
        return Packed({**render(platform, requirements=packing.requirements(course)), wheel.NAME: wheel.build()}, [])
    packed = packing.frozen(name, course) if platform in _IN_STUDENTS_REPOSITORY else packing.whole(name)
    seconds, memory = course.policy.seconds or limits.SECONDS, course.policy.memory_mb or limits.MEMORY_MB
    if platform in _SECONDS_IN_ALL:
        seconds = min(seconds, max(1, round(_SECONDS_IN_ALL[platform] / len(exercises) - _EXPLAINING_SECONDS, 1)))
    if platform == "gradescope" and course.policy.memory_mb is None:
        memory = _GRADESCOPE_MB
    ids = [exercise.id for exercise in exercises if exercise.id not in packed.unfrozen]
    only = ["--only", ",".join(ids)] if len(exercises) < len(course.exercises) else []
    files = render(
        platform,
        course=course,
        built_in=None if packed.files else name,
        options=[*only, "--timeout", f"{seconds:g}", "--memory", str(memory), *options],
        requirements=packing.requirements(course),
        seconds_in_all=min(600, round(150 + len(exercises) * (seconds + _EXPLAINING_SECONDS))),
        file_names=", ".join(dict.fromkeys(course.chapter_of(exercise).file for exercise in exercises)),
        uuid=str(uuid.uuid5(uuid.NAMESPACE_OID, f"gradlings {course.name} {ids}")),
        image=image,
    )
    files = {_PLACES.get(file, file): data for file, data in files.items()}
    home = _HOME.get(platform, "")
    files |= {home + wheel.NAME: wheel.build(), **{f"{home}course/{f}": data for f, data in packed.files.items()}}
    return Packed({"autograder.zip": wheel.zipped(files)} if platform == "gradescope" else files, packed.unfrozen)


def next_step(platform: str) -> str:
    return {
        "gradescope": _("Upload autograder.zip under Configure Autograder."),
        "github": _("Commit the .github folder to the repository that students start from."),
        "gitlab": _("Commit .gitlab-ci.yml and the .gitlab folder to the repository that students start from."),
        "classroom50": _("Copy these files to CLASSROOM/autograders/ASSIGNMENT/."),
        "prairielearn": _("Copy this folder into your course's questions/."),
        "container": _("Build it with `docker build -t gradlings .` in that folder."),
    }[platform]
