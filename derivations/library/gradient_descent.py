"""Proves where gradient descent on least squares stops, and which rates shrink its error."""

from derivations import (
    Derivation,
    Eq,
    Ne,
    Property,
    Step,
    at,
    derivation,
    identity,
    matrix,
    norm,
    scalars,
    sizes,
    vector,
)

m, p = sizes("m p")
X, y, v = matrix("X", m, p), vector("y", m), vector("v", p)
theta, theta_hat = vector("theta", p), vector(r"\hat{\theta}", p)
current, following = vector("theta_k", p), vector(r"\theta_{k+1}", p)
eta, eigenvalue, critical = scalars("eta lambda eta_c")


@derivation
def gradient_descent(d: Derivation) -> list[Step]:
    """Gradient descent for least squares.

    Instead of solving the normal equations, walk downhill in steps of a fixed rate. We find where
    the walk can stop, and at which rates it gets there.
    """
    with d.section("The gradient and the Hessian"):
        MSE = d.define("MSE", 1 / m * norm(X * theta - y) ** 2, "The loss.", of=[theta])
        gradient = d.differentiate(MSE, theta, label="gradient")
        hessian = d.differentiate(
            gradient.left,
            theta,
            "Differentiate once more. The gradient is linear.",
            label="hessian",
        )
        H = d.define("H", hessian.right, "Name it.")
        d.claim(
            Property(H, "positive semidefinite"),
            "It is symmetric, and its quadratic form is a square.",
            label="semidefinite",
        )

    with d.section("The update"):
        step = eta * at(gradient.right, {theta: current})
        rule = Eq(following, current - step)
        d.assume(rule, "Step against the gradient.", label="rule")
        update = d.claim(
            Eq(following, current - eta * (2 / m) * (X.T * X * current - X.T * y)),
            "The data enter only through two products, which are formed once.",
            label="update",
        )

    with d.section("A fixed point solves the normal equations"):
        d.assume(Ne(eta, 0), "Let the rate not be zero.")
        fixed = d.assume(Eq(current - step, current), "Suppose that a step changes nothing.")
        normal = d.collect(
            fixed, current, "Cancel, and divide by the rate.", label="fixed-point-solves"
        )

    with d.section("A solution is a fixed point"):
        d.assume(Eq(normal.left, normal.right), "Suppose that the normal equations hold.")
        d.claim(Eq(current - step, current), "The gradient is zero.", label="solution-is-fixed")

    with d.section("The error of each step"):
        d.assume(rule, "Take one step.")
        d.assume(Eq(X.T * X * theta_hat, X.T * y), "Take any solution of the normal equations.")
        contraction = identity(p) - eta * H
        recursion = d.claim(
            Eq(following - theta_hat, contraction * (current - theta_hat)),
            "Subtract it from both sides. Each step multiplies the error by the same matrix.",
            label="error-recursion",
        )

    with d.section("Along an eigenvector"):
        d.assume(Eq(H * v, eigenvalue * v), "Take an eigenvector of the Hessian.")
        factor = 1 - eta * eigenvalue
        scaled = d.claim(Eq(contraction * v, factor * v), "A step only scales it.", label="factor")

    with d.section("The critical rate"):
        d.assume(eigenvalue > 0, "Take a positive eigenvalue.")
        flips = d.assume(Eq(at(factor, {eta: critical}), -1), "At this rate a step only flips it.")
        bound = d.solve(flips, critical, label="critical-rate").right

    with d.section("A rate below the bound shrinks it"):
        d.assume(eigenvalue > 0, "Let the eigenvalue be positive.")
        d.assume(eta > 0, "Let the rate be positive.")
        d.assume(eta < bound, "Keep it below this bound.", label="rate-bound")
        shrinks = d.claim(abs(factor) < 1, "The factor lies between −1 and 1.", label="shrinks")

    with d.section("No other rate does"):
        d.assume(eigenvalue > 0, "Let the eigenvalue be positive.")
        d.assume(abs(factor) < 1, "Suppose that the step shrinks the eigenvector.")
        d.claim(eta > 0, "The factor is less than 1.", label="rate-is-positive")
        d.claim(eta < bound, "It is more than −1.", label="rate-is-bounded")

    with d.section("Convergence"):
        convergence = d.cite(
            "By the spectral theorem the symmetric matrix H has a basis of eigenvectors. By "
            "induction on k, the error along each is multiplied by the k-th power of its factor. "
            "So if H is positive definite, descent converges from every start exactly when the "
            "rate is positive and less than 2 over the largest eigenvalue.",
            label="convergence",
        )

    return [update, recursion, scaled, shrinks, convergence]
