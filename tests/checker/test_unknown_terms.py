"""Unknown functions, totals, means and dots: what is proved of them, and what never is."""

import pytest
from support.pages import assert_verdicts

from derivations import DerivationsError, verify
from derivations.readers.latex.reader import Reader

TRUE = r"""
f(x) + g(y) = g(y) + f(x)
F^{-1}(a + b) = F^{-1}(b + a)
\mathrm{rank}(2u - u) \, \Gamma_p(a) = \Gamma_p(a) \, \mathrm{rank}(u)
a(b + c) = ab + ac
\lambda (a + b)^2 = \lambda (a^2 + 2ab + b^2)
p(z \mid x) = \frac{p(x \mid z) p(z)}{p(x)}
p(x) = \int p(x | z) p(z) \, dz
\sum_{x \in \mathcal{X}} p(x) = 1
\mathrm{E}[(x - \mathrm{E}[x])^2] = \mathrm{Var}(x)
\Pr(x > c) = 1 - \Pr(x \le c)
\mathbb{E}_{q(z)}[f(z) + c] = \mathbb{E}_{z \sim q(z)}[f(z)] + c
\mathbb{E}_{x \sim p}[f(x) + g(x)] = \mathbb{E}_{x \sim p}[f(x)] + \mathbb{E}_{x \sim p}[g(x)]
D_{KL}(q(z) \| p(z)) = \langle \log q(z) \rangle_{q(z)} - \langle \log p(z) \rangle_{q(z)}
\log \mathcal{N}(x; \mu, v) = -\frac12 \log(2 \pi v) - \frac{(x - \mu)^2}{2 v}
\int_a^b (f(x) + 2 g(x)) dx = \int_a^b f(x) \, dx + 2 \int_a^b g(t) \mathrm{d}t
\int_0^1 x^2 dx = \left[ \frac{x^3}{3} \right]_0^1
\int_0^1 2x \, dx = x^2 \Big|_0^1
\iint f(x, y) \, dx \, dy = \int dx \int dy \, f(x, y)
x_1 + x_2 + \dots + x_n = \sum_{i=1}^n x_i
x_1 \cdots x_n = \prod_{i=1}^n x_i
[x_1, \dots, x_n] [x_1, \dots, x_n]^\top = x_1^2 + \cdots + x_n^2
\sum_{t=u}^{v} 1 = v - u + 1
\sum_{i=1}^k \sum_{j=1}^{n_i} c_i = \sum_{i=1}^k n_i c_i
\sum_{(x, y) \in D} (x + y) = \sum_{(x, y) \in D} x + \sum_{(x, y) \in D} y
\sum_{i \in C} 1 = |C|
\arg\min_w (w - a)^2 = \operatorname{argmin}_w w^2 - 2 a w + a^2
\max(a, b) + \min\{a, b\} = a + b
\frac{d}{dx} f(g(x)) = f'(g(x)) g'(x)
\frac{df}{dx}(x) = f'(x)
\frac{d}{dx}(u v) = u \frac{dv}{dx} + v \frac{du}{dx}
\Gamma(a + 1) = a \Gamma(a)
{n \choose k} = \frac{n!}{k! (n - k)!}
\mathbb{1}[y = 1] + \mathbb{1}_{\{y \ne 1\}} = 1
\sin^2 x + \cos^2 x = 1
\sqrt[3]{-8} = -2
t^k - 0^k = t^k
"""
FALSE = r"""
f(a + b) = f(a) + f(b)
G(a + b) - G(a - b) = G(2b)
\delta(x - a) + \delta(x + a) = \delta(2x)
\int_{\mathbb{R}^n} x_1 f(x) \, dx = x_1 \int_{\mathbb{R}^n} f(x) \, dx
\sum_x x_1 f(x) = x_1 \sum_x f(x)
\int_0^1 \frac{d}{dx} \lfloor 2x \rfloor dx = \lfloor 2 \rfloor - \lfloor 0 \rfloor
f \circ g = g \circ f
\sqrt[3]{x^3} = |x|
o_p(1) - o_p(1) = 0
O(n) + O(n) = 2 O(n)
\mathcal{N}(0, 1) + \mathcal{N}(0, 1) = 2 \mathcal{N}(0, 1)
\infty - \infty = 0
a \pm b = a + b
\sum_{i=1}^n f_i(x) = n f_1(x)
\sum_{i=1}^n \mathbb{E}_i[z] = n \mathbb{E}_i[z]
\int p(x \mid z) \, dz = 1
\int_0^1 p(x) \, dx = \int_0^1 p(z) \, dz
\int_0^1 p_x(x) \, dx = \int_0^1 p_z(z) \, dz
\hat{P}(x > c) = P(x > c)
p(x, y) = p(x) p(y)
\int_0^2 \mathcal{U}(x; 0, 1) \, dx = 2
\int_0^1 \sigma \, d\sigma^2 = \sigma
\mathbb{E}[z^2] = z \mathbb{E}[z]
\mathbb{E}[x y] = \mathbb{E}[x] \mathbb{E}[y]
\mathbb{E}_p[f(x)] = \mathbb{E}_q[f(x)]
\mathbb{E}_x[\mathbb{E}_{y | x}[f(x, y)]] = \mathbb{E}_{y | x}[f(x, y)]
\mathbb{E}[y \mid x = 1] = \mathbb{E}[y \mid x = 2]
\frac{d}{dc} \Pr(x \le c) = 0
\frac{dy}{dx} = 0
\frac{d}{d\theta} \log p(x) = 0
\frac{d}{d\theta} f_\theta(x) = 0
\frac{df}{dx}(x) = x \frac{df}{dx}
\frac{\partial}{\partial x_2} f(x_1, \dots, x_n) = 0
\arg\min_x f(x) = \arg\max_x f(x)
\operatorname{argmin}_x f(x) = \operatorname{argmax}_x f(x)
\min_{x > 0} f(x) = \min_{x < 0} f(x)
\max_x (f(x) + g(x)) = \max_x f(x) + \max_x g(x)
\lim_{n \to \infty} \sum_{i=1}^n x_i = \sum_{i=1}^n x_i
\sum_{i \in A} x_i = \sum_{i \in B} x_i
\sum_{k=1}^m \sum_{i \in C_k} 1 = m |C_k|
\sum_{i=1}^k \sum_{j=1}^{n_i} 1 = k \sum_{j=1}^{n_i} 1
1 + 3 + \dots + n = \sum_{i=3}^n i + 1
x_1 + x_3 + \dots + x_n = x_1 + \sum_{i=3}^n x_i
a - x_1 + \dots + x_n = a - \sum_{i=1}^n x_i
"""
READ_BACK = r"""
\int_a^b f(x, y) \, dx + \int g(t) \, dt + \int_S h(u) \, du
\sum_{k=0}^\infty \frac{\lambda^k}{k!} + \sum_{x \in S} f(x) + \sum_y g(y)
\mathbb{E}[x \mid y] + \mathrm{Var}(x) + \mathrm{Cov}(x, y) + \mathrm{Corr}(x, y)
\mathbb{E}_{x \sim p}[f(x)] + \Pr(x \le c)
p(x \mid z) + P(y = 1) + \mathcal{N}(x; \mu, v) + \mathrm{Gam}(t; a, b) + \mathrm{KL}[u \| w]
\arg\min_{w > 0} f(w)
\lim_{t \to \infty} g(t) + \max(a, b)
\binom{n}{k} + \Gamma(a) + \psi(a) + B(a, b) + \mathrm{erf}(a) + \tan a + \lfloor a \rfloor
\mathrm{ReLU}(a) + \mathrm{sigmoid}(a) + \mathrm{sign}(a) + \mathbb{1}[a < b] + f'(a) + f_\theta(a)
"""


def status(claim, *context):
    try:
        return verify(claim, context).status
    except DerivationsError:
        return "unread"


@pytest.mark.parametrize("claim", TRUE.strip().splitlines())
def test_a_true_claim_is_proved(claim):
    verdict = verify(claim)
    assert verdict.status == "proved", verdict


@pytest.mark.parametrize("claim", FALSE.strip().splitlines())
def test_a_false_claim_is_not_proved(claim):
    assert status(claim) != "proved"


@pytest.mark.parametrize("written", READ_BACK.strip().splitlines())
def test_what_is_printed_reads_back(written):
    printed = Reader().term(written).latex()
    reader = Reader()
    reader.preview([written, printed])
    assert reader.term(printed) == reader.term(written), printed


def test_a_declared_symbol_is_constant_only_where_a_directive_says_what_is_random():
    claim, declared = r"E[a b]^2 = E[a^2 b^2]", r"let a, b \in \mathbb{R}"
    assert status(claim, declared) != "proved"
    assert status(claim, declared, "random X") == "proved"


def test_a_datum_before_a_bracket_is_a_factor():
    assert verify(r"\frac{\partial}{\partial a} \sum_{i=1}^n y_i (a + x_i) = \sum_{i=1}^n y_i")


@pytest.mark.parametrize("display", [r"x \, dy = y \, dx", r"\mathrm{d}r = \frac{\mathrm{d}s}{2}"])
def test_a_bare_differential_is_no_product(tmp_path, display):
    assert_verdicts(tmp_path, display, "U")
