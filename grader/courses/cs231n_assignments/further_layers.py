"""Only assignment 2 asks for these functions in layers.py."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.courses.networks.convolution.conv_backward_naive import CONV_BACKWARD_NAIVE
from grader.courses.networks.convolution.conv_forward_naive import CONV_FORWARD_NAIVE
from grader.courses.networks.convolution.max_pool_backward_naive import MAX_POOL_BACKWARD_NAIVE
from grader.courses.networks.convolution.max_pool_forward_naive import MAX_POOL_FORWARD_NAIVE
from grader.courses.networks.normalization.batchnorm_backward import BATCHNORM_BACKWARD
from grader.courses.networks.normalization.batchnorm_backward_alt import BATCHNORM_BACKWARD_ALT
from grader.courses.networks.normalization.batchnorm_forward import BATCHNORM_FORWARD
from grader.courses.networks.normalization.dropout_backward import DROPOUT_BACKWARD, DROPOUT_BACKWARD_P_DROPS
from grader.courses.networks.normalization.dropout_forward import DROPOUT_FORWARD, DROPOUT_FORWARD_P_DROPS
from grader.courses.networks.normalization.layernorm_backward import LAYERNORM_BACKWARD
from grader.courses.networks.normalization.layernorm_forward import LAYERNORM_FORWARD
from grader.courses.networks.normalization.spatial_batchnorm_backward import SPATIAL_BATCHNORM_BACKWARD
from grader.courses.networks.normalization.spatial_batchnorm_forward import SPATIAL_BATCHNORM_FORWARD
from grader.courses.networks.normalization.spatial_groupnorm_backward import SPATIAL_GROUPNORM_BACKWARD
from grader.courses.networks.normalization.spatial_groupnorm_forward import SPATIAL_GROUPNORM_FORWARD

_DOCSTRING = re.compile(r"""(\"{3}|'{3})(.*?)\1""", re.S)
_MEANING_OF_P = re.compile(
    r"\b(keep|kept|drop(?:s|ped)?)\b[^.]{0,60}?\b(?:probability|chance)\b"
    r"|\b(?:probability|chance)\b[^.]{0,30}?\b(keep|kept|drop(?!out))",
    re.I,
)


def _meaning_of_p(definition: str) -> str | None:
    """Returns "keep" or "drop", going by the first sentence of the docstring that says either."""
    docstring = _DOCSTRING.search(definition)
    found = docstring and _MEANING_OF_P.search(docstring[2][:5000])
    if not found:
        return None
    return "drop" if (found[1] or found[2]).lower().startswith("drop") else "keep"


_KEEPS = replace(
    DROPOUT_FORWARD,
    applies_to=lambda definition: _meaning_of_p(definition) != "drop",
    convention="p is the chance to keep a unit, as from 2018.",
)
_DROPS = replace(
    DROPOUT_FORWARD_P_DROPS,
    applies_to=lambda definition: _meaning_of_p(definition) != "keep",
    convention="p is the chance to drop a unit, as in 2016 and 2017.",
)

_BATCHNORM = [BATCHNORM_FORWARD, BATCHNORM_BACKWARD, BATCHNORM_BACKWARD_ALT]
_DROPOUT = [replace(_KEEPS, alternatives=[_DROPS]), replace(DROPOUT_BACKWARD, alternatives=[DROPOUT_BACKWARD_P_DROPS])]
CONV = [CONV_FORWARD_NAIVE, CONV_BACKWARD_NAIVE, MAX_POOL_FORWARD_NAIVE, MAX_POOL_BACKWARD_NAIVE]
_AFTER_THE_NORMS = [*_DROPOUT, *CONV, SPATIAL_BATCHNORM_FORWARD, SPATIAL_BATCHNORM_BACKWARD]

UNTIL_2017 = [*_BATCHNORM, *_AFTER_THE_NORMS]
FROM_2018 = [
    *_BATCHNORM,
    LAYERNORM_FORWARD,
    LAYERNORM_BACKWARD,
    *_AFTER_THE_NORMS,
    SPATIAL_GROUPNORM_FORWARD,
    SPATIAL_GROUPNORM_BACKWARD,
]
