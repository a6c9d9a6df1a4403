"""The laws of `sympy.stats` that have a name here, with their parameters as we take them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from derivations.terms import DerivationsError, Statement, Term, distributed

_LAWS: dict[str, tuple[str, Callable[..., tuple[Term, ...]]]] = {
    "Normal": ("normal", lambda mean, deviation: (mean, deviation**2)),
    "Bernoulli": ("bernoulli", lambda p, *_: (p,)),
    "Binomial": ("binomial", lambda n, p, *_: (n, p)),
    "Poisson": ("poisson", lambda rate: (rate,)),
    "Uniform": ("uniform", lambda left, right: (left, right)),
    "Beta": ("beta", lambda alpha, beta: (alpha, beta)),
    "Gamma": ("gamma", lambda shape, scale: (shape, 1 / scale)),
    "Exponential": ("exponential", lambda rate: (rate,)),
    "ChiSquared": ("chi-squared", lambda k: (k,)),
}


def is_of_stats(part: Any, name: str) -> bool:
    """Whether its class is that one of `sympy.stats`, which is slow to import."""
    return type(part).__module__.startswith("sympy.stats") and type(part).__name__ == name


def law_of(variable: Any, x: Term, term: Callable[[Any], Term]) -> list[Statement]:
    """What its distribution says of x. A bare `RandomSymbol` has any law, and so says nothing."""
    if is_of_stats(variable.pspace, "PSpace"):
        return []
    distribution = getattr(variable.pspace, "distribution", variable.pspace)
    name = next((name for name in _LAWS if is_of_stats(distribution, f"{name}Distribution")), None)
    if name is None:
        raise DerivationsError(
            f"{variable} has a {type(distribution).__name__}, which is not supported: use "
            f"{', '.join(_LAWS)} or a bare RandomSymbol"
        )
    if name in ("Bernoulli", "Binomial") and distribution.args[-2:] != (1, 0):
        raise DerivationsError(f"{variable} must count a success as 1 and a failure as 0")
    values = [*map(term, distribution.args)]
    if any(value.random for value in values):
        raise DerivationsError(f"the parameters of {variable} are random, which is not supported")
    law, ours = _LAWS[name]
    positive = [values[1] > 0] if name == "Normal" and values[1].free else []
    return [distributed(x, law, *ours(*values)), *positive]
