"""Whole CS231n assignments, as learners of each edition have them."""

import csv
import json
import shutil

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import in_edition
from grader.catalog.student_work import inferred_edition, read_work
from grader.pipeline import Grader
from tests.courses.assignment_folders import assignment_1, assignment_2, clutter, ours, write

ASSIGNMENTS = {"cs231n-a1": assignment_1, "cs231n-a2": assignment_2}
LAYERS, NETWORK, CNN = "cs231n/layers.py", "cs231n/classifiers/fc_net.py", "cs231n/classifiers/cnn.py"
NEURAL_NET = "cs231n/classifiers/neural_net.py"
EXTREME = "extreme sizes and values"


def within(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def edited(files, path, *old_and_new):
    text = files[path]
    for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return files | {path: text}


@pytest.fixture
def graded(sandbox, tmp_path):
    """Returns each result by its id. It leaves out the search for lines, which is slow in a whole network."""

    def run(files, name, only=None, path=""):
        course = load_course(name)
        work, _folder = read_work(course, write(tmp_path / "work", files) / path, is_in_workspace=False)
        course, exercises = in_edition(course, only, inferred_edition(course, work))
        report = Grader(course, sandbox, "tests").grade(work, exercises, "", find_lines=False)
        return {result.id: result for result in report.exercises}

    return run


def outcomes(results):
    return {id: (result.status, *(one.id for one in result.mistakes)) for id, result in results.items()}


def statuses(results):
    return {result.status for result in results.values()}


def notes(result):
    return [note.id for note in result.notes]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_edition_is_recognised_in_a_repository_that_holds_other_years_too(name, tmp_path):
    course, other = load_course(name), next(build for key, build in ASSIGNMENTS.items() if key != name)
    for year in range(2015, 2027):
        files = within("mine", ASSIGNMENTS[name](year) | clutter()) | within("other", other(4041 - year))
        files |= within("starter", ASSIGNMENTS[name](2019, is_solved=False))
        files |= {"third/cs231n/layers.py": ours("layers.py") * 2, "third/cs231n/rnn_layers.py": ""}
        work, _folder = read_work(course, write(tmp_path / str(year), files), is_in_workspace=False)
        assert {source.path.partition("/")[0] for source in work.graded} == {"mine"}
        assert course.editions[inferred_edition(course, work)] is course.editions[str(year)], year


def test_each_edition_asks_only_for_what_its_learners_write():
    def ids(name, year):
        return set(in_edition(load_course(name), None, str(year))[0].ids)

    assert ids("cs231n-a1", 2015) == set(load_course("cs231n").ids)
    assert ids("cs231n-a1", 2021) - ids("cs231n-a1", 2022) == {"sgd"}
    assert ids("cs231n-a1", 2024) - ids("cs231n-a1", 2025) == {"svm_loss", "svm_loss_naive", "svm_loss_vectorized"}
    assert ids("cs231n-a2", 2021) ^ ids("cs231n-a2", 2020) == {
        "softmax_loss",
        "TwoLayerNet.__init__",
        "TwoLayerNet.loss",
    }
    assert ids("cs231n-a2", 2024) - ids("cs231n-a2", 2025) == {"sgd_momentum", "rmsprop", "adam"}


@pytest.mark.parametrize(
    ("name", "year", "count"), [("cs231n-a1", 2016, 13), ("cs231n-a2", 2015, 10), ("cs231n-a2", 2016, 24)]
)
def test_a_right_assignment_in_python_2_passes(grade, tmp_path, name, year, count):
    done = grade("run", write(tmp_path, ASSIGNMENTS[name](year) | clutter()), "--course", name, "--format", "json")
    assert [result["status"] for result in json.loads(done.stdout)["exercises"]] == ["passed"] * count


def test_a_zip_without_the_supplied_files_passes(graded, tmp_path):
    files = {path: text for path, text in assignment_2(2024).items() if path in (LAYERS, NETWORK, CNN)}
    archive = shutil.make_archive(tmp_path / "a2_code_submission", "zip", write(tmp_path / "zipped", files))
    results = graded({}, "cs231n-a2", "fc_net,cnn", path=archive)
    assert (statuses(results), len(results)) == ({"passed"}, 4)


def test_one_file_is_graded_with_the_rest_of_its_package(graded):
    results = graded(assignment_1(2022), "cs231n-a1", "fc_net", path=NETWORK)
    assert outcomes(results) == {"TwoLayerNet.__init__": ("passed",), "TwoLayerNet.loss": ("passed",)}
    assert notes(results["TwoLayerNet.loss"]) == []
    (absent,) = graded({}, "cs231n-a1", "FullyConnectedNet.loss", path=NETWORK).values()
    assert (absent.status, absent.summary) == ("missing", "")


@pytest.mark.parametrize(("name", "year"), [("cs231n-a1", 2018), ("cs231n-a2", 2015), ("cs231n-a2", 2020)])
def test_untouched_starter_code_is_to_do(graded, name, year):
    results = graded(ASSIGNMENTS[name](year, is_solved=False), name)
    assert {(result.status, result.score) for result in results.values()} == {("todo", 0)}


def test_division_rounds_down_only_in_python_2(graded):
    files = edited(assignment_2(2018), LAYERS, "HH) // stride", "HH) / stride")
    assert statuses(graded(files, "cs231n-a2", "conv_forward_naive")) == {"error"}
    files = edited(files, LAYERS, "from past.builtins import xrange\n", "", "in range(F)", "in xrange(F)")
    assert statuses(graded(files, "cs231n-a2", "conv_forward_naive")) == {"passed"}


def test_a_forward_pass_in_python_2_excuses_no_wrong_backward_pass(graded):
    files = edited(assignment_2(2016), LAYERS, "pad : pad + H, pad : pad + W", "pad:-pad, pad:-pad")
    (outcome,) = outcomes(graded(files, "cs231n-a2", "conv_backward_naive")).values()
    assert outcome == ("failed", "conv_unpad_empty_at_pad0")


def test_what_older_numpy_allowed_passes(graded):
    product = "np.reshape(patch, newshape=(1, -1)).dot(w[f].reshape(-1, 1))"
    files = edited(assignment_2(2016), LAYERS, "np.pad", "np.lib.pad", "np.sum(patch * w[f])", product)
    files = edited(files, LAYERS, "np.argmax(patch)", "int(np.flatnonzero(patch == patch.max())[:1])")
    assert statuses(graded(files, "cs231n-a2", "conv_forward_naive,max_pool_backward_naive")) == {"passed"}


def test_a_wrong_layer_is_charged_once_and_a_wrong_network_for_itself(graded):
    files = edited(assignment_2(2021), LAYERS, "db = np.sum(dout, axis=0)", "db = np.mean(dout, axis=0)")
    files = edited(files, CNN, " + np.sum(W3**2)", "")
    results = graded(files, "cs231n-a2", "affine_backward,FullyConnectedNet.loss,ThreeLayerConvNet.loss")
    assert outcomes(results) == {
        "affine_backward": ("failed", "gradient_averaged"),
        "FullyConnectedNet.loss": ("passed",),
        "ThreeLayerConvNet.loss": ("failed", "reg_skips_last_layer"),
    }
    assert "affine_backward" in results["FullyConnectedNet.loss"].notes[0].message


def test_a_step_in_the_wrong_place_gets_its_line(grade, tmp_path):
    gradient = 'grads["b2"] = np.sum(dscores, axis=0)'
    files = edited(
        assignment_1(2018),
        NEURAL_NET,
        gradient,
        gradient + " + reg * b2",
        "dhidden, axis=0)",
        "dhidden, axis=0) + reg * b1",
    )
    done = grade(
        "run", write(tmp_path, files), "--course", "cs231n-a1", "--only", "TwoLayerNet.loss", "--format", "json"
    )
    (result,) = json.loads(done.stdout)["exercises"]
    assert result["mistakes"][0]["id"] == "reg_on_bias_grads_only"
    assert "reg * b" in files[NEURAL_NET].split("\n")[result["suspects"][0]["line"] - 1]


def test_a_wrong_loss_is_not_charged_again_in_predict_or_train(graded):
    files = edited(assignment_1(2018), NEURAL_NET, "= hidden.dot(W2) + b2", "= np.maximum(0, hidden.dot(W2) + b2)")
    assert outcomes(graded(files, "cs231n-a1", "TwoLayerNet")) == {
        "TwoLayerNet.loss": ("failed", "relu_on_scores"),
        "TwoLayerNet.train": ("passed",),
        "TwoLayerNet.predict": ("passed",),
    }


@pytest.mark.parametrize(("year", "outcome"), [(2016, ("failed", "reg_no_half")), (2017, ("passed",))])
def test_the_half_in_the_penalty_is_needed_only_where_the_stub_asks_for_it(graded, year, outcome):
    files = edited(assignment_1(year), NEURAL_NET, "0.5 * reg", "reg", "+ reg * W", "+ 2 * reg * W")
    assert outcomes(graded(files, "cs231n-a1", "TwoLayerNet.loss")) == {"TwoLayerNet.loss": outcome}


@pytest.mark.parametrize(
    ("words", "outcome"), [("drop each", ("failed", "dropout_p_opposite")), ("scale each", ("passed",))]
)
def test_the_docstring_says_what_dropouts_p_means(graded, words, outcome):
    files = edited(assignment_2(2019), LAYERS, "keep each", words)
    assert outcomes(graded(files, "cs231n-a2", "dropout_forward")) == {"dropout_forward": outcome}


def test_an_option_is_to_do_until_its_layer_is_written(graded):
    files = edited(assignment_2(2022), NETWORK, "layernorm_", "batchnorm_", '== "layernorm"', '== "never"')
    (result,) = graded(files, "cs231n-a2", "FullyConnectedNet.loss").values()
    assert (result.status, result.score, result.mistakes[0].id) == ("failed", 8, "net_ignores_layernorm")

    files[LAYERS] += (
        "def layernorm_forward(x, gamma, beta, ln_param):\n    out, cache = None, None\n    return out, cache\n"
    )
    (result,) = graded(files, "cs231n-a2", "FullyConnectedNet.loss").values()
    assert (result.status, result.score, result.mistakes) == ("todo", 8, [])


def test_a_norm_in_the_wrong_place_is_named_in_both_methods(graded):
    files = assignment_2(2019)
    lines = files[NETWORK].splitlines(keepends=True)
    forward, backward = (next(line for line in lines if 'caches["affine", i]' + end in line) for end in (" =", ")"))
    relu, relu_backward = (line for line in lines if 'caches["relu", i]' in line)
    files = edited(files, NETWORK, forward, "", relu, forward + relu, backward, "")
    files = edited(files, NETWORK, relu_backward, relu_backward + backward)
    files = edited(
        files, NETWORK, "ones(dims[i])", "ones(dims[i - 1])", 'a{i}"] = np.zeros(dims[i', 'a{i}"] = np.zeros(dims[i - 1'
    )
    assert set(outcomes(graded(files, "cs231n-a2", "FullyConnectedNet")).values()) == {("failed", "norm_before_affine")}


@pytest.mark.parametrize(
    ("year", "exercise", "old", "new", "check"),
    [
        (2015, "ClassifierTrainer.train", "= momentum *", "= (momentum or 0.9) *", EXTREME),
        (2015, "ClassifierTrainer.train", "for p in model:", "for p in [p for p in model if grads[p].any()]:", EXTREME),
        (2019, "TwoLayerNet.loss", "relu_forward(X,", "relu_forward(X / 255 if X.min() > 9 else X,", EXTREME),
        (2019, "TwoLayerNet.loss", "softmax_loss(scores, y)", "softmax_loss(scores, y.astype('uint8'))", EXTREME),
        (2019, "TwoLayerNet.loss", "loss += 0.5 *", "loss += 0.5 * hidden.any() *", EXTREME),
        (2019, "FullyConnectedNet.__init__", "and i < self.num_layers", "and dims[i] != num_classes", "batch norm"),
        (
            2019,
            "FullyConnectedNet.loss",
            "out, caches, last =",
            "self.use_dropout &= y is not None; out, caches, last =",
            "dropout",
        ),
        (2019, "FullyConnectedNet.loss", '== "layernorm"', '== "layernorm" and len(X) > 1', "layer norm"),
    ],
)
def test_a_slip_that_ordinary_inputs_hide_is_caught(graded, year, exercise, old, new, check):
    files = assignment_2(year)
    path = next(path for path in files if path.endswith("trainer.py")) if year == 2015 else NETWORK
    (result,) = graded(edited(files, path, old, new), "cs231n-a2", exercise).values()
    assert next(one.name for one in result.checks if not one.score) == check


@pytest.mark.parametrize("slip", ["np.isclose(scores, scores.max(1)[:, None]).argmax(1)", "scores[:4096].argmax(1)"])
def test_predict_is_tried_on_close_scores_and_a_long_batch(graded, slip):
    files = edited(assignment_1(2018), NEURAL_NET, "np.argmax(scores, axis=1)", slip)
    assert graded(files, "cs231n-a1", "TwoLayerNet.predict")["TwoLayerNet.predict"].score == 9


def test_what_works_in_the_notebooks_passes(graded):
    """Biases as rows, keys in lower case, a stray entry, and a test mode that adds eps outside the root."""
    files = edited(assignment_2(2018), LAYERS, "np.sqrt(running_var + eps)", "(np.sqrt(running_var) + eps)")
    files = edited(files, NETWORK, '"W', '"w', "np.zeros(hidden_dim)", "np.zeros((1, hidden_dim))")
    files = edited(files, NETWORK, "if self.normalization and i < self.num_layers:", "if True:")
    assert statuses(graded(files, "cs231n-a2", "fc_net")) == {"passed"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"layers.py": "class Dense:\n    pass\n", "softmax.py": "def softmax(s):\n    pass\n"}, "layers.py, optim.py"),
        (within("first", assignment_1(2023)), "first/cs231n looks like assignment 1, which --course cs231n-a1"),
    ],
    ids=["unrelated", "the other assignment"],
)
def test_another_folder_is_told_what_was_looked_for(grade, tmp_path, files, words):
    done = grade("run", write(tmp_path / "work", files), "--course", "cs231n-a2")
    assert done.returncode == 2
    assert words in " ".join(done.stderr.split())


def test_a_class_is_graded_as_one_edition(grade, tmp_path):
    loose = {path.rpartition("/")[2]: assignment_2(2020)[path] for path in (LAYERS, NETWORK)}
    loose = edited(loose, "fc_net.py", "np.zeros(hidden_dim)", "np.ones(hidden_dim)")
    files = within("ann", within("a1", assignment_1(2021)) | within("a2", assignment_2(2018)))
    files |= within("bo", loose) | within("cy", assignment_1(2018))
    options = ["--course", "cs231n-a2", "--only", "fc_net", "--output", tmp_path / "marks", "--jobs", "1"]
    assert grade("class", write(tmp_path / "class", files), *options).returncode == 0
    rows = csv.DictReader((tmp_path / "marks" / "gradebook.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["id"]: (row["score"], row["max_score"]) for row in rows if row["id"] != "cy"} == {
        "ann": ("40", "40"),
        "bo": ("37", "40"),
    }
    assert "cy" in (tmp_path / "marks" / "to-check.csv").read_text(encoding="utf-8-sig")
