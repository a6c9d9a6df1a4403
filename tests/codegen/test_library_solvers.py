"""The solvers of the library's derivations, against formulas that share no code with them."""

import pickle
import subprocess
import sys
import tracemalloc
from functools import cache

import numpy as np
import pytest
from numpy.linalg import inv, lstsq
from numpy.testing import assert_allclose

from derivations import DerivationsError, load

random = np.random.default_rng(0)
X, y, w = random.normal(size=(30, 3)), random.normal(size=30), random.uniform(0.5, 2, 30)
x, theta = X[:, 0], random.normal(size=3)
Omega = 0.6 ** abs(np.subtract.outer(range(30), range(30)))
ordinary = lstsq(X, y, rcond=None)[0]
chance = 1 / (1 + np.exp(-X @ theta))

REFERENCES = {
    "simple-regression": (
        {"x": x, "y": y},
        dict(zip(["beta_0", "beta_1"], np.polyfit(x, y, 1)[::-1], strict=True)),
    ),
    "normal-equations": ({"X": X, "y": y}, {"theta": inv(X.T @ X) @ X.T @ y}),
    "gradient-descent": (
        {"X": X, "y": y, "theta_k": theta, "eta": 0.1},
        {"theta_k_plus_1": theta - 0.1 * 2 / 30 * X.T @ (X @ theta - y)},
    ),
    "through-origin": ({"x": x, "y": y}, {"beta": lstsq(X[:, :1], y, rcond=None)[0][0]}),
    "weighted-least-squares": (
        {"X": X, "y": y, "w": w},
        {"theta": lstsq(X * w[:, None] ** 0.5, y * w**0.5, rcond=None)[0]},
    ),
    "generalized-least-squares": (
        {"X": X, "y": y, "Omega": Omega},
        {"theta": inv(X.T @ inv(Omega) @ X) @ X.T @ inv(Omega) @ y},
    ),
    "ridge": (
        {"X": X, "y": y, "lambda_": 4},
        {"theta": lstsq(np.vstack([X, 2 * np.eye(3)]), [*y, 0, 0, 0], rcond=None)[0]},
    ),
    "projection": ({"X": X, "y": y}, {"theta": ordinary}),
    "recursive-least-squares": (
        {"X": X[:-1], "y": y[:-1], "x": X[-1], "t": y[-1]},
        {"theta": ordinary},
    ),
    "gaussian-likelihood": (
        {"X": X, "y": y},
        {"theta": ordinary, "sigma2": np.mean((y - X @ ordinary) ** 2)},
    ),
    "logistic-regression": (
        {"X": X, "y": y > 0, "theta": theta},
        {"delta": inv(X.T @ np.diag(chance * (1 - chance)) @ X) @ X.T @ ((y > 0) - chance)},
    ),
}


@cache
def solver(name):
    return load(name).lambdify()


@pytest.mark.parametrize("name", REFERENCES)
def test_the_solver_agrees_with_a_reference(name):
    data, wanted = REFERENCES[name]
    found = solver(name)(**data)
    assert list(found) == list(wanted)
    for unknown, value in wanted.items():
        assert np.shape(found[unknown]) == np.shape(value)
        assert_allclose(found[unknown], value, rtol=1e-11)


def test_the_first_line_of_the_example_notebook():
    legacy = np.random.RandomState(42)
    inputs = 2 * legacy.rand(100, 1)
    found = solver("simple-regression")(x=inputs, y=4 + 3 * inputs + legacy.randn(100, 1))
    assert_allclose(list(found.values()), [4.21509615754675, 2.7701133864384806], rtol=1e-13)


def test_lists_and_large_integers_are_taken():
    found = solver("through-origin")(x=[2**40, 2**41], y=np.array([3 * 2**40, 3 * 2**41]))
    assert found == {"beta": 3.0}
    assert found[r"\beta"] == 3.0


def test_an_offset_costs_the_slope_no_digits():
    steps = np.arange(100.0)
    assert solver("simple-regression")(x=1e9 + steps, y=2 * steps)["beta_1"] == pytest.approx(2)


def test_the_units_of_a_column_do_not_matter():
    units = np.array([1e-30, 1, 1e30])
    assert_allclose(solver("normal-equations")(X=X * units, y=y)["theta"] * units, ordinary)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("simple-regression", {"x": np.full(30, 0.1)}, r"var\(x\) ≠ 0"),
        ("simple-regression", {"x": [1], "y": [2]}, r"var\(x\) ≠ 0"),
        ("simple-regression", {"y": y[1:]}, "y has length 29, but the other data make n = 30"),
        ("simple-regression", {"x": [], "y": []}, "x is empty"),
        ("simple-regression", {"x": X}, "x must be a vector"),
        ("simple-regression", {"x": [np.nan, *x[1:]]}, "x contains NaN, in row 0"),
        ("simple-regression", {"y": [np.inf, *y[1:]]}, "y contains infinity"),
        ("simple-regression", {"x": x + 1j}, "x must hold real numbers"),
        ("simple-regression", {"x": ["1"] * 30}, "x must hold real numbers"),
        ("simple-regression", {"x": None}, "x holds None"),
        ("simple-regression", {"x": np.ma.masked_less(x, 0)}, "x has masked"),
        ("simple-regression", {"x": x * 1e-200, "y": y * 1e200}, "overflows"),
        ("simple-regression", {"x": x * 1e200, "y": y * 1e-200}, "underflows"),
        ("through-origin", {"x": 0 * x}, "Σᵢ xᵢ² ≠ 0"),
        ("normal-equations", {"X": X * [1, 1, 1e200], "y": y * 1e-200}, "underflows"),
        ("normal-equations", {"X": np.c_[X, X @ [0.1, 0.2, 0.3]]}, "XᵀX is invertible"),
        ("normal-equations", {"X": np.c_[X, 0 * x]}, "XᵀX is invertible"),
        ("normal-equations", {"X": X[:2], "y": y[:2]}, "XᵀX is invertible"),
        ("weighted-least-squares", {"w": -w}, "wᵢ ≥ 0"),
        ("generalized-least-squares", {"Omega": -Omega}, "Ω is positive definite"),
        ("generalized-least-squares", {"Omega": np.triu(Omega)}, "Ω is positive definite"),
        ("ridge", {"lambda_": 0, "X": np.c_[X, x]}, "λ > 0"),
        ("ridge", {"lambda_": [1, 2]}, "lambda_ must be a number"),
        ("gaussian-likelihood", {"y": X @ theta}, "RSS > 0"),
    ],
)
def test_unfit_data_are_refused_with_the_cause(name, change, message):
    with pytest.raises(ValueError, match=message):
        solver(name)(**REFERENCES[name][0] | change)


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="no floats wider than float64")
@pytest.mark.parametrize(("across", "up"), [(1e-100, 1e-250), (1e-161, 1), (1e200, 1e150)])
def test_moments_may_leave_the_range_of_float64(across, up):
    for name, design, unknown in [
        ("through-origin", "x", "beta"),
        ("simple-regression", "x", "beta_1"),
        ("normal-equations", "X", "theta"),
        ("generalized-least-squares", "X", "theta"),
    ]:
        data, wanted = REFERENCES[name]
        found = solver(name)(**data | {design: data[design] * across, "y": y * up})
        assert_allclose(found[unknown], wanted[unknown] * (up / across), rtol=1e-11)


def test_nearly_dependent_columns_get_a_warning():
    with pytest.warns(RuntimeWarning, match="nearly degenerate"):
        solver("normal-equations")(X=np.c_[X, x + 2e-5 * y], y=w)


@pytest.mark.parametrize(
    ("unnamed", "named", "message"),
    [
        ([x, y], {}, "data must be given by name"),
        ([], {"x": x}, "y is missing"),
        ([], {"X": x, "y": y}, "there is no X"),
    ],
)
def test_a_wrong_call_lists_the_arguments(unnamed, named, message):
    with pytest.raises(DerivationsError, match=f"{message}: the solver takes x, y"):
        solver("simple-regression")(*unnamed, **named)


@pytest.mark.parametrize("name", ["weighted-least-squares", "logistic-regression"])
def test_a_diagonal_matrix_is_never_formed(name):
    data = {
        key: np.concatenate([value] * 100) if len(value) == 30 else value
        for key, value in REFERENCES[name][0].items()
    }
    solve = solver(name)
    tracemalloc.start()
    solve(**data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * data["X"].nbytes


def test_the_source_runs_by_itself(tmp_path):
    (tmp_path / "line.py").write_text(solver("simple-regression").source, encoding="utf-8")
    program = (
        "import sys, line; print(line.solve(x=[0, 1, 2, 3], y=[1, 3, 5, 7]));"
        "print({'derivations', 'numeric', 'sympy'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["{'beta_0': 1.0, 'beta_1': 2.0}", "set()"]


def test_a_solver_and_its_answer_can_be_pickled():
    solve = pickle.loads(pickle.dumps(solver("through-origin")))
    assert pickle.loads(pickle.dumps(solve(x=[1, 2], y=[2, 4]))) == {"beta": 2.0}
