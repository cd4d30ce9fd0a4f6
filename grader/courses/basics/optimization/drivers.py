"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def search_with_scripted_losses(
    search: Callable[..., Any], script: np.ndarray, shape: tuple[int, ...], seed: int
) -> Any:
    """Searches three times, with a loss that notes each new guess and gives it the script's next number."""

    def run(rng: np.random.Generator) -> tuple[Any, list[np.ndarray]]:
        guesses: list[np.ndarray] = []
        losses: dict[bytes, float] = {}

        def loss_fn(W: Any) -> float:
            guess = np.array(W, dtype=float)
            if guess.tobytes() not in losses:
                turn = len(guesses)
                losses[guess.tobytes()] = float(script[turn] if turn < len(script) else max(script) + 1)
                guesses.append(guess)
            return losses[guess.tobytes()]

        return search(loss_fn, shape, len(script), rng), guesses

    rng = np.random.default_rng(seed)
    result, guesses = run(rng)
    if isinstance(result, np.ndarray):  # The guess alone earns the points for guessing.
        result = result, None
    if not isinstance(result, tuple | list) or len(result) != 2:
        return result
    return {
        "best_W": result[0],
        "best_loss": result[1],
        "guesses": guesses,
        "second search": run(rng)[1][-1:],
        "same seed": run(np.random.default_rng(seed))[1][-1:],
    }


def differentiate_formula(gradient: Callable[..., Any], formula: str, x: np.ndarray, h: float | str) -> Any:
    """Makes f from the formula. A string in place of h means that h is left out."""
    code = compile(formula, "<f>", "eval")

    def f(point: Any) -> float:
        return float(eval(code, {"sum": np.sum, "prod": np.prod, "sin": np.sin, "x": np.asarray(point)}))

    lent = x.copy("K")
    result = gradient(f, lent) if isinstance(h, str) else gradient(f, lent, h)
    # Adding h and taking it away again may alter the last digit, which does not count as changing x.
    if not np.max(np.abs(lent.ravel() - x.ravel())) <= 1e-12 * max(np.abs(x).max(), 1e-5 if isinstance(h, str) else h):
        x.flat[:] = lent.ravel()
    return result
