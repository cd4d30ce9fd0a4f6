"""What learners get wrong, in a form that can be run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from grader.authoring._checks import Cases

Form = Callable[..., Any] | Mapping[str, Any]
_Value = TypeVar("_Value")


class Mistake:
    """A wrong version of the reference, with a stable id and an explanation.

    The message says what the code does, why that is wrong and what to look at, but not the solution.

    Each form is one way in which the mistake shows. It is either a whole wrong function, or keyword arguments
    for the exercise's `model`. Mistakes that set different keywords are also recognised together.

    A worked problem names the same mistakes, in the words of `by_hand` if the message speaks of code. One that can
    only be made by hand needs no forms.

    If the mistake is one of NumPy, `drill` is the id of the exercise in the course `arrays` that teaches it.

    `lines` are regular expressions for the line that usually holds the mistake, the surest first. They serve where no
    small edit mends it, as when a whole step is in the wrong place.
    """

    def __init__(
        self, id: str, message: str, *forms: Form, by_hand: str = "", drill: str = "", lines: Sequence[str] = ()
    ) -> None:
        self.id = id
        self.message = message
        self.forms = forms
        self.by_hand = by_hand
        self.drill = drill
        self.lines = lines

    def with_forms(self, *forms: Form) -> Mistake:
        """Returns the same mistake as it shows in another exercise, whose model has other steps."""
        return Mistake(self.id, self.message, *forms, by_hand=self.by_hand, drill=self.drill, lines=self.lines)

    def reworded(self, message: str) -> Mistake:
        """Returns the same mistake for an exercise of which its own message would be untrue."""
        return Mistake(self.id, message, *self.forms, by_hand=self.by_hand, drill=self.drill, lines=self.lines)


def unchanged(value: _Value) -> _Value:
    """Does nothing, and so stands for a step that a model or a mistake leaves out."""
    return value


@dataclass(frozen=True, eq=False)
class Fragility:
    """Input that the stub does not promise. Failing on it earns a note, and costs nothing."""

    id: str
    message: str
    cases: Cases
