"""Naming the logistic function, where a derivative is made of it."""

from __future__ import annotations

from fractions import Fraction

from derivations.algebra.monomials import Monomial, assembled, positive_first
from derivations.algebra.names import rewritten
from derivations.algebra.tidying import monomials, tidy
from derivations.optimize.draft import Draft
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    Div,
    Named,
    Term,
    constant_value,
    free_indices,
    map_children,
)


def in_probabilities(page: Draft, term: Term) -> Term:
    """With pʲ(1 − p)ᵏ⁻ʲ for exp(z)ʲ/(1 + exp(z))ᵏ, where p is the logistic function of z."""

    def rule(part: Term) -> Term | None:
        if not isinstance(part, Div) or part.shape != SCALAR or len(monomials(part)) != 1:
            return None
        [product] = monomials(map_children(part, lambda side: rewritten(side, rule)))
        for bracket, exponent in product.powers:
            if (odds := _odds(bracket)) and exponent < 0 and exponent.denominator == 1:
                above, below = product.exponent(odds), -exponent
                if above.denominator == 1 and 0 <= above <= below:
                    chance, rest = _chances(page, odds.argument)
                    powers = (odds, -above), (bracket, below), (chance, above)
                    return (product * Monomial(powers=(*powers, (rest, below - above)))).term()
        return None

    named = rewritten(term, rule)
    return term if named == term else tidy(named)


def _odds(bracket: Term) -> Apply | None:
    """exp(z), where the bracket is 1 + exp(z) for a z that varies with the sample."""
    if not isinstance(bracket, Add) or len(bracket.terms) != 2 or not free_indices(bracket):
        return None
    for one, other in (bracket.terms, bracket.terms[::-1]):
        if constant_value(one) == Fraction(1) and isinstance(other, Apply):
            return other if other.function == "exp" else None
    return None


def _chances(page: Draft, z: Term) -> tuple[Term, Term]:
    """The logistic function of z and of −z, through one name."""
    if monomials(z)[0].number < 0:
        return _chances(page, tidy(-z))[::-1]
    minus = assembled(positive_first(monomials(-z)))
    value = 1 / (1 + Apply("exp", minus if len(monomials(z)) == 1 else -z))
    chance: Named = page.name(["p", r"\mu", "s"], value, "Name the logistic function.")
    return chance, 1 - chance
