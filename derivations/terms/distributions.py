"""The named laws: the ranges of their parameters, their supports and their densities."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from derivations.terms import tree as t
from derivations.terms.binding import REALS, integers, interval
from derivations.terms.building import as_term, size_term
from derivations.terms.definitions import beta_function, binomial, exp, factorial, gamma, sqrt
from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.sizes import ONE, SCALAR, describe
from derivations.terms.statements import Predicate, Property, Statement
from derivations.terms.tree import Domain, Term

PI = t.Constant("pi")


class Distribution(NamedTuple):
    label: str
    parameters: int
    ranges: Callable[..., list[Statement]]
    """What the parameters must satisfy."""
    support: Callable[..., Domain]
    density: Callable[..., Term]
    """At a point of the support, which comes before the parameters."""


def _normal_ranges(mean: Term, spread: Term) -> list[Statement]:
    return [spread > 0 if mean.shape == SCALAR else Property(spread, "positive definite")]


def _normal(x: Term, mean: Term, spread: Term) -> Term:
    if x.shape == SCALAR:
        return exp(-((x - mean) ** 2) / (2 * spread)) / sqrt(2 * PI * spread)
    scale = (2 * PI) ** (size_term(x.shape[0]) / 2) * sqrt(t.Determinant(spread))
    return exp(-((x - mean).T * spread**-1 * (x - mean)) / 2) / scale


def matrix_normal(x: Term, mean: Term, among_rows: Term, among_columns: Term) -> Term:
    """Its density. It is no law of the kernel's."""
    n, p = map(size_term, x.shape)
    form = t.Trace(among_columns**-1 * (x - mean).T * among_rows**-1 * (x - mean))
    volume = (
        (2 * PI) ** (n * p) * t.Determinant(among_columns) ** n * t.Determinant(among_rows) ** p
    )
    label = r"\mathcal{MN}(#1 | #2, #3, #4)"
    return t.Named(label, exp(-form / 2) / sqrt(volume), (x, mean, among_rows, among_columns))


def _gamma(x: Term, shape: Term, rate: Term) -> Term:
    return rate**shape / gamma(shape) * x ** (shape - 1) * exp(-(rate * x))


def _positive(*parameters: Term) -> list[Statement]:
    return [parameter > 0 for parameter in parameters]


def _half_line(*parameters: Term) -> Domain:
    return interval(0, None)


LAWS = {
    "normal": Distribution(r"\mathcal{N}", 2, _normal_ranges, lambda *_: REALS, _normal),
    "bernoulli": Distribution(
        r"\mathrm{Bern}",
        1,
        lambda p: [p >= 0, p <= 1],
        lambda p: integers(0, 1),
        lambda x, p: p**x * (1 - p) ** (1 - x),
    ),
    "binomial": Distribution(
        r"\mathrm{Bin}",
        2,
        lambda n, p: [Predicate("whole", (n,)), n >= 1, p >= 0, p <= 1],
        lambda n, p: integers(0, n),
        lambda x, n, p: binomial(n, x) * p**x * (1 - p) ** (n - x),
    ),
    "poisson": Distribution(
        r"\mathrm{Poisson}",
        1,
        _positive,
        lambda rate: integers(0, None),
        lambda x, rate: rate**x * exp(-rate) / factorial(x),
    ),
    "uniform": Distribution(
        r"\mathcal{U}", 2, lambda a, b: [a < b], interval, lambda x, a, b: 1 / (b - a)
    ),
    "beta": Distribution(
        r"\mathrm{Beta}",
        2,
        _positive,
        lambda a, b: interval(0, 1),
        lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / beta_function(a, b),
    ),
    "gamma": Distribution(r"\mathrm{Gamma}", 2, _positive, _half_line, _gamma),
    "exponential": Distribution(
        r"\mathrm{Exp}", 1, _positive, _half_line, lambda x, rate: rate * exp(-(rate * x))
    ),
    "chi-squared": Distribution(
        r"\chi^2", 1, _positive, _half_line, lambda x, k: _gamma(x, k / 2, as_term(1) / 2)
    ),
}


def distributed(x: Term, name: str, *parameters: object) -> Predicate:
    """A normal law takes the variance, and a Gamma or exponential one the rate."""
    if not x.random:
        raise DerivationsError("only what is random has a law")
    return Predicate(name, (x, *_parameters(name, x, parameters)))


def named_density(name: str, x: Term, *parameters: object) -> Term:
    """The formula that holds on the support."""
    values = _parameters(name, x, parameters)
    slots = ", ".join(f"#{number + 2}" for number in range(len(values)))
    label = f"{LAWS[name].label}(#1 | {slots})"
    return t.Named(label, LAWS[name].density(x, *values), (x, *values))


def law_named(term: t.Named) -> Distribution | None:
    """The law whose density it is."""
    return next((x for x in LAWS.values() if term.label.startswith(f"{x.label}(#1 | ")), None)


def within_support(value: Term, x: Term, support: Domain) -> Term:
    """The value, defined only where x lies in the support, which so becomes a condition."""
    gaps = [x - support.lower] if support.lower else []
    gaps += [support.upper - x] if support.upper else []
    return t.Add((value, *(0 * t.Apply("sqrt", gap) for gap in gaps)))


def support_gap(term: Term) -> Term | None:
    """What must not be negative, if this is a part that `within_support` has added."""
    match term:
        case t.Mul((t.Number(0), t.Apply("sqrt", gap))):
            return gap
    return None


def _parameters(name: str, x: Term, given: tuple[object, ...]) -> list[Term]:
    if name not in LAWS:
        raise DerivationsError(f"the law is one of {', '.join(LAWS)}, not {name}")
    if len(given) != LAWS[name].parameters:
        raise DerivationsError(f"a {name} law takes {LAWS[name].parameters} parameter(s)")
    values, (rows, columns) = [*map(as_term, given)], x.shape
    wanted = [SCALAR] * (1 + len(values))
    if name == "normal" and rows != ONE == columns:
        wanted = [x.shape, x.shape, (rows, rows)]
        values[0] = t.Filled(0, x.shape) if values[0] == as_term(0) else values[0]
    for term, shape in zip([x, *values], wanted, strict=True):
        if term.shape != shape:
            raise ShapeError(f"a {name} law needs {describe(shape)}, not {describe(term.shape)}")
    return values
