"""Moving the unknowns along a straight line, and what a sign along it needs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from derivations.algebra.conditions import goes_without_saying
from derivations.algebra.members import carrier, carriers, degree_in
from derivations.algebra.monomials import inverted
from derivations.algebra.names import holds
from derivations.algebra.tidying import monomials
from derivations.optimize.draft import Draft
from derivations.terms import (
    ONE,
    Call,
    Mul,
    Property,
    Quality,
    Relation,
    Statement,
    Sum,
    Symbol,
    Term,
    Trace,
    Unknown,
    opaque,
)


def direction_of(page: Draft, unknown: Term, count: int) -> Term:
    name = carrier(unknown).name
    letters = list("vuhd" if unknown.shape[1] == ONE else "VUHD")
    if isinstance(unknown, Call):
        slots = "".join(f"#{k + 1}" for k in range(len(unknown.arguments)))
        return opaque(f"{page.fresh(letters)}_{{{slots}}}", *unknown.arguments, size=unknown.shape)
    return page.symbol(letters if count == 1 else [f"h_{{{name}}}", f"v_{{{name}}}"], unknown.shape)


def is_convex_domain(domain: Sequence[Statement], unknowns: Sequence[Term]) -> bool:
    """Whether half-spaces and definite matrices make it up. A hole, as at a ≠ 0, splits it."""

    def is_convex(limit: Statement) -> bool:
        if not isinstance(limit, Relation | Property):
            return False
        has_hole = (
            limit.sign == "!=" if isinstance(limit, Relation) else limit.quality == "invertible"
        )
        return not has_hole and all(degree_in(side, unknowns) <= 1 for side in limit.terms)

    convex = [
        limit for limit in domain if limit.free.isdisjoint(carriers(unknowns)) or is_convex(limit)
    ]
    return all(goes_without_saying(limit, convex) for limit in domain)


def weights(curvature: Term, moving: Collection[Symbol | Unknown]) -> Iterator[Statement]:
    """That each factor of the data which a square is multiplied by is not negative."""
    for part in monomials(curvature):
        for base in (base for base, exponent in part.powers if exponent % 2):
            product = base.argument if isinstance(base, Trace) else base
            if isinstance(base, Sum):
                yield from weights(base.body, moving)
            elif base.free and not holds(base, moving):
                yield base >= 0
            elif isinstance(product, Mul) and len(links := product.factors) % 2:
                middle = links[len(links) // 2]
                if holds(middle, moving) or middle.shape[0] != middle.shape[1]:
                    continue
                inverse = inverted(middle)
                quality: Quality = "positive definite" if inverse else "positive semidefinite"
                yield Property(inverse or middle, quality)
