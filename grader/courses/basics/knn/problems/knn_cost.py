"""The student works out what a prediction by kNN costs."""

from __future__ import annotations

from random import Random

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, require
from grader.authoring.problems.notation import equation, final_value, frac, num
from grader.authoring.problems.precision import TENTHS, WHOLE
from grader.courses.common.arithmetic import COST_IGNORES_DIMENSION, SIZES_ADDED
from reference.images import parameter_count

COST_IGNORES_TRAINING_SET = Mistake(
    "cost_ignores_training_set", "A test image is compared with all $N$ training images."
)
COST_TIMES_K = Mistake(
    "cost_times_k", "The distances are the same whatever $k$ is: all are needed to find even the nearest."
)
COST_ONE_QUERY = Mistake("cost_one_query", "That is for one test image. Each of them costs as much.")
COST_IGNORES_CLASSES = Mistake("cost_ignores_classes", "A linear classifier takes one dot product for each class.")
COST_SIDE_NOT_SQUARED = Mistake(
    "cost_side_not_squared", "Width and height both grow, so the number of pixels grows with the square."
)


def _draw(rng: Random, level: int) -> Given:
    given: Given = {
        "images": rng.randrange(2_000, 60_001, 2_000) // (10 if level == EASY else 1),
        "values": rng.choice((100, 200, 300, 400, 600, 800, 1200) if level == EASY else (768, 784, 1024, 1200, 3072)),
        "k": rng.choice((3, 5, 7)),
        "queries": rng.choice((2_000, 4_000, 5_000, 10_000)),
    }
    require(given["images"] * given["values"] * given["queries"] >= 1e9)
    if level > EASY:
        given["classes"] = rng.choice((4, 5, 10, 20, 25))
    return given | ({"growth": [rng.randint(2, 9), rng.randint(2, 4)]} if level == HARD else {})


def _pose(images: int, values: int, k: int, queries: int, classes: int = 0, growth: list[int] | None = None) -> Draft:
    story = _(
        "A kNN classifier with {k} has {N} training images of {D} values each. It compares a test image with a "
        "training image in one operation for each value. Ignore the cost of sorting and voting."
    )
    draft = Draft([story.format(k=f"$k = {k}$", N=f"$N = {num(images)}$", D=f"$D = {num(values)}$")])
    each = images * values
    draft.ask_number(
        _("How many operations does one prediction take?"),
        each,
        WHOLE,
        [
            _("Training only stored the images, so all of the work is done now."),
            equation(r"N \cdot D", rf"{num(images)} \cdot {num(values)}", num(each)),
        ],
        slips=[
            (COST_IGNORES_DIMENSION, images),
            (COST_IGNORES_TRAINING_SET, values),
            (COST_TIMES_K, k * each),
            (COST_TIMES_K, k * values),
            (SIZES_ADDED, images + values),
        ],
    )
    seconds = each * queries / 1e9
    draft.ask_number(
        _("At $10^9$ operations a second, how many seconds do {M} predictions take?").format(M=f"${num(queries)}$"),
        seconds,
        TENTHS,
        [equation(frac(rf"{num(queries)} \cdot {num(each)}", "10^9"), final_value(seconds, TENTHS))],
        slips={COST_ONE_QUERY: each / 1e9, COST_TIMES_K: k * seconds},
        follows=f"@a * {queries} / 1e9",
    )
    if classes:
        linear = parameter_count([values], classes, bias=False)
        draft.ask_number(
            _(
                "A linear classifier for {C} classes takes one operation for each weight in $W$. How many times as "
                "many does a kNN prediction take?"
            ).format(C=classes),
            each // linear,
            WHOLE,
            [equation(frac(r"N \cdot D", r"C \cdot D"), frac(num(images), classes), num(each / linear))],
            slips={COST_IGNORES_CLASSES: images, COST_TIMES_K: k * each / linear},
            follows=f"@a / {linear}",
        )
    if growth:
        more, side = growth
        draft.ask_number(
            _(
                "The training set becomes {more} times as large, and the images {side} times as wide and as high. How "
                "many times as long does a kNN prediction take?"
            ).format(more=more, side=side),
            more * side**2,
            WHOLE,
            [
                _("The cost grows in proportion to both $N$ and $D$."),
                equation(rf"{more} \cdot {side}^2", num(more * side**2)),
            ],
            slips={
                COST_SIDE_NOT_SQUARED: more * side,
                SIZES_ADDED: more + side**2,
                COST_IGNORES_DIMENSION: more,
                COST_IGNORES_TRAINING_SET: side**2,
            },
        )
    return draft


_CIFAR_COST = {"images": 50_000, "values": 3072, "k": 5, "queries": 10_000, "classes": 10}
KIND = ProblemKind("knn-cost", "What kNN costs", _draw, _pose, classic=_CIFAR_COST)
