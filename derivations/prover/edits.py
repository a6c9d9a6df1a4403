"""Small changes to an equation, each of which undoes a common slip."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Literal, NamedTuple

from derivations import terms as t
from derivations.printing import plain
from derivations.prover.sites import Site, sites, with_child
from derivations.terms import SCALAR, DerivationsError, Relation, Term

Kind = Literal[
    "sign", "factor", "exponent", "index", "transpose", "inverse", "ratio", "order", "term",
    "count", "symbol",
]  # fmt: skip
Side = Literal["left", "right"]

_FACTORS = (Fraction(2), Fraction(1, 2))
_RARER_FACTORS = (Fraction(3), Fraction(1, 3), Fraction(4), Fraction(1, 4))


class Change(NamedTuple):
    """Of the term at one site."""

    new: Term
    slip: str
    """What was wrong, as a predicate in which each {} stands for one of the parts."""
    parts: tuple[Term, ...]
    excused_by: Term | None = None
    """What needs only a common property, such as symmetry, for the change to make no difference."""


class Edit(NamedTuple):
    statement: Relation
    kind: Kind
    side: Side
    site: Site
    change: Change

    def words(self) -> str:
        return f"the {self.side} side " + self.change.slip.format(*map(plain, self.change.parts))


def edits(
    claim: Relation, kinds: Sequence[Kind], at: Callable[[Site], bool] = bool
) -> Iterator[Edit]:
    """Kind by kind, the right side before the left, and outer ones first. Each result once."""
    sides: dict[Side, Term] = {"right": claim.right, "left": claim.left}
    places = [(side, site) for side, whole in sides.items() for site in sites(whole) if at(site)]
    # A sign that is written is a likelier slip than one before the first term.
    places.sort(key=lambda place: summands(place[1].parent or claim.left)[:1] == (place[1].term,))
    seen = {claim}
    # An edit inside an integral is dear to try, since the integral must be worked out again.
    for is_integrated, kind in product((False, True), kinds):
        for side, site in (each for each in places if each[1].is_integrated == is_integrated):
            for change in _changes(kind, site, claim):
                try:
                    new = site.put(change.new)
                    left, right = (new, claim.right) if side == "left" else (claim.left, new)
                    statement = Relation(left, claim.sign, right)
                except DerivationsError:
                    continue
                if statement not in seen and statement.free <= claim.free:
                    seen.add(statement)
                    yield Edit(statement, kind, side, site, change)


def summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, t.Add) else ()


def _changes(kind: Kind, site: Site, claim: Relation) -> Iterator[Change]:
    if not site.is_subscript or kind in ("sign", "index"):
        with suppress(DerivationsError):
            yield from _CHANGES[kind](site, claim)


def _unsigned(term: Term) -> Term:
    return term.argument if isinstance(term, t.Neg) else term


def _is_square(term: Term) -> bool:
    return term.shape[0] == term.shape[1] and term.shape != SCALAR


def _stands_alone(site: Site) -> bool:
    """Whether a sign or a factor put here differs from one put further out."""
    parent = site.parent
    if isinstance(parent, t.Power):
        return site.term == parent.exponent and site.term != parent.base
    return parent is None or isinstance(parent, t.Add | t.Apply | t.Block | t.Call | t.Scoped)


def _signs(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    if isinstance(term, t.Neg):
        yield Change(term.argument, "has the wrong sign on {}", (term.argument,))
    elif _stands_alone(site):
        yield Change(t.Neg(term), "has the wrong sign on {}", (term,))


def _factors(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    if isinstance(term, t.Mul) and len(term.factors) > 1:
        for place, factor in enumerate(term.factors):
            if (value := t.constant_value(factor)) and value != 1:
                rest = (*term.factors[:place], *term.factors[place + 1 :])
                new = t.Mul(rest) if rest[1:] else rest[0]
                yield Change(new, "should not have the factor {} on {}", (factor, new))
                for other in (value - 1, value + 1) if value.denominator == 1 < value - 1 else ():
                    new = with_child(term, place, t.as_term(other))
                    yield Change(new, "has {} where {} belongs", (term, new))
    if isinstance(term, t.Div) and t.constant_value(term.denominator) and term.free:
        yield Change(term.numerator, "should not divide {} by {}", t.children(term))
    if _stands_alone(site) and t.constant_value(term) is None:
        for number in (*_FACTORS, *(() if site.parent else _RARER_FACTORS)):
            factor = t.as_term(number)
            yield Change(
                t.Mul((factor, term)), "lacks a factor {} on {}", (factor, _unsigned(term))
            )


def _exponents(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    base = term.base if isinstance(term, t.Power) else term
    # A projection is its own square, and so is an observation that is 0 or 1.
    may_be_idempotent = base.shape != SCALAR or base.random or isinstance(base, t.Entry | t.Call)
    excuse = base if may_be_idempotent else None
    if isinstance(term, t.Power):
        value = t.constant_value(term.exponent)
        for step in (-1, 1):
            if value is None:
                new = base ** (term.exponent + 1 if step > 0 else term.exponent - 1)
                yield Change(new, "has {} where {} belongs", (term, new))
            elif value == 2 and step < 0:
                yield Change(base, "should not square {}", (base,), excuse)
            elif value + step:
                new = base ** (value + step)
                yield Change(new, "has {} where {} belongs", (term, new), excuse)
    elif isinstance(term, t.Apply) and term.function == "sqrt":
        yield Change(term.argument, "should not take the root of {}", (term.argument,))
    elif term.shape == SCALAR and not isinstance(term, t.Neg) and t.constant_value(term) is None:
        if not isinstance(site.parent, t.Power):
            yield Change(term**2, "lacks a square on {}", (term,), excuse)


def _indices(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    if isinstance(term, t.Apply) and term.function in ("gamma", "digamma"):
        # Γ(n) is (n − 1)!, so its argument is off by one as often as a subscript is.
        for argument in (term.argument + 1, term.argument - 1):
            shifted = t.Apply(term.function, argument)
            yield Change(shifted, "has {} where {} belongs", (term, shifted))
    if not isinstance(term, t.Entry | t.Call) or not term.free:
        return
    # The members of a sample have one law, and two free indices may be said to be equal.
    alike = term if term.random else None
    places = t.children(term)
    in_scope = [*site.bound, *t.free_indices(*claim.terms)]
    for place, old in enumerate(places):
        if not (found := t.position(old)) or found[0] is None:
            continue
        index = found[0]
        options: list[tuple[Term, Term | None]] = [(old - 1, alike), (old + 1, alike)]
        options += [(index, alike)]
        # One letter with two ranges is written alike, so neither is a slip for the other.
        for other in (each for each in in_scope if each.name != index.name):
            is_bound = index in site.bound or other in site.bound
            options.append((t.substitute(old, {index: other}), alike if is_bound else term))
        for subscript, excuse in options:
            new = with_child(term, place, subscript)
            yield Change(new, "has {} where {} belongs", (term, new), excuse)
    if len(places) > 1 and t.position(places[-2]) and t.position(places[-1]):
        last = len(places) - 1
        new = with_child(with_child(term, last, places[-2]), last - 1, places[-1])
        yield Change(new, "has {} where {} belongs", (term, new), term)


def _transposes(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    if not _is_square(term) or isinstance(site.parent, t.Transpose):
        return
    if isinstance(term, t.Transpose):
        inner = term.argument
        yield Change(inner, "should not transpose {}", (inner,), inner)
        yield Change(
            inner**-1, "has the transpose of {} where its inverse belongs", (inner,), inner
        )
    elif term.free and not isinstance(term, t.Neg | t.Add):
        yield Change(term.T, "lacks a transpose on {}", (term,), term)


def _inverses(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    if isinstance(term, t.Power) and t.constant_value(term.exponent) == -1:
        yield Change(term.base, "should not invert {}", (term.base,))
    elif _is_square(term) and term.free and not isinstance(site.parent, t.Transpose):
        yield Change(term**-1, "lacks an inverse on {}", (term,))
    for place in range(len(term.factors) - 1) if isinstance(term, t.Mul) else ():
        before, run, after = _around(term, place)
        with suppress(DerivationsError):
            if _is_square(inner := t.Mul(run)) and (before or after):
                yield Change(
                    t.Mul((*before, inner**-1, *after)), "lacks an inverse on {}", (inner,)
                )


def _around(term: Term, place: int) -> tuple[tuple[Term, ...], ...]:
    factors = t.children(term)
    return factors[:place], factors[place : place + 2], factors[place + 2 :]


def _ratios(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    if isinstance(term, t.Div) and term.shape == SCALAR and t.constant_value(term) is None:
        yield Change(t.Div(term.denominator, term.numerator), "has {} upside down", (term,))


def _orders(site: Site, claim: Relation) -> Iterator[Change]:
    term = site.term
    for place in range(len(term.factors) - 1) if isinstance(term, t.Mul) else ():
        before, pair, after = _around(term, place)
        if all(map(_is_square, pair)) and pair[0].shape == pair[1].shape:
            # Two matrices may be known to commute, but then no one has a reason to invert each.
            is_reversal = {type(x) for x in pair} in ({t.Power}, {t.Transpose})
            new = t.Mul((*before, *pair[::-1], *after))
            excuse = None if is_reversal else t.Mul(pair)
            yield Change(new, "has {} and {} in the wrong order", pair, excuse)


def _spare_terms(site: Site, claim: Relation) -> Iterator[Change]:
    parts = summands(site.term)
    for place, part in enumerate(parts) if parts[1:] else ():
        rest = (*parts[:place], *parts[place + 1 :])
        yield Change(t.Add(rest) if rest[1:] else rest[0], "should not have the term {}", (part,))


def _sizes(claim: Relation) -> list[t.Dimension]:
    written = list(t.subterms(*claim.terms))
    sizes = [x.last for x in written if isinstance(x, t.Index)]
    sizes += [size for x in written for size in x.shape]
    return [*map(t.Dimension, dict.fromkeys(name for size in sizes for name in size.names))]


def _counts(site: Site, claim: Relation) -> Iterator[Change]:
    """A constant that was summed, and is written once."""
    term = site.term
    if isinstance(site.parent, t.Add | t.Sum):
        for count in _sizes(claim):
            yield Change(count * term, "lacks a factor {} on {}", (count, _unsigned(term)))


def _symbols(site: Site, claim: Relation) -> Iterator[Change]:
    """A count that is off by one, or a written scalar as a factor."""
    term = site.term
    if isinstance(term, t.Dimension):
        for other in (term - 1, term + 1):
            yield Change(other, "has {} where {} belongs", (term, other))
    if not isinstance(site.parent, t.Add | t.Sum):
        return
    yield from _counts(site, claim)
    for count in _sizes(claim):
        yield Change(term / count, "should divide {} by {}", (_unsigned(term), count))
    for factor in t.subterms(*claim.terms):
        if isinstance(factor, t.Symbol | t.Entry) and factor.shape == SCALAR:
            yield Change(factor * term, "lacks a factor {} on {}", (factor, _unsigned(term)))


_CHANGES: dict[Kind, Callable[[Site, Relation], Iterator[Change]]] = {
    "sign": _signs,
    "factor": _factors,
    "exponent": _exponents,
    "index": _indices,
    "transpose": _transposes,
    "inverse": _inverses,
    "ratio": _ratios,
    "order": _orders,
    "term": _spare_terms,
    "count": _counts,
    "symbol": _symbols,
}
