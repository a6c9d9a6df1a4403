"""Gradient descent over XᵀX and Xᵀy against the plain loop over X."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.regression import generated, loop_over_the_data, parameters, with_ones

from numeric import gradient_descent, least_squares


def bound_of(design):
    return 2 / np.linalg.eigvalsh(2 / len(design) * design.T @ design)[-1]


def test_the_example_notebooks_run_that_stops_short():
    rng = np.random.RandomState(42)
    x = 2 * rng.rand(100, 1)
    y = 4 + 3 * x + rng.randn(100, 1)
    run = gradient_descent(x, y, learning_rate=0.01, max_iter=1000, tol=0, start=rng.randn(2, 1))
    assert_allclose(parameters(run), [4.158093763822134, 2.8204434017416244], rtol=1e-12)
    assert (run.converged, run.n_iter, type(run.intercept)) == (False, 1000, float)
    assert "not converged" in str(run)


def test_the_example_notebooks_run_that_arrives():
    rng = np.random.RandomState(11)
    x = 3 * rng.rand(100, 1)
    y = 5 + 4 * x + rng.randn(100, 1)
    run = gradient_descent(x, y, learning_rate=0.1, max_iter=1000, tol=0, start=rng.randn(2, 1))
    assert_allclose(parameters(run), [4.955991561433354, 4.062000075742506], rtol=1e-12)
    assert (run.converged, run.n_iter) == (True, 1000)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(("p", "offset"), [(1, 0), (4, 1), (20, 0)])
def test_every_iterate_is_that_of_the_loop_over_the_data(p, offset, fit_intercept):
    X, y = generated(p, 300, p, offset)
    design, first = (with_ones(X), 0) if fit_intercept else (X, 1)
    start = np.arange(p + 1.0) + fit_intercept
    run = gradient_descent(
        X, y, fit_intercept=fit_intercept, learning_rate=0.02, max_iter=600, tol=0, start=start
    )
    expected = loop_over_the_data(design, y, start[first:], 0.02, 600)
    assert_allclose(run.path[:, first:], expected, rtol=1e-11)
    assert_allclose(run.predict(X), design @ expected[-1], atol=1e-11)
    assert not run.path[:, :first].any()


@pytest.mark.parametrize("tol", [1e-3, 1e-9, 1e-12])
def test_it_stops_at_the_first_step_within_the_tolerance(tol):
    X, y = generated(0, 200, 3, offset=1)
    goal = parameters(least_squares(X, y))
    run = gradient_descent(X, y, tol=tol)
    before, last = abs(run.path[-2:] / goal - 1).max(axis=1)
    assert run.converged
    assert last <= tol * 1.001 < before * 1.002
    assert_allclose([run.rate_bound, 2 * run.learning_rate], bound_of(with_ones(X)))


def test_small_steps_are_not_taken_for_convergence():
    X, y = generated(1, 100, 1, offset=1e4)
    assert not gradient_descent(X, y, max_iter=500).converged


def test_with_no_steps_the_path_is_the_start():
    X, y = generated(2, 20, 1)
    run = gradient_descent(X, y, max_iter=0, start=[1, 2])
    assert (run.path.tolist(), run.converged) == ([[1, 2]], False)


@pytest.mark.parametrize("share", [0, -1, 1, 1.5, np.inf, np.nan])
def test_a_rate_outside_the_bound_is_refused_with_the_bound(share):
    X, y = generated(3, 100, 2)
    bound = bound_of(with_ones(X))
    with pytest.raises(ValueError, match=f"bound 2/λmax = {str(bound)[:9]}"):
        gradient_descent(X, y, learning_rate=share * bound)


def test_a_rate_just_inside_the_bound_converges():
    X, y = generated(3, 100, 2)
    assert gradient_descent(X, y, learning_rate=0.99 * bound_of(with_ones(X))).converged


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": [1, 2]}, r"\[intercept, \*coef\], of length 3"),
        ({"start": [1, np.nan, 2]}, "start contains NaN"),
        ({"start": [1, 1, 2], "fit_intercept": False}, "intercept that is not 0"),
        ({"max_iter": -1}, "max_iter"),
        ({"max_iter": 2.5}, "max_iter"),
        ({"tol": -1}, "tol"),
        ({"learning_rate": "0.1"}, "learning_rate must be a number"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        gradient_descent(*generated(4, 20, 2), **options)


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_data_whose_squares_float64_cannot_hold_is_refused(scale):
    X, y = generated(5, 20, 2)
    with pytest.raises(ValueError, match="rescale"):
        gradient_descent(X * scale, y)
