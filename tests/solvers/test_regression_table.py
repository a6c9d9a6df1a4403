"""The statistics of a fit against statsmodels, and several columns of y against each alone."""

import pickle

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from numeric import _moments, least_squares, polynomial_regression

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 3)) + np.array([0, 5, -2])
Y = X @ rng.normal(size=(3, 3)) + rng.normal(size=(40, 3)) * [3, 1e-9, 0]
y, w = Y[:, 0], rng.uniform(0.5, 2, 40)


def assert_same_table(fit, reference):
    assert_allclose(fit.covariance, reference.cov_params(), rtol=1e-8)
    assert_allclose(fit.t_values, reference.tvalues, rtol=1e-8)
    assert_allclose(fit.p_values, reference.pvalues, rtol=1e-7)
    assert_allclose(fit.confidence_intervals(), reference.conf_int(), rtol=1e-8)
    assert_allclose(fit.confidence_intervals(0.5), reference.conf_int(0.5), rtol=1e-8)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("width", [1, 3])
def test_the_table_is_that_of_statsmodels(width, fit_intercept, exact):
    fit = least_squares(X[:, :width], y, weights=w, fit_intercept=fit_intercept, exact=exact)
    design = sm.add_constant(X[:, :width]) if fit_intercept else X[:, :width]
    assert_same_table(fit, sm.WLS(y, design, w).fit())


def test_a_polynomial_has_the_table_too():
    reference = sm.OLS(y, np.vander(X[:, 0], 3, increasing=True)).fit()
    assert_same_table(polynomial_regression(X[:, 0], y, 2), reference)


def test_what_has_no_value_is_nan_or_refused():
    for fit in (least_squares(X, y, ridge=1), least_squares(X[:4], y[:4])):
        for values in (fit.covariance, fit.p_values, fit.confidence_intervals()):
            assert np.isnan(values).all()
    huge = least_squares(X, y * 1e200)
    assert_allclose(huge.p_values, least_squares(X, y).p_values)
    with pytest.raises(ValueError, match="range of float64"):
        _ = huge.covariance
    with pytest.raises(ValueError, match="between 0 and 1"):
        huge.confidence_intervals(95)


@pytest.mark.parametrize(
    "options", [{}, {"exact": True}, {"weights": w, "fit_intercept": False}, {"ridge": 2.0}]
)
def test_each_column_of_y_gets_its_own_fit(options):
    fits = pickle.loads(pickle.dumps(least_squares(X, Y, **options)))
    for k, column in enumerate(Y.T):
        alone = least_squares(X, column, **options)
        for name in ("coef", "residual_sd", "coef_stderr", "covariance"):
            assert_allclose(getattr(fits, name)[..., k], getattr(alone, name), rtol=1e-9)
        assert_allclose(fits.confidence_intervals()[1:, :, k], alone.confidence_intervals()[1:])
        assert_allclose(fits.predict(X)[:, k], fits[k].predict(X))


def test_the_columns_share_one_pass(monkeypatch):
    passes, original = [], _moments.comoments_of
    monkeypatch.setattr(_moments, "comoments_of", lambda t: passes.append(t) or original(t))
    monkeypatch.setattr("numeric._responses._of_one", None)
    assert least_squares(X, rng.normal(size=(40, 5))).method == "fast"
    assert len(passes) == 1


def test_frames_and_chunks_have_several_columns_too():
    frame = pd.DataFrame(np.hstack([X, Y]), columns=list("abcuvw")).astype({"a": "float32"})
    expected = least_squares(frame[list("abc")], frame[list("uvw")])
    assert expected["v"].names == ("a", "b", "c")
    assert "'w': Least squares" in str(expected)
    lazy = dd.from_pandas(frame, 3)
    assert_allclose(least_squares(lazy[list("abc")], lazy[list("uvw")]).coef, expected.coef)
    fits = least_squares(da.from_array(X, 15), da.from_array(Y, (9, 1)))
    assert_allclose(fits.predict(da.from_array(X, 15)).compute(), least_squares(X, Y).predict(X))
    with pytest.raises(ValueError, match="'u' contains NaN, in row 2"):
        least_squares(X, frame[list("uv")].mask(lambda f: f == f.iloc[2, 0]))
