"""Every kind of problem, and how one is drawn from a seed."""

from __future__ import annotations

import contextlib
import difflib
import functools
from collections.abc import Iterable
from random import Random

from grader.errors import GraderFault, InputError
from grader.language import _, listed
from grader.problems import concepts, options
from grader.problems.kinds import (
    descent,
    gradients,
    linear,
    linear_algebra,
    neighbours,
    regularization,
    sizes,
    softmax,
    svm,
    two_losses,
    validation,
)
from grader.problems.kinds._parts import Draft, Dull, Given, Kind
from grader.problems.model import Problem

DIFFICULTIES = ("easy", "medium", "hard")
_MAX_DRAWS = 5000
_SAMPLES = 20
_MODULES = (
    linear_algebra,
    neighbours,
    sizes,
    validation,
    linear,
    descent,
    gradients,
    regularization,
    svm,
    softmax,
    two_losses,
)
KINDS: dict[str, Kind] = {
    kind.id: kind for topic in concepts.TOPICS for module in _MODULES for kind in module.KINDS if kind.topic == topic
}


def kind_names() -> list[str]:
    return [*KINDS, "concept", *(f"concept:{topic}" for topic in concepts.TOPICS)]


def check_name(name: str, known: Iterable[str], complaint: str) -> str:
    """The name as it is spelt here. The complaint has places for the name and for what to choose from."""
    spellings = {choice.replace("_", "-"): choice for choice in known}
    wanted = name.strip().lower().removesuffix(".py").replace("_", "-")
    if wanted in spellings:
        return spellings[wanted]
    close = difflib.get_close_matches(wanted, spellings) or spellings
    raise InputError(complaint.format(name=name, choices=listed(spellings[choice] for choice in close)))


def check_kind(name: str) -> str:
    return check_name(name, kind_names(), _("There is no kind of problem called “{name}”. Try: {choices}."))


def generate(name: str, seed: str, difficulty: str = "medium", choices: bool = False) -> Problem:
    rng = Random(f"{name}/{difficulty}/{seed}")
    if name not in KINDS:
        return concepts.pose(rng.choice(concepts.questions(name.partition(":")[2])), rng)
    kind = KINDS[name]
    for _attempt in range(_MAX_DRAWS):
        with contextlib.suppress(Dull):
            given = kind.draw(rng, DIFFICULTIES.index(difficulty))
            draft = kind.pose(**given)
            if not draft.is_flawed:
                problem = _finish(kind, given, draft)
                return options.with_options(problem, choice_form(name, difficulty), rng) if choices else problem
    raise GraderFault(_("No fair {kind} problem came of the seed {seed}.").format(kind=name, seed=seed))


@functools.cache
def choice_form(name: str, difficulty: str) -> options.Form:
    """Decides which parts --choices converts. It looks at the same few draws each time, so every paper agrees."""
    return options.form_of([generate(name, f"form/{i}", difficulty) for i in range(_SAMPLES)]) if name in KINDS else {}


def classic(name: str) -> Problem:
    given = KINDS[name].classic if name in KINDS else None
    if given is None:
        others = listed(kind.id for kind in KINDS.values() if kind.classic)
        raise InputError(_("{kind} has no classic. These have one: {others}.").format(kind=name, others=others))
    return work(name, given)


def work(name: str, given: Given) -> Problem:
    """The problem with these numbers, whether or not a draw would have passed them."""
    return _finish(KINDS[name], given, KINDS[name].pose(**given))


def _finish(kind: Kind, given: Given, draft: Draft) -> Problem:
    return Problem(kind.id, kind.title, kind.topic, given, draft.statement, draft.parts)
