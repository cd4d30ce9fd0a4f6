"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np


def draw_epochs(minibatches: Callable[..., Any], n: int, batch_size: int, seed: int) -> Any:
    """Draws three epochs: two from one generator, then one from the same seed again."""

    def epoch(rng: np.random.Generator) -> Any:
        batches = minibatches(n, batch_size, rng)
        if not np.iterable(batches):
            return batches
        return [batch for batch, _ in zip(batches, range(2 * n + 2), strict=False)]  # a generator may never end

    rng = np.random.default_rng(seed)
    first = epoch(rng)
    if not isinstance(first, list):
        return first
    seen = {"batches": first, "second call": epoch(rng), "same seed": epoch(np.random.default_rng(seed))}
    if batch_size >= n > 20:
        seen["halves"] = list(islice(minibatches(n, n // 2, rng), 2))
    if (n, batch_size) == (4, 1):  # There are just 24 such epochs, so they can be counted.
        seen["counts"] = list(Counter(tuple(map(tuple, epoch(rng))) for _ in range(3000)).values())
    return seen


def train_and_note_batches(
    train: Callable[..., Any],
    W: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    lr: float,
    reg: float,
    batch_size: int,
    num_steps: int,
    seed: int,
) -> Any:
    """Trains three times, with a loss that notes each batch: twice from one seed, and then going on from the first."""
    shape = W.shape

    def run(W: np.ndarray, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> tuple[Any, dict[str, Any]]:
        rows, labels, regs = [X[:0].copy()], [y[:0].copy()], []

        def loss_fn(W: Any, X: Any, y: Any, reg: float) -> tuple[float, np.ndarray]:
            W, X, y = np.asarray(W), np.array(X), np.array(y)
            if W.shape != shape or y.ndim != 1 or X.shape != (len(y), shape[0]):
                raise ValueError(
                    "loss_fn(W, X, y, reg) needs the shapes (D, C), (B, D) and (B,) for a batch of B samples, "
                    f"but got {W.shape}, {X.shape} and {y.shape}"
                )
            rows.append(X)
            labels.append(y)
            regs.append(reg)
            offset = W - 1.0
            return float(np.vdot(offset, offset)), 2 * offset

        result = train(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng)
        sizes = np.array([len(batch) for batch in labels[1:]], dtype=int)
        return result, {"sizes": sizes, "X": np.concatenate(rows), "y": np.concatenate(labels), "reg": np.array(regs)}

    second, third = ((W.copy(), X.copy(), y.copy()) for _ in range(2))
    rng = np.random.default_rng(seed)
    result, batches = run(W, X, y, rng)
    if isinstance(result, np.ndarray) and result.shape == shape:  # The weights alone earn their own points.
        result = result, []
    if not isinstance(result, tuple | list) or len(result) != 2:
        return result
    seen = {"W": result[0], "losses": result[1], "batches": batches}
    if len(X) >= 4:  # With fewer samples, two runs may agree by chance.
        seen["same seed"] = run(*second, np.random.default_rng(seed))[1]["X"]
        seen["second run"] = run(*third, rng)[1]["X"]
    return seen
