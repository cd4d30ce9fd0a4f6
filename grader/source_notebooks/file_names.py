"""Tells a source notebook from any other course. Every run asks, so this imports none of the readers."""

from pathlib import Path

from grader.errors import InputError
from grader.language import _

# A handout carries the first of these, and an export for the instructor's own machine the second.
PACKED_PUBLIC, PACKED_WHOLE = "public-tests.json", "assignment.json"


def is_source_file(name: str | Path) -> bool:
    """Tells whether this value of --course is one for this package to read."""
    path = Path(name)
    is_named = path.suffix.lower() in (".ipynb", ".py") or path.name in (PACKED_PUBLIC, PACKED_WHOLE)
    return is_named and not path.is_dir()


def not_for_source_notebooks() -> InputError:
    return InputError(
        _(
            "This command does not work with a course that is made from a notebook or script for nbgrader or Otter. "
            "These do: run, list, class, audit, handout and export."
        )
    )
