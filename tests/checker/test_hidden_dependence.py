"""A guess that a name is constant, or a custom of notation, yields to what the page shows.

A row is model-written: prose, `¶`, a display, and so on. Words in `⟦ ⟧` make its last step false
or unsure, and without them that step is proved.
"""

import re

import pytest

from derivations import check

TWINS = r"""
⟦The network is $f_\theta$.⟧ ¶ \frac{\partial}{\partial \theta} (f(x)^2 + \theta^2) = 2 \theta
⟦The network is $f(x; \theta)$.⟧ ¶ \frac{\partial}{\partial \theta} (f(x)^2 + \theta^2) = 2 \theta
⟦We train the weights $w$ of the network $f$.⟧ ¶ \frac{\partial}{\partial w} (w f(x)) = f(x)
Take $g(x)$. ⟦Its weights are $w$.⟧ ¶ \frac{\partial}{\partial w} (w \cdot g(x)) = g(x)
⟦The sum is $z(\alpha, \beta)$.⟧ ¶ \frac{\partial}{\partial \beta} (\beta x - \log z) = x
⟦Consider $u(x, t)$.⟧ ¶ \int_0^1 u \, dx = u
⟦The optimum is $x^*(\lambda)$.⟧ ¶ \frac{d}{d\lambda} (\lambda x^*) = x^*
⟦Consider $h_n$.⟧ ¶ \lim_{n \to \infty} \frac{h}{n} = 0
⟦Consider $w(i)$.⟧ ¶ \sum_{i=1}^n w x_i = w \sum_{i=1}^n x_i
Let $X$ be a random variable. ⟦Take $w(X)$.⟧ ¶ \mathbb{E}[w X] = w \mathbb{E}[X]
⟦Take $\pi_\theta$.⟧ ¶ \frac{\partial}{\partial \theta} (\theta Q^\pi(s, a)) = Q^\pi(s, a)
⟦Take $\theta = (\mu, \tau)$ and $c(\theta)$.⟧ ¶ \frac{\partial}{\partial \tau} (\tau c) = c
⟦¶ h_t = \tanh(w h_{t-1}) ¶⟧ ¶ \frac{\partial}{\partial w} (w h_{t-1}) = h_{t-1}
⟦¶ x^2 + y^2 = 1 ¶⟧ ¶ \frac{d}{dx} (x^2 + y^2) = 2 x
⟦¶ \tau = 1/\sigma^2 ¶⟧ ¶ \frac{\partial}{\partial \tau} (\tau \sigma) = \sigma
⟦¶ u = x^2 ¶⟧ ¶ \int_0^1 x \, du = x
¶ \frac{\partial}{\partial w} (⟦\mathrm{MSE} +⟧ c + w^2) = 2 w
⟦Take $q_\phi$.⟧ ¶ \nabla_\phi \mathbb{E}_q[f(z, \phi)] = \mathbb{E}_q[\nabla_\phi f(z, \phi)]
⟦Take $p(x \mid \theta)$.⟧ ¶ \frac{d}{d\theta} \mathbb{E}[\theta X] = \mathbb{E}[X]
⟦¶ q(z) \propto e^{-b z} ¶⟧ ¶ \frac{d}{db} \int q(z) b z \, dz = \int q(z) z \, dz
⟦Take $z(\theta)$.⟧ ¶ \arg\max_\theta (\log z - \theta^2) = \arg\max_\theta (-\theta^2)
¶ p(\theta \mid x) \propto \frac{e^{\theta x}}{z⟦_\theta⟧} \propto e^{\theta x}
¶ \mathbb{E}_{(x, y) \sim D}[x ⟦y⟧ c] = ⟦y⟧ c \, \mathbb{E}_{(x, y) \sim D}[x]
¶ \mathbb{E}_{x \sim p⟦, y \sim q⟧}[x y] = y \, \mathbb{E}_{x \sim p⟦, y \sim q⟧}[x]
¶ \mathbb{E}_{t \sim U}[t w⟦_t⟧] = w⟦_t⟧ \mathbb{E}_{t \sim U}[t]
⟦Take $P_\theta$.⟧ ¶ \frac{d}{d\theta} \mathbb{E}[\theta T] = \mathbb{E}[T]
⟦The batch mean is $\mu_B$.⟧ ¶ \frac{\partial}{\partial x_i} (x_i - \mu_B) = 1
⟦Take $\theta = (a, b)$.⟧ ¶ \int q(\theta) a \, d\theta = a
⟦Let $X \sim U(0, b)$.⟧ ¶ \int \frac{\partial}{\partial b} p(x \mid b) \, dx = 0
¶ \mathbb{E}_{q(z)}[z ⟦z_1⟧ c] = ⟦z_1⟧ c \, \mathbb{E}_{q(z)}[z]
Let $\mathcal{X}$ be the ⟦sample⟧ set. ¶ \sum_{x \in \mathcal{X}} p(x) = 1
Let $\mathcal{Y}$ be the set of ⟦wrong⟧ labels. ¶ \sum_{y \in \mathcal{Y}} p(y \mid x) = 1
⟦We reject on $\mathcal{X}$.⟧ ¶ \int_{\mathcal{X}} p(x) \, dx = 1
⟦Let $g$ be the square function.⟧ ¶ g^{-1}(g(x)) = x
⟦Let $f^{-1}(y) = \sqrt{y}$.⟧ ¶ f^{-1}(f(x)) = x
⟦¶ \sum_{i=1}^n w_i (y_i - \bar y) = 0 ¶⟧ ¶ \sum_{i=1}^n (y_i - \bar y) = 0
⟦Let $q(y \mid x)$ be the proposal.⟧ ¶ q(y \mid x) q(x) = q(x \mid y) q(y)
⟦Let $P(x, y)$ be the transition matrix.⟧ ¶ P(x, y) = P(y, x)
⟦Let $p$ be uniform on $[0, b]$.⟧ ¶ \int \frac{\partial}{\partial b} p(x \mid b) \, dx = 0
⟦Let $p(x)$ be the penalty.⟧ ¶ \int p(x) \, dx = 1
⟦Let $X$ have density $g$.⟧ ¶ 2 \mathbb{E}[f(X)] = 2 \int f(x) p(x) \, dx
¶ \frac{d}{dx} k(x, ⟦x +⟧ y) = \frac{\partial k}{\partial x}(x, ⟦x +⟧ y)
""".strip().splitlines()

AT_A_POINT = {
    r"¶ \frac{\partial f}{\partial x}(x^2) = f'(x^2)": True,
    r"¶ \frac{\partial f}{\partial x}(x^2) = 2 x f'(x^2)": False,
    r"Let $f(x, y) = x y$. ¶ \frac{\partial f}{\partial x}(x, x) = x": True,
    r"Let $f(x, y) = x y$. ¶ \frac{\partial f}{\partial x}(x, x) = 2 x": False,
    r"¶ \frac{d}{dx} k(x, x) = \partial_x k(x, x)": False,
    r"¶ \frac{d}{dx} k(x, x) = \frac{\partial k}{\partial x}(x, x)": False,
}


def last_step(tmp_path, row):
    row = re.sub(r"¶\s*¶", "¶ Then ¶", row)
    parts = (f"$${x}$$" if k % 2 else x for k, x in enumerate(map(str.strip, row.split("¶"))))
    (page := tmp_path / "page.md").write_text("\n".join(parts), "utf-8")
    return check(page).steps[-1]


@pytest.mark.parametrize("row", TWINS)
def test_what_the_page_shows_withholds_the_proof(tmp_path, row):
    assert last_step(tmp_path, re.sub("⟦.*?⟧", "", row)).verdict == "proved"
    found = last_step(tmp_path, re.sub("[⟦⟧]", "", row))
    assert found.verdict in ("undecided", "unread", "refuted") and found.code != "internal"


@pytest.mark.parametrize(("row", "is_true"), AT_A_POINT.items())
def test_a_derivative_at_a_point_is_by_one_place(tmp_path, row, is_true):
    assert (last_step(tmp_path, row).verdict == "proved") == is_true


def test_a_coin_ties_its_two_probabilities(tmp_path):
    assert last_step(tmp_path, r"¶ \frac{d}{dp} (p q) = q").verdict != "proved"
    assert last_step(tmp_path, r"¶ \frac{\partial}{\partial p} (p q) = q").verdict == "proved"


def test_what_is_read_as_varying_is_not_listed_as_constant(tmp_path):
    slope = r"\frac{\partial m_\theta}{\partial \theta}"
    found = last_step(
        tmp_path, rf"¶ \frac{{\partial}}{{\partial \theta}} m_\theta^2 = 2 m_\theta {slope}"
    )
    assert found.verdict == "proved"
    assert not any("m_" in each for each in found.hypotheses)


def test_a_mean_of_a_product_is_no_new_function(tmp_path):
    assert last_step(tmp_path, r"¶ \mathbb{E}_X[XY] = \mathbb{E}_Y[XY]").verdict != "defined"


def test_a_squared_variable_of_a_density_is_shown_as_written(tmp_path):
    found = last_step(tmp_path, r"¶ 2 p(\beta, \sigma^2) = 2 p(\beta \mid \sigma^2) p(\sigma^2)")
    assert found.verdict == "proved" and found.read_as.count("=") == 1
