"""The student finds the SVM loss of each row of a score table, and their mean."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from grader.authoring import _
from grader.authoring.problems import EASY, Draft, Given, Matrix, ProblemKind, require
from grader.authoring.problems.notation import num
from grader.authoring.problems.precision import Precision
from grader.courses.basics.svm.problems.hinge import hinge, hinge_slips, hinge_sum_slips, hinge_working, violations
from grader.courses.common.score_files import read_scores
from grader.courses.common.score_tables import CLASSIC_TABLE, ask_mean, draw_row, score_table


def _draw(rng: Random, level: int) -> Given:
    N, C = ((2, 3), (3, 3), (4, 4))[level]
    labels = rng.sample(range(C), N)
    scores = [draw_row(rng, C, label, level == EASY, -4, 6) for label in labels]
    counts = list(map(violations, scores, labels))
    require(counts.count(0) <= 1 and any(0 < count < C - 1 for count in counts))
    return {"scores": scores, "labels": labels}


def _pose(scores: Matrix, labels: Sequence[int], classes: Sequence[str] = ()) -> Draft:
    story = _("A classifier gives these scores. Use the multiclass SVM loss, with a margin of 1.")
    draft = Draft([story, score_table(scores, labels, classes)])
    # An instructor's table may have more decimals than ours.
    precision = Precision(max(1, *(len(num(score).partition(".")[2]) for row in scores for score in row)))
    slips = list(map(hinge_slips, scores, labels))
    for i, (row, label) in enumerate(zip(scores, labels, strict=True)):
        draft.ask_number(
            _("Find the loss {loss} of sample {number}.").format(loss=f"$L_{{{i + 1}}}$", number=i + 1),
            hinge(row, label),
            precision,
            [hinge_working(f"L_{{{i + 1}}}", row, label)],
            optional_slips=[*slips[i], *hinge_sum_slips(row, label)],
        )
    in_every_row = [
        (column[0][0], sum(loss for _id, loss in column) / len(scores)) for column in zip(*slips, strict=True)
    ]
    ask_mean(draft, 0, precision, len(scores[0]), in_every_row)
    return draft


KIND = ProblemKind(
    "svm-table", "The SVM loss of a score table", _draw, _pose, classic=CLASSIC_TABLE, from_csv=read_scores
)
