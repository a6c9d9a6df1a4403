"""The library: one module for each derivation, run only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from derivations.terms import DerivationsError

if TYPE_CHECKING:
    from derivations.authoring.derivation import Derivation

NAMES = (
    "simple-regression",
    "normal-equations",
    "gradient-descent",
    "through-origin",
    "weighted-least-squares",
    "generalized-least-squares",
    "ridge",
    "projection",
    "sums-of-squares",
    "recursive-least-squares",
    "moment-merge",
    "gaussian-likelihood",
    "logistic-regression",
    "estimator-moments",
    "gauss-markov",
    "bias-variance",
    "bayesian-regression",
    "gaussian-kl",
    "backpropagation",
)


def load(name: str) -> Derivation:
    """The library's derivation of that name, with every step judged."""
    from derivations.authoring.derivation import collecting

    if name not in NAMES:
        raise DerivationsError(f"no derivation is named {name!r}; there are {', '.join(NAMES)}")
    identifier = name.replace("-", "_")
    with collecting():
        found: Derivation = getattr(import_module(f"{__name__}.{identifier}"), identifier)
    return found
