"""Functions of one scalar that are made of pieces, as Huber's loss and a squared hinge are."""

from __future__ import annotations

from collections.abc import Iterator

import sympy

from derivations.algebra.calculus import derivative
from derivations.algebra.monomials import assembled, positive_first
from derivations.algebra.names import exposed, rewritten
from derivations.algebra.scalars import Atoms
from derivations.algebra.tidying import everything, monomials, tidy
from derivations.terms import SCALAR, Apply, Symbol, Term, as_term, indicator, signum, subterms
from derivations.terms.conditions import is_a_kink

_NEAR, _SAME = sympy.Rational(1, 10**12), sympy.Rational(1, 10**6)


def joints(term: Term) -> Iterator[Apply]:
    """The absolute values and steps in it, each before those that it holds."""
    found = [part for part in subterms(term) if is_a_kink(part) and part.shape == SCALAR]
    return iter(sorted(found, key=lambda part: -len(list(subterms(part)))))


def rising(gap: Term, u: Symbol) -> Term:
    """The term or its negative, whichever has no minus before u."""
    is_falling = all(part.number < 0 for part in monomials(gap) if u in part.term().free)
    return tidy(-gap if is_falling else gap, everything)


def slope_by_pieces(term: Term, u: Symbol) -> Term:
    """The derivative of each piece, times the indicator of where it holds."""
    term = exposed(term, [u])
    joint = next((each for each in joints(term) if u in each.free), None)
    if joint is None:
        return tidy(derivative(term, u), everything) if u in term.free else as_term(0)
    is_size = joint.function == "abs"
    gap = rising(joint.argument, u) if is_size else tidy(joint.argument)

    def on_side(value: Term) -> Term:
        return slope_by_pieces(tidy(rewritten(term, lambda t: value if t == joint else None)), u)

    above, below = map(on_side, (gap, -gap) if is_size else (as_term(1), as_term(0)))
    if is_size and not monomials(above + below, everything):
        return tidy(above * signum(gap))
    moving = assembled([part for part in monomials(gap) if u in part.term().free])
    level = tidy(moving - gap, everything)
    whole = below * indicator(moving <= level) + above * indicator(moving > level)
    return assembled(positive_first(monomials(whole)))


def is_smooth(term: Term, u: Symbol) -> bool:
    """Whether its value and slope meet at each joint, for one choice of positive data."""
    term = exposed(term, [u])
    atoms = Atoms(lambda part: u in part.free)
    x = atoms.symbol(u)
    gaps = [atoms.expression(each.argument) for each in joints(term) if u in each.free]
    value = atoms.expression(term)
    others = [symbol for symbol in atoms.terms if symbol != x]
    if any(u in atoms.terms[symbol].free for symbol in others):
        return False
    data = {symbol: sympy.Rational(k + 2, k + 9) for k, symbol in enumerate(others)}
    value = value.subs(data)
    try:
        roots = [root for gap in gaps for root in sympy.solve(gap.subs(data), x)]
    except NotImplementedError:
        return False

    def meets(root: sympy.Expr) -> bool:
        left, middle, right = (value.subs(x, root + side * _NEAR) for side in (-1, 0, 1))
        kink = sympy.N(abs(left - 2 * middle + right) / _NEAR, 30)
        return bool(kink.is_finite and kink < _SAME and abs(left - right) < _SAME)

    return bool(roots) and all(map(meets, roots))
