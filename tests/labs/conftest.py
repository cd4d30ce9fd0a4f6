import contextlib
import math

import numpy as np
import pytest

from grader.catalog.loading import load_course
from grader.labs import datasets
from grader.labs.functions import Needs, ReferenceFunctions, StudentFunctions
from grader.labs.registry import labs, run_lab
from grader.pipeline import Grader
from grader.submissions.reading import read


@pytest.fixture(scope="session")
def batch():
    """The bytes of a CIFAR-10 batch whose classes are patterns of blocks under noise."""
    patterns = np.random.default_rng(0).integers(70, 186, size=(10, 3, 4, 4)).repeat(8, axis=2).repeat(8, axis=3)

    def make(count, seed=1):
        labels = np.arange(count) % 10
        images = patterns[labels] + np.random.default_rng(seed).integers(-70, 70, size=(count, 3, 32, 32))
        return np.column_stack([labels, images.reshape(count, 3072)]).astype(np.uint8).tobytes()

    return make


@pytest.fixture
def cifar(tmp_path, batch):
    folder = tmp_path / "cifar"
    folder.mkdir()
    (folder / "data_batch_1.bin").write_bytes(batch(120))
    (folder / "test_batch.bin").write_bytes(batch(30, seed=2))
    return folder


@pytest.fixture(scope="session")
def reference():
    return ReferenceFunctions(load_course("basics"), Needs("basics", []))


@pytest.fixture(scope="session")
def reports():
    """Every lab on the digits, with the reference."""
    digits, reports = datasets.digits(), {}
    for name, lab in labs().items():
        functions = ReferenceFunctions(load_course(lab.needs.course), lab.needs)
        reports[name] = run_lab(name, functions, digits, math.inf, 0)
    return reports


@pytest.fixture
def student(sandbox):
    """The functions of a file or folder, in a real worker."""
    with contextlib.ExitStack() as slots:

        def load(path, *needs, seconds=None):
            grader = Grader(load_course("basics"), sandbox, "tests")
            return StudentFunctions(
                grader, slots.enter_context(grader.slot()), read(path), Needs("basics", needs), seconds
            )

        yield load
