"""Losses, each with what `derive` should make of it."""

from dataclasses import dataclass
from functools import cache

from derivations import derive
from derivations.authoring.constructors import (
    Eq,
    Product,
    Property,
    Sum,
    det,
    exp,
    index,
    log,
    matrix,
    norm,
    ones,
    pi,
    scalars,
    sizes,
    sqrt,
    trace,
    vector,
)

n, p, q = sizes("n p q")
i, j, k = index("i", n), index("j", p), index("k", q)
a, b, c, e, lam, mu, sigma, tau, alpha, m = scalars("a b c e lambda mu sigma tau alpha m")
x, y, z, u, w = (vector(name, n) for name in "xyzuw")
theta, g = vector("theta", p), vector("g", p)
d = vector("d", q)
X, W, Y = matrix("X", n, p), matrix("W", n, n), matrix("Y", n, q)
B, C, D = matrix("B", p, q), matrix("C", q, p), matrix("D", q, p)
A, S = matrix("A", p, p), matrix("S", p, p)

score = X[i, :] * theta
squares = norm(y - X * theta) ** 2
line = y[i] - a - b * x[i]
deviation = X[i, :].T - theta


@dataclass(frozen=True)
class Case:
    loss: object
    wrt: list
    context: tuple = ()
    subject_to: tuple = ()
    closed: bool = True
    nature: str | None = "minimum"
    """None where any answer but a maximum will do."""


def iterative(*given, **more):
    return Case(*given, closed=False, **more)


def definite(square):
    return Property(square, "positive definite")


USUAL = {
    "mean": Case(Sum(i, (x[i] - a) ** 2), [a]),
    "line": Case(Sum(i, line**2), [a, b]),
    "weighted-line": Case(Sum(i, w[i] * line**2), [a, b], [w[i] > 0]),
    "origin": Case(Sum(i, (y[i] - b * x[i]) ** 2), [b]),
    "parabola": Case(Sum(i, (line - c * x[i] ** 2) ** 2), [a, b, c]),
    "two-predictors": Case(Sum(i, (line - c * z[i]) ** 2), [a, b, c]),
    "least-squares": Case(squares, [theta]),
    "weighted-matrix": Case((y - X * theta).T * W * (y - X * theta), [theta], [definite(W)]),
    "ridge": Case(squares + lam * norm(theta) ** 2, [theta], [lam > 0]),
    "penalty": Case(squares + norm(D * theta) ** 2, [theta]),
    "outputs": Case(norm(Y - X * B) ** 2, [B]),
    "constraint": Case(squares, [theta], subject_to=[Eq(C * theta, d)]),
    "gaussian": Case(
        n / 2 * log(2 * pi * sigma**2) + Sum(i, (x[i] - mu) ** 2) / (2 * sigma**2), [mu, sigma**2]
    ),
    "poisson": Case(Sum(i, lam - x[i] * log(lam)), [lam]),
    "exponential": Case(Sum(i, lam * x[i] - log(lam)), [lam]),
    "logistic": iterative(Sum(i, log(1 + exp(score)) - y[i] * score), [theta]),
    "poisson-regression": iterative(Sum(i, exp(score) - y[i] * score), [theta]),
}

sigmoid = 1 / (1 + exp(-score))
normal = exp(-((x[i] - mu) ** 2) / (2 * sigma**2)) / sqrt(2 * pi * sigma**2)

OTHERS = {
    "any-weights": Case(Sum(i, w[i] * line**2), [a, b], nature="not settled"),
    "known-variances": Case(Sum(i, (line / u[i]) ** 2), [a, b]),
    "three-predictors": Case(Sum(i, (line - c * z[i] - e * u[i]) ** 2), [a, b, c, e]),
    "no-intercept": Case(Sum(i, (y[i] - b * x[i] - c * z[i]) ** 2), [b, c]),
    "scalar-ridge": Case(Sum(i, line**2) + lam * b**2, [a, b], [lam > 0]),
    "rows": Case(Sum(i, w[i] * (y[i] - score) ** 2), [theta], [w[i] > 0]),
    "entries": Case(Sum(i, (y[i] - Sum(j, X[i, j] * theta[j])) ** 2), [theta]),
    "matrix-intercept": Case(norm(y - a * ones(n) - X * theta) ** 2, [a, theta]),
    "distance": Case(norm(y - X * theta), [theta]),
    "gaussian-product": Case(Product(i, normal), [mu, sigma], nature="maximum"),
    "gaussian-regression": Case(
        n / 2 * log(2 * pi * sigma**2) + squares / (2 * sigma**2), [theta, sigma**2]
    ),
    "bernoulli-product": Case(Product(i, a ** x[i] * (1 - a) ** (1 - x[i])), [a], nature="maximum"),
    "exponential-scale": Case(Sum(i, log(b) + x[i] / b), [b]),
    "exponential-product": Case(Product(i, lam * exp(-lam * x[i])), [lam], nature="maximum"),
    "pareto": Case(-Sum(i, log(alpha) + alpha * log(m) - (alpha + 1) * log(x[i])), [alpha]),
    "log-rate": Case(Sum(i, w[i] * exp(a) - y[i] * a), [a], [w[i] > 0]),
    "normal-mean": Case(Sum(i, deviation.T * S**-1 * deviation), [theta], [definite(S)]),
    "scalar-prior": Case(
        Sum(i, (x[i] - mu) ** 2) / (2 * sigma**2) + (mu - m) ** 2 / (2 * tau**2), [mu]
    ),
    "portfolio": Case(theta.T * S * theta, [theta], [definite(S)], [Eq(ones(p).T * theta, 1)]),
    "minimum-norm": Case(norm(theta) ** 2, [theta], subject_to=[Eq(C * theta, d)]),
    "summing-to-one": Case(Sum(i, (w[i] - x[i]) ** 2), [w], subject_to=[Eq(Sum(i, w[i]), 1)]),
    "through-a-point": Case(Sum(i, line**2), [a, b], subject_to=[Eq(a + b * c, m)]),
    "not-symmetric": Case(theta.T * A * theta - g.T * theta, [theta], nature="not settled"),
    "concave": Case(
        g.T * theta - theta.T * S * theta / 2, [theta], [definite(S)], nature="maximum"
    ),
    "polynomial": Case(a**2 + a * b + b**2 - 3 * a, [a, b]),
    "traces": Case(trace((Y - X * B).T * (Y - X * B)) + lam * trace(B.T * B), [B], [lam > 0]),
    "precision": Case(trace(S * A) - log(det(A)), [A], [definite(S)], nature="not settled"),
    "margins": iterative(
        Sum(i, log(1 + exp(-y[i] * score))) + lam * norm(theta) ** 2, [theta], [lam > 0]
    ),
    "cross-entropy": iterative(
        -Sum(i, y[i] * log(sigmoid) + (1 - y[i]) * log(1 - sigmoid)), [theta]
    ),
    "scalar-logistic": iterative(
        Sum(i, log(1 + exp(a + b * x[i])) - y[i] * (a + b * x[i])), [a, b]
    ),
    "log-sum-exp": iterative(log(Sum(i, exp(score))) - g.T * theta, [theta]),
    "growth": iterative(Sum(i, (y[i] - a * exp(b * x[i])) ** 2), [a, b], nature="not settled"),
    "cauchy": iterative(Sum(i, log(1 + (x[i] - mu) ** 2)), [mu], nature="not settled"),
    "fourth-power": iterative(Sum(i, line**4), [a, b]),
    "shifted-predictor": Case(Sum(i, (y[i] - a - b * (x[i] - m)) ** 2), [a, b]),
    "matrix-entries": Case(Sum(i, Sum(k, (Y[i, k] - Sum(j, X[i, j] * B[j, k])) ** 2)), [B]),
    "exposure": Case(Sum(i, lam * w[i] - y[i] * log(lam * w[i])), [lam], [w[i] > 0]),
    "covariance": Case(log(det(S)) + trace(S**-1 * A), [S], [definite(A)], nature="not settled"),
    "multinomial": Case(-Sum(i, x[i] * log(w[i])), [w], [x[i] > 0], [Eq(Sum(i, w[i]), 1)]),
    "pinned-entry": Case(squares, [theta], subject_to=[Eq(theta[1], 0)]),
    "each-in-the-other": iterative(log(exp(a) + exp(b)) + a**2 + b**2, [a, b]),
    "softmax": iterative(
        Sum(i, log(Sum(k, exp(X[i, :] * B[:, k]))) - Sum(k, Y[i, k] * X[i, :] * B[:, k]))
        + norm(B) ** 2,
        [B],
        nature=None,
    ),
    "rosenbrock": Case((1 - a) ** 2 + 100 * (b - a**2) ** 2, [a, b]),
}

CASES = USUAL | OTHERS


@cache
def derived(name):
    case = CASES[name]
    return derive(case.loss, case.wrt, case.context, case.subject_to)
