"""Whatever passes its exercise works in a lab, and whatever then goes wrong is explained."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from grader.labs.datasets import cifar10, digits
from grader.labs.descent import Features, descend
from grader.labs.functions import LabStopped
from grader.labs.neighbours import Metric, nearest, vote
from grader.labs.presenting import as_json
from grader.labs.registry import labs, run_lab
from reference.knn import knn_predict


@pytest.mark.parametrize("style", ["solutions", "right_answers/plain_python", "right_answers/library_calls"])
def test_every_style_of_right_answer_agrees_with_the_reference(style, root, student, reference):
    functions, train = (
        student(root / style, *labs()["knn"].needs.required, *labs()["linear"].needs.required),
        digits().train,
    )
    A, B, labels = train.rows[:40], train.rows[30:90], train.labels[30:90]
    for name, scipy_name in (("l1", "cityblock"), ("l2", "euclidean")):
        dists = cdist(A, B, scipy_name)
        assert Metric(functions, name, B[:16]).distances(A, B) == pytest.approx(dists)
        assert np.array_equal(vote(functions, nearest(dists, 10), labels, 4), knn_predict(dists, labels, 4))
    batches = [(Features(train).of(train.images[:20]), train.labels[:20])] * 3
    for loss in ("svm_loss", "softmax_loss"):
        theirs, ours = (descend(f, loss, np.zeros((65, 10)), batches, 1e-5, 30) for f in (functions, reference))
        assert theirs.losses == pytest.approx(ours.losses, rel=1e-4)


def test_broadcasting_fits_a_worker_and_never_sees_uint8(write, student):
    functions = student(write("def l1_distances(A, B): return np.abs(A[:, None] - B).sum(axis=2)"), "l1_distances")
    images = np.random.default_rng(0).integers(256, size=(500, 3072), dtype=np.uint8)
    A = images[:90]  # at once, the differences would take 1.1 GB
    assert np.array_equal(Metric(functions, "l1", A).distances(A, images), cdist(A, images, "cityblock"))


def test_votes_never_see_tied_distances(write, student):
    code = """
    def knn_predict(dists, y_train, k):
        return [np.bincount(y_train[row <= np.sort(row)[k - 1]]).argmax() for row in dists]
    """
    functions, labels = student(write(code), "knn_predict"), np.array([2, 1, 1, 1])
    assert vote(functions, nearest(np.ones((2, 4)), 3), labels, 1).tolist() == [2, 2]


def test_a_root_of_rounding_between_equal_points_is_zero(write, student):
    code = """
    def l2_distances(A, B):
        return np.sqrt(((A[:, None] - B) ** 2).sum(axis=2) - 1e-20 * (A.shape[1] == 64))
    """
    rows = digits().train.rows[:5]
    dists = Metric(student(write(code), "l2_distances"), "l2", rows).distances(rows, rows)
    assert dists == pytest.approx(cdist(rows, rows))


def test_slow_code_is_subsampled_and_says_so(root, student, cifar):
    functions = student(
        root / "right_answers/plain_python", *labs()["knn"].needs.required, *labs()["linear"].needs.required
    )
    knn = run_lab("knn", functions, digits(), 0.01, 0)
    assert "kNN uses 100 of the 1,297 training images, and 50 of the 500 to test." in knn.subsampled
    assert knn.sections[0].facts["results"][0]["test_accuracy"] > 0.6
    pixels = run_lab("pixels", functions, cifar10(cifar), 0.0001, 0)
    assert pixels.subsampled == ["Each image is compared with 20 training images, not 120."]


def test_a_slow_machine_gets_the_same_figures(write, student):
    code = """
    import time
    def l1_distances(A, B):
        return np.abs(A[:, None] - B).sum(axis=2)
    def l2_distances(A, B):
        time.sleep(PAUSE * (A.shape[1] == 64))
        return np.array([[np.linalg.norm(a - b) for b in B] for a in A])
    """
    fast, slow = (
        as_json(
            run_lab(
                "pixels",
                student(write(code.replace("PAUSE", pause)), *labs()["pixels"].needs.required),
                digits(),
                0.001,
                0,
            )
        )
        for pause in ("0", "0.02")
    )
    assert fast == slow
    assert "training images, not 1,297" in fast and "with 20 training" not in fast


def test_a_small_budget_shrinks_the_images(reference, cifar):
    report = run_lab("linear", reference, cifar10(cifar), 0.001, 0)
    assert "Images are shrunk to 8 × 8 pixels, from 32 × 32." in report.subsampled
    assert min(result["test_accuracy"] for result in report.sections[0].facts["results"]) > 0.9


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("raise ValueError('too wide')", r"ValueError: too wide\n.*\n +answer.py:3"),
        ("while True: pass", "still running after 0.3 s"),
        ("np.ones(2**31)", "MB of memory"),
        ("import os; os._exit(0)", "ended the whole program"),
        ("return np.ones(len(A))", "did not return numbers of the shape"),
        ("return 'done'", "did not return numbers of the shape"),
        ("return np.full((len(A), len(B)), np.nan)", "holds nan"),
        ("return np.full((len(A), len(B)), 1e300)", "absurdly large"),
    ],
)
def test_code_that_fails_only_in_the_lab_is_explained(statement, message, write, student):
    code = f"""
    def on_images(A, B):
        {statement}
    def l1_distances(A, B):
        return on_images(A, B) if A.shape == (5, 64) else np.abs(A[:, None] - B).sum(axis=2)
    """
    functions, rows = student(write(code), "l1_distances", seconds=0.3), digits().train.rows[:5]
    with pytest.raises(
        LabStopped, match=f"l1_distances passes its exercise, but failed on the lab's data.\n.*{message}"
    ):
        Metric(functions, "l1", rows).distances(rows, rows)


def test_a_label_from_nowhere_is_refused(write, student):
    code = """
    def knn_predict(dists, y_train, k):
        votes = np.array([np.bincount(y_train[row.argsort()[:k]]).argmax() for row in dists])
        return votes + 99 * (dists.shape == (32, 1))
    """
    with pytest.raises(LabStopped, match="a label that no training sample has"):
        vote(student(write(code), "knn_predict"), np.zeros((32, 1), int), np.array([3]), 1)
