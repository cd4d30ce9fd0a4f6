"""These mistakes can be made in any backward pass. Each exercise gives them its own forms."""

from __future__ import annotations

from grader.authoring import Mistake

FORK_OVERWRITES = Mistake(
    "fork_overwrites",
    "A value that is used twice keeps the gradient of only one use: the later share replaces the earlier. "
    "Gradients add up at a fork. Look at how each operation stores into grad.",
    by_hand="This value is used twice, and the gradients of its two uses add up.",
)

CHAIN_RULE_MISSING = Mistake(
    "chain_rule_missing",
    "An operation hands back its local derivative alone, which is right only for the last one in the graph. Look "
    "at where the gradient of its output comes in.",
    by_hand="That is the local derivative alone. Multiply it by the gradient from above.",
)

MULTIPLY_GATE_OWN_INPUT = Mistake(
    "multiply_gate_own_input",
    "In a product, each input's gradient is scaled by its own value. Look at how fast a * b changes with a.",
    by_hand="A multiply gate scales the gradient by the other input, not by the same one.",
)

ADD_GATE_SCALES = Mistake(
    "add_gate_scales",
    "A sum scales its gradient, or shares it out, on the way to its inputs. Look at how fast a + b changes with a.",
    by_hand="An add gate passes the gradient on unchanged, whatever its inputs are.",
)
