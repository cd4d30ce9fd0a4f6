"""Both of the classifier's methods also accept the layout of the first edition."""

from __future__ import annotations

SAMPLES_IN_COLUMNS = "W is (C, D) and X is (D, N), as in 2015."
