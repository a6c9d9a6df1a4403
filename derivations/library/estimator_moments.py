"""Proves the mean and covariance of least squares, and the formulas of its standard errors."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    Sum,
    covariance,
    derivation,
    expectation,
    identity,
    index,
    matrix,
    norm,
    ones,
    scalars,
    sizes,
    trace,
    variance,
    vector,
)

n, p = sizes("n p")
i = index("i", n)
X, beta, noise = matrix("X", n, p), vector("beta", p), vector("varepsilon", n, random=True)
sigma, b0, b1, b = scalars("sigma beta_0 beta_1 b")
x = vector("x", n)
W, Z, centre = matrix("W", n, n), matrix("Z", n, p), vector("m", p)


@derivation
def estimator_moments(d: Derivation) -> list[Step]:
    """The mean and variance of least squares.

    The outputs are noisy, so the fitted coefficients are random. Their first two moments follow
    from those of the noise, whatever its law. The inputs are fixed.
    """
    d.assume(Eq(expectation(noise), 0), "The noise has mean zero.", label="centred-noise")

    with d.section():
        d.assume(
            Eq(covariance(noise), sigma**2 * identity(n)),
            "Its entries are uncorrelated, and have the same variance.",
            label="white-noise",
        )
        with d.section("The coefficients"):
            y = d.define("y", X * beta + noise, "The outputs are linear in the inputs, plus noise.")
            inverse = (X.T * X) ** -1
            fit = d.define(r"\hat{\beta}", inverse * X.T * y, "The least-squares estimate.")
            d.claim(Eq(fit, beta + inverse * X.T * noise), "Put in the model.", label="error")
            unbiased = d.claim(Eq(expectation(fit), beta), "So it is unbiased.", label="unbiased")
            sandwich = d.claim(
                Eq(covariance(fit), inverse * X.T * covariance(noise) * X * inverse),
                "A constant matrix comes out of a covariance, once on each side.",
                label="sandwich",
            )
            spread = d.rewrite(
                sandwich, sigma**2 * inverse, "Put in the noise's covariance.", label="covariance"
            )

        with d.section("The variance of the noise"):
            M = d.define("M", identity(n) - X * inverse * X.T, "This matrix makes the residuals.")
            RSS = d.define("RSS", norm(y - X * fit) ** 2, "The residual sum of squares.")
            d.claim(
                Eq(RSS, noise.T * M * noise),
                "The matrix M is symmetric and idempotent, and sends X to zero.",
                label="quadratic-form",
            )
            traced = d.claim(
                Eq(expectation(RSS), sigma**2 * trace(M)),
                "The mean of a quadratic form is a trace.",
            )
            residual = d.rewrite(
                traced, (n - p) * sigma**2, "The hat matrix has trace p.", label="expected-rss"
            )
            d.claim(
                Eq(sigma**2, expectation(RSS) / (n - p)),
                "So the residual sum of squares, over its degrees of freedom, is unbiased.",
                label="noise-variance",
            )

        with d.section("The slope of a line"):
            t = d.define("t_{#1}", b0 + b1 * x[i] + noise[i], "Noisy points of a line.", of=[i])
            x_bar = d.define(r"\bar{x}", 1 / n * Sum(i, x[i]), "The mean of the inputs.")
            squares = Sum(i, (x[i] - x_bar) ** 2)
            slope = d.define(r"\hat{\beta}_1", Sum(i, (x[i] - x_bar) * t) / squares, "The slope.")
            d.claim(
                Eq(slope, b1 + Sum(i, (x[i] - x_bar) * noise[i]) / squares),
                "Centred inputs sum to zero, so the intercept drops out.",
                label="slope-error",
            )
            d.claim(Eq(expectation(slope), b1), "So it is unbiased.", label="slope-unbiased")
            slope_spread = d.claim(
                Eq(variance(slope), sigma**2 / squares),
                "The variances of uncorrelated terms add. Inputs far apart fix the slope best.",
                label="slope-variance",
            )

    with d.section("With weights and an intercept"):
        d.assume(Property(W, "symmetric"), "Take a matrix of weights, most often a diagonal one.")
        d.assume(
            Eq(covariance(noise), sigma**2 * W**-1), "A sample with more weight has less noise."
        )
        d.assume(Eq(Z.T * W * ones(n), 0), "Let Z hold the inputs, less their weighted means m.")
        u = d.define("u", b * ones(n) + (Z + ones(n) * centre.T) * beta + noise, "The outputs.")
        w = d.define("w", ones(n).T * W * ones(n), "The total weight.")
        C = d.define("C", Z.T * W * Z, "The co-moments of the inputs.")
        slopes = d.define(r"\tilde{\beta}", C**-1 * Z.T * W * u, "The fitted slopes.")
        intercept = d.define(
            r"\tilde{b}",
            ones(n).T * W * u / w - centre.T * slopes,
            "The fit passes through the means.",
        )
        d.claim(
            Eq(covariance(slopes), sigma**2 * C**-1),
            "As before, with the centred and weighted inputs.",
            label="weighted-covariance",
        )
        d.claim(
            Eq(variance(intercept), sigma**2 * (1 / w + centre.T * C**-1 * centre)),
            "The mean of the outputs is uncorrelated with the slopes, so the variances add.",
            label="intercept-variance",
        )

    return [unbiased, spread, residual, slope_spread]
