"""What holds for every chapter: pure functions, uint8 input, light imports and true examples."""

import doctest
import importlib
import inspect
import pkgutil
import subprocess
import sys

import numpy as np
import pytest

import reference
from reference.svm import svm_loss

MODULES = [
    importlib.import_module(f"reference.{module.name}")
    for module in pkgutil.iter_modules(reference.__path__)
    if not module.name.startswith("_")
]
ARRAY_FUNCTIONS = [
    f
    for module in MODULES
    for name, f in inspect.getmembers(module, inspect.isfunction)
    if f.__module__ == module.__name__ and not name.startswith("_") and "ArrayLike" in f.__annotations__.values()
]
every_function = pytest.mark.parametrize("f", ARRAY_FUNCTIONS, ids=lambda f: f.__name__)

# Arguments are made up from their names. Everything is 4 by 4 so that any of them fit together.
MATRICES = {
    "A",
    "B",
    "W",
    "X",
    "X_train",
    "X_test",
    "dS",
    "dW",
    "dists",
    "scores",
    "probs",
    "image",
    "images",
}
LABELS = {"y", "y_train", "y_pred", "y_true"}
OTHERS = {
    "f": lambda x: (x * x).sum(),
    "loss_fn": svm_loss,
    "image_shape": (2, 2),
    "i": 0,
    "j": 1,
}


def arguments(f, dtype):
    rng = np.random.default_rng(0)

    def make(name, annotation):
        if name in LABELS:
            return np.array([1, 0, 3, 1], dtype=np.int64 if dtype is float else dtype)
        if annotation == "ArrayLike":
            return rng.integers(1, 256, size=(4, 4) if name in MATRICES else 4).astype(dtype)
        return rng if name == "rng" else OTHERS.get(name, 2)

    parameters = inspect.signature(f).parameters.values()
    return [make(p.name, p.annotation) for p in parameters if p.default is p.empty]


@every_function
def test_arguments_are_neither_changed_nor_handed_back(f):
    args = arguments(f, float)
    arrays = [arg for arg in args if isinstance(arg, np.ndarray)]
    for array in arrays:
        array.flags.writeable = False  # so any write raises
    result = f(*args)
    for out in result if isinstance(result, tuple) else [result]:
        assert not any(np.shares_memory(out, array) for array in arrays)


@every_function
def test_uint8_gives_the_same_as_float64(f):
    np.testing.assert_equal(f(*arguments(f, np.uint8)), f(*arguments(f, float)))


@pytest.mark.parametrize("name", ["backprop", "knn", "training"])
def test_the_examples_in_docstrings_are_true(name):
    failed, attempted = doctest.testmod(importlib.import_module(f"reference.{name}"))
    assert attempted and not failed


def test_importing_loads_next_to_nothing_beyond_numpy():
    names = ", ".join(module.__name__ for module in MODULES)
    code = f"import sys, numpy; before = set(sys.modules); import {names}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name.split(".")[0] for name in loaded.split()} - {"__future__"} == {"reference"}
