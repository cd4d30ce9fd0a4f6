"""The two assignments are declared alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from grader.authoring import Chapter, Course

_FOLDER = Path(__file__).parent


def course(
    name: str,
    spans: Mapping[tuple[int, int], Sequence[Chapter]],
    infer_edition: Callable[[Mapping[str, str]], str],
    pick_files: Callable[[Mapping[str, str]], list[str]],
) -> Course:
    """`spans` has the chapters of each run of editions, by its first and last year."""
    editions = {str(year): chapters for (first, last), chapters in spans.items() for year in range(first, last + 1)}
    return Course(
        name=name,
        chapters=editions["2024"],
        folder=_FOLDER,
        packages=("numpy", "scipy"),
        legacy=True,
        import_folders=("cs231n", "classifiers"),
        editions=editions,
        infer_edition=infer_edition,
        pick_files=pick_files,
        given={"layer_utils.py": _FOLDER / "exercises" / "layer_utils.py"},  # A hand-in zip may leave it out.
    )
