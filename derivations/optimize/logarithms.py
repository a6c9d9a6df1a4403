"""Logarithms of products, powers and exponentials, as sums."""

from __future__ import annotations

from derivations.algebra.names import meaning, rewritten
from derivations.algebra.tidying import monomials, tidy
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    Named,
    Power,
    Product,
    Sum,
    Term,
    as_term,
    children,
)


def with_logs_expanded(term: Term) -> Term:
    def rule(part: Term) -> Term | None:
        if isinstance(part, Named) and (value := with_logs_expanded(part.value)) != part.value:
            return value
        is_log = isinstance(part, Apply) and part.function == "log" and part.shape == SCALAR
        return _log(children(part)[0]) if is_log and _gains(children(part)[0]) else None

    expanded = rewritten(term, rule)
    return term if expanded == term else tidy(expanded, _splits)


def _splits(term: Term) -> bool:
    """A sum is split where some of its terms are the same for every index."""
    return isinstance(term, Sum) and any(
        term.index not in p.term().free for p in monomials(term.body)
    )


def _gains(argument: Term) -> bool:
    parts = monomials(meaning(argument))
    bases = [meaning(base) for base, _ in parts[0].powers] if len(parts) == 1 else []
    has_exp = any(isinstance(base, Apply) and base.function == "exp" for base in bases)
    return has_exp or any(isinstance(base, Product | Power) for base in bases)


def _log(argument: Term) -> Term:
    argument = meaning(argument) if _gains(argument) else argument
    parts = monomials(argument)
    if len(parts) != 1 or parts[0].number < 0 or not _gains(argument):
        return Apply("log", argument)
    logs = [as_term(exponent) * _log_of_factor(base) for base, exponent in parts[0].powers]
    return Add((Apply("log", as_term(parts[0].number)), *logs))


def _log_of_factor(base: Term) -> Term:
    match base:
        case Product(index, body):
            return Sum(index, _log(body))
        case Power(inner, exponent):
            return exponent * _log(inner)
        case Apply("exp", inner):
            return inner
    return _log(base)
