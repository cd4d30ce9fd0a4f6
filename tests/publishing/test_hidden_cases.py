"""However a generator ignores its `rng`, students see none of the cases that their marks come from."""

import json

import numpy as np
import pytest

from grader.catalog.loading import load_course
from grader.catalog.lookalikes import Redrawing
from grader.grading.cases import cases_for
from grader.publishing.commands import make_handout

DRAWN = "yield 2 * rng.normal(size=(N, C)), rng.integers(C, size=N)"
FIXED = "np.sin(np.arange(1, N * C + 1) * N).reshape(N, C)"
GENERATORS = {
    "fixed": [(DRAWN, f"yield {FIXED}, np.arange(N) % C")],
    "partly": [(DRAWN, f"{DRAWN}\n        yield {FIXED}, np.arange(N) % C")],
    "one argument": [(DRAWN, f"yield {FIXED}, rng.integers(C, size=N)")],
    "own seed": [("def batches(rng):", "def batches(rng):\n    rng = np.random.default_rng(0)")],
    "shared seed": [("def batches(rng):", "RNG = np.random.default_rng(0)\ndef batches(_, rng=RNG):")],
    "with a rule": [
        (DRAWN, f"yield {FIXED}, np.arange(N) % C"),
        ("import Chapter,", "import Avoids, Fragility, NoLoops, PeakMemory, Chapter,"),
        (
            "KeepsArguments(1)],",
            "KeepsArguments(1), NoLoops(0, pair), *rules], fragilities=[Fragility('f', 'F.', batches)],",
        ),
        ("SQUARED_HINGE =", "pair = lambda rng: list(batches(rng))[:2]\nSQUARED_HINGE ="),
        ("SQUARED_HINGE =", "rules = Avoids(0, ['dot']), PeakMemory(0, pair, lambda *_: 10**7, 'M.')\nSQUARED_HINGE ="),
    ],
}


@pytest.mark.parametrize("kind", GENERATORS)
def test_a_handout_gives_practice_without_hidden_cases(judge, course, answer, tmp_path, capsys, kind):
    # Without a command each, these share one wheel.
    folder = str(course(None, GENERATORS[kind]))
    make_handout(folder, tmp_path / "handout", with_notebooks=False, language=None, force=False)
    assert capsys.readouterr().err == ""
    hidden = cases_for(load_course(str(tmp_path / "mine")).exercises[0], "any").all
    frozen = next((tmp_path / "handout").rglob("practice.json")).read_text()
    assert not [number for case in hidden for number in case.args[0].ravel().tolist() if repr(number) in frozen]
    assert len(json.loads(frozen)["chapters"][0]["exercises"][0]["checks"][0]["cases"]) == len(hidden)
    result = judge(answer.replace("margins**2", "margins"), None, str(tmp_path / "handout" / ".gradlings" / "course"))
    assert [mistake.id for mistake in result.mistakes] == ["hinge_not_squared"]


def test_a_report_shows_no_hidden_case(grade, course, write):
    folder = course(None, [(DRAWN, "yield np.array([[0.123, 0.456, 0.789]]), np.array([1])")])
    work = write("def squared_hinge(scores, y):\n    print(scores)\n    return scores[:, 0] + 9")
    report = grade("run", work, "--course", folder, "--format", "gradescope").stdout
    assert ("[[" in report, "0.123" in report, "0.456" in report) == (True, False, False)


def test_cases_with_no_lookalike_are_held_back_until_the_author_gives_public_ones(grade, course, tmp_path):
    edits = [(DRAWN, "yield np.zeros((N, C)), np.zeros(N, int)")]
    done = grade("handout", course(None, edits))
    assert (done.returncode, "Give its checks `public` cases" in done.stderr) == (2, True)
    edits.append(("9, batches)", "9, batches, public=lambda rng: [(np.eye(2) / 8, np.arange(2))])"))
    assert grade("handout", course(None, edits)).returncode == 0
    assert "0.125" in next((tmp_path / "handout").rglob("practice.json")).read_text()


@pytest.mark.parametrize(
    ("old", "holds"),
    [
        (np.array([[0.1, 0.2, 0.7], [0.5, 0.25, 0.25]]), lambda new: np.allclose(new.sum(axis=1), 1) and new.min() > 0),
        (np.eye(4)[[0, 2, 2, 1, 3]], lambda new: (new.sum(axis=1) == 1).all() and new.max() == 1),
        (np.array([-1, 1, 1, -1, 1, 1, -1, -1]), lambda new: set(new) <= {-1, 1}),
        (np.array([3, 0, 2, 5, 1, 4]), lambda new: sorted(new) == list(range(6))),
        (np.array([0.5, 1.5, 2.5, 9.5]), lambda new: (np.diff(new) > 0).all()),
        (np.array([[0, 1.5, 2.5], [1.5, 0, 3.5], [2.5, 3.5, 0]]), lambda new: (new == new.T).all() and not new.trace()),
        (np.array([[0, 255, 7], [255, 3, 7]], np.uint8), lambda new: new.dtype == np.uint8),
        ([[0.5, 2.5], [2.5, 1.0]], lambda new: type(new[0][0]) is float),
        ("GATTACAGGC", lambda new: len(new) == 10 and set(new) <= set("ACGT")),
    ],
)
def test_a_lookalike_keeps_what_an_exercise_may_rely_on(old, holds):
    drawn = [Redrawing(np.random.default_rng(seed), False, True).of_case((old,))[0] for seed in range(20)]
    assert all(map(holds, drawn))
    assert sum(np.array_equal(new, old) for new in drawn) <= 1
