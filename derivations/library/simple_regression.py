"""Proves that β₁ = cov(x, y)/var(x) and β₀ = ȳ − β₁x̄ give the best straight line."""

from derivations import (
    Derivation,
    Eq,
    Ne,
    Step,
    Sum,
    at,
    derivation,
    index,
    scalars,
    sizes,
    sqrt,
    vector,
)

(n,) = sizes("n")
i = index("i", n)
x, y = vector("x", n), vector("y", n)
b0, b1 = scalars("beta_0 beta_1")


@derivation
def simple_regression(d: Derivation) -> list[Step]:
    """Least squares for a straight line.

    Of all lines through a cloud of n points, we look for the one whose vertical distances to the
    points have the least sum of squares.
    """
    with d.section("The loss and the moments"):
        squares = Sum(i, (y[i] - b0 - b1 * x[i]) ** 2)
        SE = d.define("SE", squares, "The squared error of a line.", of=[b0, b1])
        x_bar = d.define(r"\bar{x}", 1 / n * Sum(i, x[i]), "The mean of the inputs.")
        y_bar = d.define(r"\bar{y}", 1 / n * Sum(i, y[i]), "The mean of the outputs.")
        dx, dy = x[i] - x_bar, y[i] - y_bar
        var = d.define("var", 1 / n * Sum(i, dx**2), "The variance of the inputs.", of=[x])
        cov = d.define("cov", 1 / n * Sum(i, dx * dy), "The covariance, also over n.", of=[x, y])

    with d.section("The derivatives"):
        by_intercept = d.differentiate(SE, b0, label="derivative-by-intercept")
        by_slope = d.differentiate(SE, b1, label="derivative-by-slope")

    with d.section("Where both vanish"):
        flat0 = d.set_to_zero(by_intercept, label="first-equation")
        flat1 = d.set_to_zero(by_slope, label="second-equation")
        intercept = d.solve(flat0, b0, using=[x_bar, y_bar], label="intercept")
        d.assume(Ne(var, 0), "Suppose that the inputs are not all the same.")
        raw_slope = d.solve(d.substitute(intercept, into=flat1), b1, label="slope-in-raw-sums")
        slope = d.solve(raw_slope, b1, using=[cov, var], label="slope")
        d.rewrite(
            slope,
            Sum(i, dx * dy) / Sum(i, dx**2),
            "Multiply above and below by n, which leaves two centred sums.",
            label="centre-both-sums",
        )

    with d.section("This is the minimum"):
        b1_hat = d.define(r"\hat{\beta}_1", slope.right, "Name the slope that we found.")
        b0_hat = d.define(r"\hat{\beta}_0", y_bar - b1_hat * x_bar, "Name its intercept.")
        best = {b0: b0_hat, b1: b1_hat}
        gap = d.claim(
            Eq(SE - at(SE, best), Sum(i, (b0 - b0_hat + (b1 - b1_hat) * x[i]) ** 2)),
            "Compare any line with that one. The cross terms cancel.",
        )
        minimum = d.claim(gap.right >= 0, "No square is negative.", label="minimum")

    with d.section("Other measures of the error"):
        MSE = d.define("MSE", SE / n, "The mean squared error.", of=[b0, b1])
        RMSE = d.define("RMSE", sqrt(MSE), "Its root, in the units of the outputs.", of=[b0, b1])
        a0, a1 = scalars("a_0 a_1")
        other = {b0: a0, b1: a1}
        d.assume(at(SE, other) >= SE, "Let one line have no more squared error than another.")
        d.claim(at(MSE, other) >= MSE, "Dividing by n keeps the order.", label="mse-order")
        d.claim(at(RMSE, other) >= RMSE, "So does the square root.", label="rmse-order")

    with d.section("They have the same minimiser"):
        d.assume(at(RMSE, other) >= RMSE, "Now start from the root.")
        d.claim(at(MSE, other) >= MSE, "Squaring keeps the order.", label="mse-order-back")
        d.claim(
            at(SE, other) >= SE,
            "So does multiplying by n. The three measures rank all lines alike.",
            label="same-minimiser",
        )

    return [intercept, slope, minimum]
