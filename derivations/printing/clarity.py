"""Tests of where a printed term needs brackets or a sign to be read rightly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count, takewhile

from derivations.terms import subterms, tree
from derivations.terms.sizes import SCALAR
from derivations.terms.tree import Index, Term


def may_end_early(term: tree.Binder) -> bool:
    """Whether factors without the index might be read to stand outside the sum or product."""
    factors = flattened(term.body)[1:] if isinstance(term.body, tree.Mul) else []
    last = takewhile(lambda factor: term.index not in factor.free, reversed(factors))
    return any(
        isinstance(term, tree.Product) or isinstance(factor, tree.Sum | tree.Product)
        for factor in last
    )


def may_reach_on(term: Term) -> bool:
    """Whether it ends in a ∂ or ∇ that might be read to take in the terms after it."""
    if isinstance(term, tree.Neg | tree.Mul | tree.Sum | tree.Product):
        return may_reach_on(tree.children(term)[-1])
    if not isinstance(term, tree.Derivative):
        return False
    closed = tree.Symbol | tree.Named | tree.Add | tree.Mul
    return not isinstance(term.body, closed)


def is_derivative(term: Term) -> bool:
    if isinstance(term, tree.Neg | tree.Mul):
        return any(map(is_derivative, tree.children(term)[-1:]))
    return isinstance(term, tree.Derivative)


def by_rows(term: tree.Apply) -> Term:
    """A function of each entry, where exp(A) or √A would read as one of the whole matrix."""
    used = {part.name for part in subterms(term) if isinstance(part, Index)}
    name = next(name for name in spare_letters() if name not in used)
    row = Index(name, term.shape[0])
    return tree.Stack(row, tree.Apply(term.function, tree.Entry(term.argument, row, None)))


def spare_letters() -> Iterator[str]:
    return chain("ijklrst", (f"i_{{{k}}}" for k in count(1)))


def shows_shape(term: Term) -> bool:
    """Whether a reader can tell the shape with the sizes of I and 0 left out."""
    if isinstance(term, tree.Identity | tree.Filled):
        return isinstance(term, tree.Filled) and term.entry == 1
    if isinstance(term, tree.Add | tree.Neg | tree.Mul | tree.Div):
        return any(
            shows_shape(part) for part in tree.children(term) if part.shape == term.shape
        ) or (isinstance(term, tree.Mul) and sum(part.shape != SCALAR for part in term.factors) > 1)
    return True


def flattened(term: tree.Mul) -> list[Term]:
    """The factors, without brackets that only Python needed: c·(AB) is cAB, but A(BC) stays."""
    factors: list[Term] = []
    for number, factor in enumerate(term.factors, 1):
        inner = flattened(factor) if isinstance(factor, tree.Mul) else [factor]
        scalars = all(each.shape == SCALAR for each in inner)
        scaled = all(each.shape == SCALAR for each in factors)
        whole = scalars or number == len(term.factors) or factor.shape != SCALAR
        numeric = bool(factors) and tree.constant_value(inner[0]) is not None
        factors += inner if scaled and whole and not numeric else [factor]
    return factors
