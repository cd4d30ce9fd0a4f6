"""The softmax classifier."""

from __future__ import annotations

from dataclasses import replace

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, NoLoops
from grader.courses.basics import _entropy, _probabilities
from grader.courses.basics import _linear_loss as linear
from grader.courses.basics import _softmax_loss as loss
from reference import softmax

SOFTMAX = Exercise(
    id="softmax",
    title="From scores to probabilities",
    reference=softmax.softmax,
    takes={"scores": "N C"},
    returns="probs",
    valid=_probabilities.is_valid,
    checks=[
        Check("probabilities", 5, _probabilities.moderate),
        Check("one sample or one class", 1, _probabilities.single),
        Check("large scores", 3, _probabilities.large),
        KeepsArguments(),
    ],
    model=_probabilities.model,
    mistakes=_probabilities.MISTAKES,
    fragilities=[_probabilities.WIDE_SPREAD],
    working={"probs": _probabilities.working},
    hints=[
        "Each row is a softmax of its own. Which step makes its numbers positive, and which makes them add up to 1?",
        "exp(1000) overflows. What can you subtract from a whole row, so that its largest exponent is 0?",
        "Subtract each row's maximum, take exp, and divide by each row's sum. For both, axis=1 with keepdims=True "
        "leaves a column that broadcasts along the rows.",
    ],
)

CROSS_ENTROPY = Exercise(
    id="cross_entropy",
    title="The loss of predicted probabilities",
    reference=softmax.cross_entropy,
    takes={"probs": "N C", "y": "N < C"},
    returns="loss",
    valid=_entropy.is_valid_batch,
    checks=[
        Check("loss of a batch", 5, _entropy.batches),
        Check("one sample", 2, _entropy.one_sample),
        Check("a wrong class with probability 0", 2, _entropy.ruled_out),
        KeepsArguments(),
    ],
    model=_entropy.cross_entropy_model,
    mistakes=_entropy.CROSS_ENTROPY_MISTAKES,
    working={"loss": _entropy.cross_entropy_working},
    hints=[
        "Only one number in each row matters. Which?",
        "Pick out the N true classes' probabilities before you take any logarithm: the others may be 0.",
        "probs[np.arange(N), y] has shape (N,). Take -np.log of it, and then the mean.",
    ],
)

KL_DIVERGENCE = Exercise(
    id="kl_divergence",
    title="How far a prediction is from the true distribution",
    reference=softmax.kl_divergence,
    takes={"p": "C", "q": "C"},
    returns="divergence",
    valid=_entropy.is_valid_pair,
    checks=[
        Check("divergence", 6, _entropy.positive_pairs),
        Check("zeros in p", 2, _entropy.zeros_in_p),
        Check("zeros in both", 1, _entropy.zeros_in_both),
        KeepsArguments(),
    ],
    model=_entropy.kl_model,
    mistakes=_entropy.KL_MISTAKES,
    working={"divergence": _entropy.kl_working},
    hints=[
        "Write the formula out for two classes. Which distribution gives the weights?",
        "What does NumPy make of 0 * np.log(0)? Such classes have to be left out before the logarithm.",
        "The mask p > 0 picks the classes that count. Index both p and q with it, and apply the formula to those.",
    ],
)

SOFTMAX_LOSS = Exercise(
    id="softmax_loss",
    title="The softmax loss and its gradient",
    reference=softmax.softmax_loss,
    takes=linear.TAKES,
    returns=linear.RETURNS,
    valid=loss.is_valid,
    checks=[
        Check("loss without a penalty", 2, loss.without_penalty, ["loss"]),
        Check("gradient without a penalty", 3, loss.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, loss.with_penalty, ["dW"]),
        Check("large scores", 2, loss.large_scores),
        KeepsArguments(),
    ],
    model=loss.model,
    mistakes=[*loss.MISTAKES, *linear.MISTAKES],
    fragilities=[loss.LOG_OF_ZERO, *linear.FRAGILITIES],
    working={"loss": loss.loss_working, "dW": loss.gradient_working},
    terms=linear.terms_of(softmax.softmax_loss),
    gradients=linear.GRADIENTS,
    hints=[
        "Get the loss right first, and return zeros for dW. With W = 0 it should be log C: is it?",
        "One sample's loss is -s[y] + log(sum(exp(s))). Differentiate that with respect to a score s[j], once for "
        "j = y and once for any other j.",
        "Subtract each row's own maximum before exp. A sample adds X[i] * (p[j] - 1) to the true class's column of "
        "dW, and X[i] * p[j] to every other. Divide by N, then add the penalty.",
    ],
)

SOFTMAX_LOSS_VECTORIZED = replace(
    SOFTMAX_LOSS,
    id="softmax_loss_vectorized",
    title="The same with no loop",
    checks=[
        Check("loss without a penalty", 1, loss.without_penalty, ["loss"]),
        Check("gradient without a penalty", 2, loss.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, loss.with_penalty, ["dW"]),
        Check("large scores", 1, loss.large_scores),
        NoLoops(3, linear.small_then_large),
        KeepsArguments(),
    ],
    hints=[
        "Work on the whole (N, C) array of scores. Which steps act on each row alone?",
        "axis=1 with keepdims=True leaves a column of shape (N, 1), which broadcasts along each row.",
        "p[np.arange(N), y] picks each row's true class, to read or to alter. Once you have dS, of shape (N, C), the "
        "data's share of dW is one matrix product with X.",
    ],
)

CHAPTER = Chapter(
    "softmax.py",
    "Softmax and cross-entropy",
    [SOFTMAX, CROSS_ENTROPY, KL_DIVERGENCE, SOFTMAX_LOSS, SOFTMAX_LOSS_VECTORIZED],
)
