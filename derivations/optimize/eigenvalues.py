"""A quadratic form under a quadratic constraint, whose stationary points are eigenvectors."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.algebra.calculus import derivative
from derivations.algebra.equations import linear_form
from derivations.algebra.members import degree_in
from derivations.algebra.monomials import Monomial, zero
from derivations.algebra.names import length, meaning, put
from derivations.algebra.simplifying import in_matrix_notation, symmetrised
from derivations.algebra.tidying import monomials, tidy
from derivations.optimize.draft import Draft
from derivations.record.steps import Eigenproblem, Objective
from derivations.terms import (
    ONE,
    SCALAR,
    Identity,
    Named,
    Norm,
    Property,
    Relation,
    Statement,
    Symbol,
    Term,
    relate,
)

MAX_UNNAMED_LENGTH = 4


def _matrix_of(form: Term, w: Symbol, hypotheses: Sequence[Statement]) -> Term | None:
    """The symmetric A, where the form is wᵀAw plus a constant."""
    if form.shape != SCALAR or degree_in(form, [w]) != 2:
        return None
    slope = linear_form(derivative(form, w), [w])
    if slope is None or monomials(slope.constant):
        return None
    return symmetrised(in_matrix_notation(slope.coefficients[w] / 2), hypotheses)


def _squared(constraint: Relation) -> Relation:
    is_norm = isinstance(constraint.left, Norm)
    return constraint.map(lambda side: tidy(side**2)) if is_norm else constraint


def is_eigenproblem(loss: Term, unknowns: Sequence[Term], constraints: Sequence[Statement]) -> bool:
    match unknowns, constraints:
        case [Symbol(_, (rows, columns)) as w], [Relation(_, "=", right) as constraint]:
            forms = loss, _squared(constraint).left
            is_column = rows != ONE == columns and w not in right.free
            return is_column and all(_matrix_of(form, w, ()) is not None for form in forms)
    return False


def quotient_of(loss: Term, w: Symbol) -> tuple[Term, Term] | None:
    """The two quadratic forms in a column, where the loss is one over the other."""
    parts = monomials(meaning(loss))
    if len(parts) != 1 or w.shape[1] != ONE or w.shape == SCALAR:
        return None
    below = Monomial(powers=tuple((b, -k) for b, k in parts[0].powers if k < 0 and w in b.free))
    forms = (parts[0] * below).term(), below.term()
    is_homogeneous = all(
        _matrix_of(form, w, ()) is not None and not monomials(put(form, {w: zero(w.shape)}))
        for form in forms
    )
    return forms if is_homogeneous else None


def write_quotient(
    page: Draft, loss: Named, w: Symbol, forms: tuple[Term, Term], maximize: bool
) -> Objective:
    top, bottom = forms
    t = page.symbol(["t", "s", "c"], SCALAR)
    scaled = relate(put(loss, {w: t * w}), "=", loss)
    page.require(scaled, "It does not depend on the length of ", w, ".")
    words = "So fix the denominator by ", relate(bottom, "=", 1), ", and work with the numerator."
    numerator = page.function(["Q", "N", "G"], top, [w], *words)
    return write_eigenproblem(page, numerator, w, relate(bottom, "=", 1), maximize)


def write_eigenproblem(
    page: Draft, loss: Named, w: Symbol, given: Relation, maximize: bool
) -> Objective:
    d, constraint = page.d, _squared(given)
    matrix, metric = (
        _named(page, letters, form, w)
        for letters, form in ((["S", "A", "M"], loss), (["B", "C", "M", "G"], constraint.left))
    )
    level = tidy(constraint.right - put(constraint.left, {w: zero(w.shape)}))
    needs = [] if isinstance(metric, Identity) else [Property(metric, "positive definite")]
    page.suppose(
        [*needs, given.right > 0, level > 0],
        "So the constraint is an ellipsoid.",
        "Assume that ",
        ", so that the constraint is an ellipsoid.",
    )
    d.conditions = d._essential(page.hypotheses)

    page.heading("The stationary points")
    value = page.symbol([r"\lambda", r"\mu", r"\nu"], SCALAR)
    lagrangian = page.function(
        [r"\mathcal{L}", r"\Lambda"],
        loss - value * (constraint.left - constraint.right),
        [w, value],
        "The Lagrangian takes off a multiple of the constraint ",
        constraint,
        ".",
    )
    slope = page.differentiate(lagrangian, w, page.label("gradient", w), terse=True)
    d.set_to_zero(slope, label=page.label("stationary", w))
    eigenvector = relate(tidy(matrix * w), "=", tidy(value * metric * w))
    equation = d.claim(eigenvector, ("So ", w, " is an eigenvector."), label="eigenvalue-equation")

    page.heading("Which eigenvector")
    d._stationary.add(constraint)
    d._assume(constraint, ("The constraint holds.",), "constraint")
    height = relate(loss, "=", tidy(value * level + put(loss.value, {w: zero(w.shape)})))
    attained = d.claim(height, ("Multiply the eigenvalue equation by ", w.T, "."), label="value")
    nature, end = ("maximum", "largest") if maximize else ("minimum", "smallest")
    words = (
        f"The constraint set is compact, so the {nature} is attained, and at a stationary point. "
        f"It is at an eigenvector of the {end} eigenvalue."
    )
    d.conclude(equation, attained, d.cite(words, label=nature))
    d.description = f"The {nature} is at an eigenvector of the {end} eigenvalue."
    problem = Eigenproblem(matrix, metric, level, value)
    return Objective(
        loss, (w,), (constraint,), nature="maximum" if maximize else "minimum", eigenproblem=problem
    )


def _named(page: Draft, letters: Sequence[str], form: Term, w: Symbol) -> Term:
    matrix = _matrix_of(form, w, page.hypotheses)
    assert matrix is not None
    matrix = page.with_rows(matrix)
    if length(matrix) <= MAX_UNNAMED_LENGTH:
        return matrix
    return page.name(letters, matrix, "The symmetric matrix of the form.")
