"""What an equation between two arg mins, or two antiderivatives, says of their insides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from derivations import terms as t
from derivations.readers.latex.grammar.variables import all_values
from derivations.terms import Relation, Statement, Symbol, Term

_LABEL = re.compile(r"\\arg\\(min|max)(_\{[^;]*)")
_HIDING = t.Binder | t.Derivative | t.At | t.Operator | t.Expectation


class Restatement(NamedTuple):
    """The claim holds if all of the statements do."""

    statements: tuple[Statement, ...]
    reason: str


def restatements(claim: Statement) -> Iterator[Restatement]:
    if isinstance(claim, Relation) and claim.sign == "=":
        yield from _of_optimisers(*claim.terms)
        yield from _of_antiderivatives(claim.left - claim.right)


def _of_antiderivatives(gap: Term) -> Iterator[Restatement]:
    """Where the x of ∫ f dx also stands outside it, the sides have the same derivative."""
    totals = [part for part in t.subterms(gap) if isinstance(part, t.Integral)]
    if not totals or gap.shape != t.SCALAR or gap.random:
        return
    x = totals[0].variable
    is_indefinite = all(
        each.variable == x and each.domain == all_values(x.name, False) for each in totals
    )
    is_inside = any(isinstance(part, _HIDING) for part in t.subterms(gap))
    if not is_indefinite or is_inside or x not in gap.free or x.shape != t.SCALAR:
        return
    point = _a_value(x, "A")

    def near_the_point(term: Term) -> Term:
        """Each antiderivative has any value there, and its integrand as its slope."""
        if not isinstance(term, t.Integral):
            return t.map_children(term, near_the_point)
        slope = t.substitute(near_the_point(term.body), {x: point})
        return Symbol(rf"\mathrm{{C}}_{{{totals.index(term)}}}", term.shape) + (x - point) * slope

    slope = t.At(t.Derivative(near_the_point(gap), x), ((x, point),))
    reason = "an integral with no limits is an antiderivative, and all other symbols are constant"
    yield Restatement((t.relate(slope, "=", 0),), reason)


def _a_value(x: Symbol, label: str) -> Symbol:
    """One of which no hypothesis on the page's own x speaks."""
    return Symbol(f"{{{x.name}}}_{{\\mathrm{{{label}}}}}", x.shape)


def _of_optimisers(left: Term, right: Term) -> Iterator[Restatement]:
    """The objectives, or one and the logarithm of the other, change alike between two values."""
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
            gaps = [t.substitute(b * f - a * g, {x: _a_value(x, label)}) for label in "AB"]
            yield Restatement(
                (t.Mul((a, b)) * direction > 0, Relation(gaps[0], "=", gaps[1])),
                "a constant, a positive factor or a logarithm moves no optimum",
            )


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
