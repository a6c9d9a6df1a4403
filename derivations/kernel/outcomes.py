"""What is particular to a total over the outcomes: conditioning and independence.

E[Y | X] at ω is the mean over ω′ of K(ω, ω′)·Y(ω′), where the "given" atom K is symmetric, has
mean 1 over either outcome, and is zero unless X is the same at both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from flint import fmpq

from derivations.kernel.calls import Place, coincide, own_indices, signature_of, subscripts
from derivations.kernel.intern import COLUMN, OUTCOMES, ROW
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    Atom,
    Head,
    Monomial,
    Poly,
    Refused,
    Var,
    add,
    require,
    single,
    subtract,
    variables,
)
from derivations.kernel.sums import Sums
from derivations.terms import ONE, Symbol, Unknown

Split = Callable[[Monomial, Var], Poly]
"""The mean of factors that all depend on the outcome. It may raise `Refused`."""


def determined(blocks: Iterable[Poly], outcome: Var) -> set[Head]:
    """The heads of which every entry can be read off the blocks of a matrix."""
    return {
        head
        for block in blocks
        if len(block) == 1 and len(monomial := next(iter(block))) == 1
        for (head, indices), exponent in monomial
        if exponent == 1 and len(set(indices)) == len(indices)
        if all(v == outcome or v // LENGTHS in (ROW, COLUMN) for v in indices)
    }


def sources(
    algebra: Sums, atom: Atom, outcome: Var, stop: Callable[[Head], bool]
) -> Iterator[Atom]:
    """The atoms through which it depends on the outcome. What it binds gets fresh names."""
    head, indices = atom
    if outcome not in indices:
        return
    algebra.spend(1)
    is_own = outcome in indices[head.shared :]
    if stop(head) or not head.bodies or (is_own and head.kind != "given"):
        yield atom
        return
    names = dict(zip(head.parameters[: head.shared], indices, strict=False))
    names |= dict.fromkeys(head.bound, outcome) if is_own else {}
    names |= {v: algebra.fresh(v) for v in variables(*head.bodies) if v not in names}
    for inner, places in {a for body in head.bodies for monomial in body for a, _ in monomial}:
        yield from sources(algebra, (inner, tuple(names[v] for v in places)), outcome, stop)


def _is_known(algebra: Sums, atom: Atom, outcome: Var, known: set[Head]) -> bool:
    return all(head in known for head, _ in sources(algebra, atom, outcome, known.__contains__))


def conditioned(algebra: Sums, summand: Monomial, bound: Sequence[Var]) -> Poly | None:
    """The total, if the tower rule applies or what is known can be taken out."""
    for factor in summand:
        (head, indices), exponent = factor
        if head.kind != "given" or exponent != 1:
            continue
        known = determined(head.bodies, head.bound[0])
        for v, other in (indices[-2:], indices[:-3:-1]):
            if v not in bound or indices.count(v) > 1:
                continue
            holding = [f for f in summand if v in f[0][1] and f != factor]
            moved = tuple(f for f in holding if _is_known(algebra, f[0], v, known))
            is_all = len(moved) == len(holding)
            if is_all or (moved and other not in bound):
                kept = tuple(f for f in summand if f not in moved and not (is_all and f == factor))
                taken = algebra.rename({moved: fmpq(1)}, {v: other})
                return algebra.total(algebra.multiply(taken, {kept: fmpq(1)}), bound)
    return None


def factored(algebra: Sums, head: Head, body: Poly, split: Split) -> Poly:
    """The head's total of another body, with each mean split where it can be."""
    for v in head.bound:
        parts = []
        for monomial, coefficient in body.items():
            value = algebra.total({monomial: coefficient}, [v])
            if algebra.length(v) == OUTCOMES:
                inside, bound = algebra.flatten(tuple(f for f in monomial if v in f[0][1]))
                outside = {tuple(f for f in monomial if v not in f[0][1]): coefficient}
                rest = {tuple(f for f in inside if v not in f[0][1]): fmpq(1)}
                with suppress(Refused):
                    mean = split(tuple(f for f in inside if v in f[0][1]), v)
                    mean = algebra.total(algebra.multiply(mean, rest), bound)
                    value = algebra.multiply(outside, mean)
            parts.append(value)
        body = add(parts)
    return body


def by_groups(algebra: Sums, groups: Sequence[set[Head]]) -> Split:
    """Functions of mutually independent groups have the product of their means."""

    def split(monomial: Monomial, v: Var) -> Poly:
        means = []
        for group in groups:
            own = tuple(f for f in monomial if _is_known(algebra, f[0], v, group))
            monomial = tuple(f for f in monomial if f not in own)
            means.append(algebra.total({own: fmpq(1)}, [v]))
        require(not monomial, "a factor belongs to no one group")
        return algebra.multiply(*means)

    return split


def by_members(algebra: Sums, family: Symbol | Unknown, alike: Callable[[Poly], Poly]) -> Split:
    """The same for the members of a sample, in each way in which their subscripts may coincide.

    `alike` may put one member for all, in a function of a single member.
    """

    def member(atom: Atom, v: Var) -> tuple[Place, ...]:
        require(_is_only_at(atom, v, family), "this holds the sample at another outcome")
        found: set[tuple[Place, ...]] = set()
        for head, indices in sources(algebra, atom, v, lambda head: is_member(head, family)):
            require(is_member(head, family), "this depends on more than the sample")
            if head.kind == "symbol":
                start, length = head.detail[1][0]
                found.add(((start, indices[0] if length != ONE else algebra.variable(ONE)),))
            else:
                found.add(tuple(subscripts(algebra, (head, indices))))
        require(len(found) == 1, "this depends on several members")
        (places,) = found
        require(all(i in atom[1] or not i % LENGTHS for _, i in places), "this sums over members")
        return places

    def means(factors: list[tuple[tuple[Place, ...], Poly]], v: Var) -> Poly:
        if not factors:
            return UNIT
        (places, first), *others = factors
        same = [coincide(algebra, places, other) for other, _ in others]
        parts = []
        for chosen in product((True, False), repeat=len(others)):
            cases = (d if c else subtract(UNIT, d) for c, d in zip(chosen, same, strict=True))
            if where := algebra.multiply(*cases):
                together = (f[1] for c, f in zip(chosen, others, strict=True) if c)
                mean = algebra.total(alike(algebra.multiply(first, *together)), [v])
                rest = [f for c, f in zip(chosen, others, strict=True) if not c]
                parts.append(algebra.multiply(where, mean, means(rest, v)))
        return add(parts)

    return lambda monomial, v: means([(member(a, v), single(a, k)) for a, k in monomial], v)


def is_member(head: Head, family: Symbol | Unknown) -> bool:
    if head.kind == "call" and len(signature_of(head).slots) > 1:
        return False
    return head.kind in ("symbol", "call") and head.detail[0] == family


def _is_only_at(atom: Atom, outcome: Var | None, family: Symbol | Unknown) -> bool:
    head, indices = atom
    if head.detail[:1] == (family,):
        return indices[-1] == outcome
    here = {
        p for p, v in zip(head.parameters[: head.shared], indices, strict=False) if v == outcome
    }
    inner = {a for body in head.bodies for monomial in body for a, _ in monomial}
    return all(_is_only_at(a, min(here & set(a[1]), default=None), family) for a in inner)


def typical(algebra: Sums, head: Head) -> Poly:
    """In place of an entry of a member, the same entry of one that stands for them all."""
    if head.kind == "symbol":
        (_, length), part = head.detail[1]
        indices = head.parameters[length != ONE :]
    else:
        part, indices = signature_of(head).layout, tuple(own_indices(head)[0][1])
    return single(algebra.atom("symbol", indices, (("typical", head.detail[0]), part)))
