"""These mistakes are made only by hand, in the worked problems of several chapters."""

from grader.authoring import Mistake

SQUARE_KEEPS_SIGN = Mistake(
    "square_keeps_sign", "The square of a negative number is positive, but you seem to have kept the minus."
)
SQUARE_AS_DOUBLE = Mistake("square_as_double", "You seem to have doubled where you should square.")
SIZES_ADDED = Mistake("sizes_added", "The sizes are added where they should be multiplied.")
ONE_TEMPLATE = Mistake("one_template", "That is enough for one class. Each class has weights of its own.")
COST_IGNORES_DIMENSION = Mistake("cost_ignores_dimension", "Each comparison of two images goes through all $D$ values.")
