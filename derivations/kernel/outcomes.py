"""What is particular to a total over the outcomes: conditioning and independence.

E[Y | X] at ω is the mean over ω′ of K(ω, ω′)·Y(ω′), where the "given" atom K is symmetric, has
mean 1 over either outcome, and is zero unless X is the same at both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, product

from flint import fmpq

from derivations import terms as t
from derivations.kernel.calculus import Algebra
from derivations.kernel.calls import Place, coincide, subscripts
from derivations.kernel.intern import COLUMN, OUTCOMES, ROW
from derivations.kernel.lowering import Lowering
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

Member = tuple[Place, ...]
"""Which of several independent things it is, by its subscripts."""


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
    algebra: Algebra, atom: Atom, outcome: Var, stop: Callable[[Head], bool]
) -> Iterator[Atom]:
    """The atoms in it that `stop` picks, and the others through which it depends on the outcome.

    What it binds gets fresh names.
    """
    head, indices = atom
    algebra.spend(1)
    is_own = outcome in indices[head.shared if head.bodies else 0 :]
    if stop(head) or (is_own and head.kind != "given"):
        yield atom
        return
    names = dict(zip(head.parameters[: head.shared], indices, strict=False))
    names |= dict.fromkeys(head.bound, outcome) if is_own else {}
    names |= {v: algebra.fresh(v) for v in variables(*head.bodies) if v not in names}
    for inner, places in {a for body in head.bodies for monomial in body for a, _ in monomial}:
        yield from sources(algebra, (inner, tuple(names[v] for v in places)), outcome, stop)


def _is_known(algebra: Algebra, atom: Atom, outcome: Var, known: set[Head]) -> bool:
    return all(head in known for head, _ in sources(algebra, atom, outcome, known.__contains__))


class Conditioning(Algebra):
    def connected(self, summand: Monomial, bound: tuple[Var, ...]) -> Poly:
        """By the tower rule where it applies, and with what is known taken out."""
        for factor in summand:
            (head, indices), exponent = factor
            if head.kind != "given" or exponent != 1:
                continue
            known = determined(head.bodies, head.bound[0])
            for v, other in (indices[-2:], indices[:-3:-1]):
                if v not in bound or indices.count(v) > 1:
                    continue
                holding = [f for f in summand if v in f[0][1] and f != factor]
                moved = tuple(f for f in holding if _is_known(self, f[0], v, known))
                is_all = len(moved) == len(holding)
                if is_all or (moved and other not in bound):
                    gone = (*moved, factor) if is_all else moved
                    kept = tuple(f for f in summand if f not in gone)
                    taken = self.rename({moved: fmpq(1)}, {v: other})
                    return self.total(self.multiply(taken, {kept: fmpq(1)}), bound)
        return super().connected(summand, bound)


def factoring(lowering: Lowering, premise: t.Statement) -> Callable[[Poly], Poly]:
    """By a premise of independence, write each mean as a product of means where it is one."""
    algebra, first = lowering.algebra, premise.terms[0]
    name = premise.name if isinstance(premise, t.Predicate) else ""
    family = first.function if isinstance(first, t.Call) else first
    if name == "independent":
        free = [*t.free_indices(*premise.terms), *t.free_variables(*premise.terms)]
        require(not free, "independence for each index says nothing across indices")
        groups = [determined(lowering.matrix(x, {}).flat, lowering.outcome) for x in premise.terms]
        member = partial(_group, algebra, groups)
    else:
        require(name in ("iid", "independent members"), "this is no premise of independence")
        require(isinstance(family, t.Symbol | t.Unknown) and family.random, "this is no sample")
        member = partial(_member, algebra, family)
    alike = algebra.substitution(partial(_typical, algebra, family))

    def means(factors: list[tuple[Member, Poly]], v: Var) -> Poly:
        """In each way in which the first factor may be of the same member as some others."""
        if not factors:
            return UNIT
        (places, first), *others = factors
        same = [coincide(algebra, places, other) for other, _ in others]
        parts = []
        for chosen in product(*([bool(d)] if d in (UNIT, {}) else [True, False] for d in same)):
            cases = (d if c else subtract(UNIT, d) for c, d in zip(chosen, same, strict=True))
            if where := algebra.multiply(*cases):
                together = algebra.multiply(first, *(f for _, f in compress(others, chosen)))
                mean = algebra.total(alike(together) if name == "iid" else together, [v])
                rest = [f for c, f in zip(chosen, others, strict=True) if not c]
                parts.append(algebra.multiply(where, mean, means(rest, v)))
        return add(parts)

    def connected(summand: Monomial, bound: tuple[Var, ...]) -> Poly:
        if algebra.length(v := bound[0]) == OUTCOMES:
            with suppress(Refused):
                mean = means([(member(a, v), single(a, k)) for a, k in summand if v in a[1]], v)
                rest = {tuple(f for f in summand if v not in f[0][1]): fmpq(1)}
                return algebra.total(algebra.multiply(mean, rest), bound[1:])
        return algebra.connected(summand, bound)

    def leaf(head: Head) -> Poly | None:
        is_total = head.kind == "sum"
        return algebra.total(rewrite(head.bodies[0]), head.bound, connected) if is_total else None

    rewrite = algebra.substitution(leaf)
    return rewrite


def _group(algebra: Algebra, groups: Sequence[set[Head]], atom: Atom, outcome: Var) -> Member:
    found = [k for k, group in enumerate(groups) if _is_known(algebra, atom, outcome, group)]
    require(found, "a factor belongs to no one group")
    return ((t.Size(found[0]), algebra.variable(t.ONE)),)


def _member(algebra: Algebra, family: object, atom: Atom, outcome: Var) -> Member:
    def is_stop(head: Head) -> bool:
        return head.kind == "given" or _is_in(head, family)

    found: set[Member] = set()
    for head, indices in sources(algebra, atom, outcome, is_stop):
        is_here = _is_in(head, family) and indices[-1] == outcome
        require(is_here, "this depends on more than the sample at one outcome")
        places = tuple(subscripts(algebra, (head, indices)))
        found.add(places[:1] if head.kind == "symbol" else places)
    require(len(found) == 1, "this depends on several members")
    (places,) = found
    require(all(i in atom[1] or not i % LENGTHS for _, i in places), "this sums over members")
    return places


def _is_in(head: Head, family: object) -> bool:
    is_value = head.kind == "symbol" or (head.kind == "call" and len(head.detail.slots) < 2)
    return is_value and head.detail[0] == family


def _typical(algebra: Algebra, family: object, head: Head) -> Poly | None:
    """In place of an entry of a member, the same entry of one that stands for them all."""
    if not _is_in(head, family):
        return None
    if head.kind == "symbol":
        (_, length), part = head.detail[1]
        indices = head.parameters[length != t.ONE :]
    else:
        part, indices = head.detail.layout, head.parameters[head.shared :]
    return single(algebra.atom("symbol", indices, (("typical", family), part)))
