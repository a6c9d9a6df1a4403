"""What the solvers take, and what they refuse with its cause."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose
from support.regression import generated, parameters, rounded_solution

from numeric import (
    Moments,
    gradient_descent,
    least_squares,
    polynomial_regression,
    simple_regression,
)

pytestmark = pytest.mark.filterwarnings("error")

SOLVERS = {
    "line": simple_regression,
    "default": least_squares,
    "exact": lambda x, y: least_squares(x, y, exact=True),
    "descent": lambda x, y: gradient_descent(x, y, tol=1e-12),
    "polynomial": lambda x, y: polynomial_regression(x, y, 1),
    "moments": lambda x, y: Moments().update(x, y).solve(),
}
FORMS = {
    "list": list,
    "int64": np.array,
    "uint8": lambda v: np.array(v, np.uint8),
    "float32": lambda v: np.array(v, np.float32),
    "big-endian": lambda v: np.array(v, ">f8"),
    "objects": lambda v: np.array(v, object),
    "column": lambda v: np.array(v)[:, None],
    "strided": lambda v: np.repeat(v[::-1], 2).astype(float)[::-2],
    "series": pd.Series,
    "frame": pd.DataFrame,
}


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_form_gives_the_same_line(solver):
    for name, form in FORMS.items():
        fit = SOLVERS[solver](form([0, 1, 2, 3]), form([1, 3, 4, 8]))
        assert_allclose(parameters(fit), [0.7, 2.2], rtol=1e-11, err_msg=name)
        assert_allclose(fit.predict(form([4, 5])), [9.5, 11.7], rtol=1e-11, err_msg=name)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, np.nan, 3], [1, 2, 4], "'x' contains NaN, in row 1"),
        ([1, 2, 3], [1, 2, -np.inf], "y contains infinity, in row 2"),
        ([1, 2, 3], [1, 2], "unequal lengths"),
        ([[1], [2, 3]], [1, 2], "unequal lengths"),
        ([1], [1], "too few rows"),
        ([], [], "too few rows"),
        ([0.1, 0.1, 0.1], [1, 2, 4], "constant"),
        (["1", "2"], [1, 2], "real numbers"),
        ([1j, 2], [1, 2], "real numbers"),
        ([1, None, 3], [1, 2, 4], "missing"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, 2, 4], "masked"),
        ([1, 2, 10**400], [1, 2, 4], "too large"),
        ([10**20, 10**20 + 10**6], [1, 2], "float64 would round"),
        ([1, 2], [[[1, 2]], [[3, 4]]], "y must be a vector"),
        (scipy.sparse.csr_array([[1], [2]]), [1, 2], "sparse"),
        (pd.Series([1, 2, 3]), pd.Series([1, 2, 4], [2, 1, 0]), "different indexes"),
    ],
)
def test_bad_data_is_refused_with_its_cause(x, y, cause, solver):
    with pytest.raises(ValueError, match=cause):
        SOLVERS[solver](x, y)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": [1, -1, 1]}, "negative number, in row 1"),
        ({"weights": [1, np.nan, 1]}, "weights contains NaN"),
        ({"weights": [1, 1]}, "unequal lengths"),
        ({"weights": [0, 0, 1]}, "too few rows of positive weight"),
        ({"ridge": -1}, "ridge must be"),
        ({"ridge": np.inf}, "ridge must be"),
        ({"ridge": 10**400}, "ridge is too large"),
        ({"fit_intercept": "no"}, "True or False"),
        ({"exact": "no"}, "True or False"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        least_squares([1, 2, 3], [1, 2, 4], **options)


@pytest.mark.parametrize(
    ("degree", "cause"), [(0, "at least 1"), (2, "2 distinct values"), (10**6, "too few rows")]
)
def test_bad_degrees_are_refused(degree, cause):
    with pytest.raises(ValueError, match=cause):
        polynomial_regression([1, 1, 2, 2], [1, 2, 3, 4], degree)


def test_answers_outside_float64_are_refused():
    X, y = generated(0, 20, 2)
    with pytest.raises(ValueError, match="coefficient is outside the range"):
        least_squares(X * 1e-300, y * 1e300)
    with pytest.raises(ValueError, match="prediction is outside the range"):
        least_squares(X, y).predict([1e308, 1e308])
    with pytest.raises(ValueError, match="products are outside the range"):
        gradient_descent(X * 1e-100, y * 1e-250, fit_intercept=False)
    with pytest.raises(ValueError, match="left the range"):
        gradient_descent(X, y, start=[1e308] * 3)


def frame(dtype=float):
    X, y = generated(1, 50, 3)
    return pd.DataFrame(X.astype(dtype), columns=["a", "b", "c"]), y


@pytest.mark.parametrize("exact", [False, True])
def test_dependent_columns_are_named(exact):
    data, y = frame()
    with pytest.raises(ValueError, match=r"columns 'b' and 'twin' are collinear"):
        least_squares(data.assign(twin=data.b), y, exact=exact)
    with pytest.raises(ValueError, match=r"columns 'yes' and 'no' are collinear"):
        least_squares(data.assign(yes=y > 4, no=y <= 4), y, exact=exact)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_dependence_up_to_rounding_is_solved_only_on_request(dtype):
    data, y = frame(dtype)
    data = data.assign(total=data.a / 10 + data.c)
    with pytest.raises(ValueError, match=r"'a', 'c' and 'total' are collinear .* up to rounding"):
        least_squares(data, y)
    assert list(parameters(least_squares(data, y, exact=True))) == rounded_solution(data, y)


def test_a_frame_keeps_its_names_and_predicts_by_them():
    data, y = frame()
    data = data.assign(count=np.arange(50), flag=y > 4)
    fit = least_squares(data, y)
    assert fit.names == ("a", "b", "c", "count", "flag")
    assert_allclose(parameters(fit), rounded_solution(data.astype(float), y), rtol=1e-12)
    assert_allclose(fit.predict(data.iloc[:, ::-1]), fit.predict(data.to_numpy(float)))
    with pytest.raises(ValueError, match="no column 'b'"):
        fit.predict(data.drop(columns="b"))


def test_a_name_stays_text_in_a_notebook():
    fit = simple_regression(pd.Series([0, 1, 3], name="<b>&"), [1, 2, 2])
    assert "<td>&lt;b&gt;&amp;</td>" in fit._repr_html_()


def test_integers_past_float64_are_not_rounded():
    nanoseconds = 1_700_000_000_000_000_000 + np.array([0, 1, 3, 7])
    assert simple_regression(nanoseconds, [0, 2, 6, 14]).coef[0] == 2


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("dtype", "order"), [("f8", "C"), ("f8", "F"), ("f4", "C"), ("i4", "F")])
def test_a_mapped_file_is_read_without_a_copy(dtype, order, exact, tmp_path):
    X, y = generated(2, 400_000, 4, offset=1)
    X = np.asarray(10 * X, dtype, order)
    np.save(tmp_path / "X.npy", X)
    expected = least_squares(X.astype(float, order="C"), y, exact=exact)
    tracemalloc.start()
    try:
        fit = least_squares(np.load(tmp_path / "X.npy", mmap_mode="r"), y, exact=exact)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert_allclose(parameters(fit), parameters(expected), rtol=1e-12)
    assert peak < 8 * X.size * 0.7


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[2**60 + 100 * k + 1, k % 3 / 2] for k in range(4)], "float64 would round"),
        ([2**63 - 1, 2**63 + 1001, 2**63 + 5001, 2**63 + 9001], "float64 would round"),
        (np.array([np.timedelta64(1, unit) for unit in "smhD"], object), "not a real number"),
        (np.arange(4).astype("datetime64[D]"), "days since"),
        ({"a": [1, 2, 3, 5]}, "X is a dict"),
        (iter([1, 2, 3, 5]), "X is a list_iterator"),
    ],
)
def test_what_numpy_would_misread_is_refused(X, cause):
    with pytest.raises(ValueError, match=cause):
        least_squares(X, [0, 1, 2, 4], exact=True)


def test_a_row_of_a_frame_or_a_dict_is_matched_by_name():
    data = pd.DataFrame({"a": [0, 1, 0, 2], "b": [0, 0, 1, 3]})
    fit = least_squares(data, 1 + 2 * data.a + 10 * data.b, exact=True)
    for row in (data[["b", "a"]].iloc[3], {"b": 3, "a": 2}, pd.Series([2, 3])):
        assert fit.predict(row).tolist() == [35]
    with pytest.raises(ValueError, match="no column 'b'"):
        fit.predict(pd.Series({"a": 2, "c": 3}))
    with pytest.raises(ValueError, match="unequal lengths"):
        fit.predict({"a": [1, 2], "b": [3]})


@pytest.mark.parametrize("solver", ["line", "polynomial"])
def test_one_named_column_is_picked_from_a_frame(solver):
    data = pd.DataFrame({"b": [7, 7, 9], "a": [0, 1, 2]})
    fit = SOLVERS[solver](data.a, [1, 3, 5])
    assert_allclose([fit.predict(data), fit.predict(data.a)], [[1, 3, 5]] * 2)
    assert_allclose(fit.predict(data.iloc[2]), [5])
    with pytest.raises(ValueError, match="no column 'a'"):
        fit.predict(data[["b"]])


@pytest.mark.parametrize("start", [1990.0, -1e9, 1_700_000_000_000_000_001])
def test_a_polynomial_predicts_as_well_far_from_zero(start):
    steps = np.arange(31)
    y, weights = np.sin(steps / 5), 1 + steps % 3
    expected = np.polynomial.Polynomial.fit(steps, y, 8, w=np.sqrt(weights))(steps)
    fit = polynomial_regression(start + steps, y, 8, weights=weights)
    assert_allclose(fit.predict(start + steps), expected, atol=1e-11)


def test_a_polynomial_predicts_well_far_below_the_mean():
    x = 2.0 ** np.arange(0, 40, 3)
    assert_allclose(polynomial_regression(x, x**3, 3).predict(x), x**3, rtol=1e-14)
