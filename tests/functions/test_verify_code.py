"""Functions as people write them, against their formulas."""

import contextlib
import math
import runpy
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import cho_factor, cho_solve, solve
from scipy.special import expit, gammaln, logsumexp, rel_entr, softmax, xlogy

import derivations as dv
from derivations import DerivationsError, verify_code

DATA = [
    r"let X, Z \in \mathbb{R}^{n \times p}",
    r"let y, w \in \mathbb{R}^n",
    r"let \theta \in \mathbb{R}^p",
    r"let \lambda \in \mathbb{R}",
    r"assume \lambda > 0",
]
MSE = r"\frac{1}{n} \|X\theta - y\|^2"
SQUARES = r"\sum_{i=1}^n y_i^2"
RIDGE = r"(X^\top X + \lambda I)^{-1} X^\top y"
SCATTER = r"X^\top (I - \frac{1}{n} \mathbf{1}_n \mathbf{1}_n^\top) X"
BATCH = 32


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("slips/*.py")), ids=lambda p: p.stem
)
def test_a_slip_is_refuted_with_an_input_to_paste_and_its_correction_is_proved(path):
    case = runpy.run_path(str(path))
    assert verify_code(case["right"], case["FORMULA"], case["CONTEXT"]).status == "proved"
    verdict = verify_code(case["wrong"], case["FORMULA"], case["CONTEXT"])
    assert verdict.status == "refuted"
    assert f"{path.name}, line" in verdict.message
    *lines, call = map(str.strip, verdict.message.partition("on this input:\n")[2].splitlines())
    exec("\n".join(lines), space := {**case, "np": np})
    right = eval(call.replace("wrong", "right"), space)
    assert right == pytest.approx(np.array(verdict.counterexample.right, dtype=float), rel=1e-6)
    with contextlib.suppress(ValueError):
        assert eval(call, space) != pytest.approx(right)


def residuals(X, y, theta):
    return X @ theta - y


def in_place(X, y, theta):
    r = X @ theta
    r -= y
    r **= 2
    return r.mean()


def checked(X, y, theta, lambda_):
    assert X.shape[0] == len(y) and X.ndim == 2
    if lambda_ <= 0:
        raise ValueError("the penalty must be positive")
    return lambda_ * float(np.mean(residuals(X, y, theta) ** 2))


def unpenalised_intercept(theta):
    g = 2 * theta
    g[0] = 0
    return g.sum()


def penalised_slopes(theta, lambda_):
    g = np.zeros_like(theta)
    g[1:] += lambda_ * theta[1:]
    return g @ theta


def last_kept(X):
    X[:, :-1] = 0
    return X.sum()


def first_doubled(y):
    y[0] *= 2
    return y.sum()


def masked(y, w):
    g = w.copy()
    g[y <= 0] = 0
    return g @ y - (w * (y > 0)) @ y


def stable_rows(X):
    top = X.max(axis=1, keepdims=True)
    return (top[:, 0] + np.log(np.exp(X - top).sum(1))).sum()


def ridge_by_subscripts(X, y, lambda_):
    A = X.T @ X
    A[np.diag_indices_from(A)] += lambda_
    return solve(A, X.T @ y, assume_a="pos")


def ridge_by_factors(X, y, lambda_):
    A = np.array(X.T @ X, copy=True)
    np.fill_diagonal(A, A.diagonal() + lambda_)
    return cho_solve(cho_factor(A), X.T @ y)


class Model:
    half = 0.5

    def loss(self, y):
        return self.half * y @ y


@pytest.mark.parametrize(
    ("function", "formula"),
    [
        (lambda X, y, theta: np.mean(residuals(X, y, theta) ** 2), MSE),
        (lambda X, y, theta: np.linalg.norm(y - np.dot(X, theta)) ** 2 / y.size, MSE),
        (lambda X, y, theta, n: sum((np.einsum("ij,j", X, theta) - y) ** 2) / n, MSE),
        (lambda X, y, theta: np.square((X * theta[None, :]).sum(axis=-1) - y).mean(), MSE),
        (lambda X, y, theta: np.mean(((X @ theta[:, np.newaxis]).squeeze(1) - y) ** 2), MSE),
        (in_place, MSE),
        (ridge_by_subscripts, RIDGE),
        (ridge_by_factors, RIDGE),
        (lambda X: np.cov(X, rowvar=False), r"\frac{1}{n-1}" + SCATTER),
        (lambda X: np.cov(X.T, bias=True), r"\frac{1}{n}" + SCATTER),
        (lambda X, theta: np.tile(theta, (len(X), 1)), r"\mathbf{1}_n \theta^\top"),
        (lambda y, p: np.repeat(np.atleast_2d(y), p, axis=0), r"\mathbf{1}_p y^\top"),
        (
            lambda X, y: np.linalg.multi_dot([np.full(len(y), 2), X, X.T, y]),
            r"2 \mathbf{1}_n^\top X X^\top y",
        ),
        (checked, r"\lambda " + MSE),
        (lambda X, y, theta, /: 2 / len(y) * X.T @ (X @ theta - y), r"\nabla_\theta " + MSE),
        (lambda X: (X[:, :, None] * X[:, None, :]).sum(0), r"X^\top X"),
        (lambda X: (X[:, :, None] @ X[:, None, :]).mean(0), r"\frac{1}{n} X^\top X"),
        (lambda X, w: X.T @ np.diag(w) @ X, r"X^\top \operatorname{diag}(w) X"),
        (lambda X, Z: np.trace(X.T @ Z) - np.sum(X * Z), "0"),
        (lambda X: np.linalg.norm(X, axis=1) @ np.linalg.norm(X, 2, 1), r"\|X\|_F^2"),
        (lambda y, w: np.outer(y, w), r"y w^\top"),
        (lambda y: y.var(ddof=1), r"\frac{1}{n-1} \sum_{i=1}^n (y_i - \bar{y})^2"),
        (lambda y, w: np.average(y, weights=w), r"\frac{w^\top y}{\sum_{i=1}^n w_i}"),
        (lambda X: X - X.mean(axis=0), r"X - \frac{1}{n} \mathbf{1}_n \mathbf{1}_n^\top X"),
        (lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y, r"(X^\top X)^{-1} X^\top y"),
        (
            lambda X: np.column_stack([np.ones(len(X)), X]),
            r"\begin{bmatrix} \mathbf{1}_n & X \end{bmatrix}",
        ),
        (lambda y: softmax(y), r"\nabla_y \log \sum_{i=1}^n e^{y_i}"),
        (lambda y: logsumexp(y), r"\log \sum_{i=1}^n e^{y_i}"),
        (stable_rows, r"\sum_{i=1}^n \log \sum_{j=1}^p e^{X_{ij}}"),
        (lambda y: expit(y), r"\nabla_y \sum_{i=1}^n \log(1 + e^{y_i})"),
        (lambda lambda_: gammaln(lambda_ + 1) - math.lgamma(lambda_), r"\log \lambda"),
        (lambda y: np.maximum(y, 0) - np.maximum(-y, 0), "y"),
        (lambda y, w: np.where(y > 0, w, -w) + np.where(y <= 0, w, -w), r"0 \cdot w"),
        (masked, "0"),
        (lambda y: np.sum(y[1:] ** 2) + y[0] ** 2, SQUARES),
        (unpenalised_intercept, r"2 \sum_{j=1}^p \theta_j - 2 \theta_1"),
        (penalised_slopes, r"\lambda (\theta^\top \theta - \theta_1^2)"),
        (last_kept, r"\sum_{i=1}^n X_{ip}"),
        (first_doubled, r"y_1 + \sum_{i=1}^n y_i"),
        (lambda y, eps=0.0: y @ y / 3 + eps, r"\frac{1}{3} y^\top y"),
        (partial(lambda y, k: k * y @ y, k=2), r"2 y^\top y"),
        (Model().loss, r"\frac{1}{2} y^\top y"),
        (lambda X, y: np.linalg.lstsq(X, y, rcond=None)[0], r"(X^\top X)^{-1} X^\top y"),
        (lambda X, y: np.linalg.pinv(X.T @ X) @ X.T @ y, r"(X^\top X)^{-1} X^\top y"),
        (lambda X, Z: np.tensordot(X, Z, axes=(0, 0)), r"X^\top Z"),
        (lambda X, Z: np.tensordot(X, Z), r"\operatorname{tr}(X^\top Z)"),
        (lambda y: np.sum(np.diff(y) ** 3), r"\sum_{i=1}^{n-1} (y_{i+1} - y_i)^3"),
        (
            lambda y, w: np.cov(y, w, bias=True)[0, 1],
            r"\frac{1}{n} y^\top w - \bar{y} \bar{w}",
        ),
        (
            lambda y, w: np.corrcoef(y, w)[0, 1],
            r"\frac{y^\top w - n \bar{y} \bar{w}}{\sqrt{\sum_i (y_i - \bar{y})^2 \sum_i (w_i - \bar{w})^2}}",
        ),
        (lambda y, w: np.add.reduce(np.multiply.outer(y, w)), r"n \bar{y} w"),
        (lambda X, y, theta: np.c_[y, X] @ np.r_[-1, theta], r"X \theta - y"),
        (lambda X, y, theta: np.c_[X, y] @ np.append(theta, 2), r"X \theta + 2 y"),
        (lambda lambda_: rel_entr(lambda_, 2) - xlogy(lambda_, lambda_), r"-\lambda \log 2"),
        (lambda y, w: (y @ w, y + w), [r"w^\top y", "w + y"]),
    ],
)
def test_what_is_right_is_proved(function, formula):
    verdict = verify_code(function, formula, DATA)
    assert verdict.status == "proved", str(verdict)


def looped(y):
    total = 0.0
    for k in range(len(y)):
        total += y[k] ** 2
    return total


def guarded(y):
    try:
        return y @ y
    except ValueError:
        return 0.0


def through_an_array_of_no_axes(y):
    total = other = np.array(y @ y)
    other += 1e-12
    return total


def through_a_view(y):
    z = y.copy()
    z.reshape(-1, 1)[:] = 0
    return y @ y + z.sum()


@pytest.mark.parametrize(
    "function",
    [
        looped,
        guarded,
        through_a_view,
        through_an_array_of_no_axes,
        lambda y: np.sum((np.exp(np.log(y + 100)) - 100) * y),
        lambda y: y @ y * (len(y) - 50) / (len(y) - 50),
        lambda y: y @ y if len(y) < 10**6 else 0.0,
        lambda y: y @ y if y.sum() < 1e9 else 0.0,
        lambda y: y @ y if isinstance(y, np.ndarray) else 0.0,
        lambda y: np.sum(y[:1000000] ** 2),
        lambda y: np.sum(np.sort(y) ** 2),
        lambda y: np.sum(np.minimum(y**2, 1e12)),
        lambda y: np.sum(np.where(y > -1e9, np.exp(np.log(y + 1e9)) - 1e9, 0) * 0 + y**2),
        lambda y: y @ y + 1e-12,
        lambda y: y @ y if np.linalg.lstsq(y[:, None], y, rcond=None)[2] != 5 else 0.0,
        lambda y: np.float32(y.tolist()) @ np.float32(y.tolist()),
    ],
)
def test_what_agrees_but_is_not_shown_for_all_inputs_is_undecided(function):
    verdict = verify_code(function, SQUARES, DATA)
    assert verdict.status == "undecided"
    assert "agrees with the formula on" in verdict.message


@pytest.mark.parametrize(
    ("function", "formula", "words"),
    [
        (
            lambda X, theta, lambda_: 2 * X.T @ X @ theta + lambda_ * theta,
            r"2 X^\top X \theta + 2 \lambda \theta",
            "lacks a factor 2 on λθ",
        ),
        (lambda X, y: X.T @ y[:, None], r"X^\top y", "has the shape"),
        (lambda X, y: X @ y, r"X^\top y", "raises ValueError"),
        (lambda y, w: (y, w), "y", "returns 2 results"),
        (lambda y, w: (y, -w), ["y", "w"], "wrong sign"),
        (penalised_slopes, r"\lambda \theta^\top \theta", "g[1:] +="),
        (
            lambda y, w: np.subtract.outer(y, w),
            r"\mathbf{1}_n y^\top - w \mathbf{1}_n^\top",
            "line",
        ),
        (lambda y: None, "y", "no array"),
        (lambda y: y @ y if len(y) <= BATCH else 0.0, SQUARES, "a branch"),
        (lambda y: np.sum(np.clip(y, -20, 20) ** 2), SQUARES, "differs"),
        (lambda y: np.exp(np.log(y)), "y", "differs"),
        (lambda y: y.var(), r"\frac{1}{n-1} \sum_{i=1}^n (y_i - \bar{y})^2", "differs"),
        (lambda y, w: ((y > 0) + (w > 0)).sum(), r"n", "differs"),
    ],
)
def test_what_is_wrong_is_refuted(function, formula, words):
    verdict = verify_code(function, formula, DATA)
    assert verdict.status == "refuted"
    assert words in verdict.message


def test_rounding_in_untraced_code_refutes_nothing():
    def difference(y):
        return ((y + 1e-12) ** 2 - (y - 1e-12) ** 2) / 2e-12 + 0 * np.sort(y)

    assert verify_code(difference, "2y", DATA).status == "undecided"


def test_code_that_fails_only_at_size_1_gets_no_repair():
    verdict = verify_code(
        lambda y: y.var(ddof=1) * (y.size - 1) + y.sum() * y.mean(), SQUARES, DATA
    )
    assert verdict.status == "refuted"
    assert "factor" not in verdict.message


def test_an_untraced_line_is_named():
    assert "for k in range(len(y)):" in verify_code(looped, SQUARES, DATA).message


def test_a_gradient_is_checked_against_its_loss_with_no_latex():
    n, p = dv.sizes("n p")
    shapes = [dv.matrix("X", n, p), dv.vector("y", n), dv.vector("theta", p)]

    def loss(X, y, theta, b):
        z = X @ theta + b
        return np.log(np.exp(z - z.max()).sum()) + z.max() - y @ z

    def gradients(X, y, theta, b):
        gap = softmax(X @ theta + b) - y
        return X.T @ gap, gap.sum()

    def largest(y):
        return y.max()

    assert verify_code(gradients, context=shapes, derivative_of=loss, wrt=["theta", "b"])
    half = verify_code(
        lambda X, y, theta: X.T @ (X @ theta - y) / len(y),
        context=shapes,
        derivative_of=in_place,
        wrt="theta",
    )
    assert "lacks a factor 2" in half.message
    assert (
        verify_code(lambda y: 0 * y, context=shapes, derivative_of=largest, wrt="y").status
        != "proved"
    )


def test_a_step_is_a_formula():
    step = dv.load("normal-equations")["solution"]
    assert verify_code(lambda X, y: np.linalg.solve(X.T @ X, X.T @ y), step)
    assert dv.lambdify(step)(X=[[1, 0], [1, 1], [1, 2]], y=[1, 3, 5]) == pytest.approx([1, 2])


def test_a_formula_runs_on_arrays():
    gradient = dv.lambdify(r"\nabla_\theta " + MSE, DATA)
    assert gradient(X=[[1, 0], [1, 2]], y=[1, 1], theta=[1, 1]) == pytest.approx([2, 4])
    with pytest.raises(ValueError, match="λ > 0"):
        dv.lambdify(r"\lambda y", DATA)(lambda_=-1, y=[1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: verify_code(lambda y, lam: lam * y, r"\lambda y", DATA), "`lambda_` for λ"),
        (lambda: verify_code(looped), "either a formula"),
        (lambda: verify_code(lambda *data: 0, SQUARES, DATA), "have no names"),
        (lambda: verify_code(3, SQUARES, DATA), "expected a function"),
        (
            lambda: verify_code(looped, context=DATA, derivative_of=looped, wrt="z"),
            "no real parameter",
        ),
    ],
)
def test_a_bad_call_names_its_cause(call, cause):
    with pytest.raises(DerivationsError, match=cause):
        call()


def test_pytest_shows_the_whole_explanation(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "from derivations import verify_code\n"
        "def test_it():\n"
        f"    assert verify_code(lambda X, y: X.T @ y, r'2 X^\\top y', {DATA!r})\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "lacks a factor 2" in done.stdout
    assert "function(X=X, y=y)" in done.stdout
