"""Prices a call in seconds, from counts alone. No lab reads a clock, so every machine gives the same figures."""

# An ordinary laptop takes about this long.
_CALL_SECONDS = 5e-4
_STEP_SECONDS = 1.5e-7
_VALUE_SECONDS = 2e-9


def price_of_work(steps: float, values: float) -> float:
    """`steps` counts the lines of Python that run, and `values` the numbers that NumPy copies or works on singly."""
    return steps * _STEP_SECONDS + values * _VALUE_SECONDS


def price_of_call(steps: float, values: float) -> float:
    return _CALL_SECONDS + price_of_work(steps, values)
