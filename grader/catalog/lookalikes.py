"""Draws other values of the same form as an input, so that a case can be shown without giving the original away."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

import numpy as np

from grader.grading.parts import Args
from grader.values.plain import Array, as_numbers, is_from


class Redrawing(NamedTuple):
    """A single number is often tied to the other arguments, as k is to N, and text may have a meaning.

    So those change only if that is asked for.
    """

    rng: np.random.Generator
    with_single_numbers: bool
    with_text: bool

    def of_case(self, args: Args) -> Args:
        """A word beside other data is taken for an option, such as "mean", and is kept."""
        is_all_text = all(isinstance(arg, str | int) for arg in args) and isinstance(args[0] if args else None, str)
        return tuple(self._text(arg) if is_all_text and at == 0 else self._value(arg) for at, arg in enumerate(args))

    def _value(self, value: Any) -> Any:
        rng = self.rng
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.ndim:
            return _array(value, rng).astype(value.dtype) if value.size else value
        if is_from(value, "torch", "Tensor"):
            return value.new_tensor(self._value(value.numpy(force=True)), requires_grad=value.requires_grad)
        if is_from(value, "pandas", "DataFrame"):
            return value.apply(self._value)
        if is_from(value, "pandas", "Series"):
            is_numbers = isinstance(value.dtype, np.dtype) and value.dtype.kind in "biuf"
            new = self._value(value.to_numpy()) if is_numbers else rng.choice(value.to_numpy(), len(value))
            return type(value)(new, value.index, value.dtype, value.name)
        if isinstance(value, list) and {type(item) for item in value} == {str}:
            return self._words(value)
        if isinstance(value, list) and _is_matrix_or_vector(value):
            return _array(np.array(value), rng).tolist()
        if type(value) in (list, tuple, set):
            return type(value)(map(self._value, value))
        if isinstance(value, dict):
            entries = copy.copy(value)
            for key, item in value.items():
                entries[key] = self._value(item)
            return entries
        if isinstance(value, str) and " " in value:
            return self._text(value)
        if self.with_single_numbers and isinstance(value, float | np.floating):
            return type(value)(float(f"{value * rng.uniform(0.5, 1):.2g}"))
        if self.with_single_numbers and isinstance(value, int | np.integer) and not isinstance(value, bool):
            return type(value)(round(int(value) * rng.uniform(0.6, 2))) if 0 < value < 2**63 else value
        return value

    def _text(self, text: str) -> str:
        return " ".join(self._words(text.split(" "))) if " " in text else "".join(self._words(list(text)))

    def _words(self, words: list[str]) -> list[str]:
        """Draws from the same words, with their letters swapped for each other. Case and punctuation are kept."""
        if not self.with_text or not words:
            return words
        letters = sorted({letter for letter in "".join(words).lower() if letter.isalpha()})
        swaps = dict(zip(letters, map(str, self.rng.permutation(letters)), strict=True))
        swaps |= {old.upper(): new.upper() for old, new in swaps.items()}
        drawn = [words[position] for position in self.rng.integers(len(words), size=len(words))]
        return ["".join(swaps.get(letter, letter) for letter in word) for word in drawn]


def _is_matrix_or_vector(items: list[Any]) -> bool:
    has_only_lists = all(isinstance(item, list | int | float) for item in items)
    return has_only_lists and as_numbers(items) is not None and np.size(items) > 0 and np.array(items).dtype != object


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
