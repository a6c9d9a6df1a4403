"""Writing a derivative as a polynomial in a name for a function of eᶻ: 1 − h², where h = tanh z."""

from __future__ import annotations

from typing import Any

import sympy

from derivations.algebra.members import carrier
from derivations.algebra.monomials import assembled
from derivations.algebra.scalars import Atoms
from derivations.algebra.tidying import factored, monomials, shared_scalars
from derivations.terms import Add, Named, Symbol, Term, indicator

NAME = Symbol("the name")
"""Where the name stands in a folded term."""


def folded(term: Term, z: Term, value: Term) -> Term | None:
    """The scalar as a polynomial in `NAME`, which stands for the value, if it is one."""
    atoms = _atoms(z)
    power, name = sympy.Dummy(positive=True), atoms.symbol(NAME)
    expression, meant = (
        atoms.expression(each).subs(sympy.exp(atoms.symbol(z)), power) for each in (term, value)
    )
    if not (expression.has(power) and meant.has(power) and meant.is_rational_function(power)):
        return None
    equation = sympy.Poly(sympy.numer(sympy.together(meant - name)), power)
    if len(equation.terms()) != 2:
        return None
    [((high,), leading), ((low,), trailing)] = equation.terms()
    root = (-trailing / leading) ** sympy.Rational(1, high - low)
    found = sympy.cancel(sympy.together(sympy.cancel(expression).subs(power, root)))
    others = (s for s, atom in atoms.terms.items() if atom != z and carrier(z) in atom.free)
    if found.has(*others) or not found.is_polynomial(name, atoms.symbol(z)):
        return None
    return _written(found, atoms)


def by_sides(term: Term, z: Term) -> Term:
    """With an indicator of z > 0 in place of |z|. It is the same but at z = 0."""
    atoms = _atoms(z)
    expression, symbol = atoms.expression(term), atoms.symbol(z)
    if not expression.has(abs(symbol)):
        return term
    above, below = (expression.subs(abs(symbol), side) for side in (symbol, -symbol))
    return _written(below + sympy.cancel(above - below) * atoms.symbol(indicator(z > 0)), atoms)


def _atoms(z: Term) -> Atoms:
    return Atoms(lambda t: isinstance(t, Add) or (isinstance(t, Named) and carrier(z) in t.free))


def _written(polynomial: Any, atoms: Atoms) -> Term:
    parts = monomials(atoms.term(sympy.expand(polynomial)))
    return factored(parts).term() if parts and shared_scalars(parts).powers else assembled(parts)
