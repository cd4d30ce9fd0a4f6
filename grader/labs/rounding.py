"""Compares figures as a reader sees them, so that no sentence rests on a digit that is not printed."""


def percentage(share: float) -> float:
    """Return the number that the format .1% shows."""
    return float(f"{share:.1%}".removesuffix("%"))
