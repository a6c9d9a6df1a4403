"""The eigenvector at which a quadratic form is largest or smallest."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import linalg

from derivations.codegen.runtime.checks import DOUBT, Solution, require_in_range


def extreme_eigenvector(
    names: list[str], matrix: Any, metric: Any, level: Any, largest: bool
) -> Solution:
    """matrix @ w = value * metric @ w, scaled so that w @ metric @ w = level."""
    require_in_range(matrix=matrix, metric=metric)
    if not np.any(matrix):
        raise ValueError(
            "the form is zero on these data, or underflows: every direction is as good"
        )
    values, vectors = linalg.eigh(matrix, metric)
    order = slice(None, None, -1 if largest else 1)
    values, vector = values[order], vectors[:, order][:, 0] * np.sqrt(level)
    vector *= np.sign(vector[np.argmax(abs(vector))])
    is_repeated = np.any(abs(values[1:] - values[0]) <= DOUBT * abs(values).max())
    message = "an eigenvector" + ", which is not unique: its eigenvalue repeats" * bool(is_repeated)
    return Solution(dict(zip(names, (vector, values[0]), strict=True)), True, message)
