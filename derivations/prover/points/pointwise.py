"""Statements with no mean in them, which hold or fail one outcome at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from derivations import terms
from derivations.terms import Predicate, Statement, Term

_OF_CHANCE = {*terms.LAWS, "independent", "independent members", "iid"}


def has_means(written: Iterable[Term]) -> bool:
    return any(isinstance(term, terms.Expectation) for term in written)


def is_of_chance(statement: Statement) -> bool:
    return isinstance(statement, Predicate) and statement.name in _OF_CHANCE


def at_one_outcome(claim: Statement, hypotheses: Sequence[Statement]) -> Sequence[Statement]:
    """Where nothing takes a mean, a law says no more than where its values lie."""
    if has_means(terms.subterms(*(x for each in (claim, *hypotheses) for x in each.terms))):
        return hypotheses
    return [x for each in hypotheses for x in (support(each) if is_of_chance(each) else [each])]


def support(statement: Statement) -> Iterator[Statement]:
    if isinstance(statement, Predicate) and statement.name in terms.LAWS:
        law, (value, *parameters) = terms.LAWS[statement.name], statement.terms
        yield from law.ranges(*parameters)
        kind, lower, upper, *_ = law.support(*parameters)
        if kind == "integers":
            yield Predicate("whole", (value,))
        for small, large in ((lower, value), (value, upper)):
            if small and large:
                yield terms.relate(small, "<=" if kind == "integers" else "<", large)
