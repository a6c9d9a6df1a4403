"""Proves that the hat matrix is an orthogonal projection."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    derivation,
    matrix,
    norm,
    sizes,
    trace,
    vector,
)

n, p = sizes("n p")
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)


@derivation
def projection(d: Derivation) -> list[Step]:
    """Least squares as a projection.

    The fitted values are the point nearest to y among all combinations of the columns of X. The
    matrix that takes y there is an orthogonal projection.
    """
    d.assume(Property(X.T * X, "invertible"), "Suppose that the columns are independent.")

    with d.section("The hat matrix"):
        gradient = d.differentiate(norm(X * theta - y) ** 2, theta, label="gradient")
        solution = d.solve(d.set_to_zero(gradient), theta, label="solution")
        y_hat = d.define(r"\hat{y}", X * solution.right, "The fitted values.")
        H = d.define("H", X * (X.T * X) ** -1 * X.T, "The hat matrix.")
        d.claim(Eq(y_hat, H * y), "It puts the hat on the outputs.", label="fitted")

    with d.section("It is an orthogonal projection"):
        symmetric = d.claim(
            Eq(H.T, H), "The inverse of a symmetric matrix is symmetric.", label="symmetric"
        )
        d.claim(
            Eq(H * X, X), "The inverse cancels, so the columns stay put.", label="fixes-columns"
        )
        idempotent = d.claim(
            Eq(H * H, H), "So projecting a second time changes nothing.", label="idempotent"
        )
        cycled = d.claim(
            Eq(trace(H), trace((X.T * X) ** -1 * X.T * X)),
            "Under a trace, the first factor may move to the end.",
        )
        rank = d.rewrite(cycled, p, "That leaves the identity, with p ones.", label="trace")

    with d.section("The residuals"):
        e = d.define("e", y - y_hat, "What the fit leaves over.")
        split = d.claim(Eq(X.T * e, X.T * y - (H * X).T * y), "Use the symmetry.")
        orthogonal = d.rewrite(
            split, 0, "The residuals are orthogonal to every column.", label="orthogonal"
        )
        d.claim(
            Eq(norm(y) ** 2, norm(y_hat) ** 2 + norm(e) ** 2),
            "So they are orthogonal to the fit, and the theorem of Pythagoras applies.",
            label="pythagoras",
        )

    return [symmetric, idempotent, rank, orthogonal]
