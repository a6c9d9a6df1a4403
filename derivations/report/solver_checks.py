"""The solvers of `numeric`, against references that share no code with them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

import numeric
from derivations.report.comparing import ITERATIVE_TOLERANCE, Comparison, Pair, compare, peer
from derivations.report.samples import Floats, NoisyLine, Sample

Method = Callable[[Sample], Floats]
"""Each gives [intercept, *coef]."""


def parameters(fit: Any) -> Floats:
    return np.append(fit.intercept, fit.coef)


def descent_of(line: NoisyLine) -> numeric.Descent:
    return numeric.gradient_descent(
        line.X, line.y, learning_rate=line.rate, max_iter=line.steps, tol=0, start=line.start
    )


def _simple_regression(sample: Sample) -> Floats:
    return parameters(numeric.simple_regression(sample.x, sample.y))


def _least_squares(sample: Sample) -> Floats:
    return parameters(numeric.least_squares(sample.X, sample.y))


def _gradient_descent(sample: Sample) -> Floats:
    return parameters(numeric.gradient_descent(sample.X, sample.y))


def _literal_inverse(sample: Sample) -> Floats:
    X = sample.design
    return np.asarray(np.linalg.inv(X.T @ X) @ X.T @ sample.y)


def _lstsq(sample: Sample) -> Floats:
    return np.asarray(np.linalg.lstsq(sample.design, sample.y, rcond=None)[0])


def _scikit_learn(sample: Sample) -> Floats:
    model = peer("sklearn.linear_model").LinearRegression().fit(sample.X, sample.y)
    return np.append(model.intercept_, model.coef_)


def _textbook_path(line: NoisyLine) -> list[Floats]:
    X, path = line.design, [line.start]
    for _ in range(line.steps):
        path.append(path[-1] - line.rate * 2 / len(X) * X.T @ (X @ path[-1] - line.y))
    return path


_REFERENCES = {
    "inv(XᵀX)Xᵀy": _literal_inverse,
    "numpy.linalg.lstsq": _lstsq,
    "scikit-learn LinearRegression": _scikit_learn,
}


def solver_comparisons(lines: Sequence[NoisyLine], fresh: Sequence[Sample]) -> Iterator[Comparison]:
    samples = [*lines, *fresh]
    narrow = [sample for sample in samples if sample.X.shape[1] == 1]
    for name, solver, data in (
        ("simple_regression", _simple_regression, narrow),
        ("least_squares", _least_squares, samples),
    ):
        for reference, method in _REFERENCES.items():
            yield compare(name, reference, partial(_pairs, solver, method, data))
        converged = partial(_pairs, solver, _gradient_descent, data)
        yield compare(name, "gradient_descent, converged", converged, ITERATIVE_TOLERANCE)
    yield compare(
        "gradient_descent",
        "the textbook loop, at every step",
        lambda: ((descent_of(line).path, _textbook_path(line)) for line in lines),
    )


def _pairs(ours: Method, theirs: Method, samples: Sequence[Sample]) -> Iterator[Pair]:
    return ((ours(sample), theirs(sample)) for sample in samples)
