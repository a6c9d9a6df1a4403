"""Cuts and changes of variable that bring an integral nearer to a row of the table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from derivations import terms as t
from derivations.prover.search.analysis.kernels import (
    UNIT,
    ZERO,
    Kernel,
    Unrecognised,
    depends,
    is_zero,
    kernels,
    line,
    replaced,
)
from derivations.prover.search.analysis.totals import Proposal, from_the_origin
from derivations.terms import Domain, Integral, Term
from derivations.terms.conditions import is_a_kink
from derivations.terms.definitions import exp, log

Evident = Callable[[t.Statement], bool]

_HALF_LINE, _UNIT_INTERVAL = t.interval(0, None), t.interval(0, 1)


class Reduction(NamedTuple):
    proposal: Proposal
    totals: Sequence[Integral]
    """What it leads to, up to constant factors, in a form whose kernels can be read."""


def changes(total: Integral, is_evident: Evident) -> Iterator[Reduction]:
    x, body = total.variable, total.body
    moving = [part for part in t.subterms(body) if depends(part, x)]
    if total.domain.kind != "interval" or any(isinstance(p, t.Call | t.Scoped) for p in moving):
        return
    yield from _at_a_kink(total, moving, is_evident)
    with suppress(Unrecognised):
        if total.domain == t.REALS:
            yield from _of_the_line(total, moving)
        elif total.domain.lower == ZERO:
            yield from _under_a_bell(total, moving)
    with suppress(Unrecognised):
        if len(total.domain.terms) == 1:
            yield from _to_beta(total)


def _at_a_kink(total: Integral, moving: Sequence[Term], is_evident: Evident) -> Iterator[Reduction]:
    """On each side of it, an absolute value or an indicator has a plain formula."""
    x, domain = total.variable, total.domain
    for part in moving:
        if not is_a_kink(part) or not (found := line(part.argument, x)):
            continue
        slope, root = found[0], ZERO if found[1] == ZERO else -found[1] / found[0]
        inside = [end < root for end in [domain.lower] if end]
        inside += [root < end for end in [domain.upper] if end]
        if not all(map(is_evident, inside)):
            continue
        values = (-part.argument, part.argument) if part.function == "abs" else (ZERO, UNIT)
        sides = values if is_evident(slope > 0) else values[::-1]
        pieces = domain._replace(upper=root), domain._replace(lower=root)
        totals = [
            t.integral(x, replaced(total.body, part, value), piece)
            for value, piece in zip(sides, pieces, strict=True)
        ]
        yield Reduction(("split_range", (total, root)), totals)
        return


def _of_the_line(total: Integral, moving: Sequence[Term]) -> Iterator[Reduction]:
    """u = exp(ax + b) where that stands within another function; or else the two halves."""
    x = total.variable
    for outer in moving:
        for part in t.subterms(*_arguments(outer)):
            if (exponent := _exponent(part)) and (found := line(exponent, x)):
                old = (log(x) - found[1]) / found[0]
                yield _substituted(total, old, part, _HALF_LINE, 1 / x)
                return
    if any(_binomial(part, x) for part in moving):
        halves = [t.integral(x, total.body, _HALF_LINE)]
        yield Reduction(("split_range", (total, ZERO)), halves)


def _under_a_bell(total: Integral, moving: Sequence[Term]) -> Iterator[Reduction]:
    """u = log x, where an exponent holds its square."""
    x, upper = total.variable, total.domain.upper
    exponents = filter(None, map(_exponent, moving))
    if any(kernel.logs == 2 for exponent in exponents for kernel in kernels(exponent, x)):
        yield _substituted(total, exp(x), log(x), t.interval(None, upper and log(upper)), exp(x))


def _to_beta(total: Integral) -> Iterator[Reduction]:
    """u = a/(a + bx), for a power of that sum over a half-line. First u = x^c, if that is in it."""
    x, (body, domain) = total.variable, from_the_origin(total)
    found = next(filter(None, (_binomial(part, x) for part in t.subterms(body))), None)
    if not found:
        return
    (base, a, b, c), shifted = found, t.integral(x, body, domain)
    if c != UNIT:
        yield _substituted(shifted, x ** (1 / c), x**c, domain, x ** (1 / c - 1))
        return
    marker = t.fresh_symbol(x, body)
    totals = [
        t.integral(x, x ** -(p.power + q.power + 2) * (1 - x) ** p.power, _UNIT_INTERVAL)
        for p in kernels(replaced(body, base, marker), x)
        for q in kernels(p.factor, marker)
    ]
    old = a * (1 - x) / (b * x)
    yield Reduction(("substitution", (shifted, old, a / base, _UNIT_INTERVAL)), totals)


def _substituted(total: Integral, old: Term, new: Term, domain: Domain, slope: Term) -> Reduction:
    x = total.variable
    body = t.substitute(total.body, {x: old}) * slope
    return Reduction(("substitution", (total, old, new, domain)), [t.integral(x, body, domain)])


def _exponent(term: Term) -> Term | None:
    match term:
        case t.Apply("exp", exponent) | t.Power(t.Constant("e"), exponent):
            return exponent
    return None


def _arguments(term: Term) -> Sequence[Term]:
    """Those that do not multiply out."""
    if isinstance(term, t.Div):
        return [term.denominator]
    return t.children(term) if isinstance(term, t.Apply | t.Power) else ()


def _binomial(term: Term, x: Term) -> tuple[Term, Term, Term, Term] | None:
    """The base a + b·x^c of a power that does not multiply out, with a, b and c."""
    if not isinstance(term, t.Power) or depends(term.exponent, x):
        return None
    with suppress(Unrecognised):
        found = {each.form: each.factor for each in kernels(term.base, x)}
        a = found.pop(Kernel(), ZERO)
        for form, b in found.items() if len(found) == 1 and not is_zero(a) else ():
            if form == Kernel(power=form.power):
                return term.base, a, b, form.power
    return None


def substitutions(total: Integral, other: Integral) -> Iterator[Proposal]:
    """So that the same function has the same argument in both, or has the new variable."""
    x = total.variable
    pairs = [(a, b) for _, a, b in unlike_arguments(total, other)]
    for a, b in dict.fromkeys([*pairs, *((a, x) for _, a in _functions(total.body, x) if a != x)]):
        if (old := _inverse(a, x, b)) and (new := _inverse(b, x, a)):
            yield "substitution", (total, old, new, other.domain)


def unlike_arguments(total: Integral, other: Integral) -> list[tuple[object, Term, Term]]:
    """Each function of both, with its two arguments, in the variable of the first."""
    x = total.variable
    if x.shape != t.SCALAR or other.variable.shape != t.SCALAR:
        return []
    ours = dict.fromkeys(_functions(total.body, x))
    theirs = dict.fromkeys(_functions(t.substitute(other.body, {other.variable: x}), x))
    pairs = product([p for p in ours if p not in theirs], [p for p in theirs if p not in ours])
    return [(function, a, b) for (function, a), (same, b) in pairs if function == same]


def _functions(body: Term, x: Term) -> Iterator[tuple[object, Term]]:
    """Each argument that moves with x, after something that tells its function from others."""
    for part in t.subterms(body):
        if (exponent := _exponent(part)) is not None:
            found: list[tuple[object, Term]] = [("exp", exponent)]
        elif isinstance(part, t.Call | t.Apply):
            found = [(part.function, argument) for argument in t.children(part)]
        elif isinstance(part, t.Power):
            found = [(part.exponent, part.base), (part.base, part.exponent)]
        else:
            continue
        yield from (pair for pair in found if depends(pair[1], x))


def _inverse(term: Term, x: Term, value: Term) -> Term | None:
    """The x at which the term has the value."""
    if found := line(term, x):
        shifted = value if found[1] == ZERO else value - found[1]
        return shifted if found[0] == UNIT else shifted / found[0]
    moving = [child for child in t.children(term) if depends(child, x)]
    if len(moving) != 1 or term.shape != t.SCALAR or moving[0].shape != t.SCALAR:
        return None
    (inner,) = moving
    match term:
        case _ if _exponent(term):
            return _inverse(inner, x, log(value))
        case t.Apply("log" | "sqrt" as name, _):
            return _inverse(inner, x, exp(value) if name == "log" else value**2)
        case t.Neg():
            return _inverse(inner, x, -value)
        case t.Div(above, below):
            return _inverse(inner, x, value * below if inner == above else above / value)
        case t.Mul():
            return _inverse(inner, x, value / replaced(term, inner, UNIT))
        case t.Add():
            return _inverse(inner, x, value - replaced(term, inner, ZERO))
        case t.Power(base, exponent) if inner == base:
            return _inverse(base, x, value ** (1 / exponent))
    return None
