"""Proves that θ = (XᵀX + λI)⁻¹Xᵀy minimises the penalised squared error, and its dual form."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    at,
    derivation,
    identity,
    matrix,
    norm,
    ones,
    scalars,
    sizes,
    vector,
)

n, p = sizes("n p")
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
penalty, b = scalars("lambda b")


@derivation
def ridge(d: Derivation) -> list[Step]:
    """Ridge regression.

    A penalty on the size of the coefficients shrinks them towards zero. It also makes the solution
    unique, even with dependent columns or with more features than samples.
    """
    d.assume(penalty > 0, "Let the penalty be positive throughout.")

    with d.section("Where the gradient vanishes"):
        loss = norm(X * theta - y) ** 2 + penalty * norm(theta) ** 2
        L = d.define("L", loss, "The squared error, plus the penalty.", of=[theta])
        flat = d.set_to_zero(d.differentiate(L, theta, label="gradient"))
        primal = X.T * X + penalty * identity(p)
        equations = d.collect(
            flat,
            theta,
            "These are the normal equations, with the penalty added to the diagonal.",
            label="equations",
        )
        d.claim(
            Property(primal, "positive definite"),
            "The quadratic form of their matrix is a square plus a positive term.",
            label="definite",
        )
        d.claim(Property(primal, "invertible"), "So it has an inverse.", label="invertible")
        solution = d.solve(equations, theta, label="solution")

    with d.section("This is the minimum"):
        theta_hat = d.define(r"\hat{\theta}", solution.right, "Name the solution.")
        change = theta - theta_hat
        gap = d.claim(
            Eq(L - at(L, {theta: theta_hat}), norm(X * change) ** 2 + penalty * norm(change) ** 2),
            "Compare any coefficients with it. The cross terms cancel.",
        )
        minimum = d.claim(gap.right >= 0, "Neither term is negative.", label="minimum")

    with d.section("The dual form"):
        dual = X * X.T + penalty * identity(n)
        d.claim(Property(dual, "invertible"), "This matrix is definite for the same reason.")
        d.claim(Eq(primal * X.T, X.T * dual), "Multiply out both sides.", label="push-through")
        dual_form = d.claim(
            Eq(theta_hat, X.T * dual**-1 * y),
            "Move each bracket to the other side. This system has one equation for each sample, "
            "so it is the smaller one when features outnumber samples.",
            label="dual",
        )

    with d.section("An intercept that is not penalised"):
        x_bar = d.define(r"\bar{x}", 1 / n * X.T * ones(n), "The mean of each feature.")
        y_bar = d.define(r"\bar{y}", 1 / n * ones(n).T * y, "The mean of the outputs.")
        X_c = d.define(r"\tilde{X}", X - ones(n) * x_bar.T, "Centre the features.")
        y_c = d.define(r"\tilde{y}", y - y_bar * ones(n), "Centre the outputs.")
        shifted = norm(X * theta + b * ones(n) - y) ** 2 + penalty * norm(theta) ** 2
        J = d.define("J", shifted, "Add an intercept to every prediction.", of=[b, theta])
        centred_loss = norm(X_c * theta - y_c) ** 2 + penalty * norm(theta) ** 2
        centred = d.claim(
            Eq(J, centred_loss + n * (b - y_bar + x_bar.T * theta) ** 2),
            "Centred columns sum to zero, so the loss splits. The first two terms are ridge "
            "regression on the centred data, and only the last holds the intercept.",
            label="centred",
        )
        d.set_to_zero(d.differentiate(J, b, label="derivative-by-intercept"))
        d.claim(
            Eq(b, y_bar - x_bar.T * theta),
            "The fit passes through the means, and the last term is zero.",
            label="intercept",
        )

    return [solution, minimum, dual_form, centred]
