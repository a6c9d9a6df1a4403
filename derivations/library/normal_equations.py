"""Proves that θ = (XᵀX)⁻¹Xᵀy minimises the squared error."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    Sum,
    at,
    block,
    derivation,
    derivative,
    index,
    matrix,
    norm,
    ones,
    scalars,
    sizes,
    vector,
)

m, p = sizes("m p")
i, j, k = index("i", m), index("j", p), index("k", p)
X, y, theta = matrix("X", m, p), vector("y", m), vector("theta", p)


@derivation
def normal_equations(d: Derivation) -> list[Step]:
    """The normal equations.

    Least squares with any number of features. Each of the m rows of X is one sample, and an
    intercept is a column of ones.
    """
    with d.section("One sample at a time"):
        sample = d.define("x^{(#1)}", X[i, :].T, "The features of a sample, as a column.", of=[i])
        y_hat = d.define(r"\hat{y}_{#1}", Sum(k, theta[k] * X[i, k]), "Its prediction.", of=[i])
        d.claim(Eq(y_hat, theta.T * sample), "That sum is an inner product.", label="prediction")
        error = theta.T * sample - y[i]
        MSE = d.define("MSE", 1 / m * Sum(i, error**2), "The mean squared error.", of=[theta])
        d.differentiate(
            error**2, theta[j], "Apply the chain rule to one sample.", label="one-sample"
        )
        partial = d.differentiate(
            MSE, theta[j], "Do so for every sample.", label="partial-derivative"
        )

    with d.section("All samples at once"):
        residual = X * theta - y
        SE = d.define("SE", residual.T * residual, "The squared error, in matrices.", of=[theta])
        d.claim(Eq(MSE, 1 / m * SE), "The sum and the product agree.", label="matrix-form")
        quadratic, linear, constant = theta.T * X.T * X * theta, 2 * theta.T * X.T * y, y.T * y
        d.claim(
            Eq(SE, quadratic - linear + constant),
            "Multiply out. The two cross terms are the same number.",
            label="expansion",
        )
        first = d.differentiate(
            quadratic, theta, "The first term is quadratic.", label="quadratic-term"
        )
        second = d.differentiate(linear, theta, "The second is linear.", label="linear-term")
        d.differentiate(constant, theta, "The third is constant.", label="constant-term")
        d.claim(
            Eq(derivative(MSE, theta), 1 / m * (first.right - second.right)),
            "Put the three together, and divide by m.",
        )
        d.claim(
            Eq(derivative(MSE, theta), derivative(1 / m * SE, theta)),
            "We get the same without multiplying out.",
        )
        gradient = d.differentiate(1 / m * SE, theta, label="gradient")
        d.claim(
            Eq(partial.right, gradient.right[j]),
            "Its entries are the sums that we found one sample at a time.",
            label="entries",
        )

    with d.section("Where the gradient vanishes"):
        flat = d.set_to_zero(gradient)
        equations = d.collect(flat, theta, "These are the normal equations.", label="equations")
        d.assume(Property(X.T * X, "invertible"), "Suppose that the columns are independent.")
        solution = d.solve(equations, theta, label="solution")

    with d.section("This is the minimum"):
        theta_hat = d.define(r"\hat{\theta}", solution.right, "Name the solution.")
        gap = d.claim(
            Eq(SE - at(SE, {theta: theta_hat}), norm(X * (theta - theta_hat)) ** 2),
            "Compare any parameters with it. The cross terms cancel.",
        )
        minimum = d.claim(gap.right >= 0, "No square is negative.", label="minimum")

    with d.section("The straight line again"):
        x, (b0, b1) = vector("x", m), scalars("beta_0 beta_1")
        design, beta = block([[ones(m), x]]), block([[b0], [b1]])
        miss = y[i] - b0 - b1 * x[i]
        d.claim(
            Eq(design.T * (y - design * beta), block([[Sum(i, miss)], [Sum(i, x[i] * miss)]])),
            "With a column of ones and one feature, the normal equations set these two sums to "
            "zero. They are the equations of simple regression.",
            label="straight-line",
        )

    return [gradient, solution, minimum]
