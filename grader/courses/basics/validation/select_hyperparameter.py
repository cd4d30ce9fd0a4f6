"""The student chooses a hyperparameter, from tables on which every way of choosing picks another row."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from grader.authoring import Check, Exercise, Inputs, KeepsArguments, Mistake, Rng, _, show
from grader.courses.common.inputs import probing_check
from reference import validation

Row = dict[str, float]
Results = dict[float, Row]

_SETS = ("train", "val", "test")


def _table(rng: Rng, values: Sequence[float], *rows: tuple[float, float, float]) -> tuple[Results]:
    """Each row is (train, val, test) in per cent. All move by the same amount, which changes no comparison."""
    lift = int(rng.integers(10))
    results = {}
    for value, row in zip(values, rows, strict=True):
        results[value] = {name: round((percent + lift) / 100, 3) for name, percent in zip(_SETS, row, strict=True)}
    return (results,)


def _values_of_k(rng: Rng, *ranks: int) -> list[int]:
    """Returns whole numbers in this order of size, none of which is a position in the table."""
    rising = sorted(5 + rng.permutation(20)[: len(ranks)])
    return [int(rising[rank]) for rank in ranks]


def _clear_winner(rng: Rng) -> Inputs:
    """Nothing shrinks a dict, so the smallest tables come first, to serve as examples."""
    yield _table(rng, _values_of_k(rng, 0, 1), (90, 50, 70), (70, 60, 50))
    yield _table(rng, _values_of_k(rng, 0, 1), (80, 60, 50), (51, 50, 55))
    yield _table(rng, _values_of_k(rng, 0, 1, 2), (90, 30, 35), (60, 50, 45), (55, 40, 62))
    yield _table(rng, [0.1, 0.001, 0.01], (50, 35, 60), (56, 40.2, 37), (89, 40, 48))
    yield _table(rng, [2.5, 0.0, 0.5, 10.0], (45, 20, 70), (62, 48, 31), (90, 41, 50), (75, 45, 66))
    yield _table(rng, _values_of_k(rng, 1, 0, 3, 2), (70, 31, 80), (90, 30, 20), (55, 45, 40), (39, 38, 36))


def _nothing_right(rng: Rng) -> Inputs:
    yield ({_values_of_k(rng, 0)[0]: {"train": 0.5, "val": 0.0, "test": 0.25}},)


def _tied_winners(rng: Rng) -> Inputs:
    yield _table(rng, _values_of_k(rng, 1, 0), (80, 60, 65), (70, 60, 55))
    yield _table(rng, _values_of_k(rng, 0, 1), (70, 60, 50), (80, 60, 55))
    yield _table(rng, _values_of_k(rng, 2, 0, 1, 3), (70, 50, 40), (85, 40, 41), (62, 50, 45), (52, 50, 70))
    yield _table(rng, [0.5, 0.0, 0.25], (85, 45, 30), (60, 45, 50), (50, 45, 42))
    yield _table(rng, [0.01, 0.1, 0.001], (80, 55, 50), (60, 55, 40), (90, 25, 60))


def _extremes(rng: Rng) -> Inputs:
    def table(*entries: tuple[float, float]) -> tuple[Results]:
        return ({value: {"train": 1 - val, "val": val, "test": 0.5} for value, val in entries},)

    for low, high in ((0.8, 0.8 + 1e-13), (0.0, 1e-18), (1 - 1e-13, 1.0)):
        yield table((3, low), (50_000, high), (5, low))
    yield table((2, 0.05), (7, 0.1), (4, 0.0))
    for smaller, larger in (
        (1e-18, 2e-18),
        (9, 10),
        (2e9, 1e18),
        (-5, -1),
        (-1, 0),
        (0, 1),
        (2, 2.5),
        (2**53, 2**53 + 1),
    ):
        for accuracy in (0.0, 1.0):
            yield table((larger, accuracy), (smaller, accuracy))
        yield table((smaller, 0.6), (larger, 0.7))
    yield table(*((value, value % 3 / 4) for value in rng.permutation(100).tolist()))
    # The winner looks overfitted, underfitted or too good to be true.
    for train, val, test in product((0.0, 1.0), (0.02, 1.0), (0.0, 1.0)):
        others = {"train": 0.01, "val": 0.01, "test": 0.01}
        yield ({1: dict(others), 3: {"test": test, "train": train, "val": val}, 5: dict(others)},)
    yield table(*((value, 0.9 if value == 1030 else 0.5 - value / 1e4) for value in range(1031)))


def _is_valid(results: Results) -> bool:
    return bool(results) and all(0 <= row[name] <= 1 for row in results.values() for name in _SETS)


def _model(
    results: Results,
    *,
    merit: Callable[[Row], float] = lambda row: row["val"],
    settle: Callable[[list[float], Results], float] = lambda tied, results: min(tied),
    answer: Callable[[float, Results], Any] = lambda value, results: value,
) -> Any:
    best = max(map(merit, results.values()))
    return answer(settle([value for value, row in results.items() if merit(row) == best], results), results)


def _settled_by(name: str) -> Callable[[list[float], Results], float]:
    return lambda tied, results: max(tied, key=lambda value: results[value][name])


def _working(results: Results) -> Iterator[str]:
    best = max(row["val"] for row in results.values())
    tied = [value for value, row in results.items() if row["val"] == best]
    yield _("validation accuracies: ") + show({value: row["val"] for value, row in results.items()})
    if len(tied) == 1:
        yield _("the highest is {0}, at {1}").format(show(best), show(tied[0]))
    else:
        yield _("the highest is {0}, at {1}, of which the smallest is {2}").format(
            show(best), show(tied), show(min(tied))
        )


SELECT_BY_TRAIN = Mistake(
    "select_by_train",
    "It chooses by training accuracy, which rewards memorising: kNN with k = 1 is perfect there, since each "
    "sample is its own nearest neighbour. Look at which accuracy comes from samples that the model has not "
    "seen, and that are set aside for choosing.",
    {"merit": lambda row: row["train"]},
    by_hand="That is best on the training set, which rewards memorising. Choose by validation.",
)

SELECT_BY_TEST = Mistake(
    "select_by_test",
    "It chooses by test accuracy. The winner is then partly whichever was luckiest on the test set, so its "
    "score there is too high, and no untouched data is left to tell by how much. Look at what each of the "
    "three sets is for.",
    {"merit": lambda row: row["test"]},
    by_hand="That is best on the test set, which must play no part in the choice.",
)

_MISTAKES = [
    SELECT_BY_TRAIN,
    SELECT_BY_TEST,
    Mistake(
        "select_by_blend",
        "It mixes training or test accuracy into the choice. The one rewards memorising, and the other spoils the "
        "final estimate, even in small doses. Look at which set is there for choosing.",
        {"merit": lambda row: row["val"] + row["test"]},
        {"merit": lambda row: row["val"] + row["train"]},
        {"merit": lambda row: sum(row.values())},
    ),
    Mistake(
        "select_by_gap",
        "It chooses the smallest gap between training and validation accuracy, but a model that is equally bad on "
        "both has no gap at all. Look at which number says how well it does on new data.",
        {"merit": lambda row: row["val"] - row["train"]},
    ),
    Mistake(
        "select_worst",
        "It chooses the lowest validation accuracy. Unlike a loss, an accuracy is better when it is higher. Look "
        "at the direction of your comparison or sort.",
        {"merit": lambda row: -row["val"]},
    ),
    Mistake(
        "select_ignores_accuracy",
        "It picks the first, last, largest or smallest value, whatever the accuracies are. Look at what you "
        "compare: max and min of a dict look at its keys, and a best-so-far has to be updated.",
        lambda results: max(results),
        lambda results: min(results),
        lambda results: next(iter(results)),
        lambda results: list(results)[-1],
    ),
    Mistake(
        "select_returns_accuracy",
        "It returns an accuracy, not the value of the hyperparameter that reached it, which is what the caller "
        "needs to build the model. Look at what you keep when you find a better entry.",
        {"answer": lambda value, results: results[value]["val"]},
        {"answer": lambda value, results: results[value]["test"]},
    ),
    Mistake(
        "select_returns_position",
        "It returns the winner's position in a list, not the value itself. Look at what the argmax is an index into.",
        {"answer": lambda value, results: list(results).index(value)},
        {"answer": lambda value, results: sorted(results).index(value)},
    ),
    Mistake(
        "select_tie_by_order",
        "A tie goes to whichever value the dict lists first or last, where it must go to the smallest. The values "
        "come in any order. Look at what happens when an accuracy equals the best so far.",
        {"settle": lambda tied, results: tied[0]},
        {"settle": lambda tied, results: tied[-1]},
    ),
    Mistake(
        "select_tie_to_largest",
        "A tie goes to the largest value, where it must go to the smallest. Look at which of several equal "
        "accuracies you keep: >= keeps the later one, and the max of (accuracy, value) pairs the larger.",
        {"settle": lambda tied, results: max(tied)},
    ),
    Mistake(
        "select_tie_by_test",
        "A tie is settled by test accuracy, so the test set leaks into the choice after all. Look at what the "
        "stub says about ties.",
        {"settle": _settled_by("test")},
    ),
    Mistake(
        "select_tie_by_train",
        "A tie is settled by training accuracy, which favours the model that memorises more. Look at what the "
        "stub says about ties.",
        {"settle": _settled_by("train")},
    ),
]

SELECT_HYPERPARAMETER = Exercise(
    id="select_hyperparameter",
    title="Choose by the right accuracy",
    reference=validation.select_hyperparameter,
    takes={"results": ""},
    returns="value",
    valid=_is_valid,
    checks=[
        Check("a clear winner", 4, _clear_winner),
        Check("a best accuracy of 0", 1, _nothing_right),
        Check("tied accuracies", 3, _tied_winners),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"value": _working},
    hints=[
        "One of the three sets rewards memorising, and one has to stay untouched until the end. Which is left?",
        'results[value]["val"] is the number to compare, and value is what to return.',
        "Go through sorted(results), and replace the best so far only when an accuracy is strictly higher.",
    ],
)
