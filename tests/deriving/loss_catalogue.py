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
a, b, c, e, lam, mu, sigma, tau, alpha, delta, m = scalars(
    "a b c e lambda mu sigma tau alpha delta m"
)
x, y, z, u, w = (vector(name, n) for name in "xyzuw")
theta, prior, g = vector("theta", p), vector("theta_0", p), vector("g", p)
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
    nature: str = "minimum"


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
    "weighted-mean": Case(Sum(i, w[i] * (x[i] - a) ** 2), [a], [w[i] > 0]),
    "known-variances": Case(Sum(i, (line / u[i]) ** 2), [a, b]),
    "mean-square": Case(Sum(i, line**2) / (2 * n), [a, b]),
    "three-predictors": Case(Sum(i, (line - c * z[i] - e * u[i]) ** 2), [a, b, c, e]),
    "no-intercept": Case(Sum(i, (y[i] - b * x[i] - c * z[i]) ** 2), [b, c]),
    "scalar-ridge": Case(Sum(i, line**2) + lam * b**2, [a, b], [lam > 0]),
    "log-predictor": Case(Sum(i, (y[i] - a - b * log(x[i])) ** 2), [a, b]),
    "rows": Case(Sum(i, w[i] * (y[i] - score) ** 2), [theta], [w[i] > 0]),
    "entries": Case(Sum(i, (y[i] - Sum(j, X[i, j] * theta[j])) ** 2), [theta]),
    "matrix-intercept": Case(norm(y - a * ones(n) - X * theta) ** 2, [a, theta]),
    "rows-intercept": Case(
        Sum(i, (y[i] - a - score) ** 2) + lam * norm(theta) ** 2, [a, theta], [lam > 0]
    ),
    "generalized": Case((y - X * theta).T * W**-1 * (y - X * theta), [theta], [definite(W)]),
    "distance": Case(norm(y - X * theta), [theta]),
    "gaussian-product": Case(Product(i, normal), [mu, sigma], nature="maximum"),
    "gaussian-regression": Case(
        n / 2 * log(2 * pi * sigma**2) + squares / (2 * sigma**2), [theta, sigma**2]
    ),
    "gaussian-line": Case(Sum(i, log(sigma) + line**2 / (2 * sigma**2)), [a, b, sigma]),
    "bernoulli": Case(-Sum(i, x[i] * log(a) + (1 - x[i]) * log(1 - a)), [a]),
    "bernoulli-product": Case(Product(i, a ** x[i] * (1 - a) ** (1 - x[i])), [a], nature="maximum"),
    "geometric": Case(-n * log(a) - Sum(i, x[i] - 1) * log(1 - a), [a]),
    "gamma-rate": Case(Sum(i, b * x[i] - alpha * log(b)), [b], [alpha > 0]),
    "exponential-scale": Case(Sum(i, log(b) + x[i] / b), [b]),
    "exponential-product": Case(Product(i, lam * exp(-lam * x[i])), [lam], nature="maximum"),
    "rayleigh": Case(-Sum(i, log(x[i] / sigma**2) - x[i] ** 2 / (2 * sigma**2)), [sigma]),
    "pareto": Case(-Sum(i, log(alpha) + alpha * log(m) - (alpha + 1) * log(x[i])), [alpha]),
    "log-normal": Case(
        Sum(i, log(x[i] * sigma) + (log(x[i]) - mu) ** 2 / (2 * sigma**2)), [mu, sigma]
    ),
    "log-rate": Case(Sum(i, w[i] * exp(a) - y[i] * a), [a], [w[i] > 0]),
    "normal-mean": Case(Sum(i, deviation.T * S**-1 * deviation), [theta], [definite(S)]),
    "centroid": Case(Sum(i, norm(deviation) ** 2), [theta]),
    "scalar-prior": Case(
        Sum(i, (x[i] - mu) ** 2) / (2 * sigma**2) + (mu - m) ** 2 / (2 * tau**2), [mu]
    ),
    "prior-mean": Case(
        squares / sigma**2 + (theta - prior).T * S**-1 * (theta - prior), [theta], [definite(S)]
    ),
    "portfolio": Case(theta.T * S * theta, [theta], [definite(S)], [Eq(ones(p).T * theta, 1)]),
    "two-constraints": Case(
        theta.T * S * theta / 2,
        [theta],
        [definite(S)],
        [Eq(ones(p).T * theta, 1), Eq(g.T * theta, m)],
    ),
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
    "entropy": Case(Sum(i, w[i] * log(w[i])), [w], subject_to=[Eq(Sum(i, w[i]), 1)]),
    "pseudo-huber": iterative(Sum(i, delta**2 * (sqrt(1 + (line / delta) ** 2) - 1)), [a, b]),
    "log-cosh": iterative(Sum(i, log((exp(y[i] - score) + exp(score - y[i])) / 2)), [theta]),
    "exponential-loss": iterative(Sum(i, exp(-y[i] * score)), [theta]),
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
    "softmax": iterative(
        Sum(i, log(Sum(k, exp(X[i, :] * B[:, k]))) - Sum(k, Y[i, k] * X[i, :] * B[:, k])), [B]
    ),
    "growth": iterative(Sum(i, (y[i] - a * exp(b * x[i])) ** 2), [a, b], nature="not settled"),
    "saturation": iterative(
        Sum(i, (y[i] - a * x[i] / (b + x[i])) ** 2), [a, b], nature="not settled"
    ),
    "cauchy": iterative(Sum(i, log(1 + (x[i] - mu) ** 2)), [mu], nature="not settled"),
    "fourth-power": iterative(Sum(i, line**4), [a, b]),
    "rosenbrock": Case((1 - a) ** 2 + 100 * (b - a**2) ** 2, [a, b]),
}

CASES = USUAL | OTHERS


@cache
def derived(name):
    case = CASES[name]
    return derive(case.loss, case.wrt, case.context, case.subject_to)
