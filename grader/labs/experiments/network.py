"""This lab trains a two-layer network, shows what its hidden units look for, and compares the update rules."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.labs.context import LabContext
from grader.labs.descent import running_mean, shades
from grader.labs.experiments._network_trainer import (
    BATCH_SIZE,
    HIDDEN_UNITS,
    PLAIN_SGD,
    WEIGHT_SCALE,
    NetworkTrainer,
    TrainingRun,
)
from grader.labs.records import Array, Curve, Curves, Picture, Pictures, ResultTable, Section
from grader.labs.rounding import percentage
from grader.language import _, listed
from reference.linear import weight_templates

_PICTURES_IN_A_ROW = 8
_OVERFITTING = 3  # A smaller lead of training accuracy, in percentage points, could be luck.
_FAINT = 0.25  # Weights shorter than this share of the longest unit's look nearly grey.


def _name(rule: str) -> str:
    return {PLAIN_SGD: "SGD", "sgd_momentum": _("Momentum"), "rmsprop": "RMSProp", "adam": "Adam"}[rule]


def run(context: LabContext) -> list[Section]:
    trainer = NetworkTrainer(context)
    runs = [trainer.run(rule, _name(rule)) for rule in trainer.rules]
    return [_training(context, trainer, runs[0]), _weights(trainer, runs), _optimisers(trainer, runs)]


def training_remarks(run: TrainingRun, num_classes: int) -> Iterator[str]:
    yield _(
        "Tiny weights give nearly equal scores, so the loss should start near log C = {log:.2f}. It starts at "
        "{first:.2f}, and ends near {final:.2f}."
    ).format(log=math.log(num_classes), first=run.losses[0], final=run.final_loss)
    train, val = run.train_accuracies[-1], run.val_accuracies[-1]
    line = _("Accuracy ends at {train:.1%} in training and {val:.1%} in validation.").format(train=train, val=val)
    if (lead := percentage(train) - percentage(val)) >= _OVERFITTING:
        meaning = _("That gap of {lead:.1f} percentage points is a sign of overfitting.")
        line += " " + meaning.format(lead=lead)
    yield line
    best = int(np.argmax(run.val_accuracies))
    if best and percentage(run.val_accuracies[best]) - percentage(val) >= 1:
        line = _("Validation accuracy was higher after {steps:,} steps, at {best:.1%}. Early stopping would end there.")
        yield line.format(steps=run.measured_at[best], best=run.val_accuracies[best])
    line = _("On the test set it gets {test:.1%}. Guessing would get {chance:.0%}.")
    yield line.format(test=run.test_accuracy, chance=1 / num_classes)


def _training(context: LabContext, trainer: NetworkTrainer, run: TrainingRun) -> Section:
    losses = [Curve(_("each batch"), range(trainer.steps), run.losses), running_mean(_("running mean"), run.losses)]
    accuracies = [
        Curve(_("validation"), run.measured_at, run.val_accuracies),
        Curve(_("training"), run.measured_at, run.train_accuracies),
    ]
    charts = [
        Curves(_("Loss, with the penalty"), _("step"), _("loss"), losses),
        Curves(_("Accuracy"), _("step"), _("accuracy"), accuracies, is_percent=True),
    ]
    method = _(
        "The network has {inputs:,} inputs, {hidden} hidden units and {classes} scores. Its weights start with "
        "deviation {scale:g}, and take {steps:,} steps of plain SGD on batches of {batch}, with reg = {reg:g}. "
        "Accuracy is measured on {measured:,} of the {train:,} images that it trains on, and on {val:,} held-out ones."
    ).format(
        inputs=len(run.params["W1"]),
        hidden=HIDDEN_UNITS,
        classes=len(context.data.classes),
        scale=WEIGHT_SCALE,
        steps=trainer.steps,
        batch=min(BATCH_SIZE, trainer.train.size),
        reg=trainer.reg,
        measured=trainer.measured.size,
        train=trainer.train.size,
        val=trainer.val.size,
    )
    return Section(_("Training curves"), method, charts, list(training_remarks(run, len(context.data.classes))))


def faint_units_remark(weights: Mapping[str, Array]) -> str:
    """`weights` holds W1 under the name of each rule."""
    lengths = {name: np.linalg.norm(W1, axis=0) for name, W1 in weights.items()}
    counts = {name: int(np.sum(units < _FAINT * units.max())) for name, units in lengths.items()}
    if not any(counts.values()):
        return _("No unit has faded: each has weights at least a quarter as long as the longest.")
    line = _("A unit is nearly grey if its weights are under a quarter as long as the longest. Such units: {counts}.")
    return line.format(counts=listed(f"{name} {count}" for name, count in counts.items()))


def _unit_pictures(trainer: NetworkTrainer, run: TrainingRun) -> Pictures:
    W1 = run.params["W1"]
    longest_first = np.argsort(-np.linalg.norm(W1, axis=0), kind="stable")
    pictures = list(map(Picture, shades(weight_templates(W1[:, longest_first], trainer.inputs.image_shape))))
    starts = range(0, len(pictures), _PICTURES_IN_A_ROW)
    return Pictures(_name(run.rule), [pictures[start : start + _PICTURES_IN_A_ROW] for start in starts])


def _weights(trainer: NetworkTrainer, runs: Sequence[TrainingRun]) -> Section:
    method = _(
        "Each column of W1 is drawn as an image, the longest first. Mid-grey is a weight of 0, and each set is scaled "
        "to its own largest weights. A hidden unit fires for an image that is light and dark where its picture is."
    )
    remarks = [
        _(
            "A linear classifier has one template for each class. These belong to no class: the second layer mixes "
            "them, so a class can look several ways."
        ),
        faint_units_remark({_name(run.rule): run.params["W1"] for run in runs}),
    ]
    return Section(_("The first layer's weights"), method, [_unit_pictures(trainer, run) for run in runs], remarks)


def _leaders(figures: Mapping[str, float]) -> list[str]:
    return [name for name, figure in figures.items() if figure == max(figures.values())]


def _lowest_loss(runs: Sequence[TrainingRun], step: int) -> tuple[list[str], float]:
    """Return the rules whose running mean is lowest after so many steps, and that mean."""
    losses = {_name(run.rule): float(f"{running_mean('', run.losses).y[step - 1]:.2f}") for run in runs}
    return _leaders({name: -loss for name, loss in losses.items()}), min(losses.values())


def optimiser_remarks(runs: Sequence[TrainingRun], num_val: int) -> Iterator[str]:
    for step in (runs[0].measured_at[1], runs[0].measured_at[-1]):
        lowest, loss = _lowest_loss(runs, step)
        if len(lowest) == 1:
            line = _("After {steps:,} steps, {rules} has the lowest loss, {loss:.2f}.")
        else:
            line = _("After {steps:,} steps, these tie for the lowest loss, {loss:.2f}: {rules}.")
        yield line.format(steps=step, rules=listed(lowest), loss=loss)

    accuracies = {_name(run.rule): percentage(run.val_accuracies[-1]) for run in runs}
    best, high = _leaders(accuracies), max(accuracies.values())
    if len(best) == 1:
        line = _("{rules} has the best validation accuracy, {accuracy:.1f}%.")
    else:
        line = _("These tie for the best validation accuracy, {accuracy:.1f}%: {rules}.")
    yield line.format(rules=listed(best), accuracy=high)

    spread, luck = high - min(accuracies.values()), math.sqrt(high * (100 - high) / num_val)
    if 0 < spread <= 2 * luck:
        line = _(
            "The validation accuracies lie within {spread:.1f} percentage points, and luck alone moves each by about "
            "{luck:.1f}. That is too close to rank the rules."
        )
        yield line.format(spread=spread, luck=luck)
    elif not set(lowest) & set(best):
        yield _("So the lowest loss in training did not give the best accuracy on new images.")
    yield _("Each rule has a learning rate of its own, and other rates could change the order.")


def _facts(trainer: NetworkTrainer, run: TrainingRun) -> dict[str, Any]:
    return {
        "optimizer": run.rule,
        "lr": run.lr,
        "reg": trainer.reg,
        "steps": trainer.steps,
        "first_loss": float(run.losses[0]),
        "final_loss": run.final_loss,
        "train_accuracy": run.train_accuracies[-1],
        "val_accuracy": run.val_accuracies[-1],
        "test_accuracy": run.test_accuracy,
        "losses": run.losses.tolist(),
        "measured_at": run.measured_at,
        "train_accuracies": run.train_accuracies,
        "val_accuracies": run.val_accuracies,
    }


def _optimisers(trainer: NetworkTrainer, runs: Sequence[TrainingRun]) -> Section:
    losses = [running_mean(_name(run.rule), run.losses) for run in runs]
    accuracies = [Curve(_name(run.rule), run.measured_at, run.val_accuracies) for run in runs]
    charts = [
        Curves(_("Running mean of the loss"), _("step"), _("loss"), losses),
        Curves(_("Validation accuracy"), _("step"), _("accuracy"), accuracies, is_percent=True),
    ]
    rows = []
    for run in runs:
        shares = run.val_accuracies[-1], run.test_accuracy
        rows.append([_name(run.rule), f"{run.lr:g}", f"{run.final_loss:.2f}", *(f"{share:.1%}" for share in shares)])
    table = ResultTable([_("Rule"), "lr", _("Loss"), _("Validation"), _("Test")], rows)
    remarks = list(optimiser_remarks(runs, trainer.val.size)) if len(runs) > 1 else []
    if trainer.unfinished_rules:
        line = _("These do not pass their exercises yet, and so are left out: {rules}.")
        remarks.append(line.format(rules=listed(trainer.unfinished_rules)))
    method = _(
        "Every rule starts from the same weights and gets the same batches. Plain SGD is the lab's own step, and the "
        "others run with their default settings, apart from the learning rate."
    )
    facts = {"results": [_facts(trainer, run) for run in runs], "left_out": trainer.unfinished_rules}
    return Section(_("The optimisers side by side"), method, charts, remarks, table, facts)
