"""Showing things costs nothing, and work on each element counts as a loop however it is written."""

import pytest

DISTANCES = """
{top}
def l2_distances_vectorized(A, B):
    products = {products}
    dists = np.sqrt(np.maximum((A**2).sum(axis=1)[:, None] - 2 * products + (B**2).sum(axis=1), 0))
    {more}
    return dists
"""
PRODUCT = """
{top}
def matmul_loops(A, B):
    C = np.array([[{entry} for b in B.T] for a in A])
    {more}
    return C
"""


def distances(judge, top="", products="A @ B.T", more="pass"):
    return judge(DISTANCES.format(top=top, products=products, more=more), "l2_distances_vectorized")


@pytest.mark.parametrize(
    ("top", "more"),
    [
        ("", "print('distances', dists)"),
        ("import logging", "logging.getLogger('knn').debug(f'first row: {dists[0]}')"),
        ("", "text = ', '.join(f'{d:.2f}' for d in dists[0])\n    print(text)"),
        ("", "for i, row in enumerate(dists):\n        if i < 0: print('never')\n        elif i: print(i,\n row)"),
        ("def show(rows):\n    for row in rows:\n        print(row)", "show(dists)"),
        ("", "print((A[:, None] - B).std())"),
        ("", "with open('logs/run.txt', 'a') as log:\n        log.write('done')"),
        ("import time", "started = time.time()\n    print(time.time() - started)"),
        (
            "try:\n    import matplotlib.pyplot as plt\nexcept ImportError:\n    raise SystemExit",
            "fig, (a, b, c) = plt.subplots(1, 3)\n    a.imshow(dists)\n    plt.savefig('plots/d.png')\n    plt.show()",
        ),
        ("from tqdm.auto import tqdm, trange", "dists = sum(dists for i in tqdm([1]) for j in trange(2)) / 2"),
        ("", "for row in dists:\n        if row[0] < 1: continue\n        print(row[0])"),
        ("from tqdm import trange", "for _ in trange(len(A)): pass"),
        ("", "list(map(print, dists[:, 0]))"),
        ("import csv, sys", "for row in dists: csv.writer(sys.stdout).writerow(row[:1])"),
        ("import wandb\nfrom icecream import ic", "wandb.log({'n': len(A)})\n    dists = ic(dists)"),
        ("history = []", "history.append(str(dists))"),
        ("from matplotlib import pyplot as p", "_, two = p.subplots(2)\n    for row in dists: two[0].bar(row, row)"),
        ("import matplotlib.pyplot as plt", "plt.ylim(0, max(plt.ylim()[1], 1))"),
        ("import tqdm", "with tqdm.tqdm(total=len(A)) as bar:\n        bar.update(len(A))"),
    ],
)
def test_showing_things_costs_nothing(judge, top, more):
    result = distances(judge, top, more=more)
    assert result.status == "passed"


@pytest.mark.parametrize(
    ("top", "when_long"),
    [
        ("", "np.tensordot(A, np.moveaxis(B, 0, 1), axes=(1, 0))"),
        ("", "np.einsum('md,nd->mn', A, B, optimize=True)"),
        ("", "A @ B.T + 0 * (np.sum(A) + np.mean(A) + np.std(A) + np.sum(B) + np.median(B))"),
        ("def same(X):\n    return np.stack([X])[0]\ndef rows(X):\n    return same(X)", "rows(A) @ rows(B).T"),
    ],
)
def test_a_longer_branch_for_long_inputs_is_no_loop(judge, top, when_long):
    assert distances(judge, top, f"A @ B.T if len(A) < 20 else {when_long}").status == "passed"


def test_a_recursion_is_a_loop(judge):
    top = "def go(A, B):\n    return np.vstack([B @ A[0], go(A[1:], B)]) if 1 < len(A) < 400 else A @ B.T"
    assert [mistake.id for mistake in distances(judge, top, "go(A, B)").mistakes] == ["python_loop"]


def test_a_cache_of_results_hides_no_loop(judge):
    top = """
import functools
@functools.cache
def products_of(a, b, width):
    A, B = np.frombuffer(a).reshape(-1, width), np.frombuffer(b).reshape(-1, width)
    return np.array([B @ row for row in A])
"""
    result = distances(judge, top, "products_of(A.tobytes(), B.tobytes(), A.shape[1])")
    assert [mistake.id for mistake in result.mistakes] == ["python_loop"]
    assert "for row in A" in result.suspects[0].place.code


def test_the_loop_is_shown_and_not_the_branch_before_it(judge):
    more = "if len(A) > 20:\n        dists = np.copy(dists)\n        dists = np.array([row for row in dists])"
    assert "for row in dists" in distances(judge, more=more).suspects[0].place.code


@pytest.mark.parametrize(
    ("top", "products"),
    [
        ("", "A @ B.T if len(A) < 20 else np.array([B @ a for a in A])"),
        ("", "np.array(list(map(B.dot, A)))"),
        ("each = map", "np.array([*each(B.dot, A)])"),
        ("", "np.array([B @ a for a in A])"),
        ("", "np.apply_along_axis(B.dot, 1, A)"),
        ("", "np.vstack([A[first : first + 1024] @ B.T for first in range(0, len(A), 1024)])"),
        ("from collections import Counter", "A @ B.T + 0 * len(Counter(A[:, 0]))"),
        ("", "np.vstack([A[first : first + 128] @ B.T for first in range(0, len(A), 128)])"),
        ("same = np.vectorize(float)", "same(A @ B.T)"),
        ("same = np.frompyfunc(float, 1, 1)", "same(A @ B.T).astype(float)"),
        ("", "(A.astype(object) @ B.T).astype(float)"),
        ("", "np.array(np.array(A, dtype='O') @ B.T, float)"),
        ("", "A @ B.T + 0 * sum(A.T)[:, None]"),
        ("from functools import reduce", "A @ B.T + 0 * reduce(np.add, A.T)[:, None]"),
        ("from itertools import starmap", "np.array(list(starmap(B.dot, zip(A))))"),
        ("from multiprocessing.pool import ThreadPool\npool = ThreadPool(2)", "np.array(pool.map(B.dot, A))"),
        ("from tqdm import tqdm", "np.array([B @ a for a in tqdm(A)])"),
        ("rows = []", "print(rows.clear(), [rows.append(B @ a) for a in A]) or np.array(rows)"),
    ],
)
def test_work_on_each_element_is_a_loop(judge, top, products):
    result = distances(judge, top, products, more="print(dists)")
    assert [mistake.id for mistake in result.mistakes] == ["python_loop"]
    assert result.suspects[0].place.code.startswith("products =")


@pytest.mark.parametrize(
    ("top", "entry", "more", "is_allowed"),
    [
        ("", "sum(a * b)", "error = C - A @ B\n    print(error)", True),
        ("def matmul_loops(A, B):\n    return A @ B", "sum(a * b)", "pass", True),
        ("ONE = 1\nprint(ONE * np.dot(1, 1))", "ONE * sum(a * b)", "pass", True),
        ("import types\nN = types.SimpleNamespace(inner=1)", "N.inner * sum(a * b)", "pass", True),
        ("class M:\n    dot = staticmethod(lambda a, b: sum(a * b))", "M.dot(a, b)", "pass", True),
        ("def times(a: np.matrix, b) -> np.matrix:\n    return sum(a * b)", "times(a, b)", "pass", True),
        ("", "sum(a * b)", "assert not isinstance(A, np.matrix)", True),
        ("CHECK = False", "a @ b if CHECK else sum(a * b)", "pass", True),
        ("def times(a, b, fast=False):\n    return a @ b if fast else sum(a * b)", "times(a, b)", "pass", True),
        ("class M:\n    def dot(self): pass", "a.dot(b) + bool(M().dot())", "pass", False),
        ("from numpy import *\nfrom builtins import sum", "inner(a, b)", "pass", False),
        ("", "(np.bmat([[a[None]]]) * b[:, None]).item()", "pass", False),
        ("from scipy.signal import fftconvolve", "fftconvolve(a, b[::-1], 'valid')[0]", "pass", False),
        ("", "np.multiply.outer(a, b).trace()", "pass", False),
        ("from numpy import dot as times", "times(a, b)", "print(C)", False),
        ("times = np.dot", "times(a, b)", "pass", False),
        ("", "getattr(np, 'dot')(a, b)", "pass", False),
        ("T = {}\ndef setup():\n    T['times'] = lambda a, b: a @ b\nsetup()", "T['times'](a, b)", "pass", False),
    ],
)
def test_a_banned_call_counts_where_it_does_the_work(judge, top, entry, more, is_allowed):
    result = judge(PRODUCT.format(top=top, entry=entry, more=more), "matmul_loops")
    assert [mistake.id for mistake in result.mistakes] == ([] if is_allowed else ["library_call"])


@pytest.mark.parametrize(
    ("module", "is_allowed"), [("def dot(a, b):\n    return sum(a * b)", True), ("from numpy import dot", False)]
)
def test_a_banned_name_in_ones_own_module_counts_by_what_it_is(judge, tmp_path, module, is_allowed):
    (tmp_path / "mine.py").write_text(module)
    code = PRODUCT.format(top="import numpy as np, mine as linalg", entry="linalg.dot(a, b)", more="pass")
    (tmp_path / "linear_algebra.py").write_text(code)
    assert (judge(tmp_path, "matmul_loops").status == "passed") == is_allowed


def test_importing_a_banned_function_as_the_answer_counts(judge):
    result = judge("from numpy import matmul as matmul_loops", "matmul_loops")
    assert [mistake.id for mistake in result.mistakes] == ["library_call"]


def test_the_drills_may_use_scipy(judge):
    code = "from scipy.sparse import eye\ndef one_hot(y, C):\n    return eye(C).toarray()[y]"
    assert judge(code, "one_hot", course="arrays").status == "passed"
