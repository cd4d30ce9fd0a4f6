"""The linear lab's second half varies the learning rate and the penalty, and tries guessing in place of descending.

These use the SVM alone. Too high a learning rate spreads scores further than softmax_loss is graded on.
"""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Samples
from grader.labs.descent import Trained, loss_and_gradient
from grader.labs.experiments._trainer import BATCHES_PER_GUESS, Trainer
from grader.labs.progress import track
from grader.labs.records import Curve, Curves, ResultTable, Section
from grader.labs.rounding import percentage
from grader.language import _

_FACTOR = 100  # The values that are compared differ by this factor.
_GUESS_SCALE = 1e-4


class _Run(NamedTuple):
    lr: float
    reg: float
    trained: Trained
    train_accuracy: float
    val_accuracy: float

    @property
    def loss(self) -> float:
        return self.trained.final_loss

    @property
    def norm(self) -> float:
        return float(np.linalg.norm(self.trained.W))

    @property
    def lead(self) -> float:
        """Training accuracy is this many percentage points above validation accuracy, as the table shows them."""
        return round(percentage(self.train_accuracy) - percentage(self.val_accuracy), 1)

    def facts(self) -> dict[str, Any]:
        accuracies = {"train_accuracy": self.train_accuracy, "val_accuracy": self.val_accuracy}
        return {"lr": self.lr, "reg": self.reg, "final_loss": self.loss, "weight_norm": self.norm, **accuracies}


def run(context: LabContext, trainer: Trainer) -> list[Section]:
    order = context.rng.permutation(context.data.train.size)
    val, train = map(context.data.train.take, np.split(order, [len(order) // 5]))
    lr, reg, steps = trainer.settings.svm_lr, trainer.settings.reg, trainer.settings.sweep_steps

    def attempt(lr: float, reg: float) -> _Run:
        what = _("Training: lr = {lr:g}, reg = {reg:g}").format(lr=lr, reg=reg)
        trained = trainer.train(what, "svm_loss", train, lr, reg, steps)
        return _Run(lr, reg, trained, *(trainer.features.accuracy(trained.W, part) for part in (train, val)))

    usual, unpenalised = attempt(lr, reg), attempt(lr, 0.0)
    return [
        _learning_rates([attempt(lr / _FACTOR, reg), usual, attempt(lr * _FACTOR, reg)], val.size),
        _penalties(trainer, [unpenalised, usual, attempt(lr, reg * _FACTOR)]),
        _guessing(context, trainer, train, unpenalised.trained),
    ]


def _learning_rates(runs: list[_Run], num_val: int) -> Section:
    low, usual, high = runs
    curves = [run.trained.running_mean(f"lr = {run.lr:g}") for run in runs]
    chart = Curves(_("Running mean of the loss"), _("step"), _("loss"), curves, is_log_y=True)
    slow = _("With lr = {lr:g} the steps are too short: the loss gets only to {loss:.3g}, against {usual:.3g}.")
    fast = _("With lr = {lr:g} the steps overshoot, and the loss ends at {loss:.3g}, against {usual:.3g}.")
    harmless = _("Here lr = {lr:g} does about as well, or better: the loss ends at {loss:.3g}, against {usual:.3g}.")
    remarks = [
        (harm if run.loss > 1.05 * usual.loss else harmless).format(lr=run.lr, loss=run.loss, usual=usual.loss)
        for harm, run in ((slow, low), (fast, high))
    ]
    method = _(
        "The SVM again, for {steps:,} steps. Settings are compared on {count:,} images that are held out of the "
        "training set, and never on the test set."
    ).format(steps=len(usual.trained.losses), count=num_val)
    table = ResultTable(
        ["lr", _("Final loss"), _("Validation accuracy")],
        [[f"{run.lr:g}", f"{run.loss:.3g}", f"{run.val_accuracy:.1%}"] for run in runs],
    )
    facts = {"learning_rates": [run.facts() for run in runs]}
    return Section(_("The learning rate"), method, [chart], remarks, table, facts)


def _penalties(trainer: Trainer, runs: list[_Run]) -> Section:
    none, _usual, strong = runs
    charts = [trainer.templates(f"reg = {run.reg:g}", run.trained) for run in runs]
    remarks = [
        _("From reg = 0 to {reg:g}, the length of W goes from {before:.2g} to {after:.2g}.").format(
            reg=strong.reg, before=none.norm, after=strong.norm
        ),
        overfitting_remark(none.lead, strong.lead, strong.reg),
    ]
    best = max(run.val_accuracy for run in runs)
    if strong.val_accuracy < best - 0.02:
        line = _("reg = {reg:g} is too much: validation accuracy is {accuracy:.1%}, against a best of {best:.1%}.")
        remarks.append(line.format(reg=strong.reg, accuracy=strong.val_accuracy, best=best))
    method = _("The same SVM under three penalties. Each set of templates is scaled to its own largest weights.")
    table = ResultTable(
        ["reg", _("Length of W"), _("Training accuracy"), _("Validation accuracy")],
        [[f"{r.reg:g}", f"{r.norm:.2g}", f"{r.train_accuracy:.1%}", f"{r.val_accuracy:.1%}"] for r in runs],
    )
    facts = {"regularisation": [run.facts() for run in runs]}
    return Section(_("Regularisation"), method, charts, remarks, table, facts)


def overfitting_remark(before: float, after: float, reg: float) -> str:
    """`before` and `after` are the leads of training accuracy with no penalty, and with this one."""
    if before <= 0:
        return _("Even with no penalty, training accuracy is not above validation accuracy: nothing shows overfitting.")
    lead = _("With no penalty, training accuracy leads validation accuracy by {before:.1f} percentage points.")
    if after <= 0:
        change = _("With reg = {reg:g} that sign of overfitting is gone.")
    elif after < before:
        change = _("With reg = {reg:g} that sign of overfitting narrows to {after:.1f}.")
    else:
        change = _("With reg = {reg:g} the lead is {after:.1f}, so the penalty does not narrow it.")
    return f"{lead} {change}".format(before=before, after=after, reg=reg)


def _guessing(context: LabContext, trainer: Trainer, train: Samples, descent: Trained) -> Section:
    batches = list(itertools.islice(trainer.batches(train), BATCHES_PER_GUESS))
    best_W, best_so_far = np.zeros(trainer.shape), [np.inf]
    for _guess in track(range(trainer.settings.guesses), _("Random search")):
        W = _GUESS_SCALE * context.rng.standard_normal(trainer.shape)
        loss = float(np.mean([loss_and_gradient(context.functions, "svm_loss", W, batch, 0.0)[0] for batch in batches]))
        best_W = W if loss < best_so_far[-1] else best_W
        best_so_far.append(min(loss, best_so_far[-1]))
    tries, steps = len(best_so_far) - 1, len(descent.losses)
    guessed, descended = (trainer.features.accuracy(W, context.data.test) for W in (best_W, descent.W))
    curves = [Curve(_("best guess so far"), range(tries), best_so_far[1:]), descent.running_mean(_("descent"))]
    remarks = [
        _(
            "The best of {tries:,} guesses gets {guessed:.1%} of the test images right, and {steps:,} steps of descent "
            "get {descended:.1%}."
        ).format(tries=tries, guessed=guessed, steps=steps, descended=descended)
    ]
    is_below_guesses = np.asarray(curves[1].y) < best_so_far[-1]
    if is_below_guesses[0]:
        remarks.append(_("No guess has a lower loss than W = 0, where descent starts."))
    elif is_below_guesses.any():
        line = _(
            "Descent is below the best guess's loss by step {step}. A guess has to be lucky in {count:,} weights at "
            "once; the gradient says which way to move each of them."
        )
        remarks.append(line.format(step=is_below_guesses.argmax(), count=best_W.size))
    method = _(
        "Random search draws small random weights, and keeps those with the lowest SVM loss on {count} fixed "
        "batches. Neither method has a penalty here."
    ).format(count=len(batches))
    chart = Curves(_("SVM loss"), _("guesses or steps"), _("loss"), curves)
    facts = {
        "random_search": {"tries": tries, "loss": best_so_far[-1], "test_accuracy": guessed},
        "gradient_descent": {"steps": steps, "loss": descent.final_loss, "test_accuracy": descended},
    }
    return Section(_("Random search against gradient descent"), method, [chart], remarks, facts=facts)
