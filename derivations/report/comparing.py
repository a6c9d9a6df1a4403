"""One comparison of our numbers with an independent program's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

import numpy as np

TOLERANCE = 1e-10
ITERATIVE_TOLERANCE = 1e-7
"""Where one side is an iteration that stops by a rule of its own."""

Pair = tuple[Any, Any]
"""Our numbers, and theirs."""

_DISTRIBUTIONS = {"sklearn": "scikit-learn"}


class _NotInstalled(Exception):
    pass


@dataclass(frozen=True)
class Comparison:
    subject: str
    reference: str
    status: Literal["agrees", "disagrees", "failed", "skipped"]
    tolerance: float
    difference: float | None = None
    """The largest over all data sets, most often relative to the reference's largest number."""
    cause: str = ""
    """Why it failed or was skipped."""

    @property
    def passed(self) -> bool:
        return self.status in ("agrees", "skipped")


def peer(name: str) -> ModuleType:
    """An optional package. Without it, the comparison is skipped."""
    package = name.partition(".")[0]
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != package:
            raise
        raise _NotInstalled(f"{_DISTRIBUTIONS.get(package, package)} is not installed") from error


def _difference(ours: Any, theirs: Any) -> float:
    ours, theirs = (np.squeeze(np.asarray(side, dtype=float)) for side in (ours, theirs))
    if ours.shape != theirs.shape or not np.isfinite([ours, theirs]).all():
        return math.inf
    return float(np.max(abs(ours - theirs)) / (np.max(abs(theirs)) or 1))


def compare(
    subject: str,
    reference: str,
    pairs: Callable[[], Iterable[Pair]],
    tolerance: float = TOLERANCE,
    distance: Callable[[Any, Any], float] = _difference,
) -> Comparison:
    try:
        largest = max(distance(*pair) for pair in pairs())
    except _NotInstalled as missing:
        return Comparison(subject, reference, "skipped", tolerance, cause=str(missing))
    except Exception as error:
        # A solver that raises is a finding of the report, and the other rows still count.
        cause = f"{type(error).__name__}: {error}"
        return Comparison(subject, reference, "failed", tolerance, cause=cause)
    agrees = largest <= tolerance
    return Comparison(subject, reference, "agrees" if agrees else "disagrees", tolerance, largest)
