"""A quadratic form under a quadratic constraint, whose stationary points are eigenvectors."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.algebra.calculus import derivative
from derivations.algebra.equations import linear_form
from derivations.algebra.members import degree_in
from derivations.algebra.monomials import zero
from derivations.algebra.names import length, put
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
