"""The student joins the layers into a network, forward and backward."""

from __future__ import annotations

from grader.authoring import Exercise, KeepsArguments
from grader.courses.networks.two_layers import drivers, network_cases, network_mistakes, network_model

BATCHES = network_cases.Batches([1, 1, 1])

TWO_LAYER_NET_LOSS = Exercise(
    id="TwoLayerNet.loss",
    title="A network's loss, and a dict of gradients",
    target="TwoLayerNet.loss",
    reference=network_cases.reference,
    takes={"params": {"W1": "D H", "b1": "H", "W2": "H C", "b2": "C"}, "X": "N D", "y": "N < C", "reg": ""},
    valid=network_cases.is_valid,
    driver={"scores": drivers.two_layer_scores, "loss": drivers.two_layer_loss, "grads": drivers.two_layer_grads},
    drives_reference=False,
    builds_on=network_cases.LAYERS,
    checks=[*BATCHES.checks(), KeepsArguments()],
    in_place=[],
    model=network_model.network,
    mistakes=network_mistakes.OF_ANY_NETWORK,
    fragilities=[BATCHES.overflow()],
    terms=network_cases.terms_of(network_cases.reference),
    hints=[
        "Write the forward pass first, and keep the cache of each of its three steps. Are the scores right?",
        "The backward pass takes the same steps in reverse: the gradient that one gives for its input is the dout "
        "of the one before it. softmax_loss gives the first.",
        "The layers know nothing of the penalty. Add it to the loss yourself, and reg * W to the gradient of each W.",
    ],
)
