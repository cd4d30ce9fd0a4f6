"""This lab trains an SVM and a softmax classifier, and shows how and what they learn, and what they confuse."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.descent import Trained
from grader.labs.experiments import _tuning
from grader.labs.experiments._trainer import Trainer
from grader.labs.records import Array, Confusion, Curve, Curves, ResultTable, Section
from grader.language import _


class _Model(NamedTuple):
    id: str
    name: str
    lr: float
    trained: Trained
    train_accuracy: float
    confusion: Array  # It counts test images by (true, predicted).

    @property
    def test_accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())


def run(context: LabContext) -> list[Section]:
    trainer = Trainer(context)
    models = [
        _fit(context, trainer, "svm", _("SVM"), trainer.settings.svm_lr),
        _fit(context, trainer, "softmax", _("Softmax"), trainer.settings.softmax_lr),
    ]
    return [
        _training(context, trainer, models),
        _templates(trainer, models),
        _confusions(context, models),
        *_tuning.run(context, trainer),
    ]


def _fit(context: LabContext, trainer: Trainer, id: str, name: str, lr: float) -> _Model:
    train, test, settings = context.data.train, context.data.test, trainer.settings
    what = _("Training: {model}").format(model=name)
    trained = trainer.train(what, f"{id}_loss", train, lr, settings.reg, settings.steps)
    num_classes = len(context.data.classes)
    confusion = np.zeros((num_classes, num_classes), dtype=int)
    np.add.at(confusion, (test.labels, trainer.features.predict(trained.W, test.images)), 1)
    return _Model(id, name, lr, trained, trainer.features.accuracy(trained.W, train), confusion)


def _training(context: LabContext, trainer: Trainer, models: list[_Model]) -> Section:
    settings, num_classes = trainer.settings, len(context.data.classes)
    charts, rows, results = [], [], []
    for model in models:
        losses, final_loss = model.trained.losses, model.trained.final_loss
        curves = [Curve(_("each batch"), range(len(losses)), losses), model.trained.running_mean(_("running mean"))]
        charts.append(Curves(model.name, _("step"), _("loss"), curves))
        rows.append([model.name, f"{model.lr:g}", f"{model.train_accuracy:.1%}", f"{model.test_accuracy:.1%}"])
        results.append(
            {"model": model.id, "lr": model.lr, "reg": settings.reg, "steps": settings.steps}
            | {"batch_size": settings.batch_size, "first_loss": float(losses[0]), "final_loss": final_loss}
            | {"train_accuracy": model.train_accuracy, "test_accuracy": model.test_accuracy}
        )
    svm, softmax = (model.trained for model in models)
    remarks = [
        _(
            "At W = 0 all scores are equal, so the SVM should start at C − 1 = {hinge} and softmax at log C = "
            "{log:.2f}. They start at {svm:.2f} and {softmax:.2f}."
        ).format(hinge=num_classes - 1, log=math.log(num_classes), svm=svm.losses[0], softmax=softmax.losses[0]),
        _(
            "They end near {svm:.2f} and {softmax:.2f}. These are different losses, so compare the two classifiers by "
            "accuracy instead."
        ).format(svm=svm.final_loss, softmax=softmax.final_loss),
    ]
    rises = np.diff(svm.losses) > 0
    if rises.any() and context.data.train.size > settings.batch_size:
        line = _("The SVM's loss goes up in {share:.0%} of the steps, since each batch is another random sample.")
        remarks.append(line.format(share=rises.mean()))
    method = _(
        "Both start from W = 0, on centred images with the bias trick, and take {steps:,} steps on batches of "
        "{batch} with reg = {reg:g}."
    ).format(steps=settings.steps, batch=min(settings.batch_size, context.data.train.size), reg=settings.reg)
    table = ResultTable([_("Classifier"), "lr", _("Training accuracy"), _("Test accuracy")], rows)
    return Section(_("Training curves"), method, charts, remarks, table, {"results": results})


def _templates(trainer: Trainer, models: list[_Model]) -> Section:
    charts = [trainer.templates(model.name, model.trained) for model in models]
    svm, softmax = (model.trained.W[:-1].ravel() for model in models)
    remarks = [_("A class has one template for all of the ways that it can look. Look for several blended into one.")]
    if lengths := np.linalg.norm(svm) * np.linalg.norm(softmax):
        line = _("The cosine between the SVM's weights and softmax's is {cosine:.2f}, where 1 is the same direction.")
        remarks.append(line.format(cosine=svm @ softmax / lengths))
    method = _(
        "Each column of W, drawn as an image. Mid-grey is a weight of 0. An image scores highly if it is lighter "
        "than average where the template is light, and darker where it is dark."
    )
    return Section(_("Weights as templates"), method, charts, remarks)


def _confusions(context: LabContext, models: list[_Model]) -> Section:
    classes, remarks = context.data.classes, []
    for model in models:
        errors = model.confusion - np.diag(model.confusion.diagonal())
        true, predicted = divmod(int(errors.argmax()), len(classes))
        if errors.any():
            line = _("{model}: no mistake is commoner than taking “{true}” for “{predicted}” ({count} of {total}).")
        else:
            line = _("{model}: every test image is right.")
        counts = {"count": errors.max(), "total": model.confusion[true].sum()}
        remarks.append(line.format(model=model.name, true=classes[true], predicted=classes[predicted], **counts))
    method = _("Each cell counts test images. Those on the diagonal are right.")
    charts = [Confusion(model.name, model.confusion, classes) for model in models]
    facts = {"confusion": {model.id: model.confusion.tolist() for model in models}}
    return Section(_("Confusion matrices"), method, charts, remarks, facts=facts)
