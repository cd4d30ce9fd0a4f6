"""The network lab runs the student's network, layers and update rules, and says only what its figures show."""

import json
import math
import shutil

import numpy as np
import pytest

from grader.catalog.loading import load_course
from grader.labs.context import LabContext
from grader.labs.datasets import cifar10
from grader.labs.experiments._network_trainer import NetworkTrainer, TrainingRun
from grader.labs.experiments.network import faint_units_remark, optimiser_remarks, training_remarks
from grader.labs.functions import ReferenceFunctions
from grader.labs.presenting import as_json, as_page
from grader.labs.registry import labs, run_lab


@pytest.fixture(scope="module")
def ours():
    return ReferenceFunctions(load_course("networks"), labs()["network"].needs)


@pytest.fixture
def cifar(tmp_path, batch):
    """This has few images, since each test trains on them many times."""
    (tmp_path / "data_batch_1.bin").write_bytes(batch(25))
    (tmp_path / "test_batch.bin").write_bytes(batch(30, seed=2))
    return tmp_path


@pytest.fixture
def work(root, tmp_path):
    return shutil.copytree(root / "grader/courses/networks/solutions", tmp_path / "work")


def append(file, code):
    file.write_text(file.read_text(encoding="utf-8") + f"\n\n{code}\n", encoding="utf-8")


def test_every_rule_learns_the_digits_from_the_same_start(reports):
    results = json.loads(as_json(reports["network"]))["results"]
    assert [result["optimizer"] for result in results] == ["sgd", "sgd_momentum", "rmsprop", "adam"]
    assert len({result["first_loss"] for result in results}) == 1 < len({result["final_loss"] for result in results})
    for result in results:
        assert result["first_loss"] == pytest.approx(math.log(10), abs=1e-3)
        assert result["val_accuracies"][0] < 0.3 < 0.9 < result["test_accuracy"] < result["train_accuracy"]


def test_accuracies_and_pictures_belong_to_the_trained_weights(ours, cifar):
    data = cifar10(cifar)
    data.test.labels[:6] = 9  # The classes are easy, and 100% would prove little.
    trainer = NetworkTrainer(LabContext(ours, data, 0.001, np.random.default_rng(0)))
    W1, b1, W2, b2 = trainer.run("adam", "").params.values()
    small = (data.test.images - trainer.train.images.mean(axis=0)).reshape(-1, 8, 4, 8, 4, 3).mean(axis=(2, 4))
    predicted = (np.maximum(0, small.reshape(30, -1) / 16 @ W1 + b1) @ W2 + b2).argmax(axis=1)
    report = run_lab("network", ours, data, 0.001, 0)
    assert report.sections[2].facts["results"][3]["test_accuracy"] == np.mean(predicted == data.test.labels) < 1
    longest = W1[:, np.linalg.norm(W1, axis=0).argmax()]
    assert np.corrcoef(report.sections[1].charts[3].rows[0][0].pixels.ravel(), longest)[0, 1] > 0.99


def test_right_code_gets_our_figures_and_a_wrong_rule_is_left_out(grade, work, cifar, ours):
    append(work / "optimizers.py", "def rmsprop(w, dw, config=None):\n    return w - dw, config")
    done = grade("lab", "network", "--from", work, "--data", cifar, "--budget", "0.001", "--format", "json")
    theirs, expected = json.loads(done.stdout), json.loads(as_json(run_lab("network", ours, cifar10(cifar), 0.001, 0)))
    assert (done.returncode, theirs["reference"], theirs["left_out"]) == (0, False, ["rmsprop"])
    assert theirs["subsampled"] == expected["subsampled"] != []
    assert theirs["notice"][-1].endswith("left out: rmsprop.") and "Training: Adam…" in done.stderr
    del expected["results"][2]
    for their_run, our_run in zip(theirs["results"], expected["results"], strict=True):
        assert their_run["losses"] == pytest.approx(our_run["losses"])
        assert their_run["val_accuracies"] == our_run["val_accuracies"]


def test_our_layers_never_stand_in_for_wrong_ones(grade, work):
    append(work / "layers.py", "def relu_backward(dout, cache):\n    return dout * 1")
    done = grade("lab", "network", "--from", work, "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["unfinished"]) == (1, ["relu_backward"])


def test_a_few_blank_images_give_a_page(ours, tmp_path):
    (tmp_path / "data_batch_1.bin").write_bytes(bytes(12 * 3073))
    with np.errstate(invalid="raise", divide="raise"):
        report = run_lab("network", ours, cifar10(tmp_path), 1e-3, 0)
    notice = " ".join(json.loads(as_json(report))["notice"])
    assert "nan" not in notice and "overfitting" not in notice and "These tie for the best validation" in notice
    assert "<svg" in as_page(report._replace(sections=report.sections[::2]))


def run_of(rule="sgd", loss=1.0, train=0.5, val=(0.1, 0.4, 0.5)):
    return TrainingRun(rule, 0.1, {}, np.full(20, loss), [0, 10, 20], [0.1, train, train], list(val), 0.5)


@pytest.mark.parametrize(
    ("run", "claims"),
    [
        (run_of(), []),
        (run_of(train=0.4), []),
        (run_of(train=0.7), ["gap of 20.0"]),
        (run_of(val=(0.1, 0.6, 0.5)), ["after 10 steps, at 60.0%"]),
    ],
)
def test_overfitting_and_early_stopping_are_named_only_when_they_show(run, claims):
    said = " ".join(training_remarks(run, 10))
    assert all(claim in said for claim in claims)
    assert said.count("overfitting") + said.count("Early stopping") == len(claims)


def test_rules_are_ranked_only_as_far_as_the_figures_go():
    def said(*runs):
        return " ".join(optimiser_remarks(runs, 1000))

    tied = said(run_of(loss=1.001), run_of("adam"))
    assert "tie for the lowest loss, 1.00: SGD, Adam." in tied and "validation accuracy, 50.0%: SGD, Adam." in tied
    close, apart = (said(run_of(loss=0.5), run_of("adam", val=(0, 0, best))) for best in (0.51, 0.6))
    assert "too close to rank" in close and "did not give the best" not in close
    assert "too close to rank" not in apart and "did not give the best" in apart


def test_faint_units_are_counted_for_each_rule():
    even, uneven = np.ones((2, 3)), np.array([[1, 0.2, 0.3]])
    assert faint_units_remark({"SGD": uneven, "Adam": even}).endswith("SGD 1, Adam 0.")
    assert faint_units_remark({"Adam": even}).startswith("No unit")
