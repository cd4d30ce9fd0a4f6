"""The learner joins their layers into fully connected networks, in fc_net.py."""

from __future__ import annotations

from collections.abc import Sequence

from grader.authoring import Chapter, Exercise
from grader.courses.cs231n_assignments import drivers, networks
from grader.courses.networks.two_layers import fully_connected_net_loss, network_cases, two_layer_net_loss
from grader.courses.networks.two_layers.fully_connected_net_init import FULLY_CONNECTED_NET_INIT
from grader.courses.networks.two_layers.two_layer_net_init import TWO_LAYER_NET_INIT

TWO_LAYER_NET = [
    networks.init_exercise(TWO_LAYER_NET_INIT, drivers.two_layer_params),
    networks.loss_exercise(two_layer_net_loss.TWO_LAYER_NET_LOSS, networks.checks_of(two_layer_net_loss.BATCHES)),
]

# No notebook goes past nine layers, so code may take a key's last digit for its layer.
DEEP_BATCHES = network_cases.Batches([2, 1, 3], deepest=5)

WITHOUT_OPTIONS = [
    networks.init_exercise(FULLY_CONNECTED_NET_INIT, drivers.deep_params),
    networks.loss_exercise(fully_connected_net_loss.FULLY_CONNECTED_NET_LOSS, networks.checks_of(DEEP_BATCHES)),
]


def chapter(exercises: Sequence[Exercise]) -> Chapter:
    return Chapter("fc_net.py", "Fully connected networks", exercises, topic="two_layers")
