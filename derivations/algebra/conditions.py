"""Conditions in their plainest words, and those that go without saying."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import count

from derivations.algebra.entries import pick
from derivations.algebra.monomials import Monomial
from derivations.algebra.simplifying import simplified
from derivations.algebra.tidying import monomials, tidy
from derivations.prover import signs
from derivations.terms import (
    ONE,
    SCALAR,
    Constant,
    Determinant,
    Dimension,
    Entry,
    Index,
    Property,
    Relation,
    Statement,
    Term,
    conditions,
    expand_names,
    free_indices,
    relate,
    substitute,
    subterms,
)


def is_compared_with_zero(statement: Statement, *signs: str) -> bool:
    is_signed = isinstance(statement, Relation) and statement.sign in signs
    return is_signed and not monomials(statement.terms[1])


def without_constants(part: Monomial) -> list[tuple[Term, Fraction]]:
    """The factors but π and the sizes, which are positive."""
    return [power for power in part.powers if not isinstance(power[0], Constant | Dimension)]


def plainer(need: Statement) -> Statement:
    """σ² > 0 for 2πσ² > 0, and σ ≠ 0 for 2σ² > 0."""
    if not (isinstance(need, Relation) and is_compared_with_zero(need, ">", "!=")):
        return need
    parts = monomials(need.left)
    if len(parts) != 1 or parts[0].number < 0 or parts[0].chain:
        return need
    if len(varying := without_constants(parts[0])) != 1:
        return need
    [(base, exponent)] = varying
    if exponent.denominator > 1:
        return plainer(base > 0)
    return relate(base, "!=" if exponent % 2 == 0 else need.sign, 0)


def without_positive_factors(need: Statement, known: Collection[Statement]) -> Statement:
    """λ > 0 for λt > 0, where t is known to be positive."""
    if not (isinstance(need, Relation) and is_compared_with_zero(need, ">", "!=")):
        return need
    if len(parts := monomials(need.left)) != 1 or parts[0].chain:
        return need
    positive, rest = parts[0].split(lambda base: goes_without_saying(base > 0, known))
    return plainer(relate(rest.term(), need.sign, 0)) if positive.powers else need


def goes_without_saying(need: Statement, known: Collection[Statement]) -> bool:
    """Whether it is defined and holds, as the prover sees at a glance: 1 + exp(z) > 0."""
    need = _spelled_out(need)
    known = [_spelled_out(fact) for fact in known]
    if need in known:
        return True
    if isinstance(need, Property):
        causes = Property(need.matrix, "positive definite"), Determinant(need.matrix) > 0
        return need.quality == "invertible" and any(cause in known for cause in causes)
    if not isinstance(need, Relation):
        return False
    if not is_compared_with_zero(need, ">", ">=", "<", "<=", "!="):
        return False
    if need.left.shape != SCALAR:
        axes = (None if n == ONE else Index(f"#entry{k}", n) for k, n in enumerate(need.left.shape))
        return need.sign != "!=" and goes_without_saying(
            relate(pick(need.left, *axes), need.sign, 0), known
        )
    # Only bounds on its own parts: what follows from others is worth a step, or a mention.
    parts = set(subterms(need.left, tidy(need.left), simplified(need.left)))
    bounds = [
        fact
        for fact in known
        if (is_compared_with_zero(fact, ">", ">=", "!=") and fact.terms[0] in parts)
        or (isinstance(fact, Property) and Determinant(fact.matrix) in parts)
    ]
    return signs.is_evident(need, bounds) and all(
        goes_without_saying(c, known) for c in conditions(need)
    )


def essential(needs: Iterable[Statement]) -> tuple[Statement, ...]:
    """Without those that are evident from the ones before."""
    kept: list[Statement] = []
    for need in needs:
        if not goes_without_saying(need, kept):
            kept.append(need)
    return tuple(kept)


@lru_cache(maxsize=1024)
def _spelled_out(statement: Statement) -> Statement:
    """The same whichever letters its indices have, and whichever way an entry is picked."""
    neutral: dict[Term, Term] = {}
    for index in free_indices(*statement.terms):
        free = (Index(f"#{k}", index.last, index.first) for k in count())
        neutral[index] = next(each for each in free if each not in neutral.values())
    statement = statement.map(lambda side: substitute(expand_names(side), neutral))
    is_entry = isinstance(statement.terms[0], Entry)
    return plainer(statement.map(tidy) if is_entry else statement)
