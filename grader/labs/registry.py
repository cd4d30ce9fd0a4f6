"""Lists the labs. Each is a module of experiments/ with a function run(context), which gives its sections."""

from __future__ import annotations

from typing import NamedTuple

from grader.language import _


class Lab(NamedTuple):
    title: str
    needs: tuple[str, ...]  # These are core exercises only, so that a lab is open as early as it can be
    uses_images: bool = True


def labs() -> dict[str, Lab]:
    return {
        "pixels": Lab(_("Pixel distance is not meaning"), ("l1_distances", "l2_distances")),
        "knn": Lab(_("Nearest neighbours on real images"), ("l1_distances", "l2_distances", "knn_predict")),
        "linear": Lab(_("Training linear classifiers"), ("gd_step", "svm_loss", "softmax_loss")),
        "limits": Lab(
            _("What a straight line cannot do"),
            ("l2_distances", "knn_predict", "gd_step", "svm_loss"),
            uses_images=False,
        ),
    }
