"""Proves the gradient, Hessian, convexity and Newton step of the logistic loss."""

from derivations import (
    Derivation,
    Eq,
    Property,
    Step,
    Sum,
    derivation,
    derivative,
    diag,
    exp,
    index,
    log,
    matrix,
    sizes,
    stack,
    vector,
)

n, p = sizes("n p")
i = index("i", n)
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
step, v = vector("delta", p), vector("v", p)


@derivation
def logistic_regression(d: Derivation) -> list[Step]:
    """Logistic regression.

    Each output is 0 or 1, and a linear function of the features gives the log-odds of a 1. The
    most likely coefficients have no closed form, but the loss is convex, and each step of
    Newton's method is a weighted least-squares problem.
    """
    with d.section("The loss"):
        sample = d.define("x^{(#1)}", X[i, :].T, "The features of a sample, as a column.", of=[i])
        z = theta.T * sample
        chance = d.define(r"\mu_{#1}", 1 / (1 + exp(-z)), "The probability of a 1.", of=[i])
        surprise = -Sum(i, y[i] * log(chance) + (1 - y[i]) * log(1 - chance))
        form = d.claim(
            Eq(surprise, Sum(i, log(1 + exp(z)) - y[i] * z)),
            "Put the probabilities into the negative log-likelihood, and combine the logarithms.",
            label="loss",
        )
        L = d.define("L", form.right, "This is the loss.", of=[theta])

    with d.section("The gradient"):
        mu = d.define(r"\mu", stack(i, chance), "All the probabilities, as a column.")
        computed = d.differentiate(L, theta)
        summed = d.rewrite(computed, Sum(i, (chance - y[i]) * sample), "Name the probability.")
        gradient = d.rewrite(
            summed,
            X.T * (mu - y),
            "Collect the samples.",
            label="gradient",
        )

    with d.section("The Hessian"):
        W = d.define("W", diag(stack(i, chance * (1 - chance))), "The variances of the outputs.")
        d.claim(
            Eq(derivative(chance, theta), chance * (1 - chance) * sample),
            "The slope of the logistic function is the variance of the output.",
            label="slope",
        )
        outer = d.claim(
            Eq(derivative(gradient.left, theta), Sum(i, chance * (1 - chance) * sample * sample.T)),
            "Differentiate the gradient once more.",
        )
        hessian = d.rewrite(outer, X.T * W * X, "Write the sum as a product.", label="hessian")

    with d.section("The loss is convex"):
        d.claim(chance * (1 - chance) > 0, "A probability lies between 0 and 1.", label="weights")
        quadratic = d.claim(
            Eq(v.T * X.T * W * X * v, Sum(i, chance * (1 - chance) * (v.T * sample) ** 2)),
            "Take any direction.",
        )
        d.claim(quadratic.right >= 0, "No term is negative.", label="curvature")
        convex = d.claim(
            Property(X.T * W * X, "positive semidefinite"),
            "So every stationary point is a minimum.",
            label="semidefinite",
        )

    with d.section("The Newton step"):
        change = gradient.right.T * step + step.T * X.T * W * X * step / 2
        Q = d.define("Q", change, "The change of the loss in a step, to second order.", of=[step])
        flat = d.set_to_zero(d.differentiate(Q, step, label="model-gradient"))
        d.assume(Property(X.T * W * X, "invertible"), "Suppose that the columns are independent.")
        newton = d.solve(flat, step, label="newton-step")

    return [gradient, hessian, convex, newton]
