"""Least-squares solvers that evaluate proved formulas, to 12 digits or exactly."""

from ._descent import gradient_descent
from ._moments import Moments
from ._results import Descent, Fit
from ._solvers import least_squares, polynomial_regression, simple_regression

__all__ = [
    "Descent",
    "Fit",
    "Moments",
    "gradient_descent",
    "least_squares",
    "polynomial_regression",
    "simple_regression",
]
