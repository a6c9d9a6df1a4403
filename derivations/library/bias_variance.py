"""Proves the bias–variance decomposition, and the bias and covariance of ridge regression."""

from derivations import (
    Derivation,
    Eq,
    Independent,
    Step,
    covariance,
    derivation,
    expectation,
    identity,
    matrix,
    norm,
    scalars,
    sizes,
    trace,
    variance,
    vector,
)

n, p = sizes("n p")
f, sigma, penalty = scalars("f sigma lambda")
prediction, e = scalars(r"\hat{f} e", random=True)
X, beta, y = matrix("X", n, p), vector("beta", p), vector("y", n, random=True)
estimate = vector(r"\tilde{\beta}", p, random=True)


@derivation
def bias_variance(d: Derivation) -> list[Step]:
    """Bias and variance.

    An estimate errs because it is off on average, and because it varies with the data. Ridge
    regression accepts some of the first to have less of the second.
    """
    with d.section("The error of a prediction"):
        t = d.define("t", f + e, "A new output is its true mean, plus noise.")
        d.assume(Eq(expectation(e), 0), "The noise has mean zero.")
        d.assume(Eq(variance(e), sigma**2), "Name its variance.")
        d.assume(Independent(prediction, e), "The prediction was fitted on other data.")
        apart = d.claim(
            Eq(expectation((t - prediction) ** 2), expectation((prediction - f) ** 2) + sigma**2),
            "Expand the square. By independence, the cross term has mean zero.",
        )
        decomposition = d.rewrite(
            apart,
            (expectation(prediction) - f) ** 2 + variance(prediction) + sigma**2,
            "Add and subtract the mean prediction. This leaves the squared bias, the variance, "
            "and the noise, which no method can remove.",
            label="decomposition",
        )

    with d.section("The error of a vector"):
        d.claim(
            Eq(
                expectation(norm(estimate - beta) ** 2),
                norm(expectation(estimate) - beta) ** 2 + trace(covariance(estimate)),
            ),
            "The same holds for each entry of any estimate.",
            label="vector-decomposition",
        )

    with d.section("Ridge regression"):
        d.assume(Eq(expectation(y), X * beta), "The mean of the outputs is linear in the inputs.")
        d.assume(
            Eq(covariance(y), sigma**2 * identity(n)),
            "They are uncorrelated, and have the same variance.",
        )
        A = d.define("A", X.T * X + penalty * identity(p), "The penalty is added to the diagonal.")
        fit = d.define(r"\hat{\beta}", A**-1 * X.T * y, "The ridge estimate.")
        mean = d.claim(
            Eq(expectation(fit) - beta, A**-1 * X.T * X * beta - beta), "Take the mean inside."
        )
        bias = d.rewrite(
            mean,
            -penalty * A**-1 * beta,
            "Add and subtract the penalty. Without one there is no bias.",
            label="ridge-bias",
        )
        spread = d.claim(
            Eq(covariance(fit), sigma**2 * A**-1 * X.T * X * A**-1),
            "A constant matrix comes out of a covariance, once on each side.",
            label="ridge-covariance",
        )

    return [decomposition, bias, spread]
