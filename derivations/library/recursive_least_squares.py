"""Proves the formula of Sherman and Morrison, and the update of a fit by one sample."""

from derivations import (
    Derivation,
    Eq,
    Ne,
    Property,
    Step,
    derivation,
    identity,
    matrix,
    norm,
    scalars,
    sizes,
    vector,
)

n, p = sizes("n p")
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
A, u, v = matrix("A", p, p), vector("u", p), vector("v", p)
x, (t,) = vector("x", p), scalars("t")


@derivation
def recursive_least_squares(d: Derivation) -> list[Step]:
    """Recursive least squares.

    When one more sample arrives, with features x and output t, the old fit can be corrected
    without solving anything anew.
    """
    with d.section("The formula of Sherman and Morrison"):
        d.assume(Property(A, "invertible"), "Take a matrix whose inverse we know.")
        divisor = 1 + v.T * A**-1 * u
        d.assume(Ne(divisor, 0), "Take two vectors for which this number is not zero.")
        guess = A**-1 - A**-1 * u * v.T * A**-1 / divisor
        d.claim(
            Eq((A + u * v.T) * guess, identity(p)),
            "Multiply out. The terms of rank one cancel.",
            label="product",
        )
        d.claim(Property(A + u * v.T, "invertible"), "So it has an inverse.", label="invertible")
        sherman_morrison = d.claim(
            Eq((A + u * v.T) ** -1, guess),
            "A change of rank one changes the inverse by rank one.",
            label="sherman-morrison",
        )

    with d.section("One more row"):
        d.assume(Property(X.T * X, "invertible"), "Let the fit so far be unique.")
        P = d.define("P", (X.T * X) ** -1, "The inverse that we keep.")
        spread = d.claim(Eq(x.T * P * x, norm(X * P * x) ** 2), "Its quadratic form is a square.")
        d.claim(1 + spread.left > 0, "So we may divide by this number.", label="divisor")
        theta_hat = d.define(r"\hat{\theta}", P * X.T * y, "The solution of the normal equations.")
        k = d.define("k", P * x / (1 + x.T * P * x), "The gain for the new sample.")
        loss = norm(X * theta - y) ** 2 + (x.T * theta - t) ** 2
        SE = d.define("SE", loss, "The squared error, with the new sample.", of=[theta])
        flat = d.set_to_zero(d.differentiate(SE, theta, label="gradient"))
        gram = X.T * X + x * x.T
        equations = d.collect(
            flat, theta, "The normal equations gain one term on each side.", label="equations"
        )
        inverse = d.claim(
            Eq(gram**-1, P - k * x.T * P),
            "Apply Sherman and Morrison. This is the inverse to keep for the next sample.",
            label="inverse-update",
        )
        solution = d.solve(equations, theta, label="solution")
        updated = d.substitute(inverse, into=solution, reason="Put in the new inverse.")
        update = d.rewrite(
            updated,
            theta_hat + k * (t - x.T * theta_hat),
            "Correct the old fit by the gain times its error on the new sample.",
            label="update",
        )

    return [sherman_morrison, inverse, update]
