"""Atoms for unknown functions, of which only this is known: equal arguments give equal values.

The same kind of atom serves for the points and weights of a domain, and for conditioning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from derivations.kernel.intern import COLUMN, MOST_PERMUTED, ROW
from derivations.kernel.polynomials import (
    LENGTHS,
    ZERO,
    Atom,
    Head,
    Kind,
    Poly,
    Var,
    add,
    require,
    single,
)
from derivations.kernel.sums import Sums
from derivations.terms import NONE, ONE, Size

Place = tuple[Size, Var]
"""Stands for the position `size + variable`."""
Own = Sequence[tuple[int, Sequence[Var]]]
"""Indices that come from no argument: of the VALUE, or of a block that it is differentiated by."""
VALUE = -1


class Signature(NamedTuple):
    """The detail of such a head."""

    function: object
    layout: tuple[object, ...] = ()
    """How the arguments are cut into blocks."""
    blocks: tuple[tuple[Size, Size], ...] = ()
    """The height and the width of each body."""
    slots: tuple[tuple[int, int], ...] = ()
    """For each entry of its own indices, the number of the block and how many indices it has."""


def call(
    algebra: Sums,
    kind: Kind,
    signature: Signature,
    bodies: Sequence[Poly] = (),
    own: Own = (),
    bound: Sequence[Var] = (),
) -> Poly:
    """Entries of `own` with the same number may be exchanged, as mixed partials may."""
    inner, free = algebra.close("matrix", bodies, bound, lengths=(ONE,))
    own = sorted((number, [v for v in vs if v % LENGTHS]) for number, vs in own)
    places = iter(range(len(free), ROW))
    groups = [[next(places) for _ in vs] for _, vs in own]
    orders = [
        tuple(k for group in order for k in groups[group])
        for order in (permutations(range(len(own))) if len(own) <= MOST_PERMUTED else ())
        if all(own[a][0] == own[b][0] for a, b in enumerate(order))
    ]
    starts = [tuple(range(len(free))), *inner.symmetries]
    same = tuple(range(len(free) + sum(map(len, groups))))
    symmetries = tuple(sorted({a + b for a, b in product(starts, orders)} - {same}))
    indices = [*free, *(v for _, vs in own for v in vs)]
    detail = signature._replace(slots=tuple((number, len(vs)) for number, vs in own))
    return single(algebra.atom(kind, indices, detail, inner.inside, symmetries))


def recall(algebra: Sums, head: Head, bodies: Sequence[Poly], more: Own = ()) -> Poly:
    """The same function, of other arguments."""
    signature, parameters = head.detail, iter(head.parameters[head.shared :])
    own = [(number, [next(parameters) for _ in range(count)]) for number, count in signature.slots]
    return call(algebra, head.kind, signature, bodies, [*own, *more], head.bound)


def chain_rule(algebra: Sums, head: Head, changes: Sequence[Poly]) -> Poly:
    """The derivative, from that of each block of the arguments."""
    parts = []
    for number, change in enumerate(changes):
        if change:
            require(head.kind == "call" and not head.bound, "this cannot be differentiated")
            entry = [*map(algebra.variable, head.detail.blocks[number], (ROW, COLUMN))]
            partial = recall(algebra, head, head.bodies, [(number, entry)])
            parts.append(algebra.total(algebra.multiply(partial, change), entry))
    return add(parts)


def subscripts(algebra: Sums, atom: Atom) -> Iterator[Place]:
    """The row and column of a symbol's entry, or the arguments of a member of a family.

    Each must be an index plus a size.
    """
    if atom[0].kind == "symbol":
        own = iter(atom[1])
        for start, length in atom[0].detail[1]:
            yield start, algebra.variable(ONE) if length == ONE else next(own)
        return
    for body, block in zip(atom[0].bodies, atom[0].detail.blocks, strict=True):
        start, indices = NONE, []
        for monomial, coefficient in algebra.instance(body, atom).items():
            require(block == (ONE, ONE) and coefficient.denominator == 1, "this is no subscript")
            match monomial:
                case ():
                    start = start.plus(ONE, int(coefficient))
                case (((head, _), 1),) if head.kind == "size":
                    start = start.plus(Size.named(head.detail[0]), int(coefficient))
                case (((head, (index,)), 1),) if head.kind == "index" and coefficient == 1:
                    indices.append(index)
                case _:
                    require(False, "this is no subscript")
        require(len(indices) <= 1, "this is no subscript")
        yield (start, indices[0]) if indices else (start.minus(ONE), algebra.variable(ONE))


def coincide(algebra: Sums, first: Sequence[Place], second: Sequence[Place]) -> Poly:
    """1 where the two lists of subscripts are the same, and 0 elsewhere."""
    require(len(first) == len(second), "a family has two numbers of subscripts")
    pairs = list(zip(first, second, strict=True))
    for (a, i), (b, j) in pairs:
        if a.at_least(b.plus(algebra.length(j))) or b.at_least(a.plus(algebra.length(i))):
            return ZERO
    are_alike = all(a == b and i % LENGTHS == j % LENGTHS for (a, i), (b, j) in pairs)
    require(are_alike, "two ranges may overlap")
    return algebra.multiply(*(algebra.delta(i, j) for (_, i), (_, j) in pairs))
