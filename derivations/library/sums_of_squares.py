"""Proves that TSS = ESS + RSS, and that R² = r² for a straight line."""

from derivations import (
    Derivation,
    Eq,
    Step,
    Sum,
    derivation,
    index,
    matrix,
    scalars,
    sizes,
    sqrt,
    vector,
)

n, p = sizes("n p")
i = index("i", n)
X, x, y, theta = matrix("X", n, p), vector("x", n), vector("y", n), vector("theta", p)
(b,) = scalars("b")


@derivation
def sums_of_squares(d: Derivation) -> list[Step]:
    """The sums of squares.

    A least-squares fit with an intercept splits the variation of the outputs into a part that it
    explains and a part that it leaves. For a straight line, the explained share is the square of
    the correlation.
    """
    with d.section("Three sums"):
        sample = d.define("x^{(#1)}", X[i, :].T, "The features of a sample, as a column.", of=[i])
        y_hat = d.define(r"\hat{y}_{#1}", b + theta.T * sample, "Its prediction.", of=[i])
        y_bar = d.define(r"\bar{y}", 1 / n * Sum(i, y[i]), "The mean of the outputs.")
        TSS = d.define("TSS", Sum(i, (y[i] - y_bar) ** 2), "The total sum of squares.")
        ESS = d.define("ESS", Sum(i, (y_hat - y_bar) ** 2), "The explained sum of squares.")
        RSS = d.define("RSS", Sum(i, (y[i] - y_hat) ** 2), "The residual sum of squares.")

    with d.section("At the best fit they add up"):
        by_intercept = d.differentiate(RSS, b, label="derivative-by-intercept")
        by_slopes = d.differentiate(RSS, theta, label="gradient")
        d.set_to_zero(by_intercept, "The best intercept makes the residuals sum to zero.")
        d.set_to_zero(by_slopes, "The best slopes make them orthogonal to the features.")
        cross = Sum(i, (y[i] - y_hat) * (y_hat - y_bar))
        d.claim(Eq(cross, 0), "So they are orthogonal to the centred predictions.", label="cross")
        expanded = d.claim(
            Eq(TSS, ESS + RSS + 2 * cross), "Add and subtract the prediction, then square."
        )
        split = d.rewrite(expanded, ESS + RSS, "The cross term is zero.", label="decomposition")

    with d.section("The explained share of a straight line"):
        x_bar = d.define(r"\bar{x}", 1 / n * Sum(i, x[i]), "The mean of the one input.")
        dx, dy = x[i] - x_bar, y[i] - y_bar
        Sxx = d.define("S_{xx}", Sum(i, dx**2), "Its sum of squares.")
        Sxy = d.define("S_{xy}", Sum(i, dx * dy), "The sum of products.")
        d.assume(Sxx > 0, "Suppose that the inputs vary.")
        d.assume(TSS > 0, "Suppose that the outputs do too.")
        r = d.define("r", Sxy / (sqrt(Sxx) * sqrt(TSS)), "The correlation.")
        slope = d.define(r"\hat{\beta}_1", Sxy / Sxx, "The slope of simple regression.")
        e = d.define("e_{#1}", dy - slope * dx, "The residuals of its line.", of=[i])
        d.claim(Eq(Sum(i, e), 0), "It is the best line, since its residuals sum to zero.")
        d.claim(Eq(Sum(i, x[i] * e), 0), "And they are orthogonal to the inputs.")
        R2 = d.define("R^2", 1 - Sum(i, e**2) / TSS, "The share that the line explains.")
        share = d.claim(Eq(R2, (2 * slope * Sxy - slope**2 * Sxx) / TSS), "Expand the square.")
        ratio = d.rewrite(share, Sxy**2 / (Sxx * TSS), "Put in the slope.")
        squared = d.rewrite(ratio, r**2, "This is the squared correlation.", label="r-squared")

    return [split, squared]
