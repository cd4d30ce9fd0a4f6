"""Draws other values of the same form as an input, so that a case can be shown without giving the original away."""

from __future__ import annotations

from typing import Any

import numpy as np

from grader.grading.compare import Array, as_numbers


def redraw(value: Any, rng: np.random.Generator, with_single_numbers: bool) -> Any:
    """A single number is often tied to the other arguments, as k is to N, so it changes only if that is asked for."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.ndim:
        return _array(value, rng).astype(value.dtype) if value.size else value
    if isinstance(value, list) and value and (numbers := as_numbers(value)) is not None:
        return _array(np.array(value), rng).tolist() if numbers.size else value
    if type(value) in (list, tuple):
        return type(value)(redraw(item, rng, with_single_numbers) for item in value)
    if isinstance(value, dict):
        return {key: redraw(item, rng, with_single_numbers) for key, item in value.items()}
    if with_single_numbers and isinstance(value, float | np.floating):
        return type(value)(float(f"{value * rng.uniform(0.5, 1):.2g}"))
    if with_single_numbers and isinstance(value, int | np.integer) and not isinstance(value, bool) and value > 0:
        return type(value)(round(int(value) * rng.uniform(0.6, 2)))
    return value


def _array(old: Array, rng: np.random.Generator) -> Array:
    """The result keeps what an exercise may rely on: range, ties, zeros, symmetry, order and sums of 1."""
    if not np.isfinite(old).all():
        return np.where(np.isfinite(old), _array(np.where(np.isfinite(old), old, 0), rng), old)
    is_distribution = old.shape[-1] > 1 and old.min() >= 0 and np.allclose(old.sum(axis=-1), 1)
    if old.dtype.kind == "f" and (old != old.round()).any():
        new = _fractions(old, rng)
        new = new / new.sum(axis=-1, keepdims=True) if is_distribution else new
    else:
        new = rng.permuted(old, axis=-1) if is_distribution else _whole_numbers(old, rng)
    if old.ndim == 2 and len(old) > 1 and np.array_equal(old, old.T):
        new = np.where(np.tri(len(old), k=-1, dtype=bool), new.T, new)
        np.fill_diagonal(new, old.diagonal() if np.ptp(old.diagonal().astype(float)) == 0 else new.diagonal())
    is_sorted = old.ndim == 1 and old.size > 2 and (old[:-1] <= old[1:]).all()
    return np.sort(new) if is_sorted else new


def _fractions(old: Array, rng: np.random.Generator) -> Array:
    values, positions = np.unique(old, return_inverse=True)
    low, high = (values[0], values[-1]) if len(values) > 1 else sorted((values[0] / 2, values[0]))
    fresh = np.where(values == 0, 0, rng.uniform(low, high, len(values)))
    return np.reshape(fresh[positions], old.shape)


def _whole_numbers(old: Array, rng: np.random.Generator) -> Array:
    values = np.unique(old)
    if len(values) > 2 and len(values) == old.size:  # These may be indices, which must not repeat.
        span = (int(values[-1]) - int(values[0]) + 1) * (2 if old.dtype.kind == "f" else 1)
        return np.asarray(values[0] + rng.choice(span, old.shape, replace=False))
    return np.asarray(rng.choice(values, old.shape))  # These may be labels, such as -1 and 1.
