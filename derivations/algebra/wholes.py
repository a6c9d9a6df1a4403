"""A name that is defined entry by entry, as Pᵢₖ is, and the vector or matrix P that it fills."""

from __future__ import annotations

import re

from derivations.algebra.entries import stacked
from derivations.algebra.members import places
from derivations.algebra.monomials import Monomial
from derivations.algebra.names import holds, rewritten
from derivations.algebra.tidying import monomials
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Entry,
    Filled,
    Hadamard,
    Index,
    Mul,
    Named,
    Shape,
    Stack,
    Term,
    Transpose,
    free_indices,
    substitute,
)

_ENTRY_LABEL = re.compile(r"([^#_^]+)_(?:#1|\{#1(?:,? ?#2)?\})")


def as_entry(name: Term) -> Term:
    """The entry of its whole, where the term is such a name."""
    if not isinstance(name, Named) or not (label := _ENTRY_LABEL.fullmatch(name.label)):
        return name
    indices = [part for part in name.parts if isinstance(part, Index) and part.first == ONE]
    if name.shape != SCALAR or len({*indices}) != len(name.parts):
        return name
    first, *second = indices
    rows = Stack(second[0], name).T if second else name
    return Entry(Named(label[1], Stack(first, rows)), first, second[0] if second else None)


def entry_name(whole: Term) -> Named | None:
    """The name whose values fill it, if it is such a vector or matrix."""
    match whole:
        case Named(label, Stack(_, Transpose(Stack(_, Named() as name)) | (Named() as name)), ()):
            found = _ENTRY_LABEL.fullmatch(name.label)
            return name if found and found[1] == label and name.shape == SCALAR else None
    return None


def with_entry_names(term: Term) -> Term:
    def rule(part: Term) -> Term | None:
        if isinstance(part, Entry) and part.shape == SCALAR and (name := entry_name(part.matrix)):
            return substitute(name, dict(zip(name.parts, places(part), strict=True)))
        return None

    return rewritten(term, rule)


def from_entries(entry: Term, indices: list[Index], shape: Shape) -> Term | None:
    """The matrix with these entries, where sums and entrywise products of matrices give it."""

    def of_factor(base: Term) -> Term | None:
        if isinstance(base, Add):
            return from_entries(base, indices, shape)
        if len(indices) == 1:
            column = stacked(indices[0], base)
            return column.T if column is not None and shape[0] == ONE else column
        if not isinstance(base, Entry) or set(free_indices(base.matrix)) & {*indices}:
            return None
        order = list(places(base))
        return (
            base.matrix if order == indices else base.matrix.T if order[::-1] == indices else None
        )

    def of_product(part: Monomial) -> Term | None:
        varying, fixed = part.split(lambda base: holds(base, indices))
        product: Term = Filled(1, shape)
        for base, exponent in varying.powers:
            if exponent not in (1, 2, 3) or (factor := of_factor(base)) is None:
                return None
            for _ in range(int(exponent)):
                product = Hadamard(product, factor)
        return Mul((fixed.term(), product))

    found = [term for part in monomials(entry) if (term := of_product(part)) is not None]
    return Add((Filled(0, shape), *found)) if len(found) == len(monomials(entry)) else None
