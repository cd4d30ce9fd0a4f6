"""What students get: a workspace, a copy of gradlings, and a script that installs it."""

from __future__ import annotations

from grader.authoring import Course
from grader.custom.recipes import FROZEN
from grader.practice import workspace
from grader.practice.stubs import stubs_of
from grader.shipping import packing, wheel
from grader.shipping.packing import Packed
from grader.shipping.rendering import render


def make(name: str, course: Course) -> Packed:
    packed, stubs = packing.frozen(name, course), stubs_of(course)
    folder = f"{workspace.STATE}/course"
    files = {
        **stubs,
        **render("handout", course=course, requirements=packing.requirements(course)),
        f"{workspace.STATE}/{wheel.NAME}": wheel.build(),
        f"{workspace.STATE}/{workspace.MARKER}": workspace.marker(folder if packed.files else name),
    }
    if packed.files:
        files[f"{folder}/{FROZEN}"] = packed.files[FROZEN]
        files |= {f"{folder}/exercises/{file}": stub for file, stub in stubs.items()}  # for `grade reset`
    return Packed(files, packed.unfrozen)
