"""Proves that β = Σxᵢyᵢ/Σxᵢ² gives the best line through the origin."""

from derivations import Derivation, Eq, Ne, Step, Sum, at, derivation, index, scalars, sizes, vector

(n,) = sizes("n")
i = index("i", n)
x, y = vector("x", n), vector("y", n)
(beta,) = scalars("beta")


@derivation
def through_origin(d: Derivation) -> list[Step]:
    """A line through the origin.

    Where an input of zero must give an output of zero, the line has no intercept. Only its slope
    is left to choose, and the sums are not centred.
    """
    with d.section("Where the derivative vanishes"):
        squares = Sum(i, (y[i] - beta * x[i]) ** 2)
        SE = d.define("SE", squares, "The squared error of a slope.", of=[beta])
        flat = d.set_to_zero(d.differentiate(SE, beta, label="derivative"))
        d.assume(Ne(Sum(i, x[i] ** 2), 0), "Suppose that the inputs are not all zero.")
        slope = d.solve(flat, beta, label="slope")

    with d.section("This is the minimum"):
        beta_hat = d.define(r"\hat{\beta}", slope.right, "Name the slope that we found.")
        gap = d.claim(
            Eq(SE - at(SE, {beta: beta_hat}), (beta - beta_hat) ** 2 * Sum(i, x[i] ** 2)),
            "Compare any slope with it. The cross terms cancel.",
        )
        minimum = d.claim(gap.right >= 0, "No square is negative.", label="minimum")

    return [slope, minimum]
