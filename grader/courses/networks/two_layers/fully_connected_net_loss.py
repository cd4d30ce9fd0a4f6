"""The student writes the loss of a network of any depth."""

from __future__ import annotations

from dataclasses import replace

from grader.authoring import KeepsArguments
from grader.courses.networks.two_layers import drivers, network_cases, network_mistakes
from grader.courses.networks.two_layers.two_layer_net_loss import TWO_LAYER_NET_LOSS

BATCHES = network_cases.Batches([2, 1, 3], deepest=10)  # Keys past one digit no longer sort as the layers do.

# Which layer is the last varies from case to case, so its outputs have no name of their own.
AXES = {"W1": "D H1", "b1": "H1"}
for _i in range(2, 12):
    AXES |= {f"W{_i}": f"H{_i - 1} H{_i}", f"b{_i}": f"H{_i}"}

FULLY_CONNECTED_NET_LOSS = replace(
    TWO_LAYER_NET_LOSS,
    id="FullyConnectedNet.loss",
    title="The same for any depth",
    target="FullyConnectedNet.loss",
    takes={"params": AXES, "X": "N D", "y": "N", "reg": ""},
    driver={"scores": drivers.deep_scores, "loss": drivers.deep_loss, "grads": drivers.deep_grads},
    checks=[*BATCHES.checks(), KeepsArguments()],
    mistakes=[*network_mistakes.OF_ANY_NETWORK, network_mistakes.REG_LAST_LAYER_ONLY],
    hints=[
        "Which lines of TwoLayerNet.loss would repeat for each further hidden layer, and which would not?",
        "Loop over the hidden layers, and keep their caches by the layer's number. The last layer has no ReLU, so it "
        "stands outside the loop, or is a special case in it.",
        "Going back, count down from the last layer with one variable that holds the gradient so far.",
    ],
)
