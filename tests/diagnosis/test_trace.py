import ast

import pytest

from grader.diagnosis.table import Row
from grader.sandbox import limits


@pytest.fixture
def traced(judge, monkeypatch):
    def run(code, only, **options):
        traces = []
        monkeypatch.setattr("grader.diagnosis.table.DETECTORS", [Row(lambda seen: traces.append(seen.trace) or [])])
        judge(code, only, **options)
        return traces[0]

    return run


def test_a_step_has_what_it_read_bound_and_changed_with_its_round_and_depth(traced):
    trace = traced(
        """
        def product(a, b):
            return sum(x * y for x, y in zip(a, b))
        def linear_scores(X, W, b):
            out = same = np.zeros((len(X), W.shape[1]))
            for i in range(len(X)):
                row = out[i]
                for j in range(W.shape[1]):
                    row[j] = product(X[i], W[:, j])
            return out
        """,
        "linear_scores",
    )
    first, made, *_rest, last = trace.steps
    assert trace.is_complete and not trace.crash and list(first.bound) == ["X", "W", "b"]
    assert made.bound["out"].identity == made.bound["same"].identity and not made.bound["out"].data.any()
    assert trace.shape_name(made.bound["out"].shape) == "(N, C)"
    stores = [step for step in trace.steps if step.line == 9]
    rounds = [tuple(one.number for one in step.rounds) for step in stores]
    assert rounds == [(i, j) for i in range(trace.sizes["N"]) for j in range(trace.sizes["C"])]
    assert stores[0].read == {"row", "j", "product", "X", "i", "W"} and not stores[0].bound
    assert set(stores[0].changed) == {"out", "same", "row"}
    assert stores[0].changed["row"].memory == made.bound["out"].memory
    inner = trace.steps[stores[0].index + 2]
    assert (inner.function, inner.depth, inner.caller) == ("product", 1, stores[0])
    assert trace.origin(last, "out") is stores[-1]


def test_a_crash_keeps_the_operands_of_the_expression_that_raised(traced):
    code = "def hinge_loss(scores, y):\n    true = scores[np.arange(len(y)), y]\n    return 1 + (scores\n - true)"
    trace = traced(code, "hinge_loss")
    crash = trace.crash
    assert ast.unparse(crash.failed) == "scores - true" and crash.place.line == 4
    operands = [crash.value_of(node) for node in (crash.failed.left, crash.failed.right)]
    assert [trace.shape_name(value.shape) for value in operands] == ["(N, C)", "(N,)"]


def test_an_endless_loop_is_recorded_up_to_the_cap(traced):
    code = "def gd_step(W, dW, lr):\n    i = 0\n    while i < 1:\n        W = W - lr * dW"
    trace = traced(code, "gd_step", seconds=0.5)
    assert not trace.is_complete and len(trace.steps) == limits.TRACE_STEPS
    assert trace.steps[-1].rounds[0].number > 900 and trace.steps[-1].before["i"].data == 0


def test_a_class_is_traced_through_its_driver(traced, root):
    code = (root / "solutions" / "backprop.py").read_text().replace("self.grad = 0", "self.grad = 1 + 0")
    steps = traced(code.partition("import numpy as np\n")[2] or code, "Value").steps
    assert any(step.bound["self.grad"].data == 1 for step in steps if "self.grad" in step.bound)


@pytest.mark.parametrize("forgery", ["_events.append((1, 10**6, 0, 0))", "_values.rows.append(7)", "_names[1] = 9"])
def test_a_forged_trace_is_dropped(traced, forgery):
    code = f"def gd_step(W, dW, lr):\n    if __tracer__._is_on: __tracer__.{forgery}\n    return W"
    assert traced(code, "gd_step") is None
