"""A claim with the page's definitions left unexpanded, which is its most general form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from derivations.prover import Verdict, judge
from derivations.prover.search import Budget
from derivations.terms import (
    At,
    DerivationsError,
    Derivative,
    Named,
    Relation,
    Statement,
    Term,
    children,
    map_children,
    opaque,
    subterms,
)
from derivations.terms.digest import structure


def definitions_in(claim: Statement, labels: Container[str]) -> list[Statement]:
    """Each name with one of the labels, as an equation."""
    named = {
        part.label: part
        for part in reversed(list(subterms(*claim.terms)))
        if isinstance(part, Named) and part.label in labels
    }
    return [Relation(part, "=", part.value) for part in reversed(named.values())]


def _names_in(terms: Iterable[Term], labels: Container[str]) -> Iterator[Term]:
    """As often as each stands there, outside derivatives."""
    for term in terms:
        if isinstance(term, Named) and term.label in labels:
            yield term
        elif not isinstance(term, Derivative | At):
            yield from _names_in(children(term), labels)


def as_an_identity(claim: Statement, labels: Container[str]) -> Verdict | None:
    """The proof that holds whatever the names mean, if the normal form shows one."""
    counts = Counter(_names_in(claim.terms, labels))
    if min(counts.values(), default=0) < 2:
        return None  # A name that stands once has nothing to cancel it.
    numbers = {term: number for number, term in enumerate(counts)}

    def unknown(term: Term) -> Term:
        # What a name depends on must show to a derivative, so there it is written out.
        if isinstance(term, Derivative | At):
            return term
        if not (isinstance(term, Named) and term.label in labels):
            return map_children(term, unknown)
        inputs = sorted((each for each in term.free if isinstance(each, Term)), key=structure)
        label = f"{term.latex()}_{{{numbers[term]}}}"
        return opaque(label, *inputs, size=term.shape, random=term.random)

    with suppress(DerivationsError):
        general = claim.map(unknown)
        budget = Budget()
        if not definitions_in(general, labels) and budget.normal_form(general):
            if (verdict := judge(general, search=False, budget=budget)) and not verdict.conditions:
                return replace(verdict, claim=claim, theorem=None)
    return None
