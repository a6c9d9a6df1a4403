"""Proves that θ = (XᵀΩ⁻¹X)⁻¹XᵀΩ⁻¹y minimises the loss under correlated errors."""

from derivations import Derivation, Eq, Property, Step, at, derivation, matrix, norm, sizes, vector

n, p = sizes("n p")
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
Omega, L = matrix("Omega", n, n), matrix("L", n, n)


@derivation
def generalized_least_squares(d: Derivation) -> list[Step]:
    """Generalized least squares.

    When the errors of the samples are correlated, we measure the residual with the inverse of
    their covariance matrix. Directions in which the noise is large then count for less.
    """
    d.assume(Property(Omega, "positive definite"), "Let this be the covariance of the errors.")

    with d.section("Where the gradient vanishes"):
        residual = X * theta - y
        form = residual.T * Omega**-1 * residual
        SE = d.define("SE", form, "The generalized squared error.", of=[theta])
        flat = d.set_to_zero(d.differentiate(SE, theta, label="gradient"))
        gram = X.T * Omega**-1 * X
        equations = d.collect(
            flat, theta, "These are the generalized normal equations.", label="equations"
        )
        d.assume(Property(gram, "invertible"), "Suppose that the columns are independent.")
        solution = d.solve(equations, theta, label="solution")

    with d.section("This is the minimum"):
        theta_hat = d.define(r"\hat{\theta}", solution.right, "Name the solution.")
        change = X * (theta - theta_hat)
        gap = d.claim(
            Eq(SE - at(SE, {theta: theta_hat}), change.T * Omega**-1 * change),
            "Compare any parameters with it. The cross terms cancel.",
        )
        minimum = d.claim(
            gap.right >= 0, "The inverse of a definite matrix is definite.", label="minimum"
        )

    with d.section("Whitening gives ordinary least squares"):
        d.assume(Property(L, "invertible"), "Take a factor of the covariance.")
        d.assume(Eq(Omega, L * L.T), "That of Cholesky will do.")
        X_white = d.define(r"\tilde{X}", L**-1 * X, "Undo the correlation in the features.")
        y_white = d.define(r"\tilde{y}", L**-1 * y, "Undo it in the outputs.")
        d.claim(Eq(Omega**-1, (L**-1).T * L**-1), "Invert the product.", label="inverse")
        whitening = d.claim(
            Eq(SE, norm(X_white * theta - y_white) ** 2),
            "The generalized loss is the ordinary loss of the whitened data.",
            label="whitening",
        )
        d.claim(
            Eq(theta_hat, (X_white.T * X_white) ** -1 * X_white.T * y_white),
            "So the ordinary formula gives the same solution.",
            label="whitened-solution",
        )

    return [solution, minimum, whitening]
