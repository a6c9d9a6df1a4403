"""Proves that no linear unbiased estimator has less variance than least squares."""

from derivations import (
    Derivation,
    Eq,
    Step,
    covariance,
    derivation,
    expectation,
    identity,
    matrix,
    norm,
    scalars,
    sizes,
    variance,
    vector,
)

n, p = sizes("n p")
X, C, beta, a = matrix("X", n, p), matrix("C", p, n), vector("beta", p), vector("a", p)
y = vector("y", n, random=True)
(sigma,) = scalars("sigma")


@derivation
def gauss_markov(d: Derivation) -> list[Step]:
    """The Gauss–Markov theorem.

    Among the estimators that are linear in the outputs and unbiased, least squares has the least
    variance, in every direction. The noise need not be normal.
    """
    d.assume(Eq(expectation(y), X * beta), "The mean of the outputs is linear in the inputs.")
    d.assume(
        Eq(covariance(y), sigma**2 * identity(n)),
        "They are uncorrelated, and have the same variance.",
    )

    with d.section("Linear estimators"):
        inverse = (X.T * X) ** -1
        fit = d.define(r"\hat{\beta}", inverse * X.T * y, "Least squares is linear in the outputs.")
        rival = d.define(r"\tilde{\beta}", C * y, "Take any other linear estimator.")
        d.claim(
            Eq(expectation(rival) - beta, (C * X - identity(p)) * beta),
            "This is its bias.",
            label="bias",
        )

    with d.section("Least squares is the best"):
        d.assume(Eq(C * X, identity(p)), "Let the bias vanish, whatever the coefficients are.")
        D = d.define("D", C - inverse * X.T, "The difference of the two estimators' matrices.")
        d.claim(Eq(D * X, 0), "Both are unbiased.", label="orthogonal")
        own = d.claim(Eq(covariance(rival), sigma**2 * C * C.T), "The covariance of the rival.")
        split = d.rewrite(own, sigma**2 * (inverse + D * D.T), "The cross terms vanish.")
        excess = d.rewrite(
            split,
            covariance(fit) + sigma**2 * D * D.T,
            "The first term is the covariance of least squares.",
            label="excess",
        )
        gap = d.claim(
            Eq(variance(a.T * rival) - variance(a.T * fit), sigma**2 * norm(D.T * a) ** 2),
            "Take any combination of the coefficients.",
            label="gap",
        )
        best = d.claim(gap.right >= 0, "No square is negative.", label="best")

    return [excess, best]
