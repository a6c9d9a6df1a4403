"""Other spellings of a course's models, and their neighbours, against direct computations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize, special
from sklearn.linear_model import ElasticNet
from sklearn.svm import LinearSVC

from derivations import DerivationsError, check, derive
from derivations.codegen import lambdify

SAMPLES, CLASSES = r"\sum_{i=1}^n ", r"\sum_{k=1}^K "
COLUMNS = [r"let x_i, w \in \mathbb{R}^p"]
HUBER = (
    r"define h(r) = \begin{cases} r^2/2 & |r| \le c \\ c(|r| - c/2) & \text{otherwise} \end{cases}"
)

rng = np.random.default_rng(0)
X = rng.normal(size=(40, 2))
y = X @ [1, -2] + rng.standard_t(2, size=40)


def is_proved_again(page, tmp_path):
    (tmp_path / "page.tex").write_text(page.latex(), encoding="utf-8")
    return check(tmp_path / "page.tex", strict=True).exit_status == 0


def test_hubers_loss_also_where_a_residual_starts_at_zero(tmp_path):
    page = derive(SAMPLES + r"h(y_i - w^\top x_i)", "w", [*COLUMNS, "c > 0", HUBER])
    targets = np.r_[0, 1, y[2:]]
    reference = optimize.minimize(lambda w: special.huber(1, targets - X @ w).sum(), [0, 0])
    found = lambdify(page)(x=X, y=targets, c=1)
    assert found.converged
    assert_allclose(found["w"], reference.x, atol=1e-5)
    assert is_proved_again(page, tmp_path)


def test_a_squared_hinge_is_the_linear_svm():
    page = derive(SAMPLES + r"\max(0, 1 - y_i w^\top x_i)^2 + \|w\|^2/2", "w", COLUMNS)
    reference = LinearSVC(fit_intercept=False, tol=1e-12).fit(X, np.sign(y))
    assert_allclose(lambdify(page)(x=X, y=np.sign(y))["w"], reference.coef_[0], atol=1e-6)


@pytest.mark.parametrize(
    ("function", "cause"),
    [(HUBER.replace("c/2", "c"), "jumps"), (r"define h(r) = \min(r^2, c)", "kink")],
)
def test_pieces_that_do_not_join_smoothly_are_refused(function, cause):
    with pytest.raises(DerivationsError, match=cause):
        derive(SAMPLES + "h(y_i - a)", "a", ["c > 0", function])


def test_a_rayleigh_quotient_is_a_generalised_eigenproblem():
    shapes = [r"let A, B \in \mathbb{R}^{p \times p}", *COLUMNS, "A is symmetric"]
    page = derive(
        r"\frac{w^\top A w}{w^\top B w}", "w", [*shapes, "B is positive definite"], maximize=True
    )
    a, b = np.array([[1.0, 2], [2, -1]]), X.T @ X
    values, vectors = linalg.eigh(a, b)
    found = lambdify(page)(A=a, B=b)
    assert_allclose([found["lambda_"], *abs(found["w"])], [values[-1], *abs(vectors[:, -1])])


def test_one_coordinate_of_the_elastic_net_may_keep_its_index():
    loss = r"\frac{1}{2n}" + SAMPLES + r"(r_i - x_{ij} b_j)^2 + t a |b_j| + t (1 - a) b_j^2 / 2"
    page = derive(loss, "b_j", ["t > 0", "a > 0", "a < 1"])
    reference = ElasticNet(alpha=0.3, l1_ratio=0.6, fit_intercept=False).fit(X[:, 1:], y)
    assert_allclose(lambdify(page)(x_j=X[:, 1], r=y, t=0.3, a=0.6)["b_j"], reference.coef_[0])


def test_a_family_of_variances():
    loss = SAMPLES + CLASSES + r"r_{ik} (\log\sigma_k^2 + (x_i - \mu_k)^2/\sigma_k^2)"
    r = rng.dirichlet([1, 1], size=40)
    found = lambdify(derive(loss, [r"\mu_k", r"\sigma_k^2"]))(x=y, r=r)
    assert_allclose(found["sigma2"], [np.cov(y, aweights=w, bias=True) for w in r.T])


def test_the_nature_of_a_familys_optimum_is_settled():
    centres = derive(SAMPLES + CLASSES + r"r_{ik} (x_i - \mu_k)^2", r"\mu_k")
    assert "a minimum if rᵢ" in centres.description
    shares = derive(CLASSES + r"m_k \log p_k", "p_k", "m_k > 0", CLASSES + "p_k = 1")
    assert shares.objective.nature == "maximum"


def test_the_entries_of_given_columns_are_written_as_such(tmp_path):
    shapes = [*COLUMNS, r"let y_i \in \mathbb{R}^K", r"let W \in \mathbb{R}^{K \times p}"]
    page = derive("-" + SAMPLES + r"y_i^\top \log \operatorname{softmax}(W x_i)", "W", shapes)
    assert is_proved_again(page, tmp_path)
