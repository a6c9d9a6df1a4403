"""Using hypotheses that give a total, as Σₖ yᵢₖ = 1 does."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.algebra.entries import in_entries
from derivations.algebra.names import meaning, rewritten
from derivations.algebra.tidying import everything, pattern, tidy
from derivations.terms import (
    SCALAR,
    Filled,
    Index,
    Mul,
    Relation,
    Statement,
    Sum,
    Term,
    constant_value,
    free_indices,
)


def with_totals(term: Term, hypotheses: Sequence[Statement]) -> Term:
    """With its value for each such total, also where it is the outer one of two sums."""
    known = {
        _key(total): value
        for h in hypotheses
        if isinstance(h, Relation) and h.sign == "="
        for total, value in _in_entries(h)
        if constant_value(value) is not None
    }

    def rule(part: Term) -> Term | None:
        if not isinstance(part, Sum):
            return None
        value = known.get(_key(part))
        if value is None and isinstance(inner := meaning(part.body), Sum):
            value = known.get(_key(Sum(part.index, inner.body)))
            return None if value is None else Sum(inner.index, value)
        return value

    changed = rewritten(term, rule) if known else term
    return term if changed == term else tidy(changed)


def _in_entries(equation: Relation) -> list[tuple[Term, Term]]:
    """Y·1 = 1 gives the total of each row."""
    left, right = equation.terms
    if left.shape == SCALAR:
        return [(in_entries(left, everything), right), (in_entries(right, everything), left)]
    if isinstance(left, Mul) and isinstance(left.factors[-1], Filled) and len(left.factors) == 2:
        matrix = left.factors[0]
        row, column = Index("i", matrix.shape[0]), Index("k", matrix.shape[1])
        return [(Sum(column, matrix[row, column]), tidy(right[row]))]
    return []


def _key(total: Term) -> object:
    return pattern(total, free_indices(total))
