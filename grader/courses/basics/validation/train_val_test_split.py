"""The student splits the samples at random, so what is graded is what holds of every right split."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, _
from grader.courses.basics.validation import drivers, folds
from grader.courses.common import randomness
from grader.courses.common.inputs import LONG, probing_check
from reference import validation

_STEADY = "the sizes are the same on every call"
_SIZES = "sizes of train, val and test"
_IN_RANGE = "every index is from 0 to n - 1"
_NO_REPEATS = "no part holds an index twice"
_DISJOINT = "no index is in two parts"
_COMPLETE = "every index is in some part"
_PARTS_VARY = "number of parts that get other samples on other calls"
_SAMPLES_MOVE = "every sample changes parts on some call"
_SCATTERED = "the parts are not just runs of consecutive indices"
_REPEATABLE = "the same seed gives the same splits"
_FAIR = "every sample has the same chance"
_SIZE_FACTS = (_STEADY, _SIZES)
_PARTITION_FACTS = (_IN_RANGE, _NO_REPEATS, _DISJOINT, _COMPLETE)
_SHUFFLING_FACTS = (_PARTS_VARY, _SAMPLES_MOVE, _SCATTERED)
_FEW = 50  # With more samples, the driver makes only a few calls.
_RUNS_BY_CHANCE = 16  # with fewer samples, a single shuffle may well leave each part a run


def _seed(rng: Rng) -> int:
    return int(rng.integers(10**6))


def _three_parts(rng: Rng) -> Inputs:
    n_val, n_test = (5 + rng.permutation(4)[:2]).tolist()
    for n, *held_out in ((7, 3, 2), (9, 2, 3), (10, 4, 5), (n_val + n_test + int(rng.integers(9, 12)), n_val, n_test)):
        yield n, *held_out, _seed(rng)


def _empty_parts(rng: Rng) -> Inputs:
    for sizes in ((5, 3, 0), (5, 0, 3), (4, 0, 0), (1, 0, 0)):
        yield *sizes, _seed(rng)


def _extremes(rng: Rng) -> Inputs:
    # Out of 100, these sizes do not survive being turned into fractions and back.
    for sizes in (
        (100, 29, 7),
        (100, 28, 57),
        (4, 1, 1),
        (LONG, 500, 700),
        (1031, 1, 1029),
        (521, 1, 1),
        (9, 3, 3),
    ):
        yield *sizes, _seed(rng)


def _is_valid(n: int, n_val: int, n_test: int, seed: int) -> bool:
    return min(n_val, n_test, seed) >= 0 and n_val + n_test < n


def _is_run(part: set[float], n: int) -> bool:
    return sum((index + 1) % n not in part for index in part) <= 1


def _observe(result: dict[str, Any], n: int, n_val: int, n_test: int, seed: int) -> dict[str, Any]:
    """Each fact holds over all of the calls, so that a wrong answer's facts do not depend on its draws either."""
    calls = [result["first call"], *result["later calls"]]
    lists = [[folds.indices(train), folds.indices(val), folds.indices(test)] for train, val, test in calls]
    splits = [[set(part) for part in split] for split in lists]
    again = [[set(folds.indices(part)) for part in split] for split in result["same seed again"]]
    sizes = {tuple(map(len, split)) for split in lists}
    used = [train | val | test for train, val, test in splits]
    distinct = [sum(map(len, split)) for split in splits]
    histories = list(zip(*splits, strict=True))
    ever = [set.union(*history) for history in histories]
    always = [index for history in histories for index in set.intersection(*history)]
    everything = set(range(n))
    facts = {
        # Sizes that vary are the next fact's to report.
        _SIZES: min(sizes) if len(sizes) == 1 else (n - n_val - n_test, n_val, n_test),
        _STEADY: len(sizes) == 1,
        _IN_RANGE: all(some <= everything for some in used),
        _NO_REPEATS: distinct == [sum(map(len, split)) for split in lists],
        _DISJOINT: distinct == [len(some) for some in used],
        _COMPLETE: all(some >= everything for some in used),
        _PARTS_VARY: sum(any(part != history[0] for part in history) for history in histories),
        _SCATTERED: n < _RUNS_BY_CHANCE or not all(_is_run(part, n) for split in splits for part in split),
        _REPEATABLE: again == splits[: len(again)],
    }
    if n > _FEW:
        parts = [part for split in lists for part in split if len(part) > _FEW]
        is_fair = all(randomness.is_random_subset(part, n) for part in parts)
        return facts | {_FAIR: is_fair and all(randomness.is_spread(one, n) for one in result.get("held out", ()))}
    facts[_SAMPLES_MOVE] = all(sum(index in some for some in ever) > 1 for index in always)
    if "counts" in result:
        facts[_FAIR] = randomness.is_even(result["counts"], 3 * n)
    return facts


# The mistakes below write the three sizes as a, b and c.
def _cut(order: Array, n_train: int, n_val: int, n_test: int) -> Sequence[Array]:
    return order[:n_train], order[n_train : n_train + n_val], order[n_train + n_val :]


def _model(
    n: int,
    n_val: int,
    n_test: int,
    rng: Rng,
    *,
    source: Callable[[Rng], Rng] = lambda rng: rng,
    shuffle: Callable[[Rng, int, int], Array] = lambda rng, n, n_test: rng.permutation(n),
    cut: Callable[[Array, int, int, int], Sequence[Array]] = _cut,
    places: Sequence[int] = (0, 1, 2),
) -> list[Array]:
    parts = cut(shuffle(source(rng), n, n_test), n - n_val - n_test, n_val, n_test)
    return [parts[place] for place in places]


def _each_drawn_alone(n: int, n_val: int, n_test: int, rng: Rng) -> list[Array]:
    return [rng.permutation(n)[:size] for size in (n - n_val - n_test, n_val, n_test)]


def _held_out_first(replace: bool) -> Callable[..., Any]:
    def split(n: int, n_val: int, n_test: int, rng: Rng) -> tuple[list[int], Array, Array]:
        val, test = rng.choice(n, n_val, replace=replace), rng.choice(n, n_test, replace=replace)
        return sorted(set(range(n)) - {*val, *test}), val, test

    return split


def _sample_by_sample(n: int, n_val: int, n_test: int, rng: Rng) -> list[Array]:
    parts = np.searchsorted([n - n_val - n_test, n - n_test], rng.integers(n, size=n), side="right")
    return [np.flatnonzero(parts == part) for part in range(3)]


def _working(n: int, n_val: int, n_test: int, seed: int) -> Iterator[str]:
    yield _("train gets n - n_val - n_test = {0} - {1} - {2} = {3}").format(n, n_val, n_test, n - n_val - n_test)


_MISTAKES = [
    Mistake(
        "split_not_shuffled",
        "The samples are cut in their original order. Data often comes sorted by class, and a part would then "
        "miss whole classes. Look at whether what you cut is the shuffled order: rng.permutation returns a new "
        "array, and shuffling each part afterwards is too late.",
        {"shuffle": lambda rng, n, n_test: np.arange(n)},
    ),
    Mistake(
        "split_test_not_shuffled",
        "The test set is the same samples every time, because it is cut off before the shuffle. It has to be as "
        "fair a sample as the other two parts. Look at the order of shuffling and cutting.",
        {"shuffle": lambda rng, n, n_test: np.append(rng.permutation(n - n_test), np.arange(n - n_test, n))},
    ),
    Mistake(
        "split_ignores_rng",
        "The randomness does not come from rng, so the same seed gives another split each time, and no result can "
        "be repeated. Look for np.random, the random module, or a generator that you make yourself.",
        {"source": lambda rng: np.random.default_rng()},
    ),
    Mistake(
        "split_fixed_seed",
        "It shuffles with a seed of its own, so every call gives the same split, whatever rng is. The seed is the "
        "caller's to choose. Look at where your generator comes from.",
        {"source": lambda rng: np.random.default_rng(0)},
    ),
    Mistake(
        "split_with_replacement",
        "Indices are drawn with replacement, so a sample can come up twice, even in two parts. Look at the "
        "function that draws them: rng.integers repeats itself, and by default so does rng.choice.",
        {"shuffle": lambda rng, n, n_test: rng.integers(n, size=n)},
        _held_out_first(replace=True),
    ),
    Mistake(
        "split_parts_overlap",
        "A part is taken without regard to the others, so they share samples, and a model would be judged on what "
        "it has already seen. Look at how many times you shuffle or draw, and at where each slice starts.",
        {"cut": lambda order, a, b, c: (order[:a], order[:b], order[:c])},
        {"cut": lambda order, a, b, c: (order[:a], order[a : a + b], order[a : a + c])},
        _each_drawn_alone,
        _held_out_first(replace=False),
    ),
    Mistake(
        "split_sizes_by_chance",
        "Each sample picks its part by itself, so the sizes are right only on average. They have to be exact. "
        "Look for a way to decide the sizes first, and leave only the members to chance.",
        _sample_by_sample,
    ),
    Mistake(
        "split_train_keeps_held_out",
        "The training part still holds samples that are meant for validation or testing, so their accuracy would "
        "reward memorising. Look at where the training slice ends.",
        {"cut": lambda order, *sizes: (order, *_cut(order, *sizes)[1:])},
        {"cut": lambda order, *sizes: (order[: sizes[0] + sizes[1]], *_cut(order, *sizes)[1:])},
        {"cut": lambda order, *sizes: (order[: sizes[0] + sizes[2]], *_cut(order, *sizes)[1:])},
    ),
    Mistake(
        "split_size_for_position",
        "A part's size is used as the position at which to cut, so the parts have the wrong lengths. In x[a:b], "
        "and in np.split, b is where the part ends, not how long it is.",
        {"cut": lambda order, a, b, c: (order[:a], order[a:b], order[b:])},
        {"cut": lambda order, a, b, c: (order[:a], order[a:b], order[a + b :])},
        {"cut": lambda order, a, b, c: (order[:a], order[a:b], order[b:c])},
        {"cut": lambda order, a, b, c: (order[b + c :], order[:b], order[b:c])},
    ),
    Mistake(
        "split_minus_zero",
        "It goes wrong when a part is empty, because it counts from the end: -0 is 0, so x[-0:] is everything and "
        "x[:-0] is nothing. Look at your negative indices.",
        {"cut": lambda order, a, b, c: (order[: -b - c], order[-b - c : -c], order[-c:])},
        {"cut": lambda order, a, b, c: (order[:a], order[a:-c], order[-c:])},
        {"cut": lambda order, a, b, c: (order[:a], order[a : a + b], order[-c:])},
    ),
    Mistake(
        "split_wrong_order",
        "The three parts are sound, but do not come as (train, val, test), so the caller would use one for "
        "another's job. Look at your return line, and at which size each part gets.",
        *({"places": places} for places in ((0, 2, 1), (1, 2, 0), (2, 1, 0))),
    ),
    Mistake(
        "split_counts_from_one",
        "The indices run from 1 to n, so the first sample is never used and the last index does not exist. Look "
        "at the range that you shuffle.",
        {"shuffle": lambda rng, n, n_test: rng.permutation(n) + 1},
    ),
]

TRAIN_VAL_TEST_SPLIT = Exercise(
    id="train_val_test_split",
    title="Share out the samples among three sets",
    reference=validation.train_val_test_split,
    takes={"n": "", "n_val": "", "n_test": "", "seed": ""},
    returns=("train", "val", "test"),
    valid=_is_valid,
    driver=drivers.split_many_times,
    observe=_observe,
    checks=[
        Check("sizes of the parts", 2, _three_parts, _SIZE_FACTS),
        Check("each sample in exactly one part", 2, _three_parts, _PARTITION_FACTS),
        Check("shuffled before it is cut", 2, _three_parts, _SHUFFLING_FACTS),
        # An answer with no randomness at all is repeatable too, so that alone earns nothing.
        Check("randomness from rng", 2, _three_parts, (_PARTS_VARY, _REPEATABLE)),
        Check("an empty part", 1, _empty_parts, (*_SIZE_FACTS, *_PARTITION_FACTS, _PARTS_VARY)),
        probing_check(_extremes),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={_SIZES: _working},
    hints=[
        "How would you share out a pack of cards among three people, so that no card is in two hands?",
        "Shuffle all n indices once, with rng.permutation, and cut that one array in two places.",
        "Training gets the first n - n_val - n_test. Each later slice starts where the one before it ended. Count "
        "from the front, since x[-0:] is the whole array.",
    ],
)
