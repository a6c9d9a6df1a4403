"""Models of a machine-learning course: the textbook's form, the right numbers, a sound page."""

from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, LogisticRegression
from support.renderers import pdflatex_complaints

from derivations import DerivationsError, check, derive
from derivations.codegen import cross_check, lambdify
from derivations.documents.exporting import render

SAMPLES, CLASSES = r"\sum_{i=1}^n ", r"\sum_{k=1}^K "


def let(**shapes):
    greek = {"beta", "mu", "Sigma", "mu_k", "Sigma_k"}
    return [
        "let "
        + "\\" * (name in greek)
        + name
        + r" \in \mathbb{R}^{"
        + r" \times ".join(sizes)
        + "}"
        for name, sizes in shapes.items()
    ]


def network(activation):
    loss = rf"\frac{{1}}{{2}} \|{activation}(X W_1) W_2 - Y\|_F^2"
    return loss, ["W_1", "W_2"], let(X="np", Y="nq", W_1="pm", W_2="mq")


MODELS = {
    "softmax": (
        SAMPLES
        + rf"(\log {CLASSES} \exp(X_{{i,:}} W_{{:,k}}) - {CLASSES} Y_{{ik}} X_{{i,:}} W_{{:,k}})",
        "W",
        let(X="np", W="pK", Y="nK"),
    ),
    "tanh": network(r"\tanh"),
    "relu": network(r"\operatorname{ReLU}"),
    "sigmoid": (
        SAMPLES + r"\|W_2 \sigma(W_1 x_i + b) - y_i\|^2 / 2",
        ["W_1", "b", "W_2"],
        [*let(x_i="p", y_i="q", W_1="mp", W_2="qm", b="m"), r"define \sigma(z) = 1/(1 + e^{-z})"],
    ),
    "poisson": (
        r"\prod_{i=1}^n \frac{\mu_i^{y_i} e^{-\mu_i}}{y_i!}",
        r"\beta",
        [*let(X="np", beta="p"), r"define \mu_i = \exp(X_{i,:} \beta)"],
    ),
    "binomial": (r"\prod_{i=1}^n \binom{m_i}{y_i} p^{y_i} (1-p)^{m_i-y_i}", "p"),
    "gaussian": (
        r"n \log\det\Sigma + " + SAMPLES + r"(x_i-\mu)^\top \Sigma^{-1} (x_i-\mu)",
        [r"\mu", r"\Sigma"],
        let(x_i="p", mu="p", Sigma="pp"),
    ),
    "mixture": (
        SAMPLES + CLASSES + r"r_{ik} (\log\pi_k - \frac{1}{2} \log\det\Sigma_k"
        r" - \frac{1}{2} (x_i-\mu_k)^\top \Sigma_k^{-1} (x_i-\mu_k))",
        [r"\mu_k", r"\Sigma_k", r"\pi_k"],
        [*let(x_i="p", mu_k="p", Sigma_k="pp"), CLASSES + "r_{ik} = 1"],
        CLASSES + r"\pi_k = 1",
    ),
    "pca": (r"\|X w\|^2 / n", "w", let(X="np", w="p"), r"w^\top w = 1"),
    "lasso": (r"\frac{1}{2}" + SAMPLES + r"(y_i - x_i b)^2 + \lambda |b|", "b", r"\lambda > 0"),
}

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2)) @ [[1, 0.5], [0, 1]]


@cache
def page(name):
    return derive(*MODELS[name], maximize=name in ("mixture", "pca"))


def solve(name, **data):
    found = lambdify(page(name))(**data)
    assert found.converged, found.message
    return found


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("softmax", ["∇_W L(W) = Xᵀ(P − Y)"]),
        ("tanh", ["Δ₁ = (Δ₂W₂ᵀ) ⊙ (𝟏_(n×m) − H₁ ⊙ H₁)", "∇_W₁ L(W₁, W₂) = XᵀΔ₁"]),
        ("relu", ["(Z₁)ᵢₖ ≠ 0", "Δ₁ = (Δ₂W₂ᵀ) ⊙ D"]),
        ("sigmoid", ["∇_W₁ L(W₁, b, W₂) = Σᵢ δ⁽¹⁾ᵢxᵢᵀ"]),
        ("poisson", ["β_new = β + (Xᵀ·diag(μ)·X)⁻¹Xᵀ(y − μ)"]),
        ("binomial", ["p = (Σᵢ yᵢ)/(Σᵢ mᵢ)"]),
        ("gaussian", ["μ = x̄", "Σ = (1/n) Σᵢ(xᵢ − x̄)(xᵢ − x̄)ᵀ"]),
        ("mixture", ["μₖ = (1/Nₖ) Σᵢ rᵢₖxᵢ", "πₖ = Nₖ/n"]),
        ("pca", ["Sw = λw"]),
        ("lasso", ["b̂ = (ρ − λ)/z", "b̂ = 0"]),
    ],
)
def test_it_ends_as_the_textbook_does(name, expected):
    assert page(name).proved
    assert set(expected) <= {repr(step.conclusion) for step in page(name).shown_steps}


@pytest.mark.parametrize("name", ["softmax", "relu", "sigmoid", "poisson", "pca"])
def test_the_page_passes_a_strict_check(name, tmp_path):
    (tmp_path / "page.tex").write_text(render(page(name), "tex"), encoding="utf-8")
    assert check(tmp_path / "page.tex", strict=True).exit_status == 0


def test_the_relu_page_compiles_and_states_its_condition_once_named(tmp_path):
    (path := tmp_path / "page.tex").write_text(render(page("relu"), "tex"), encoding="utf-8")
    pdflatex_complaints(path)  # The first run writes the labels.
    assert pdflatex_complaints(path) == []
    assert [repr(need) for need in page("relu").results[0].conditions] == ["(Z₁)ᵢₖ ≠ 0"]


@pytest.mark.parametrize("name", ["mixture", "lasso"])
def test_the_longest_pages_fill_two_sheets(name, tmp_path):
    (path := tmp_path / "page.tex").write_text(render(page(name), "tex"), encoding="utf-8")
    pdflatex_complaints(path)  # The first run writes the labels.
    assert pdflatex_complaints(path) == []
    assert "(2 pages" in path.with_suffix(".log").read_text("latin-1")


def test_a_page_points_to_its_results_and_says_nothing_twice():
    text = render(page("binomial"), "md")
    assert "The result is (3)." in text
    assert text.count("concave function") == text.count(r"p = \frac") == 1
    assert r"\frac{\partial^2 \ell(p)}{\partial p^2}" in text
    assert r"Write $\bar{x} = " in render(page("gaussian"), "md")


def test_softmax_regression_is_that_of_scikit_learn():
    labels = (X @ [[1, 0, -1], [0, 1, 0]] + 2 * rng.gumbel(size=(60, 3))).argmax(axis=1)
    found = solve("softmax", X=X, Y=np.eye(3)[labels])
    reference = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(X, labels)
    assert "not unique" in found.message
    assert_allclose(found["W"], reference.coef_.T, atol=1e-6)


def test_separable_classes_have_no_minimum():
    with pytest.warns(RuntimeWarning, match="found no"):
        found = lambdify(page("softmax"))(
            X=X, Y=np.eye(2)[(X[:, 0] > 0) * 1], start={"W": np.eye(2)}
        )
    assert not found.converged


def test_a_network_finds_the_weights_that_made_its_data():
    first, second = np.array([[1.0, -0.5], [0.3, 0.8]]), np.array([[1.5], [-1.0]])
    start = {"W_1": first + 0.2, "W_2": second - 0.2}
    found = solve("tanh", X=X, Y=np.tanh(X @ first) @ second, m=2, start=start)
    assert_allclose(found["W_1"], first, atol=1e-7)


def test_likelihoods_keep_their_constants_without_overflow():
    y = rng.poisson(np.exp(2 + X[:, 0] * 2))
    design = sm.add_constant(X)
    assert y.max() > 200
    reference = sm.GLM(y, design, sm.families.Poisson()).fit(tol=1e-12)
    assert_allclose(solve("poisson", X=design, y=y)["beta"], reference.params, atol=1e-8)
    assert solve("binomial", m=[1000, 3000], y=[300, 700])["p"] == 0.25


def test_the_gaussian_has_the_sample_moments():
    found = solve("gaussian", x=X)
    assert_allclose(found["Sigma"], np.cov(X.T, bias=True))


def test_a_family_comes_back_with_its_index_first():
    r = rng.dirichlet([1, 1, 1], size=60)
    found = solve("mixture", x=X, r=r)
    assert_allclose(found["pi"], r.mean(axis=0))
    assert_allclose(found["mu"], [np.average(X, axis=0, weights=w) for w in r.T])
    assert_allclose(found["Sigma"], [np.cov(X.T, aweights=w, bias=True) for w in r.T])


def test_each_end_of_the_spectrum_has_its_eigenvector():
    centred, reference = X - X.mean(axis=0), PCA().fit(X)
    assert_allclose(solve("pca", X=centred)["w"], reference.components_[0])
    assert_allclose(lambdify(derive(*MODELS["pca"]))(X=centred)["w"], reference.components_[1])
    assert "not unique" in solve("pca", X=np.eye(2)).message


@pytest.mark.parametrize("slope", [2, -2, 0.01])
def test_the_soft_threshold_is_the_lasso(slope):
    x = X[:, 0]
    reference = Lasso(alpha=10 / 60, fit_intercept=False).fit(x[:, None], slope * x)
    assert_allclose(solve("lasso", x=x, y=slope * x, lambda_=10)["b"], reference.coef_[0])


@pytest.mark.parametrize("name", ["pca", "relu", "lasso"])
def test_the_cross_check_agrees(name):
    assert cross_check(page(name)).status == "agrees"


def test_a_wrong_gradient_is_caught_where_no_optimum_can_be_compared():
    wrong = derive(*MODELS["relu"])
    gradient, last = wrong.objective.gradient, wrong.objective.unknowns[-1]
    gradient[last] = 2 * gradient[last]
    assert cross_check(wrong).status == "disagrees"


def test_the_title_fits_and_can_be_set():
    assert page("tanh").title == "Backpropagation for W₁ and W₂"
    assert page("binomial").title == "Maximum likelihood for p"
    assert derive("(a - 1)^2", "a", title="A square").title == "A square"


@pytest.mark.parametrize(
    ("loss", "cause"),
    [
        ("(a - 1)^2", "each stationary point is a minimum"),
        (r"\int_0^1 (t - a)^2 \, dt", "write it as a sum"),
        ("f(a) + a^2", "define the function"),
        (r"a^2 + \mathbf{1}[a > 1]", "it jumps"),
    ],
)
def test_what_has_no_maximum_or_no_rule_is_refused(loss, cause):
    with pytest.raises(DerivationsError, match=cause):
        derive(loss, "a", maximize=True)


def conclusions(derived):
    return [repr(step.statement) for step in derived.shown_steps]


@pytest.mark.parametrize(
    ("score", "unknown", "shapes", "slope"),
    [
        ("(X W)_{i#}", "W", let(X="np", W="pK"), "∇_W Zᵢₖ"),
        (r"w_#^\top x_i", "w_k", let(x_i="p", w_k="p"), "(Pᵢⱼ − Yᵢⱼ)"),
    ],
)
def test_the_softmax_gradient_is_reached_in_steps(score, unknown, shapes, slope):
    own, other = (rf"\exp({score.replace('#', index)})" for index in "kj")
    loss = rf"-{SAMPLES}{CLASSES} Y_{{ik}} \log \frac{{{own}}}{{\sum_{{j=1}}^K {other}}}"
    derived = derive(loss, unknown, [*shapes, CLASSES + "Y_{ik} = 1"])
    expanded, chained, _ = derived.shown_steps[-3:]
    assert derived.proved
    assert "log(Σⱼ exp(Zᵢⱼ))" in repr(expanded.statement)
    assert slope in repr(chained.statement)


def test_a_matrix_equal_to_its_transpose_is_not_symmetrised():
    context = [*let(S="pp", w="p"), r"S = S^\top"]
    derived = derive(r"w^\top S w", "w", context, r"w^\top w = 1", maximize=True)
    assert "Sw = λw" in conclusions(derived)


def test_one_coordinate_of_the_lasso_is_compared_through_a_function(tmp_path):
    loss = r"\frac{1}{2n}" + SAMPLES + r"(r_i - x_{ij} \beta_j)^2 + \lambda |\beta_j|"
    text = render(derive(loss, r"\beta_j", r"\lambda > 0"), "tex")
    assert r"f(\beta_j) - f(0)" in text
    (tmp_path / "page.tex").write_text(text, encoding="utf-8")
    assert check(tmp_path / "page.tex", strict=True).exit_status == 0


def test_a_page_opens_with_its_aim_and_claims_no_unproved_optimum():
    assert "We maximise the likelihood over $p$." in render(page("binomial"), "md")
    assert "We do not show that this point is a maximum." in render(page("mixture"), "md")
    assert "solver" not in render(page("softmax"), "md")
    assert "the derivative of the loss by its pre-activation" in render(page("tanh"), "md")


def test_a_page_opens_with_the_users_description():
    mean = derive(SAMPLES + "(x_i - a)^2", "a")
    assert "We minimise the loss over $a$." in render(mean, "md")
    mean.description = "The mean is closest to all."
    assert "The mean is closest to all. The results are" in render(mean, "md")


def test_a_closing_sign_shares_its_line():
    assert any(
        r"\partial^2" in row and r"\le 0" in row for row in page("binomial").latex().split("\n")
    )
