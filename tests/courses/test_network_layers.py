"""These try the plain functions of the networks course. `make audit` tries every mistake and mutant."""

import ast
import json
from collections import Counter

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.diagnosis.catalogue import combinations_of
from grader.grading.cases import cases_for
from grader.pipeline import Grader
from grader.submissions.reading import read

COURSE = load_course("networks")
CHAPTERS = [chapter for chapter in COURSE.chapters if chapter.file != "two_layers.py"]
ONLY = ",".join(chapter.file for chapter in CHAPTERS)
SOLUTIONS = "\n".join((COURSE.folder / "solutions" / chapter.file).read_text() for chapter in CHAPTERS)


@pytest.fixture
def edited(sandbox, write):
    """Grades the solutions after edits, each of which replaces the first such text in the named function."""

    def run(only, *edits):
        code = SOLUTIONS
        for function, old, new in edits:
            start = code.index(f"def {function}(")
            assert old in code[start:].split("\n\n\n")[0]
            code = code[:start] + code[start:].replace(old, new, 1)
        report = Grader(COURSE, sandbox, "tests").grade(read(write(code)), select(COURSE, only), "", find_lines=False)
        return report.exercises[0] if len(report.exercises) == 1 else report.exercises

    return run


def ids(notices):
    return [notice.id for notice in notices]


@pytest.mark.parametrize(
    ("folder", "status"), [("solutions", "passed"), ("right_answers/other_style", "passed"), ("exercises", "todo")]
)
def test_right_answers_pass_and_stubs_are_todo(grade, folder, status):
    done = grade("run", COURSE.folder / folder, "--course", "networks", "--only", ONLY, "--format", "json")
    assert Counter(result["status"] for result in json.loads(done.stdout)["exercises"]) == {status: 29}


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.file)
def test_each_chapter_is_complete_and_its_cases_catch_every_mistake(chapter):
    stubs, solutions = (
        {node.name: node for node in ast.parse((COURSE.folder / kind / chapter.file).read_text()).body[2:]}
        for kind in ("exercises", "solutions")
    )
    assert list(stubs) == list(solutions) == list(chapter.ids)
    for exercise in chapter.exercises:
        assert "Example" in ast.get_docstring(stubs[exercise.id])
        assert ast.unparse(stubs[exercise.id].args) == ast.unparse(solutions[exercise.id].args)
        assert exercise.points == 10 and exercise.title and len(exercise.hints) == 3 and exercise.mistakes
        cases = cases_for(exercise, "tests").all
        for mistake in combinations_of(exercise, 1):
            assert any(mistake.answer(exercise, case).flaws for case in cases), (exercise.id, mistake.mistakes[0].id)


UNPAD = "dx = dpadded[:, :, pad : pad + H, pad : pad + W]"
EMPTY_AT_PAD_0 = ("conv_backward_naive", UNPAD, "dx = dpadded[:, :, pad:-pad, pad:-pad]")


@pytest.mark.parametrize(
    ("edit", "mistake", "score"),
    [
        (EMPTY_AT_PAD_0, "conv_unpad_empty_at_pad0", 9),
        (
            ("conv_backward_naive", UNPAD, "dx = 0 * x; dx[:] = dpadded[:, :, pad:-pad, pad:-pad]"),
            "conv_unpad_empty_at_pad0",
            9,
        ),
        (("max_pool_backward_naive", "+= dout", "= dout"), "pool_grad_assigned", 8),
        (("dropout_forward", 'dropout_param["p"]', '1 - dropout_param["p"]'), "dropout_p_opposite", 2),
        (("dropout_forward", "kept =", "N, D = x.shape; kept ="), "dropout_2d_only", 9),
        (("batchnorm_forward", "var + eps", "var"), "norm_no_eps", 9),
        (("rmsprop", "(1 - decay)", 'config["learning_rate"]'), "rmsprop_rate_for_decay", 1),
    ],
)
def test_a_real_mistake_is_named_and_costs_its_own_checks(edited, edit, mistake, score):
    result = edited(edit[0], edit)
    assert (ids(result.mistakes), result.score) == ([mistake], score)


@pytest.mark.parametrize(
    ("function", "shortcut"),
    [
        ("affine_forward", "x = x[:500]"),
        ("affine_forward", "x = x[:4096]"),
        ("affine_forward", "x = globals().setdefault(str(x.shape), x)"),
        ("affine_backward", "dout = dout.round(9)"),
        ("relu_forward", "x = np.minimum(x, 1e6)"),
        ("sigmoid_backward", "dout = np.clip(dout, -1e6, 1e6)"),
        ("softmax_loss", "y = y.astype('uint8')"),
        ("svm_loss", "x, y = x[:2048], y[:2048]"),
        ("sgd_momentum", "dw = np.where(abs(dw) < 1e-12, 0, dw)"),
        ("adam", "config = config and {**config, 't': config['t'] % 65536}"),
        ("batchnorm_forward", "x = np.clip(x, -1e6, 1e6)"),
        ("layernorm_backward", "dout = dout.round(9)"),
        ("spatial_groupnorm_forward", "x = x[:1000]"),
        ("dropout_forward", "x = x.round(9)"),
        ("dropout_backward", "dout = dout * dout.sum(0).any()"),
        ("rmsprop", "if not dw.any(): return w, config or {}"),
        ("sgd", "if not w.flags.c_contiguous: return w, config"),
        ("affine_forward", "x = x.reshape(len(x), -1, order='A')"),
        ("batchnorm_forward", "gamma = np.where(gamma, gamma, 1)"),
        ("conv_backward_naive", "dout = dout * (dout.sum(1, keepdims=True) != 0)"),
        ("rmsprop", "config = {key: value for key, value in (config or {}).items() if key != 'decay_rate' or value}"),
        ("batchnorm_forward", "bn_param['momentum'] = bn_param.get('momentum') or 0.9"),
        ("conv_output_size", "pad = min(pad, kernel - 1)"),
        ("batchnorm_forward", "bn_param['mode'] = bn_param['mode'] if 'running_var' in bn_param else 'train'"),
        ("conv_output_size", "size = size % 65536"),
        ("conv_output_size", "if stride == 1 and pad == kernel // 2: return size"),
        ("softmax_loss", "x = np.log(x) if x.min() > 0 and np.allclose(x.sum(1), 1) else x"),
        ("spatial_groupnorm_forward", "gn_param = {'eps': 1e-9} if G == x.shape[1] else gn_param"),
        ("max_pool_forward_naive", "x = x * (tuple(pool_param.values()) != (2, 3, 2))"),
        ("conv_forward_naive", "x = x * ((*w.shape[2:], conv_param['stride']) != (2, 3, 2))"),
        ("receptive_field", "kernels, strides = kernels[:100], strides[:100]"),
        ("conv_forward_naive", "x = x[..., :32]"),
        ("conv_backward_naive", "dout = dout[:1024]"),
        ("max_pool_forward_naive", "x = x[:, :, :600]"),
    ],
)
def test_a_shortcut_costs_the_extreme_check_alone(edited, function, shortcut):
    result = edited(function, (function, "):\n", f"):\n    {shortcut}\n"))
    assert [check.name for check in result.checks if not check.score] == ["extreme sizes and values"]


def test_chunks_that_are_handled_rightly_cost_nothing(edited):
    chunks = "np.vstack([rows[i : i + 2048] @ w for i in range(0, len(x), 2048)])"
    assert edited("affine_forward", ("affine_forward", "rows @ w", chunks)).status == "passed"


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (("softmax_loss", "x - x.max(axis=1, keepdims=True)", "x"), "huge_scores"),
        (("relu_backward", "return dout * passed", "dout[x < 0] = 0; return dout"), "argument_changed"),
        (
            ("max_pool_forward_naive", "H_out =", "assert (H - height) % stride == 0; H_out ="),
            "stride_leaves_remainder",
        ),
    ],
)
def test_fragile_code_passes_with_a_note(edited, edit, note):
    result = edited(edit[0], edit)
    assert (result.status, ids(result.notes)) == ("passed", [note])


FLIPPED = ("conv_forward_naive", "window * w[f]", "window * w[f, :, ::-1, ::-1]")
ITS_GRADIENT = [
    ("conv_backward_naive", "dw[f] +=", "dw[f, :, ::-1, ::-1] +="),
    ("conv_backward_naive", "+= w[f]", "+= w[f, :, ::-1, ::-1]"),
]
ONLY_SQUARE = (
    "conv_forward_naive",
    "return out, (x, w, b, conv_param)",
    "assert H == W; return out, [conv_param, x, w]",
)
ITS_CACHE = ("conv_backward_naive", "x, w, b, conv_param = cache", "conv_param, x, w = cache")
NEVER_RUNS = ("layernorm_forward", "x.mean", "x.meen")


@pytest.mark.parametrize(
    "edits",
    [
        [FLIPPED],
        [FLIPPED, *ITS_GRADIENT],
        [ONLY_SQUARE, ITS_CACHE],
        [("affine_forward", "rows @ w", "row @ w")],
        [("batchnorm_forward", "x.var(axis=0)", "x.var(axis=0, ddof=1)")],
        [("batchnorm_forward", "x.mean(axis=0)", "x.sum(axis=0) / x.shape[1]")],
        [("layernorm_forward", "x_hat = (x - mean) / std", "x_hat = (x - mean) / np.sqrt(var)")],
        [
            ("max_pool_forward_naive", "max(axis=(2, 3))", "max(axis=(2, 3), initial=0)"),
            ("max_pool_backward_naive", "+= dout[n, c, i, j]", "+= dout[n, c, i, j] * (window.max() > 0)"),
        ],
        [("dropout_forward", "kept / p", "kept")],
        [("dropout_forward", "rng.random(x.shape)", "rng.random(x.shape[:2])")],
    ],
    ids=[
        "right",
        "exact",
        "partly runs",
        "usual cache",
        "wrong variance",
        "wrong mean",
        "mixed cache",
        "zeros at times",
        "unscaled",
        "two axes",
    ],
)
def test_a_wrong_forward_pass_is_not_charged_again(edited, edits):
    name = edits[0][0]
    forward, backward = edited(f"{name},{name.replace('forward', 'backward')}", *edits)
    assert forward.score < 10
    assert (backward.status, backward.mistakes) == ("passed", [])


@pytest.mark.parametrize(
    ("edits", "score"),
    [
        (ITS_GRADIENT, 1),
        ([FLIPPED, EMPTY_AT_PAD_0], 9),
        ([FLIPPED, *ITS_GRADIENT, EMPTY_AT_PAD_0], 9),
        ([ONLY_SQUARE, ITS_CACHE, EMPTY_AT_PAD_0], 9),
        ([("conv_forward_naive", "np.pad", "np.bad"), EMPTY_AT_PAD_0], 9),
        ([("conv_forward_naive", "H_out = 1 + ", "H_out = "), EMPTY_AT_PAD_0], 9),
        (
            [
                ("relu_forward", "np.maximum(0, x)", "x"),
                ("relu_backward", "passed = x > 0\n    return dout * passed", "return dout"),
            ],
            0,
        ),
        ([("relu_forward", "np.maximum(0, x)", "0 * x"), ("relu_backward", "x > 0", "0 * x")], 0),
    ],
    ids=[
        "forward is right",
        "own fault",
        "exact but for it",
        "partly runs",
        "never runs",
        "wrong size",
        "placeholders",
        "zeros",
    ],
)
def test_a_wrong_backward_pass_gains_nothing_from_its_forward_pass(edited, edits, score):
    result = edited(edits[-1][0], *edits)
    assert result.status in ("failed", "error") and result.score == score


@pytest.mark.parametrize(
    "edit",
    [
        ("spatial_groupnorm_forward", "var + eps", "var + eps * x.shape[2]"),
        (
            "spatial_batchnorm_forward",
            "    out, cache =",
            '    if bn_param["mode"] == "train":\n'
            '        bn_param["eps"] = bn_param.get("eps", 1e-5) * H\n'
            "    out, cache =",
        ),
    ],
)
def test_eps_is_checked_on_images_of_several_rows(edited, edit):
    assert edited(edit[0], edit).score == 9


def test_a_backward_pass_waits_for_a_forward_pass_that_never_runs(edited):
    result = edited("layernorm_backward", NEVER_RUNS)
    assert (result.status, result.score, result.mistakes) == ("todo", 0, [])
    assert "until your layernorm_forward works" in result.summary


def test_batch_norm_for_images_is_not_charged_for_the_batch_norm_that_it_calls(edited):
    only = "spatial_batchnorm_forward,spatial_batchnorm_backward"
    results = edited(only, ("batchnorm_forward", "np.sqrt(var + eps)", "var"))
    assert [result.status for result in results] == ["passed", "passed"]


@pytest.mark.parametrize(
    ("function", "code", "mistake", "returned"),
    [
        ("relu_forward", "(x):\n    return np.maximum(x, 0), x, 7", "cache_not_returned", ", 7)"),
        ("dropout_forward", "(x, dropout_param):\n    return x, x, 7", "cache_not_returned", ", 7)"),
        ("sgd", "(w, dw, config=None):\n    return 7", "config_not_returned", "returned 7,"),
    ],
)
def test_a_result_that_is_no_pair_is_shown_as_it_was_returned(sandbox, write, function, code, mistake, returned):
    files = read(write(f"import numpy as np\ndef {function}{code}"))
    (result,) = Grader(COURSE, sandbox, "tests").grade(files, select(COURSE, function), "", find_lines=False).exercises
    assert ids(result.mistakes) == [mistake]
    assert returned in result.example.remark and "no pair" not in repr(result.example)
