"""References for the solvers that share no code with `numeric`, and data to try them on."""

from fractions import Fraction

import numpy as np


def generated(seed, n, p, offset=0.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(offset, size=(n, p))
    return X, 4 + X @ rng.uniform(1, 3, p) + rng.normal(size=n)


def parameters(fit):
    return np.append(fit.intercept, fit.coef)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values).astype(object))


def exact_solution(X, y, *, fit_intercept=True, weights=None, ridge=0.0):
    """[intercept, *coef] by Gauss-Jordan in Python's fractions; ZeroDivisionError if singular."""
    X = np.reshape(X, (len(y), -1))
    rows = np.column_stack([fractions([1] * len(y)), fractions(X), fractions(y)])
    weighted = rows if weights is None else rows * fractions(weights)[:, None]
    system = weighted[:, :-1].T @ rows
    for k in range(1, len(system)):
        system[k, k] += Fraction(ridge)
    first = int(not fit_intercept)
    system = system[first:, first:]
    for k in range(len(system)):
        pivot = system[k] / system[k, k]
        system = system - np.outer(system[:, k], pivot)
        system[k] = pivot
    return [Fraction(0)] * first + list(system[:, -1])


def rounded_solution(X, y, **options):
    return [float(value) for value in exact_solution(X, y, **options)]


def keeps_promise(fit, X, y, truth, weights=None):
    """Whether each error is within 1e-12·max(|βⱼ|, 1e-3·‖y‖/‖xⱼ‖), judged in fractions."""
    columns = np.column_stack([with_ones(X), y])
    if weights is not None:
        columns = columns * np.sqrt(weights)[:, None]
    *norms, reach = map(_norm, columns.T)
    return all(
        abs(Fraction(found) - Fraction(true)) * 10**12 * norm
        <= max(abs(Fraction(true)) * norm, reach / 1000)
        for found, true, norm in zip(parameters(fit), truth, norms, strict=True)
    )


def _norm(column):
    largest = abs(column).max() or 1.0
    return Fraction(largest) * Fraction(np.linalg.norm(column / largest))


def loop_over_the_data(design, y, start, rate, steps):
    path = [np.array(start, dtype=float)]
    for _ in range(steps):
        gradient = 2 / len(y) * design.T.dot(design.dot(path[-1]) - y)
        path.append(path[-1] - rate * gradient)
    return np.array(path)
