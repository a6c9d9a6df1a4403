"""`Moments` and Dask arrays give what `least_squares` gives on the whole."""

import pickle

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose
from support.regression import generated, keeps_promise, parameters

from numeric import (
    Moments,
    gradient_descent,
    least_squares,
    polynomial_regression,
    simple_regression,
)

CHUNKS = [slice(0, 1), slice(1, 1), slice(1, 130), slice(130, 300)]


@pytest.mark.parametrize("options", [{}, {"ridge": 2.0}, {"fit_intercept": False}])
@pytest.mark.parametrize("exact", [False, True])
def test_chunks_in_any_order(exact, options):
    X, y = generated(0, 300, 3)
    weights = np.arange(300) % 3
    parts = [Moments(exact=exact).update(X[c], y[c], weights=weights[c]) for c in CHUNKS]
    whole = least_squares(X, y, weights=weights, exact=True, **options)
    for order in (parts, parts[::-1]):
        total = Moments(exact=exact)
        for part in order:
            total.merge(pickle.loads(pickle.dumps(part)))
        fit = total.solve(**options)
        assert_allclose(parameters(fit), parameters(whole), rtol=0 if exact else 1e-12)
        assert_allclose(fit.residual_sd, whole.residual_sd, rtol=1e-10)
        assert total.n_observations == 200


def test_floating_point_moments_refuse_what_they_cannot_vouch_for():
    X, y = generated(1, 300, 3)
    X = X[:, :1] + 1e-6 * X
    with pytest.raises(ValueError, match=r"Moments\(exact=True\)"):
        Moments(exact=False).update(X, y).solve()
    assert Moments().update(X, y).solve().method == "exact"


def test_a_refused_chunk_changes_nothing():
    X, y = generated(2, 30, 2)
    moments = Moments().update(pd.DataFrame(X, columns=["a", "b"]), y)
    for chunk, cause in [
        (X[:, :1], "1 columns, not 2"),
        (X * np.nan, "NaN"),
        (pd.DataFrame(X, columns=["b", "a"]), "have the columns"),
    ]:
        with pytest.raises(ValueError, match=cause):
            moments.update(chunk, y)
    with pytest.raises(ValueError, match="cannot be merged"):
        moments.merge(Moments(exact=False))
    assert list(moments.solve().coef) == list(least_squares(X, y, exact=True).coef)


def test_moments_of_no_rows_are_refused():
    with pytest.raises(ValueError, match="too few rows"):
        Moments().solve()


@pytest.fixture
def parted():
    frames = pytest.importorskip("dask.dataframe", exc_type=ImportError)
    return lambda data, parts: frames.from_pandas(data, parts, sort=False) if parts else data


@pytest.mark.parametrize(("x_parts", "y_parts"), [(3, 3), (3, 5), (5, 2), (3, 0), (0, 3)])
def test_a_dask_frame_keeps_its_types_and_its_index(parted, x_parts, y_parts):
    k = np.arange(17)
    X = pd.DataFrame({"t": 1_700_000_000_000_000_001 + 1024 * k + k % 2, "u": k % 3 / 2})
    y = (X.t - X.t[0]) / 4 + 2 * X.u
    fit = least_squares(parted(X, x_parts), parted(y, y_parts), weights=1 + k)
    assert (fit.names, fit.coef.tolist()) == (("t", "u"), [0.25, 2])
    with pytest.raises(ValueError, match="different indexes"):
        least_squares(parted(X, x_parts), parted(y[::-1], y_parts))
    twins = pd.DataFrame({"a": (k / 7).astype("f4"), "b": k / 7})
    with pytest.raises(ValueError, match="up to rounding"):
        least_squares(parted(twins, x_parts), parted(y, y_parts))


# From here on, Dask sends everything to the cluster, which is slower.
@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as connection:
        yield connection


@pytest.mark.parametrize(
    ("shaped", "method"),
    [
        (lambda X: X, "fast"),
        (lambda X: X[:, :1] + X / 30 + 1e6, "refined"),
        (lambda X: X[:, :1] + 1e-7 * X, "exact"),
    ],
)
def test_a_cluster_keeps_the_promise(shaped, method, client):
    X, y = generated(3, 3000, 3)
    X = shaped(X)
    blocks, target = da.from_array(X, chunks=(700, 2)), da.from_array(y, chunks=1100)
    truth = parameters(least_squares(X, y, exact=True))
    fit = least_squares(blocks, target)
    assert fit.method == method
    assert keeps_promise(fit, X, y, truth)
    assert list(parameters(least_squares(blocks, target, exact=True))) == list(truth)
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0


def test_every_solver_takes_dask_arrays(client):
    X, y = generated(4, 400, 1)
    blocks, weights = da.from_array(X, chunks=150), np.arange(400) // 200
    for solve in (
        lambda x: simple_regression(x, y, weights=weights),
        lambda x: gradient_descent(x, y),
        lambda x: Moments().update(x, y).solve(),
        lambda x: polynomial_regression(x, y, 2),
    ):
        fit, local = solve(blocks), solve(X)
        assert_allclose(parameters(fit), parameters(local), rtol=1e-12)
        assert_allclose(fit.predict(blocks).compute(), local.predict(X), atol=1e-11)


def test_chunks_of_unknown_length(client):
    X, y = generated(5, 400, 2)
    kept = da.from_array(y > 4, chunks=100)
    fit = least_squares(da.from_array(X, chunks=100)[kept], da.from_array(y, chunks=100)[kept])
    assert_allclose(parameters(fit), parameters(least_squares(X[y > 4], y[y > 4])), rtol=1e-12)


def test_a_bad_value_is_located_across_chunks(client):
    X, y = generated(6, 400, 2)
    X[333, 1] = np.nan
    with pytest.raises(ValueError, match="'x1' contains NaN, in row 333"):
        least_squares(da.from_array(X, chunks=100), y)


def test_a_dask_frame_may_have_empty_partitions(parted, client):
    data = pd.DataFrame({"x": np.arange(20.0), "y": np.arange(20.0) ** 2})
    left, right, kept = (
        frame[(frame.x > 5) & (frame.x < 14)] for frame in (parted(data, 5), parted(data, 7), data)
    )
    assert least_squares(left.x, right.y, exact=True).coef == [19]
    assert least_squares(left.x, kept.y.to_numpy(), exact=True).coef == [19]
