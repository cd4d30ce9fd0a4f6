"""The student finds the softmax loss of each row of a score table, and their mean."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from grader.authoring import _
from grader.authoring.problems import HARD, Draft, Given, Matrix, ProblemKind
from grader.authoring.problems.notation import ABOUT, equation, num, operand, rounded
from grader.authoring.problems.precision import HUNDREDTHS
from grader.courses.basics.softmax.problems.probabilities import (
    ask_probabilities,
    cross_entropy,
    cross_entropy_slips,
    draw_sample,
    exponentials,
)
from grader.courses.common.score_files import read_scores
from grader.courses.common.score_tables import CLASSIC_TABLE, ask_mean, score_table


def _draw(rng: Random, level: int) -> Given:
    labels = rng.sample(range(3), 1 + level)
    scores = [draw_sample(rng, 3, label) for label in labels]
    if level == HARD:  # These are beyond a calculator's exp until the maximum is subtracted.
        offset = rng.choice((-1, 1)) * rng.randrange(300, 901, 100)
        scores[-1] = [round(score + offset, 1) for score in scores[-1]]
    return {"scores": scores, "labels": labels}


def _pose(scores: Matrix, labels: Sequence[int], classes: Sequence[str] = ()) -> Draft:
    story = _("A classifier gives these scores. Use the softmax loss, with natural logarithms.")
    draft = Draft([story, score_table(scores, labels, classes)])
    is_alone = len(scores) == 1
    prompt = _("Find the probabilities of the classes.") if is_alone else _("Find the probabilities for sample 1.")
    ask_probabilities(draft, prompt, scores[0], labels[0])
    for i, (row, label) in enumerate(zip(scores, labels, strict=True)):
        steps, exps, true_score = exponentials(row, label)
        name, total, loss = "L" if is_alone else f"L_{{{i + 1}}}", num(sum(exps)), cross_entropy(row, label)
        slips, optional = cross_entropy_slips(row, label)
        prompt = _("Find the loss {loss} of sample {number}.").format(loss=f"${name}$", number=i + 1)
        draft.ask_number(
            _("Find the loss.") if is_alone else prompt,
            loss,
            HUNDREDTHS,
            [
                *(steps if i else ()),
                equation(
                    name,
                    r"-\ln p_y",
                    rf"{ABOUT}-\ln(e^{{{num(true_score)}}} / {total})",
                    rf"\ln {total} - {operand(true_score)}",
                    ABOUT + rounded(loss, HUNDREDTHS),
                ),
            ],
            slips=slips,
            optional_slips=optional,
            follows=() if i else f"-ln(@a{label + 1})",
        )
    if not is_alone:
        ask_mean(draft, 1, HUNDREDTHS, len(scores[0]), ())
    return draft


KIND = ProblemKind(
    "softmax-loss", "The softmax loss of a score table", _draw, _pose, classic=CLASSIC_TABLE, from_csv=read_scores
)
