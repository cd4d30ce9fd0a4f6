"""Learners' files with the oddities that they really have."""

import json
import shutil

import pytest

from grader.catalog.loading import load_course
from grader.catalog.student_work import inferred_edition
from grader.submissions.reading import read

OURS = load_course("cs231n").folder

SVM_IN_PYTHON_2 = """\
# -*- coding: utf-8 -*-
import numpy as np
import ipdb
from past.builtins import xrange
from builtins import range

def svm_loss_naive(W, X, y, reg, debug=False):
  loss, dW = 0.0, np.zeros(W.shape, dtype=np.float)
  print "shapes: %s" % (W.shape,)  # 形状
  for i in xrange(X.shape[0]):
    s = X[i].dot(W)
    for j in xrange(W.shape[1]):
\tif j <> y[i] and s[j] - s[y[i]] + 1 > 0:
\t  loss += s[j] - s[y[i]] + 1
          dW[:, j] += X[i]
          dW[:, y[i]] -= X[i]
  return loss / len(y) + 0.5 * reg * np.sum(W * W), dW / len(y) + reg * W

def svm_loss_vectorized(W, X, y, reg):
  margins = np.maximum(0, X.dot(W) -
  return 0

print svm_loss_naive(1, 2, 3, 4)
"""
KNN_IN_PYTHON_2 = """\
import numpy as np
from scipy import stats

class KNearestNeighbor(object):
  def train(self, X, y):
    self.X_train, self.y_train = X, y

  def compute_distances_two_loops(self, X):
    print 'slow',
    return [[np.linalg.norm(a - b) for b in self.X_train] for a in X]

  def compute_distances_one_loop(self, X):
    for i in xrange(len(X))
      pass

  def compute_distances_no_loops(self, X):
    return np.array([np.sqrt(((self.X_train - a) ** 2).sum(1)) for a in X])

  def predict_labels(self, dists, k=1):
    return [stats.mode(self.y_train[row.argsort()[:k]])[0] for row in dists]
"""


@pytest.fixture
def graded(judge, tmp_path):
    def run(name, code, only):
        (tmp_path / name).write_text(code, encoding="utf-8")
        return judge(tmp_path / name, only, "cs231n", seconds=30)

    return run


def notes(result):
    return {note.id: note.message for note in result.notes}


def test_python_2_with_tabs_and_old_names(graded):
    results = graded("linear_svm.py", SVM_IN_PYTHON_2, "linear_svm.py")
    naive, broken = results["svm_loss_naive"], results["svm_loss_vectorized"]
    assert naive.status == "passed", naive.summary
    assert "0.5 * reg" in notes(naive)["convention"]
    assert (broken.status, broken.suspects[0].place.line) == ("error", 20)


def test_a_broken_method_costs_only_itself_and_loops_are_notes(graded):
    results = graded("k_nearest_neighbor.py", KNN_IN_PYTHON_2, "k_nearest_neighbor.py")
    assert [result.status for result in results.values()] == ["passed", "error", "passed", "passed"]
    assert results["compute_distances_one_loop"].suspects[0].place.line == 13
    assert "python_loop" in notes(results["compute_distances_no_loops"])


@pytest.mark.parametrize(
    ("index", "status"),
    [
        ("[np.arange(N), y]", "passed"),
        ("[range(N), y]", "passed"),
        ("true", "passed"),
        ("[y, range(N)]", "error"),
        ("[0, 0]", "failed"),
    ],
)
def test_a_list_of_index_arrays_means_what_it_once_did(graded, index, status):
    code = f"""\
import numpy as np

def softmax_loss_vectorized(W, X, y, reg):
    N = len(X)
    true = [np.arange(N), y]
    p = np.exp(X @ W - (X @ W).max(axis=1, keepdims=True))
    p /= p.sum(axis=1, keepdims=True)
    loss = -np.log(p[true]).mean() + reg * np.sum(W * W)
    p[{index}] -= 1
    return loss, X.T @ p / N + 2 * reg * W
"""
    assert graded("softmax.py", code, "softmax_loss_vectorized").status == status


def test_the_layout_of_2015_is_accepted_and_its_mistakes_are_named(graded):
    code = (OURS / "right_answers" / "edition_2015" / "everything.py").read_text()
    results = graded("a.py", code.replace("scores - scores.max(axis=0)", "scores"), "svm_loss_naive,softmax_loss_naive")
    assert "X is (D, N)" in notes(results["svm_loss_naive"])["convention"]
    assert [mistake.id for mistake in results["softmax_loss_naive"].mistakes] == ["softmax_no_shift"]


@pytest.mark.parametrize(
    ("penalty", "gradient", "mistakes"),
    [
        ("reg", "2 * reg", []),
        ("0.5 * reg", "reg", []),
        ("reg", "reg", ["reg_grad_half"]),
        ("0.5 * reg", "2 * reg", ["reg_grad_double"]),
        ("0.5 * reg", "0", ["reg_grad_missing"]),
        ("0", "reg", ["reg_loss_missing"]),
        ("0.5", "reg", ["reg_loss_no_lambda"]),
    ],
)
def test_penalties(graded, penalty, gradient, mistakes):
    code = (OURS / "solutions" / "linear_svm.py").read_text()
    code = code.replace("2 * reg * W", f"{gradient} * W").replace("reg * np.sum", f"{penalty} * np.sum")
    result = graded("linear_svm.py", code, "svm_loss_vectorized")
    assert ([mistake.id for mistake in result.mistakes], result.status == "passed") == (mistakes, not mistakes)


@pytest.mark.parametrize("slip", ["dW[:, j] = x / len(X)", "dW[j] += x / len(X)"])
def test_a_slip_under_the_half_penalty_is_located_and_the_penalty_is_not_blamed(graded, slip):
    code = (
        (OURS / "solutions" / "linear_svm.py")
        .read_text()
        .replace("reg * np.sum(W * W), 2 *", "0.5 * reg * np.sum(W * W),")
    )
    result = graded("linear_svm.py", code.replace("dW[:, j] += x / len(X)", slip), "svm_loss_naive")
    assert (result.mistakes, [suspect.place.code for suspect in result.suspects]) == ([], [slip])


def test_a_given_loss_with_no_gradient_is_untouched(graded):
    code = (
        (OURS / "solutions" / "linear_svm.py").read_text().replace("return loss, dW", "return loss, np.zeros_like(W)")
    )
    assert graded("linear_svm.py", code, "svm_loss_naive").status == "todo"


@pytest.fixture
def tree(tmp_path):
    """A later edition: no SVM, a subclass that still calls it, and a wrong softmax loss."""
    folder = tmp_path / "assignment1" / "cs231n" / "classifiers"
    shutil.copytree(OURS / "solutions", folder, ignore=shutil.ignore_patterns("linear_svm.py"))
    classifier, softmax = folder / "linear_classifier.py", folder / "softmax.py"
    imports = "from ..classifiers.linear_svm import *\nfrom cs231n.classifiers.softmax import *\n"
    subclass = "class LinearSVM(LinearClassifier):\n    def loss(self, *a): return svm_loss_vectorized(self.W, *a)\n"
    classifier.write_text(imports + classifier.read_text() + subclass)
    softmax.write_text(softmax.read_text().replace("p - is_true", "p"))
    return tmp_path / "assignment1"


def test_an_edition_is_not_held_to_what_it_does_not_ask(grade, tree):
    def statuses(*arguments):
        report = json.loads(grade("run", *arguments, "--course", "cs231n", "--format", "json").stdout)
        return report["edition"], {r["id"]: r["status"] for r in report["exercises"] if r["status"] != "passed"}

    handed_in = shutil.make_archive(tree.parent / "a1_code_submission", "zip", tree)
    assert statuses(handed_in) == ("2026", {"softmax_loss_vectorized": "failed"})
    (old := tree / "2024").mkdir()
    for name in ("linear_classifier.py", "linear_svm.py"):
        (old / name).write_text("# START OF YOUR CODE\n")
    assert statuses(tree)[0] == "2026"
    missing = dict.fromkeys(["svm_loss_naive", "svm_loss_vectorized"], "missing")
    assert statuses(tree, "--edition", "2024") == ("2024", {**missing, "softmax_loss_vectorized": "failed"})


@pytest.mark.parametrize("place", ["old", ".", "2024/cs231n/classifiers"])
def test_a_starters_file_that_the_work_lacks_does_not_decide_the_edition(tree, place):
    (tree / "cs231n/classifiers/linear_classifier.py").unlink()
    (tree / place).mkdir(parents=True, exist_ok=True)
    (tree / place / "linear_svm.py").write_text("def svm_loss_naive(W, X, y, reg):\n    pass  # START OF YOUR CODE\n")
    assert inferred_edition(load_course("cs231n"), read(tree)) == "2026"


def test_asking_for_the_same_loss_twice_is_one_step(judge):
    code = """
        class LinearClassifier:
            def train(self, X, y, learning_rate, reg, num_iters, batch_size):
                self.W, losses = np.zeros((X.shape[1], y.max() + 1)), []
                for rows in np.random.choice(len(y), (num_iters, batch_size)):
                    losses.append(self.loss(X[rows], y[rows], reg)[0])
                    self.W -= learning_rate * self.loss(X[rows], y[rows], reg)[1]
                return losses
    """
    assert judge(code, "classifier_train", "cs231n").status == "passed"


def test_the_file_in_its_usual_place_counts_and_a_skeleton_never_does(judge, tmp_path):
    shutil.copytree(OURS / "solutions", tmp_path / "work" / "cs231n" / "classifiers")
    shutil.copytree(OURS / "exercises", tmp_path / "a_starter" / "cs231n" / "classifiers")
    (tmp_path / "softmax.py").write_text("from cs231n.classifiers.softmax import softmax_loss_naive\n")
    results = judge(tmp_path, "softmax_loss_naive,classifier_train", "cs231n")
    assert {result.status for result in results.values()} == {"passed"}


@pytest.mark.parametrize(
    "vote",
    [
        "np.bincount(map(int, labels)).argmax()",
        "scipy.argmax(np.bincount(labels))",
        "max(stats.itemfreq(labels), key=lambda pair: pair[1])[0]",
        "stats.mode(labels)[0][0]",
        "stats.mode(labels).mode.item()",
        "stats.mode(labels[None], axis=1)[0][:, 0][0]",
        "float(stats.mode(labels, keepdims=True)[0])",
    ],
)
def test_votes_that_were_right_in_their_year(graded, vote):
    code = (
        "import numpy as np\nimport scipy\nfrom scipy import stats\nclass KNearestNeighbor:\n"
        "  def train(self, X, y): self.y_train = y\n"
        "  def predict_labels(self, dists, k=1):\n"
        f"    return [{vote} for labels in self.y_train[dists.argsort()[:, :k]]]\n"
    )
    assert graded("k_nearest_neighbor.py", code, "predict_labels").status == "passed"


def test_a_library_call_is_noted_only_for_the_method_that_makes_it(graded):
    code = (
        "import numpy as np\nclass KNearestNeighbor:\n  def train(self, X, y): self.X_train = X\n"
        "  def far(self, a): return np.linalg.norm(self.X_train - a, axis=1)\n"
        "  def compute_distances_one_loop(self, X): return [self.far(a) for a in X]\n"
        "  def compute_distances_two_loops(self, X): return ((X[:, None] - self.X_train) ** 2).sum(2) ** 0.5\n"
    )
    results = graded("k_nearest_neighbor.py", code, "compute_distances_one_loop,compute_distances_two_loops")
    assert [id for id, result in results.items() if "library_call" in notes(result)] == ["compute_distances_one_loop"]
