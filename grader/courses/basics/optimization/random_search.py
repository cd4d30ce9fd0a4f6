"""The student keeps the best of many guesses. Losses are read from a script, so the winner is always known."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, _, show, sizes
from grader.courses.basics.optimization import drivers
from grader.courses.common import randomness
from grader.courses.common.inputs import (
    PAST_A_BYTE,
    probing_check,
    random_seed,
)
from reference import optimization

Shape = tuple[int, ...]

_TRIED = "different guesses tried"
_MISSHAPEN = "guesses of the wrong shape"
_NUMBER = "best_loss is a single number"
_LOSS = "best_loss"
_WINNER = "which guess best_W is (1 for the first, 0 for none)"
_NORMAL = "the entries are standard normal"
_REPEATABLE = "the same seed gives the same guesses"
_FRESH = "a second search gives new guesses"
_ENOUGH_TO_JUDGE = 1000  # It counts the entries of all guesses.
_ENOUGH_FOR_TAILS = 40_000


def _searches(rng: Rng) -> Inputs:
    """The winner comes last, first, and in the middle, where a later guess beats the one just before it."""
    for ranks, shape in (((3, 2), (2,)), ((2, 4, 3), (1, 2)), ((5, 2, 7, 3, 6), tuple(sizes(rng, 2)))):
        yield ranks + rng.uniform(0, 0.5, size=len(ranks)), shape, random_seed(rng)


def _unusual_losses(rng: Rng) -> Inputs:
    yield np.array([3.0, 2, 2, 4]) + rng.integers(3), (2,), random_seed(rng)
    yield np.array([-1.0, -3, 0, -2]) * rng.uniform(1, 2), (2,), random_seed(rng)
    yield np.array([3e12, 1e12, 2e12]) * rng.integers(1, 4), (2,), random_seed(rng)
    yield rng.uniform(2, 5, size=1), (2, 1, 2), random_seed(rng)


def _large_guesses(rng: Rng) -> Inputs:
    yield np.array([3.0, 2.0]), (25, 40), random_seed(rng)


def _extremes(rng: Rng) -> Inputs:
    ranks = np.array([3.0, 4, 2, 1, 5])
    for losses in (1e-18 * ranks, 1 + 1e-13 * ranks, 1e305 * ranks, 1e305 * (ranks - 6)):
        yield losses, (2,), random_seed(rng)
    for script in ([3, 0, 2, 1], [0, 2, 0, 1], [2, 0, -1, 1], [1, -1, 0, -1], [2, 2, 2], [3, 3, 1e300, 3, 1]):
        yield np.array(script, dtype=float), (1,), random_seed(rng)
    yield np.resize([3.0, 2, 1, 1, 2], 300), (2, 2), random_seed(rng)  # The best loss comes again and again.
    yield np.append(np.linspace(2, 3, PAST_A_BYTE), 1), (3,), random_seed(rng)  # No guess helps until the last.
    yield ranks, (80, 100), random_seed(rng)


def _looks_standard_normal(guesses: list[Array]) -> bool:
    """From 1,000 entries on, a right answer breaks one of these bounds less than once in 10^10 runs."""
    entries = np.concatenate([np.zeros(0), *(guess.ravel() for guess in guesses)])
    n = len(entries)
    sizes = np.sort(np.abs(entries))
    if n < _ENOUGH_TO_JUDGE or np.count_nonzero(np.diff(sizes)) < 0.98 * n:
        return False
    is_clipped = sizes[-1] < 3.3 or sizes[-1] == sizes[-3]
    if n >= _ENOUGH_FOR_TAILS and (is_clipped or abs(np.mean(sizes < 1) - 0.6827) > 3.5 / math.sqrt(n)):
        return False
    return bool(abs(entries.mean()) < 7 / math.sqrt(n) and abs(entries.var() - 1) < 8 * math.sqrt(2 / n))


def _observe(seen: Any, script: Array, shape: Shape, seed: int) -> dict[str, Any]:
    guesses, best_W, is_number = seen["guesses"], np.asarray(seen["best_W"]), np.ndim(seen["best_loss"]) == 0
    facts = {
        _TRIED: len(guesses),
        _MISSHAPEN: sum(guess.shape != shape for guess in guesses),
        _NUMBER: is_number,
        _LOSS: seen["best_loss"] if is_number else None,
        _WINNER: next((turn for turn, guess in enumerate(guesses, 1) if np.array_equal(guess, best_W)), 0),
        _REPEATABLE: np.array_equal(guesses[-1:], seen["same seed"]),
        _FRESH: not np.array_equal(guesses[-1:], seen["second search"]),
    }
    if math.prod(shape) * len(script) >= _ENOUGH_TO_JUDGE:
        facts[_NORMAL] = _looks_standard_normal(guesses)
    return facts


def _model(
    loss_fn: Callable[[Array], float],
    shape: Shape,
    num_tries: int,
    rng: Rng,
    *,
    source: Callable[[Rng], Rng] = lambda rng: rng,
    draw: Callable[[Rng, Shape], Any] = lambda rng, shape: rng.standard_normal(shape),
    redraws: bool = True,
    extra_tries: int = 0,
    start: float = math.inf,
    beats: Callable[[float, float], bool] = lambda loss, best: loss < best,
    keeps_loss: bool = True,
    weights: str = "best",
    loss: str = "best",
    swapped: bool = False,
) -> tuple[Any, Any]:
    rng = source(rng)
    W, best_W, last_loss, best_loss = draw(rng, shape), None, start, start
    for _try in range(num_tries + extra_tries):
        W = draw(rng, shape) if redraws else W
        last_loss = loss_fn(W)
        if beats(last_loss, best_loss):
            best_W = W
            if keeps_loss:
                best_loss = last_loss
    result = (best_W if weights == "best" else W), (best_loss if loss == "best" else last_loss)
    return result[::-1] if swapped else result


def _working(script: Array, shape: Shape, seed: int) -> list[str]:
    return [
        _("num_tries = {0}, and loss_fn gives the guesses the losses {1} in turn").format(len(script), show(script)),
        _("the lowest is {0}, first reached by guess {1}").format(show(script.min()), script.argmin() + 1),
    ]


_MISTAKES = [
    Mistake(
        "search_keeps_worst",
        "It keeps the guess with the highest loss, but a loss measures how bad the weights are. Look at the "
        "direction of the comparison.",
        {"start": -math.inf, "beats": lambda loss, best: loss > best},
        {"start": 0.0, "beats": lambda loss, best: loss > best},
        {"beats": lambda loss, best: loss > best},
    ),
    Mistake(
        "search_returns_last",
        "It returns the last guess, or the last loss, whether or not that was the best. Look at which variables "
        "you return, and at whether a later guess is written into the array that you kept.",
        {"weights": "last"},
        {"loss": "last"},
        {"weights": "last", "loss": "last"},
    ),
    Mistake(
        "search_best_loss_not_updated",
        "The lowest loss so far is never updated, so every guess seems to beat it. Look at all that has to be "
        "remembered when a better guess turns up.",
        {"keeps_loss": False},
    ),
    Mistake(
        "search_start_too_low",
        "The best loss starts at a fixed number, and when no guess gets below that, none is kept. Look for a "
        "starting value that any loss beats.",
        *({"start": start} for start in (0.0, 100.0, 1e3, 1e6, 1e9, 1e10)),
    ),
    Mistake(
        "search_tie_goes_to_later",
        "Of two guesses with the same loss it keeps the later, where the stub asks for the earlier. Look at what "
        "your comparison says of equal losses.",
        {"beats": lambda loss, best: loss <= best},
    ),
    Mistake(
        "search_one_guess",
        "It tries just one guess, so there is nothing to choose from. Look at what is inside the loop: the draw "
        "has to be, and the return must not be.",
        {"redraws": False},
    ),
    Mistake(
        "search_tries_off_by_one",
        "It tries one guess too many or too few. Look at the range of the loop: a guess made before it counts too.",
        {"extra_tries": 1},
        {"extra_tries": -1},
    ),
    Mistake(
        "search_not_standard_normal",
        "The entries are not separate draws with mean 0 and standard deviation 1, so it searches a different "
        "region. Look at which method of rng you call, and at any factor after it.",
        {"draw": lambda rng, shape: rng.random(shape)},
    ),
    Mistake(
        "search_guess_shape",
        "The guesses do not have the shape that was asked for, so they could not stand in for the weights. Look "
        "at the size that you give to rng.",
        {"draw": lambda rng, shape: rng.standard_normal()},
        {"draw": lambda rng, shape: rng.standard_normal(math.prod(shape))},
    ),
    Mistake(
        "search_results_swapped",
        "It returns the loss first and the weights second. Look at the order that the stub asks for.",
        {"swapped": True},
    ),
    randomness.RNG_IGNORED,
]

RANDOM_SEARCH = Exercise(
    id="random_search",
    title="The best of many random guesses",
    reference=optimization.random_search,
    takes={"losses of the guesses": "T", "shape": "", "seed": ""},
    returns=("best_W", "best_loss"),
    valid=lambda script, shape, seed: len(script) >= 1 and seed >= 0,
    driver=drivers.search_with_scripted_losses,
    observe=_observe,
    checks=[
        Check("num_tries guesses of the right shape", 2, _searches, [_TRIED, _MISSHAPEN]),
        Check("the best guess and its loss", 3, _searches, [_LOSS, _WINNER]),
        Check("tied, negative and huge losses, and one try", 2, _unusual_losses, [_TRIED, _MISSHAPEN, _LOSS, _WINNER]),
        Check("standard normal guesses", 1, _large_guesses, [_NORMAL]),
        Check("draws from rng", 1, _searches, [_REPEATABLE, _FRESH]),
        probing_check(_extremes, longest=10_000),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working=dict.fromkeys((_TRIED, _LOSS, _WINNER), _working),
    hints=[
        "Which two things do you have to remember from one guess to the next?",
        "Keep the best guess so far together with its loss. What should that loss be before the first guess, so "
        "that any guess beats it?",
        "Start from np.inf. In a loop, draw rng.standard_normal(shape), ask loss_fn for its loss, and replace both "
        "of your records if that is strictly lower.",
    ],
)
