"""Pages that declare nothing: their shapes are inferred, and no guess proves a false step."""

import random
import re

import numpy as np
import pytest
from support.pages import last_step

TRUE = r"""
(AB)^T = B^T A^T
(y - X\beta)^T (y - X\beta) = y^T y - 2\beta^T X^T y + \beta^T X^T X \beta
(AB)^{-1} = B^{-1} A^{-1}
J(\theta) = \begin{bmatrix} \theta^T x^0 \\ \dots \\ \theta^T x^m \end{bmatrix} - y = X\theta - y ¶ J(\theta) = (X\theta - y)^T (X\theta - y) ¶ \nabla_\theta J(\theta) = 2 X^T (X\theta - y)
\ln|AB| = \ln(|B| |A|)
\frac{N}{K} K = N
(aX + b)^2 = a^2 X^2 + 2abX + b^2
\mathrm{tr}(I_q) = q
0_{np} I_p 0_{np}^T + U \mathrm{tr}(I_p^T V) = U \mathrm{tr}(V)
\frac{RSS}{TSS} - 1 = \frac{RSS - TSS}{TSS}
2\mathrm{LME}_1 - \mathrm{LME}_1 + \hat\sigma^2 = \hat\sigma^2 + \mathrm{LME}_1
\sum_{i=1}^a \sum_{j=1}^b \sum_{k=1}^m 2 y_{ijk} = 2 \sum_{k=1}^m \sum_{i=1}^a \sum_{j=1}^b y_{ijk}
\sum_{k=1}^K \mathrm{tr}(\Sigma_k) = \mathrm{tr}(\sum_{k=1}^K \Sigma_k)
\frac{\partial}{\partial \mu_k} \sum_{j=1}^K \|\mu_j\|^2 = 2 \mu_k
\sum_{i=1}^n y_i^2 = y^T y
(y - 1_n \bar y)^T (y - 1_n \bar y) = \sum_{i=1}^n (y_i - \bar y)^2
\sum_{i=1}^n x_i = n \bar{x} ¶ \sum_{i=1}^{n+1} x_i = n \bar{x} + x_{n+1}
\frac{\partial a^\top x}{\partial x} = a^\top
\nabla_\beta \|y - X\beta\|^2 = 2X^T(X\beta - y)
\frac{\partial}{\partial \theta_j} \theta^T x = x_j
\theta^T x = \sum_{j=0}^p \theta_j x_j
(X^TX + \lambda I)^T = X^TX + \lambda I
P = X(X^TX)^{-1}X^T ¶ (I_n - P)(I_n - P) = I_n - P
\hat\beta = (X^TX)^{-1}X^Ty ¶ X^T(y - X\hat\beta) = 0
r_i = y_i - \mu ¶ 2 r_j = 2y_j - 2\mu
f(x) = x^T A x ¶ f(2x) = 4 f(x)
\mu_n^T \Lambda_n \mu_n + \mu_0^T \Lambda_0 \mu_n = (\mu_n^T \Lambda_n + \mu_0^T \Lambda_0) \mu_n
2 n_{\bullet j} \mu + 2 n_{\bullet j} \beta_j = 2 n_{\bullet j} (\mu + \beta_j)
(X'X)' = X'X
(x - x')^2 = (x' - x)^2
\mathrm{tr}(ABC) = \mathrm{tr}(BCA)
\frac{\partial}{\partial \sigma^2} \frac{a}{\sigma^2} = -\frac{a}{\sigma^4}
\sum_{i=1}^n \sum_{j=1}^n A_{ij} x_i x_j = x^T A x
\sum_{k=1}^K N_k \log(\pi_k) + \sum_{k=1}^K N_k = \sum_{k=1}^K N_k (1 + \log \pi_k)
E[aX + b] = a E[X] + b
E[AX] = A E[X]
\mathrm{Cov}(Ax) = A \mathrm{Cov}(x) A^T
E[(X - \mu)^2] = E[X^2] - 2\mu E[X] + \mu^2
% let \Sigma_k \in \mathbb{S}^p_{++} ¶ \sum_{k=1}^K \Sigma_k^T = \sum_{k=1}^K \Sigma_k
"""
FALSE = r"""
\sum_{i=1}^n x_{i1} = n x_{i1}
x^2 + \mu^2 > -1 ¶ (x - \mu)(x - \mu)^T = (x - \mu)^T (x - \mu)
v2 v1 + v2 = 2 v^2 + 2 v
AB = BA
(A+B)^2 = A^2 + 2AB + B^2
Ax = xA
x^T y = y x^T
(X^T X)^{-1} = X^{-1} X^{-T}
(\vec u \cdot \vec v)^2 = (\vec u \cdot \vec u) (\vec v \cdot \vec v)
\frac{RSS}{TSS} = \frac{R}{T}
\sum_{k=1}^m w_{ijk} = m w_{ijk}
\sum_{i=1}^n \theta_{y_i} = n \theta_{y_i}
\sum_{i=1}^n x_{(i)} y_i = \sum_{i=1}^n x_i y_i
I^2 + 3 = 4
F(a+b) = F(a) + F(b)
F(a+b) - F(a-b) = F(2b)
\frac{\Delta y}{\Delta x} = \frac{y}{x}
2AB = 2BA
A B + c I = B A + c I
\exp(A + B) = \exp(A) \exp(B)
\sqrt{A B} = \sqrt{B A}
(AB)^2 = A^2 B^2
A B x = B A x
A(t) B(t) = B(t) A(t)
\mathrm{tr}(AB) = \mathrm{tr}(A) \mathrm{tr}(B)
\det(cA) = c \det(A)
|cA| = |c| |A|
x x^T = x^T x
\|x + y\| = |x + y|
\langle x, y \rangle^2 = \langle x, x\rangle \langle y, y \rangle
\|x\|^2 \|y\|^2 = (x \cdot y)^2
(A^T A)^{-1} A^T = A^{-1}
A^T B = B^T A
\mathbf{a} \mathbf{b} = \mathbf{b} \mathbf{a}
\sum_{k=1}^K A_k B_k = \sum_{k=1}^K B_k A_k
A_{11} A_{22} = A_{22} A_{11}
\Sigma_{12} \Sigma_{22}^{-1} = \Sigma_{22}^{-1} \Sigma_{12}
W_{ij} W_{jk}^T = W_{jk}^T W_{ij}
\sum_{t=1}^T \theta^{[t]} = T \theta^{[t]}
\sum_{c=1}^C w_{abc} = C w_{abc}
\sum_{i=1}^n x_{\mathrm{i}} = n x_{\mathrm{i}}
\sum_{i=1}^n \hat{y}_{-i} = n \hat{y}_{-i}
\sum_{i=1}^n \mathrm{RSS}_{(-i)} = n \mathrm{RSS}_{(-i)}
\sum_{i=1}^n \overline{x_i} = n \overline{x_i}
\sum_{i=1}^n \overline{x_i y_i} = n \overline{x_i y_i}
\sum_{i=1}^n \beta^{(-i)} = n \beta^{(-i)}
\sum_{i=1}^n s_{in} = n s_{in}
\sum_{i=1}^n s_{iid} = n s_{iid}
\sum_{i=1}^n \mu_{c(i)} = n \mu_{c(i)}
\sum_{i=1}^k \sum_{j=1}^{n_i} 1 = k n_i
\sum_{i=1}^k \mathrm{tr}(I_{n_i}) = k \, \mathrm{tr}(I_{n_i})
\int_0^1 a_x dx = a_x
\frac{d}{dt} (t x_t) = x_t
\frac{d}{dx} (x y') = y'
\frac{\partial}{\partial w_j} (w_j + \|w\|^2) = 1
\frac{\partial}{\partial x_1} (x_1 + \bar{x}) = 1
\frac{\partial}{\partial W_{ij}} (W_{ij} + \mathrm{tr}(W)) = 1
\frac{\partial}{\partial w_{ij}} (w_{ij} + \mathrm{tr}(W)) = 1
f(\beta) = \beta_0 + \beta^T x ¶ f(2\beta) = \beta_0 + 2\beta^T x
r_t = y_t - x_t ¶ \sum_{t \in S} r_t = (y_t - x_t) \sum_{t \in S} 1
\mathbb{E}[Z^2] = Z \mathbb{E}[Z]
E[XY] = X E[Y]
E[xy] = E[x] E[y]
E[(x - \mu)(x-\mu)^T] = (x-\mu)(x-\mu)^T
E[(a+b)^2] = (a+b)^2
E[\hat\theta - \theta] = \hat\theta - \theta
E[\sum_{i=1}^n x_i] = \sum_{i=1}^n x_i
E[2 x y] = 2 x y
\mathrm{Var}(x + y) = 0
\pi (1 - \pi) < 0
\sum_{j=1}^n \delta_{ij} x_j w_j^T \delta_j = x_i w_i^T \delta_i
\sqrt{\sigma_{ij}^2} = \sigma_{ij}
\sqrt{\sigma_{12}^2} = \sigma_{12}
|\sigma_{XY}| = \sigma_{XY}
\sum_{i=1}^n x^{(i)} = \sum_{i=1}^n x_i
\mathcal{A}\mathcal{B} = \mathcal{B}\mathcal{A}
\text{sign} \, x \, y = y \, x \, \text{sign}
X W + b - b^T = X W
"""


@pytest.mark.parametrize("lines", TRUE.strip().splitlines())
def test_a_true_step_needs_no_declaration(tmp_path, lines):
    step = last_step(tmp_path, lines)
    assert step.verdict == "proved", (step.message, step.read_as)


@pytest.mark.parametrize("lines", FALSE.strip().splitlines())
def test_no_guess_proves_a_false_step(tmp_path, lines):
    step = last_step(tmp_path, lines)
    assert step.verdict in ("refuted", "undecided", "unread"), step.read_as
    assert "internal error" not in step.message and "vacuous" not in step.message


@pytest.mark.parametrize(
    ("lines", "listed"),
    [
        (r"(AB)^{-1} = B^{-1} A^{-1}", "A is a square matrix"),
        (r"\frac{N}{K} K = N", "K is a scalar"),
        (r"\sum_{i=1}^n c x_i = c \sum_{i=1}^n x_i", "c does not depend on i"),
        (r"\frac{d}{dx} (a x + b x) = a + b", "a and b do not depend on x"),
        (r"E[a X] = a E[X]", "a does not depend on chance"),
        (r"\sqrt{\sigma^2} + 1 = \sigma + 1", r"\sigma > 0"),
        (r"\frac{\partial a^\top x}{\partial x} = a^\top", "a gradient is a row"),
        (r"\theta^T x = \sum_{j=0}^p \theta_j x_j", "the entries of x are counted from 0"),
    ],
)
def test_a_proof_lists_its_guesses(tmp_path, lines, listed):
    step = last_step(tmp_path, lines)
    assert step.verdict == "proved"
    assert listed in [re.sub(r"\\text\{(.*?)\}", r"\1", each) for each in step.hypotheses]


@pytest.mark.parametrize(
    "lines",
    [
        r"A x = x A",
        r"x x^T = x^T x",
        r">Let $D \in \mathbb{R}^{m \times k}$. ¶ D^T t + D t = 2 D^T t",
        r"(X^T X)^{-1} = X^{-1} X^{-T}",
    ],
)
def test_a_guessed_shape_that_does_not_fit_refutes_nothing(tmp_path, lines):
    assert last_step(tmp_path, lines).verdict in ("undecided", "unread")


def test_a_declaration_makes_no_number_of_an_expectation(tmp_path):
    lines = r"% let \mathbb{E}, Z \in \mathbb{R} ¶ \mathbb{E}[Z^2] = Z \mathbb{E}[Z]"
    assert last_step(tmp_path, lines).verdict != "proved"


class RandomStep:
    """Two products of matrices and vectors, drawn at sizes that the page is not told."""

    def __init__(self, seed):
        self.rng, numbers = random.Random(seed), np.random.default_rng(seed)
        m, n = self.rng.sample([2, 3, 4], 2)
        sizes = {"A": (m, n), "B": (n, m), "S": (m, m), "M": (m, m), "u": (m, 1), "w": (m, 1)}
        self.values = {name: numbers.normal(size=size) for name, size in sizes.items()}
        pool = [["A", "B"], ["S"], ["M"], ["S^T"], ["B^T", "A^T"], ["u", "w^T"], ["A", "A^T"]]
        self.left = [factor for part in self.rng.sample(pool, 3) for factor in part]
        self.right = self.changed(self.left)

    def changed(self, factors):
        """Turned round or transposed, which keeps the trace; and then perhaps spoilt."""
        k = self.rng.randrange(len(factors))
        factors = factors[k:] + factors[:k]
        if self.rng.random() < 0.5:
            factors = [transposed(each) for each in reversed(factors)]
        first, second = self.rng.sample(range(len(factors)), 2)
        match self.rng.randrange(3):
            case 0:
                factors[first], factors[second] = factors[second], factors[first]
            case 1:
                factors[first] = transposed(factors[first])
        return factors

    def latex(self):
        return " = ".join(rf"\mathrm{{tr}}({' '.join(side)})" for side in (self.left, self.right))

    def trace(self, factors):
        """None where the true sizes do not fit."""
        product = None
        for factor in factors:
            value = self.values[factor[0]].T if factor[1:] else self.values[factor[0]]
            if product is not None and product.shape[1] != value.shape[0]:
                return None
            product = value if product is None else product @ value
        return np.trace(product) if product.shape[0] == product.shape[1] else None


def transposed(factor):
    return factor[0] if factor[1:] else factor + "^T"


def test_a_proof_with_inferred_shapes_holds_at_every_shape_that_fits(tmp_path):
    proved = false = 0
    for seed in range(40):
        step = RandomStep(seed)
        left, right = step.trace(step.left), step.trace(step.right)
        if right is not None:
            is_proved = last_step(tmp_path, step.latex()).verdict == "proved"
            assert not is_proved or left == pytest.approx(right), step.latex()
            proved += is_proved
            false += left != pytest.approx(right)
    assert proved >= 10 and false >= 3


def test_a_size_with_no_letter_is_shown_in_words(tmp_path):
    step = last_step(
        tmp_path, r"\hat\beta = (X^\top X)^{-1} X^\top y ¶ y = (X X^\top)^{-1} X^\top y"
    )
    assert "(columns of X)" in step.message and r"\mathrm" not in step.message
