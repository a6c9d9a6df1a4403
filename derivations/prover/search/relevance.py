"""Which hypotheses may bear on a claim."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from derivations import terms as t
from derivations.kernel.polynomials import Head, Poly
from derivations.prover.search.matching import heads_in
from derivations.terms import Statement

_MOST_PREMISES = 24
_ONE_TO_ONE = ("log", "exp", "group")


def relevant(
    claim: Statement, hypotheses: Sequence[Statement], most: int = _MOST_PREMISES
) -> list[Statement]:
    """Those about sizes alone, and the nearest of those linked to it, in the order given.

    Of two that are as near, the one that brings in less is preferred, and then the later.
    """
    links = {h: _links(h) for h in hypotheses}
    reached = _links(claim)
    chosen = {h for h in links if not links[h]}
    room = most
    while room:
        near = [h for h in reversed(links) if h not in chosen and links[h] & reached]
        if not near:
            break
        near = sorted(near, key=lambda h: len(links[h] - reached))[:room]
        chosen.update(near)
        reached.update(*map(links.__getitem__, near))
        room -= len(near)
    return [h for h in links if h in chosen]


def gives_a_free_value(claim: Statement, premises: Sequence[Statement]) -> bool:
    """Whether one side is an unknown of which neither the other side nor a premise speaks."""
    if not isinstance(claim, t.Relation):
        return False
    for side, other in (claim.terms, claim.terms[::-1]):
        whole = side.matrix if isinstance(side, t.Entry) else side
        name = whole.function if isinstance(whole, t.Call) else whole
        if isinstance(name, t.Symbol | t.Unknown):
            if not any(name in each.free for each in (other, *premises)):
                return True
    return False


def has_a_lone_name(claim: Statement, given: Sequence[Statement] = ()) -> bool:
    """Whether nothing can cancel a name, as it is written once and in no given equation."""
    counts: Counter[t.Free] = Counter()
    pending = list(claim.terms)
    while pending:
        match term := pending.pop():
            case t.Number(0) | t.Filled(0):
                return False
            case t.Symbol():
                counts[term] += 1
            case t.Named():
                pending.append(term.value)
                continue
            case t.Call():
                counts[term.function] += 1
            case t.Derivative() | t.At() | t.Expectation() | t.Operator() | t.Entry(t.Block()):
                counts.update(term.free)
            case t.Integral():
                counts.update(x for x in term.free if isinstance(x, t.Symbol))
        pending += t.children(term)
    equations = (h for h in given if not isinstance(h, t.Relation) or h.sign == "=")
    tied = frozenset().union(*(h.free for h in equations))
    names = (x for x in claim.free - tied if isinstance(x, t.Symbol | t.Unknown))
    return any(counts[x] == 1 for x in names)


def cannot_cancel(claim: Statement, remainder: Poly, premises: Sequence[Statement]) -> bool:
    """Whether a name of which no premise speaks stands in one factor of one term, and only there.

    That term would have to vanish, which takes a premise that gives a number, or a law.
    """
    if (
        not isinstance(claim, t.Relation)
        or claim.sign != "="
        or any(map(_gives_a_number, premises))
    ):
        return False
    untied: set[object] = {*_links(claim).difference(*map(_links, premises))}
    if not untied:
        return False
    has_laws = any(isinstance(premise, t.Predicate) for premise in premises)
    counts: Counter[object] = Counter()
    exposed: set[object] = set()
    for monomial in remainder:
        heads = [head for (head, _), _ in monomial]
        for head in heads:
            counts.update({_name(each) for each in (head, *heads_in(*head.bodies))})
        if not (has_laws and any(head.kind == "sum" for head in heads)):
            exposed.update(name for head in heads for name in _exposed(head))
    return any(counts[name] == 1 for name in exposed & untied)


def _gives_a_number(premise: Statement) -> bool:
    is_equation = isinstance(premise, t.Relation) and premise.sign == "="
    return is_equation and not all(side.free for side in premise.terms)


def _name(head: Head) -> object:
    return head.detail[0] if head.kind in ("symbol", "call") else None


def _exposed(head: Head) -> Iterator[object]:
    """Not from under a total, an inverse or an absolute value, which may lose their arguments."""
    yield _name(head)
    if head.kind in _ONE_TO_ONE:
        for monomial in head.bodies[0]:
            if len(monomial) == 1:
                yield from _exposed(monomial[0][0][0])


def _links(statement: Statement) -> set[t.Free]:
    return {x for x in statement.free if isinstance(x, t.Symbol | t.Unknown)}
