"""Proves that θ = (XᵀWX)⁻¹XᵀWy minimises the weighted squared error."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    Sum,
    at,
    derivation,
    diag,
    index,
    matrix,
    norm,
    sizes,
    sqrt,
    vector,
)

n, p = sizes("n p")
i = index("i", n)
X, y, w, theta = matrix("X", n, p), vector("y", n), vector("w", n), vector("theta", p)


@derivation
def weighted_least_squares(d: Derivation) -> list[Step]:
    """Weighted least squares.

    Some samples deserve more trust than others, so each squared error counts with a weight of its
    own. A weight of 2 acts like a second copy of the sample.
    """
    d.assume(w[i] >= 0, "Let no weight be negative.")

    with d.section("The loss"):
        sample = d.define("x^{(#1)}", X[i, :].T, "The features of a sample, as a column.", of=[i])
        squares = Sum(i, w[i] * (theta.T * sample - y[i]) ** 2)
        SE = d.define("SE", squares, "The weighted squared error.", of=[theta])
        W = d.define("W", diag(w), "Put the weights on a diagonal.")
        residual = X * theta - y
        d.claim(Eq(SE, residual.T * W * residual), "It is a quadratic form.", label="matrix-form")

    with d.section("Where the gradient vanishes"):
        summed = d.differentiate(SE, theta)
        gradient = d.rewrite(
            summed, 2 * X.T * W * residual, "Write the sum as a product.", label="gradient"
        )
        flat = d.set_to_zero(gradient)
        equations = d.collect(
            flat, theta, "These are the weighted normal equations.", label="equations"
        )
        d.assume(Property(X.T * W * X, "invertible"), "Suppose that they have one solution.")
        solution = d.solve(equations, theta, label="solution")

    with d.section("This is the minimum"):
        theta_hat = d.define(r"\hat{\theta}", solution.right, "Name the solution.")
        gap = d.claim(
            Eq(
                SE - at(SE, {theta: theta_hat}),
                Sum(i, w[i] * ((theta - theta_hat).T * sample) ** 2),
            ),
            "Compare any parameters with the solution. The cross terms cancel.",
        )
        minimum = d.claim(gap.right >= 0, "No term is negative.", label="minimum")

    with d.section("Whitening gives ordinary least squares"):
        S = d.define("S", diag(sqrt(w)), "Take the root of each weight.")
        X_white = d.define(r"\tilde{X}", S * X, "Scale each row by it.")
        y_white = d.define(r"\tilde{y}", S * y, "Scale each output alike.")
        whitening = d.claim(
            Eq(SE, norm(X_white * theta - y_white) ** 2),
            "The weighted loss is the ordinary loss of the scaled data.",
            label="whitening",
        )
        d.claim(
            Eq(theta_hat, (X_white.T * X_white) ** -1 * X_white.T * y_white),
            "So the ordinary formula gives the same solution.",
            label="whitened-solution",
        )

    return [solution, minimum, whitening]
