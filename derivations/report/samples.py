"""The data that the solvers are compared on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

FEATURE_COUNTS = (1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Sample:
    X: Floats
    y: Floats

    @property
    def x(self) -> Floats:
        """The first feature."""
        return self.X[:, 0]

    @property
    def design(self) -> Floats:
        """X after a column of ones."""
        return np.column_stack([np.ones(len(self.y)), self.X])


@dataclass(frozen=True)
class NoisyLine(Sample):
    """A hundred noisy points of a line, and a run of gradient descent to make on them."""

    name: str
    start: Floats
    rate: float
    steps: int = 1000


def _line(seed: int, width: float, intercept: float, slope: float, rate: float) -> NoisyLine:
    # Tutorials use the legacy generator, whose stream NumPy keeps fixed.
    legacy = np.random.RandomState(seed)
    x = width * legacy.rand(100)
    y = intercept + slope * x + legacy.randn(100)
    return NoisyLine(x[:, None], y, f"seed {seed}", legacy.randn(2), rate)


def lines() -> tuple[NoisyLine, NoisyLine]:
    return _line(42, 2, 4, 3, rate=0.01), _line(11, 3, 5, 4, rate=0.1)


def generated(random: np.random.Generator, features: int) -> Sample:
    """Off centre and unevenly scaled, yet conditioned well enough for a literal inverse."""
    rows = 100 + 10 * features
    scales, centres = random.uniform(0.7, 1.4, features), random.uniform(-0.5, 0.5, features)
    X = centres + scales * random.standard_normal((rows, features))
    coefficients = random.choice([-1, 1], features) * random.uniform(1, 3, features)
    return Sample(X, random.uniform(1, 3) + X @ coefficients + random.standard_normal(rows))
