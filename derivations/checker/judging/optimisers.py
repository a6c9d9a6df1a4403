"""Two objectives have the same arg min if they differ by a constant and a positive factor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from derivations import terms as t
from derivations.terms import Relation, Statement, Symbol, Term

_LABEL = re.compile(r"\\arg\\(min|max)(_\{[^;]*)")


class Likeness(NamedTuple):
    """If both hold, the two sides have the same optimisers."""

    same_changes: Statement
    """Between any two values of the variable."""
    same_direction: Statement


def likenesses(claim: Statement) -> Iterator[Likeness]:
    """Of the objectives as they stand, and of one with the logarithm of the other."""
    if not (isinstance(claim, Relation) and claim.sign == "="):
        return
    left, right = claim.terms
    if not (isinstance(left, t.Operator) and isinstance(right, t.Operator)):
        return
    first, second = (_LABEL.fullmatch(side.function.name) for side in (left, right))
    if not (first and second and first[2] == second[2]) or left.variable != right.variable:
        return
    if left.arguments[1:] != right.arguments[1:] or left.domain != right.domain:
        return
    x, f, g = left.variable, left.arguments[0], right.arguments[0]
    if f.shape != t.SCALAR or g.shape != t.SCALAR:
        return
    pairs = [(f, g)]
    pairs += [(t.Apply("log", f), g)] if _has_logarithm(g, x) > _has_logarithm(f, x) else []
    pairs += [(f, t.Apply("log", g))] if _has_logarithm(f, x) > _has_logarithm(g, x) else []
    direction = 1 if first[1] == second[1] else -1
    for f, g in pairs:
        scales = [(t.as_term(1), t.as_term(direction)), (_leading(f, x), _leading(g, x))]
        is_the_same = t.constant_value(scales[1][1] / scales[1][0]) == direction
        for a, b in scales[: 1 if is_the_same else 2]:
            # No hypothesis on a free x of the page may speak of these two.
            here, there = (Symbol(f"{{{x.name}}}_{{\\mathrm{{{p}}}}}", x.shape) for p in "AB")
            gaps = [t.substitute(b * f - a * g, {x: value}) for value in (here, there)]
            yield Likeness(Relation(gaps[0], "=", gaps[1]), t.Mul((a, b)) * direction > 0)


def _has_logarithm(term: Term, x: Symbol) -> bool:
    parts = (part for part in t.subterms(term) if x in part.free)
    return any(isinstance(part, t.Apply) and part.function == "log" for part in parts)


def _leading(term: Term, x: Symbol) -> Term:
    """The constant factor of the first summand that varies."""
    match term:
        case t.Add(parts) if x in term.free:
            return _leading(next(part for part in parts if x in part.free), x)
        case t.Neg(argument):
            return -_leading(argument, x)
        case t.Div(above, below) if x not in below.free:
            return _leading(above, x) / below
        case t.Mul(factors):
            fixed = [each for each in factors if x not in each.free and each.shape == t.SCALAR]
            return t.Mul((t.as_term(1), *fixed))
    return t.as_term(1)
