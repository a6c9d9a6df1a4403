"""Proves that a normal prior gives a normal posterior, whose mean is the ridge estimate."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    derivation,
    exp,
    identity,
    matrix,
    norm,
    scalars,
    sizes,
    vector,
)

n, p = sizes("n p")
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
sigma, tau = scalars("sigma tau")


@derivation
def bayesian_regression(d: Derivation) -> list[Step]:
    """Bayesian linear regression.

    The noise is normal, and so is our belief about the coefficients before we see the data. By
    Bayes' rule, the density of the belief afterwards is the likelihood times the prior, scaled so
    that it integrates to one.
    """
    d.assume(sigma > 0, "The standard deviation of the noise.")
    d.assume(tau > 0, "That of each coefficient, under the prior.")

    with d.section("The likelihood and the prior"):
        squares, size = norm(y - X * theta) ** 2, norm(theta) ** 2
        L = d.define(
            "L",
            exp(-(squares / (2 * sigma**2))),
            "The likelihood, up to a constant factor.",
            of=[theta],
        )
        prior = d.define("P", exp(-(size / (2 * tau**2))), "The prior, likewise.", of=[theta])

    with d.section("Completing the square"):
        precision = d.define(
            r"\Lambda",
            1 / sigma**2 * X.T * X + 1 / tau**2 * identity(p),
            "The precisions of the data and of the prior add.",
            label="precision",
        )
        d.claim(
            Property(precision, "positive definite"),
            "Its quadratic form is a square plus a positive term.",
            label="definite",
        )
        mu = d.define(r"\mu", 1 / sigma**2 * precision**-1 * X.T * y, "This will be the centre.")
        c = d.define(
            "c", y.T * y / sigma**2 - mu.T * precision * mu, "This is free of the coefficients."
        )
        expanded = d.claim(
            Eq(
                squares / sigma**2 + size / tau**2,
                theta.T * precision * theta - 2 * theta.T * X.T * y / sigma**2 + y.T * y / sigma**2,
            ),
            "Expand the two exponents, and collect terms.",
        )
        distance = (theta - mu).T * precision * (theta - mu)
        d.rewrite(expanded, distance + c, "Complete the square.", label="square")
        posterior = d.claim(
            Eq(L * prior, exp(-(c / 2)) * exp(-(distance / 2))),
            (
                "Up to a constant, this is the normal density with mean ",
                mu,
                " and covariance ",
                precision**-1,
                ".",
            ),
            label="posterior",
        )

    with d.section("The mean is ridge regression"):
        penalty = d.define(r"\lambda", sigma**2 / tau**2, "A narrow prior is a heavy penalty.")
        ridge = d.claim(
            Eq(mu, (X.T * X + penalty * identity(p)) ** -1 * X.T * y),
            "Take the variance of the noise into the inverse.",
            label="ridge",
        )

    return [posterior, ridge]
