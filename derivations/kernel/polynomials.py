"""Polynomials with rational coefficients in atoms that carry indices.

An atom is a head applied to index variables: x(i), δ(i, j), or a function of its indices such as
(i, j) ↦ Σₖ XₖᵢXₖⱼ. A head is closed, so renaming an index can never capture another.
Every variable runs from 1 to a length that is at least 1.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, TypeVar

from flint import fmpq, fmpz

from derivations.kernel.exponents import Exponent as Exponent
from derivations.terms import DerivationsError, Size
from derivations.terms.tree import Function

Kind = Function | Literal[
    "symbol", "size", "pi", "number", "index", "delta", "sum", "group",
    "product", "power", "matrix", "inverse", "root", "det", "call", "point", "positive", "given",
]  # fmt: skip
CALLS = ("call", "point", "positive", "given")
"""The kinds that `calls.py` makes."""
Var = int
"""serial · LENGTHS + the number of its length."""
LENGTHS = 1024


class Head(int):
    """Numbered in order of first use, so that atoms sort and hash as plain tuples."""

    kind: Kind
    parameters: tuple[Var, ...]
    bodies: tuple[Poly, ...]
    bound: tuple[Var, ...]
    """The variables of the bodies that a sum or product runs over."""
    detail: Any
    """A tuple: a name, which block of a matrix is meant, or the `Signature` of a call."""
    lengths: tuple[Size, ...]
    """Of a matrix's blocks."""
    symmetries: tuple[tuple[int, ...], ...]
    """The other orders of its indices in which it has the same value."""
    shared: int
    """How many of its parameters come from the bodies. Those of a call's own come last."""
    inside: Inside
    """Its bodies, bound variables and lengths, for another function of the same argument."""
    key: object

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a head cannot be changed")


Atom = tuple[Head, tuple[Var, ...]]
Monomial = tuple[tuple[Atom, Exponent], ...]
Poly = Mapping[Monomial, fmpq]
Inside = tuple[Sequence[Poly], tuple[Var, ...], tuple[Size, ...]]
Key = TypeVar("Key")

ZERO: Poly = MappingProxyType({})
UNIT: Poly = MappingProxyType({(): fmpq(1)})


class Refused(DerivationsError):
    """The kernel has no rule for this, or the rule does not apply."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refused(otherwise)


def read_only(poly: Poly) -> Poly:
    """A copy that no one can change, for what the kernel both keeps and hands out."""
    return MappingProxyType(poly.copy() if type(poly) is MappingProxyType else dict(poly))


def constant(value: Exponent | fmpq) -> Poly:
    number = fmpq(value.numerator, value.denominator)
    return {(): number} if number else ZERO


def single(atom: Atom, exponent: Exponent = 1) -> Poly:
    return {((atom, exponent),): fmpq(1)}


def collected(terms: list[tuple[Key, Any]]) -> dict[Key, Any]:
    """With like terms added up, and none that is zero. Most often all differ, which is quick."""
    result = dict(terms)
    if len(result) < len(terms):
        result = {}
        for key, number in terms:
            result[key] = number if (old := result.get(key)) is None else old + number
    return result if all(result.values()) else {key: k for key, k in result.items() if k}


def add(polys: Iterable[Poly]) -> Poly:
    return collected([term for poly in polys for term in poly.items()])


def linear(image: Callable[[Monomial], Poly], poly: Poly) -> Poly:
    if len(poly) == 1:
        ((old, c),) = poly.items()
        return dict(image(old)) if c == 1 else scale(image(old), c)
    return collected([(m, c * d) for old, c in poly.items() for m, d in image(old).items()])


def scale(poly: Poly, factor: Exponent | fmpq) -> Poly:
    number = factor if isinstance(factor, fmpq) else fmpq(factor.numerator, factor.denominator)
    return {monomial: c * number for monomial, c in poly.items()} if number else ZERO


def subtract(left: Poly, right: Poly) -> Poly:
    return collected([*left.items(), *[(monomial, -c) for monomial, c in right.items()]])


def merge(factors: Iterable[tuple[Atom, Exponent]]) -> Monomial:
    ordered, last = sorted(factors), None
    for atom, exponent in ordered:
        if atom == last or not exponent:
            return tuple(collected(ordered).items())
        last = atom
    return tuple(ordered)


def invert(monomial: Monomial) -> Monomial:
    return tuple([(atom, -exponent) for atom, exponent in monomial])


def apply(head: Head, indices: tuple[Var, ...]) -> Atom:
    if head.symmetries:
        indices = min(indices, *[(*map(indices.__getitem__, order),) for order in head.symmetries])
    return head, indices


def relabel(monomial: Monomial, names: Mapping[Var, Var]) -> Monomial:
    factors = []
    for atom, exponent in monomial:
        if old := atom[1]:
            new = tuple(map(names.get, old, old))
            atom = apply(atom[0], new) if atom[0].symmetries else (atom[0], new)
        factors.append((atom, exponent))
    return merge(factors)


def variables(*polys: Iterable[Monomial]) -> list[Var]:
    return sorted({v for poly in polys for monomial in poly for (_, vs), _ in monomial for v in vs})


def frozen(poly: Poly) -> tuple[tuple[Monomial, fmpz, fmpz], ...]:
    """A key. Whole numbers hash ten times as fast as their quotient."""
    return tuple(sorted([(monomial, c.p, c.q) for monomial, c in poly.items()]))


def common_factor(monomials: Iterable[Monomial]) -> Monomial:
    """Each atom to its lowest power, where one that is absent has the power 0."""
    tables = [*map(dict, monomials)]
    atoms = {atom for table in tables for atom in table}
    return merge([(atom, min([table.get(atom, 0) for table in tables])) for atom in atoms])
