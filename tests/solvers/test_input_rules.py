"""`numeric` and the derived solvers take, pair and refuse the same inputs."""

from functools import cache

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

from derivations import load
from numeric import Moments, least_squares


@cache
def derived():
    return load("weighted-least-squares").lambdify()


def from_source(X, y, w):
    module = {}
    exec(derived().source, module)
    return module["solve"](X=X, y=y, w=w)["theta"]


SOLVERS = {
    "numeric": lambda X, y, w: least_squares(X, y, weights=w, fit_intercept=False).coef,
    "derived": from_source,
}
x = np.random.default_rng(0).normal(size=60)
DATA = pd.DataFrame({"id": range(60), "x": x, "y": 2 * x, "w": 1 + x**2})
KEPT = DATA.query("id not in (2, 7)")
three, labels = [1, 2, 3], pd.Categorical([1, 2, 3])
masked = np.ma.masked_equal([[1], [999], [3.0]], 999)


def merged():
    left, right = (dd.from_pandas(DATA[["id", *names]], npartitions=2) for names in ("x", "yw"))
    return left.merge(right, on="id")


def columns(frame):
    return frame[["x"]], frame["y"], frame["w"]


def arrow(frame):
    return pa.Table.from_pandas(frame)


TAKEN = {
    "merged": lambda: columns(merged()),
    "shuffled": lambda: columns(merged().shuffle("id")),
    "sorted": lambda: columns(merged().sort_values("x")),
    "filtered": lambda: columns((f := merged())[f.x > 0]),
    "computed columns": lambda: (3 * (f := merged()).x, f.y + 4 * f.x, f.w.abs()),
    "one array of a merge": lambda: (
        (a := merged()[["x", "y", "w"]].to_dask_array())[:, :1],
        a[:, 1],
        a[:, 2],
    ),
    "indexed apart": lambda: (
        merged().set_index("id").x,
        dd.from_pandas(DATA.y, npartitions=2),
        DATA.w,
    ),
    "unequal chunks": lambda: (da.from_array(x, 7), da.from_array(2 * x, 25), [*DATA.w]),
    "stored index": lambda: (arrow(KEPT[["x"]]), arrow(KEPT[["y"]]), KEPT.w),
    "named stored index": lambda: (arrow(KEPT.set_index("id")[["x"]]), [*KEPT.y], [*KEPT.w]),
    "equal duplicates": lambda: columns(DATA.set_axis(DATA.id // 2)),
    "nothing masked": lambda: (list(np.ma.array([[1], [2], [3]])), [2, 4, 6], three),
    "tiny": lambda: ([1e-100, 2e-100], [2e-100, 4e-100], [1e-200, 1e-200]),
    "huge": lambda: ([1e200, 2e200], [2e200, 4e200], [1, 1]),
}
REFUSED = {
    "order": (lambda: (DATA.x, DATA.y.sort_values(), DATA.w), "different indexes"),
    "order of weights": (lambda: (x, DATA.y, DATA.w[::-1]), "different indexes"),
    "order in Arrow": (lambda: (arrow(KEPT[["x"]]), KEPT.y[::-1], [*KEPT.w]), "different indexes"),
    "order in rows": (
        lambda: ([pd.Series({"a": 1, "b": 2}), pd.Series({"b": 1, "a": 5})], [1, 2], [1, 1]),
        "different indexes",
    ),
    "arrays of a merge": (lambda: [c.to_dask_array() for c in columns(merged())], "one shuffle"),
    "a merge and memory": (lambda: ((f := merged()).x, f.y.compute(), f.w), "one shuffle"),
    "category": (lambda: (pd.DataFrame({"region": labels}), three, three), "region.*dummy"),
    "category as y": (lambda: (three, pd.Series(labels), three), "categorical"),
    "category as weights": (lambda: (three, three, labels), "categorical"),
    "category in Dask": (
        lambda: (dd.from_pandas(pd.DataFrame({"a": labels}), npartitions=2), three, three),
        "categorical",
    ),
    "dictionary": (lambda: (pa.array(three).dictionary_encode(), three, three), "categorical"),
    "dictionary column": (
        lambda: (arrow(pd.DataFrame({"a": labels})), three, three),
        "categorical",
    ),
    "null": (lambda: (pa.array([1, None, 3]), three, three), "NaN"),
    "NA": (lambda: (pd.array([True, None, False]), three, three), "missing"),
    "dates": (lambda: (pd.date_range("2020", periods=3), three, three), "days since"),
    "text": (lambda: (pd.Series(["1", "2", "3"]), three, three), "real number"),
    "complex": (lambda: (np.array([1j, 2, 3], object), three, three), "real number"),
    "masked rows": (lambda: (list(masked), three, three), "masked"),
    "masked entries": (lambda: ([list(row) for row in masked], three, three), "masked|NaN"),
    "masked integer": (lambda: ([1, np.ma.array(2, mask=True), 3], three, three), "masked"),
    "masked boolean": (
        lambda: ([True, np.ma.array(True, mask=True), True], three, three),
        "masked",
    ),
    "masked chunks": (lambda: (da.from_array(masked, 2), three, three), "masked"),
    "rounded integers": (lambda: ([2**60 + 1, 0.5, 3], three, three), "would round"),
    "underflow": (lambda: ([1e200, 2e200], [1e-200, 2e-200], [1, 1]), "range|underflows"),
    "overflow": (lambda: ([1e-200, 2e-200], [1e200, 2e200], [1, 1]), "range|overflows"),
}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("case", TAKEN)
def test_rows_stay_paired(case, solver):
    assert_allclose(SOLVERS[solver](*TAKEN[case]()), [2], rtol=1e-12)


@pytest.mark.filterwarnings("ignore:.*converting a masked element")
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("case", REFUSED)
def test_what_is_no_measurement_or_has_no_pairing_is_refused(case, solver):
    data, cause = REFUSED[case]
    with pytest.raises(ValueError, match=cause):
        SOLVERS[solver](*data())


def test_moments_keep_the_rows_of_a_merge_together():
    X, y, w = columns(merged())
    assert_allclose(Moments().update(X, y, weights=w).solve().coef, [2])


def test_columns_must_be_in_the_order_of_what_they_multiply():
    solve, X = load("gradient-descent").lambdify(), DATA[["x", "w"]]
    theta = pd.Series({"x": 2, "w": 0})
    assert_allclose(solve(X=X, y=DATA.y, theta_k=theta, eta=0.1)["theta_k_plus_1"], [2, 0])
    with pytest.raises(ValueError, match="not the columns of X"):
        solve(X=X, y=DATA.y, theta_k=theta[::-1], eta=0.1)


def test_predictions_follow_the_same_rules():
    fit = least_squares(DATA[["x", "w"]], DATA.y)
    assert_allclose(least_squares(x, 2 * x).predict(arrow(KEPT[["x"]])), KEPT.y)
    with pytest.raises(ValueError, match="different indexes"):
        fit.predict({"x": DATA.x, "w": DATA.w[::-1]})
    with pytest.raises(ValueError, match="categorical"):
        fit.predict(pd.DataFrame({"x": labels, "w": three}))
    with pytest.raises(ValueError, match="masked"):
        least_squares(x, 2 * x).predict(list(masked))
    with pytest.raises(ValueError, match="outside the range"):
        least_squares([1, 2], [1e-200, 2e-200], fit_intercept=False).predict([1e-200])
