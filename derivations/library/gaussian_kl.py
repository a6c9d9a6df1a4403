"""Proves the Kullback–Leibler divergence of one multivariate normal law from another."""

from derivations import (
    Derivation,
    Distributed,
    Eq,
    Property,
    Step,
    covariance,
    derivation,
    det,
    exp,
    expectation,
    log,
    matrix,
    pi,
    sizes,
    sqrt,
    trace,
    vector,
)

(n,) = sizes("n")
x, mu, nu = vector("x", n, random=True), vector("mu", n), vector("nu", n)
S, T = matrix("Sigma", n, n), matrix("Omega", n, n)


@derivation
def gaussian_kl(d: Derivation) -> list[Step]:
    """The divergence of two Gaussians.

    The Kullback–Leibler divergence is the mean, under the first law, of the logarithm of the ratio
    of the two densities. For normal laws that logarithm is quadratic, so two moments settle it.
    """
    d.assume(Property(S, "positive definite"), "The covariance of the first law.")
    d.assume(Property(T, "positive definite"), "That of the second.")
    d.assume(Distributed(x, "normal", mu, S), "Draw from the first.")

    with d.section("The ratio of the densities"):
        near, far = (x - mu).T * S**-1 * (x - mu), (x - nu).T * T**-1 * (x - nu)
        p = d.define(
            "p", exp(-(near / 2)) / sqrt((2 * pi) ** n * det(S)), "The first density at the draw."
        )
        q = d.define("q", exp(-(far / 2)) / sqrt((2 * pi) ** n * det(T)), "The second.")
        volumes = log(det(T) / det(S))
        d.claim(
            Eq(log(p / q), (volumes - near + far) / 2), "The powers of 2π cancel.", label="ratio"
        )

    with d.section("Its mean"):
        d.claim(Eq(expectation(x), mu), "The mean of a normal law.", label="mean")
        d.claim(Eq(covariance(x), S), "Its covariance.", label="covariance")
        own = d.claim(
            Eq(expectation(near), trace(S**-1 * S)), "The mean of a quadratic form is a trace."
        )
        d.rewrite(own, n, "That of the identity is its size.", label="own-form")
        spread, distance = trace(T**-1 * S), (mu - nu).T * T**-1 * (mu - nu)
        d.claim(
            Eq(expectation(far), spread + distance),
            "About another centre, the distance between the centres is added.",
            label="other-form",
        )
        KL = d.define("KL", expectation(log(p / q)), "The divergence.")
        parts = d.claim(
            Eq(KL, (volumes - expectation(near) + expectation(far)) / 2), "A mean is linear."
        )
        divergence = d.rewrite(
            parts,
            (volumes - n + spread + distance) / 2,
            "Put in the two means.",
            label="divergence",
        )

    return [divergence]
