"""The student simplifies batch norm's backward pass to one formula."""

from dataclasses import replace

from grader.courses.networks.normalization.batchnorm_backward import BATCHNORM_BACKWARD

BATCHNORM_BACKWARD_ALT = replace(
    BATCHNORM_BACKWARD,
    id="batchnorm_backward_alt",
    title="The same in one formula",
    hints=[
        "Put the three paths into one expression on paper. Where does (x - mean) / std appear?",
        "The deviations x - mean add up to 0, so one term of dmean vanishes. 1 / std is a factor of all the rest.",
        "From dx_hat take its mean over the samples, and x_hat times the mean of dx_hat * x_hat. Divide by std.",
    ],
)
