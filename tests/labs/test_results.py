"""The labs' numbers, against independent calculations, and their claims, against their numbers."""

import json
import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from grader.labs.datasets import cifar10, digits
from grader.labs.descent import Features
from grader.labs.experiments.limits import best_line
from grader.labs.plane import Points
from grader.labs.presenting import as_json, as_page
from grader.labs.registry import run_lab


def facts(report):
    return json.loads(as_json(report))


def test_knn_accuracies_match_a_plain_calculation(reports):
    data, results = digits(), facts(reports["knn"])["results"]
    assert {(metric, k) for metric in ("l1", "l2") for k in (1, 5, 10)} <= {(r["metric"], r["k"]) for r in results}
    for metric, name in (("l1", "cityblock"), ("l2", "euclidean")):
        in_order = data.train.labels[np.argsort(cdist(data.test.rows, data.train.rows, name), kind="stable")]
        for result in (result for result in results if result["metric"] == metric):
            predicted = [np.bincount(row[: result["k"]]).argmax() for row in in_order]
            assert result["test_accuracy"] == np.mean(predicted == data.test.labels)


def test_cross_validation_is_near_scikit_learns(reports):
    train = digits().train
    train = train.take(np.random.default_rng(1).permutation(train.size))
    curve = {point["k"]: point["mean"] for point in facts(reports["knn"])["cross_validation"]}
    assert curve[1] < 1, "a fold must not see itself"
    for k in (1, 50):
        theirs = cross_val_score(KNeighborsClassifier(k), train.rows.astype(float), train.labels).mean()
        assert curve[k] == pytest.approx(theirs, abs=0.012)


def test_choosing_k_on_the_training_set_misleads(reports):
    found = facts(reports["knn"])
    noisy = {way["chosen_on"]: way for way in found["choosing_k"] if way["labels"] == "noisy"}
    assert noisy["training"]["k"] == 1
    assert noisy["validation"]["test_accuracy"] > noisy["training"]["test_accuracy"] + 0.1
    assert any(f"for a test accuracy of {noisy['training']['test_accuracy']:.1%}" in line for line in found["notice"])


def test_the_pictured_copies_are_equally_far(reports):
    rows = reports["pixels"].sections[0].charts[0].rows
    measured = [np.linalg.norm(copy.pixels - original.pixels) for original, *copies in rows for copy in copies]
    assert [result["l2"] for result in facts(reports["pixels"])["results"]] == pytest.approx(measured)
    for shifted, *others in np.reshape(measured, (-1, 3)):
        assert others == pytest.approx([shifted, shifted], rel=0.01)


def test_linear_classifiers_learn_and_settings_matter(reports):
    found = facts(reports["linear"])
    assert [result["first_loss"] for result in found["results"]] == pytest.approx([9, math.log(10)])
    for result in found["results"]:
        confusion = np.array(found["confusion"][result["model"]])
        assert confusion.sum(axis=1).tolist() == np.bincount(digits().test.labels).tolist()
        assert result["test_accuracy"] == confusion.trace() / 500 > 0.88
    low, usual, high = (run["final_loss"] for run in found["learning_rates"])
    assert usual < min(low, high)
    assert (np.diff([run["weight_norm"] for run in found["regularisation"]]) < 0).all()
    assert found["random_search"]["test_accuracy"] < 0.4 < 0.88 < found["gradient_descent"]["test_accuracy"]


def test_only_the_separable_pattern_yields_to_a_line(reports):
    separable, *others = facts(reports["limits"])["results"]
    assert separable["linear_accuracy"] > 0.95
    assert [result["pattern"] for result in others] == ["xor", "rings", "modes"]
    for result in others:
        assert result["linear_accuracy"] <= result["best_line_accuracy"] < 0.8 < 0.95 < result["knn_accuracy"]


@pytest.mark.parametrize(("labels", "accuracy"), [([0, 1, 0, 1], 0.75), ([1, 0, 0, 1], 1)])
def test_the_best_line_gets_three_corners_of_xor(labels, accuracy):
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    W = best_line(Points(corners, np.array(labels)))
    assert np.mean((corners @ W[:2] + W[2]).argmax(axis=1) == labels) == accuracy


def test_the_best_line_that_is_quoted_is_the_one_that_is_drawn(reports):
    for section in reports["limits"].sections[1:]:
        chart, quoted = section.charts[2], section.facts["results"][0]["best_line_accuracy"]
        columns, rows = np.rint((chart.points.T + 1) / 2 * (len(chart.predicted) - 1)).astype(int)
        assert np.mean(chart.predicted[rows, columns] == chart.labels) == pytest.approx(quoted, abs=0.015)
        assert chart.caption == f"Best line: {quoted:.1%}"


def test_pictures_and_legends_name_their_digits(reports):
    _same, others, shifts = reports["pixels"].sections
    train = digits().train
    for original, _shifted, other in others.charts[0].rows:
        label = train.labels[(train.images == other.pixels).all(axis=(1, 2, 3)).argmax()]
        assert other.label == f"digit {label}: {np.linalg.norm(other.pixels - original.pixels.astype(float)):,.0f}"
    assert [curve.name for curve in shifts.charts[0].curves] == [f"digit {digit}" for digit in digits().test.labels[:4]]


def test_each_of_three_penalties_has_its_templates(reports):
    (section,) = (section for section in reports["linear"].sections if "three penalties" in section.method)
    assert [chart.caption for chart in section.charts] == ["reg = 0", "reg = 30", "reg = 3000"]


def test_shrinking_keeps_the_length_of_a_smooth_image(cifar):
    train = cifar10(cifar).train
    smooth = train._replace(images=train.images[:, ::4, ::4].repeat(4, axis=1).repeat(4, axis=2))
    full, small = (Features(smooth, shrink).of(smooth.images) for shrink in (1, 4))
    assert small.shape == (120, 8 * 8 * 3 + 1)
    assert np.linalg.norm(small, axis=1) == pytest.approx(np.linalg.norm(full, axis=1), rel=1e-4)


@pytest.mark.parametrize("name", ["pixels", "knn", "linear"])
def test_a_few_blank_images_give_a_page_without_false_claims(name, reference, tmp_path):
    (tmp_path / "data_batch_1.bin").write_bytes(bytes(12 * 3073))
    with np.errstate(invalid="raise", divide="raise"):
        report = run_lab(name, reference, cifar10(tmp_path), 1e-3, 0)
    notice = " ".join(facts(report)["notice"])
    assert not any(
        claim in notice for claim in ("nan", "overshoot", "too short", "disagree", "times as far", "You see")
    )
    assert "<svg" in as_page(report)
