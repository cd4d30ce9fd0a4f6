import pytest

from grader.sandbox.host import Worker

COURSE = """
from pathlib import Path
from grader.authoring import Chapter, Check, Course, Exercise
import numpy as np

def spread(x):
    centred = x - x.mean()
    sizes = np.abs(centred)
    return sizes.mean()

def cases(rng):
    return [(rng.normal(size=n),) for n in (4, 5, 7)]

SPREAD = Exercise(id="spread", reference=spread, takes={"x": "N"}, checks=[Check("value", 1, cases)])
COURSE = Course(name="own", chapters=[Chapter("own.py", "Own", [SPREAD])], folder=Path(__file__).parent)
"""
WRONG = """
def spread(x):
    gaps = x - np.mean(x)
    far = np.hypot(np.cbrt(gaps), np.sinh(gaps))
    return np.mean(far)
"""
SOLUTION = "def spread(x):\n    offsets = x - sum(x) / len(x)  # SECRET\n    return abs(offsets).mean()\n"


@pytest.mark.parametrize(("solution", "step"), [(SOLUTION, "offsets"), ("", "centred")], ids=["solution", "reference"])
def test_an_instructors_steps_are_named_and_never_share_a_worker_with_a_student(
    judge, write, monkeypatch, solution, step
):
    course = write(COURSE, "own/course.py").parent
    write("def spread(x):\n    raise NotImplementedError", "own/exercises/own.py")
    write(solution, "own/solutions/own.py")
    texts, run = {}, Worker.run

    def noted(worker, job, seconds):
        code = "".join(one.text for module in job.code.modules.values() for one in module.statements)
        texts[worker] = texts.get(worker, "") + code
        return run(worker, job, seconds)

    monkeypatch.setattr(Worker, "run", noted)
    result = judge(WRONG, "spread", course=str(course))
    assert result.suspects[0].place.line == 4
    assert f"Before it, `gaps` on line 3 matches the solution's `{step}`." in result.explanation
    assert {(step in text, "gaps" in text) for text in texts.values()} == {(True, False), (False, True)}


def test_a_gradient_that_cancels_to_zeros_is_wrong_and_not_unstarted(judge, root):
    code = (root / "grader" / "courses" / "cs231n" / "exercises" / "linear_svm.py").read_text()
    assert judge(code, "svm_loss_naive", course="cs231n").status == "todo"
    slip = """
    def svm_loss_naive(W, X, y, reg):
        loss = 0.0
        dW = np.zeros(W.shape)
        for x, label in zip(X, y):
            for j, margin in enumerate(x @ W - x @ W[:, label] + 1):
                if j != label and margin > 0:
                    loss += margin
                    dW[:, j] += x
                    dW[:, j] -= x
        return loss / len(X) + reg * np.sum(W * W), dW
    """
    assert judge(slip, "svm_loss_naive", course="cs231n").status == "failed"
