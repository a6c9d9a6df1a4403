"""Proves that least squares is maximum likelihood under Gaussian noise."""

from derivations import (
    Derivation,
    Eq,
    Product,
    Property,
    Step,
    Sum,
    at,
    derivation,
    exp,
    index,
    log,
    matrix,
    norm,
    pi,
    scalars,
    sizes,
    sqrt,
    vector,
)

n, p = sizes("n p")
i = index("i", n)
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
(v,) = scalars(r"\sigma^2")


@derivation
def gaussian_likelihood(d: Derivation) -> list[Step]:
    """Least squares as maximum likelihood.

    Let each output be a linear function of its features, plus independent Gaussian noise of
    variance σ². The most likely coefficients are those of least squares, and the most likely
    variance is their mean squared residual.
    """
    d.assume(v > 0, "A variance is positive.")

    with d.section("The log-likelihood"):
        sample = d.define("x^{(#1)}", X[i, :].T, "The features of a sample, as a column.", of=[i])
        bell = exp(-((y[i] - theta.T * sample) ** 2 / (2 * v))) / sqrt(2 * pi * v)
        density = d.define("f_{#1}", bell, "The density of its output.", of=[i])
        summed = d.claim(
            Eq(log(Product(i, density)), Sum(i, log(density))),
            "Independent densities multiply, and the logarithm makes the product a sum.",
        )
        form = d.rewrite(
            summed,
            -(n / 2) * log(2 * pi * v) - 1 / (2 * v) * norm(y - X * theta) ** 2,
            "The coefficients enter only through the squared error.",
            label="log-likelihood",
        )
        ell = d.define(r"\ell", form.right, "Name the log-likelihood.", of=[theta, v])

    with d.section("Where the derivatives vanish"):
        by_theta = d.differentiate(ell, theta, label="gradient")
        by_variance = d.differentiate(ell, v, label="derivative-by-variance")
        flat = d.set_to_zero(by_theta, "Set the gradient to zero.")
        d.assume(Property(X.T * X, "invertible"), "Suppose that the columns are independent.")
        solution = d.solve(flat, theta, label="solution")
        theta_hat = d.define(r"\hat{\theta}", solution.right, "This is least squares.")
        RSS = d.define("RSS", norm(y - X * theta_hat) ** 2, "Its residual sum of squares.")
        d.assume(RSS > 0, "Suppose that the fit is not exact, as a maximum requires.")
        level = d.set_to_zero(by_variance, "Set the other derivative to zero.")
        solved = d.solve(level, v)
        variance = d.rewrite(solved, RSS / n, "Put in the coefficients.", label="variance")

    with d.section("This is the maximum"):
        d.assume(RSS > 0, "Again let the fit not be exact.")
        v_hat = d.define(r"\hat{\sigma}^2", RSS / n, "Name the variance that we found.")
        ratio = v_hat / v
        gap = d.claim(
            Eq(
                at(ell, {theta: theta_hat, v: v_hat}) - ell,
                n / 2 * (ratio - 1 - log(ratio)) + 1 / (2 * v) * norm(X * (theta - theta_hat)) ** 2,
            ),
            "Compare any parameters with these. The cross terms cancel.",
        )
        maximum = d.claim(
            gap.right >= 0,
            "A logarithm lies below its tangent at 1, and no square is negative.",
            label="maximum",
        )

    return [solution, variance, maximum]
