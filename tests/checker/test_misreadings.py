"""Pages on which a careless reading proves a false step or refutes a true one. Model-labelled."""

import pytest
from support.pages import assert_verdicts

DECLARATIONS = {
    "@S": r"% let a, b, c, t \in \mathbb{R}",
    "@V": r"% let x, y, w \in \mathbb{R}^n",
    "@A": r"% let A, B \in \mathbb{R}^{n \times n}",
    "@X": r"% let X \in \mathbb{R}^{n \times p}, y \in \mathbb{R}^n, \beta \in \mathbb{R}^p",
}

# The verdicts, then the lines of the page, joined by ¶.
PAGES = r"""
E? % let k \in \mathbb{N}_0 ¶ k \ge 1
E? % let k \in \mathbb{N}_{\ge 2} ¶ k \ge 2
P % let k \in \mathbb{N}_+ ¶ k \ge 1
U @X ¶ % assume n = p ¶ \operatorname{tr}(X) = \operatorname{tr}(X^T)
PR @X ¶ 0 \preceq X^T X ¶ X^T X \preceq 0
DDRP f(x) = x^2 ¶ g(x) = 3x ¶ \frac{d}{dx} f(g(x)) = f'(g(x)) ¶ \frac{d}{dx} f(g(x)) = f'(g(x)) g'(x)
DDP \sigma(x) = \frac{1}{1+e^{-x}} ¶ z = w x + b ¶ \frac{\partial \sigma(z)}{\partial x} = \sigma(z)(1-\sigma(z)) w
DDU @V ¶ @A ¶ f(x) = x^T x ¶ z = A x ¶ \nabla_x f(z) = 2 A^T A x
DU f(x) = x_1^2 + x_2^2 ¶ f(2x) = f(x)
DU S(n) = \sum_{i=1}^n i ¶ S(n+1) = S(n)
DU @V ¶ f(i) = x_i ¶ f(1) = f(2)
DU L(\theta) = \sum_{i=1}^n r_i^2 ¶ L(1) = L(2)
RP @A ¶ % assume A_{ij} = 0, i \ne j ¶ \operatorname{tr} A = 0 ¶ A_{ij} = A_{ji}, \quad i \ne j
GR @A ¶ % given ¶ A_{ij} = 0 \quad (i \ne j) ¶ \operatorname{tr} A = 0
U? @A ¶ % given ¶ A_{ij} = 0 \quad \text{for } i > j ¶ \det A = 0
R @V ¶ % assume x_i = 0, i = 2, \dots, n ¶ x^T x = 0
U? @V ¶ % given ¶ x_i = 0 \quad \text{for some } i ¶ x^T x = 0
DGR @X ¶ L = \|y - X\beta\|^2 ¶ \frac{\partial L}{\partial \beta_j} = 0, \quad j = 2, \dots, p ¶ X^T X \beta = X^T y
D? @V ¶ g_j = x_j, \quad j = 2, \dots, n ¶ \sum_{j=1}^n g_j = \sum_j x_j
UG? @S ¶ f(t) = 0 \quad \text{if } t \le 0 ¶ f(2) = 0
UG? @S ¶ % given ¶ a = 1 \quad \text{if } b > 0 ¶ a + b = 1 + b
US? @S ¶ % given ¶ a = 0 \text{ or } b = 0 ¶ a + 0 = 0
UU? @S ¶ % given ¶ a > 0 \implies b > 0 ¶ b^3 > 0
DGR @X ¶ % let \hat\beta \in \mathbb{R}^p ¶ L(\beta) = \|y - X\beta\|^2 ¶ \nabla L(\beta) = 0 ¶ L(\beta) \le L(\hat\beta)
R @S ¶ \begin{aligned} a + 0 &= a && \text{(first)} \\ & \quad + b && \text{(second)} \end{aligned}
U @S ¶ % assume a = t^2 ¶ \frac{d}{dt} (a t) = t^2
DDU u = x^2 ¶ y = u + x^2 ¶ \frac{dy}{du} = 1
? \frac{\partial}{\partial w} \left( (y - \hat y)^2 w \right) = (y - \hat y)^2
?D (a + b)^2 = 2a^2 + 2b^2 ¶ > Equality holds when ¶ a = b
D? y = 2x + 1 ¶ x = y/2
DDDU s = a + b ¶ u = s^2 ¶ s = a - b ¶ u + 0 = s^2
R a b = b a ¶ > where $a, b \in \mathbb{R}^{n \times n}$.
U @S ¶ \begin{aligned} a + b &= a - \\ &- b \end{aligned}
U 2\frac{1}{2} = 1
?S @S ¶ |a| = a \quad \text{if not } a > 0
PGRG @S ¶ |a| = a \text{ if } a > 0, \quad |b| = b \text{ if } b < 0
S? @S ¶ \text{For } a > 0: \quad |a| = a
R @S ¶ \text{For the sum: } a + a = 3a
PR @S ¶ a + a = 2a \quad \text{and hence} \quad 3a = 2a
PR @S ¶ a^2 \ge 0, \quad a^2 > a
DR @S ¶ f(a,b) = a^2 b ¶ \frac{\partial^2 f}{\partial a \partial b} = 0
R @V ¶ \frac{\partial}{\partial x_i} \bar x = 0
GGP @S ¶ % given ¶ a > 0, \quad b > 0 ¶ a b > 0
GGP @S ¶ a > 0, b > 0 \implies ab > 0
DP @V ¶ p_i = \frac{e^{x_i}}{\sum_j e^{x_j}} ¶ \frac{\partial p_i}{\partial x_j} = -p_i p_j, \quad i \ne j
P @V ¶ \frac{\partial x_i}{\partial x_j} = 1 \quad \text{if } i = j
P @V ¶ \frac{\partial}{\partial x_j} \sum_{i=2}^n x_i^2 = 2 x_j, \quad j = 2, \dots, n
GPP @S ¶ a = b \implies a^2 = a b = b^2
GGP @S ¶ 0 < a < b \implies a^2 < b^2
GP? @S ¶ a = 2 \implies a^2 = 4 \implies a^3 = 8
GP @S ¶ 2a = 2 \to a = 1
DGGP @S ¶ f(a,b) = (a-1)^2 + (b-a)^2 ¶ \frac{\partial f}{\partial a} = \frac{\partial f}{\partial b} = 0 ¶ b = 1
PG @S ¶ \sqrt{a^2} = a \quad (a > 0)
PG @S ¶ \sqrt{a^2 b^2} = a b, \quad a, b > 0
? @S ¶ |a| = a, \quad a \in \mathbb{R}_+
PG @S ¶ |a + b| = a + b, \quad a + b > 0
?PG @S ¶ \begin{aligned} |a| &= a \\ \sqrt{a^2} &= a \end{aligned} \quad \text{for } a > 0
PP @S ¶ \begin{aligned} & a + b = b + a \\ & (a+b)^2 \\ &= (b+a)^2 \end{aligned}
PPUU @S ¶ \begin{aligned} a + a &= 2a & b + b &= 2b \\ &= a \cdot 2 & &= b \cdot 2 \end{aligned}
P @S ¶ \begin{aligned} a + a &= 2a && /2 \end{aligned}
DP? y = x^2 ¶ \frac{dy}{dx} = 2x ¶ x = 3
DU @V ¶ f(x) = x^T x ¶ \nabla_i f(x) = 2 x_i
U @S ¶ \log 2 \, t = t \log 2
DDDP p(y|\theta) = \theta \exp(-\theta y) ¶ p(\theta) = \exp(-\theta) ¶ p(y,\theta) = p(y|\theta) p(\theta) ¶ \log p(y,\theta) = \log\theta - \theta y - \theta
D? p(y|\theta) = \theta \exp(-\theta y) ¶ 2 p(\theta|y) = 2 y \exp(-\theta y)
DP @X ¶ p(t|\tau) = \tau \exp(-\tau t) ¶ p \log p(t|\tau) = p (\log \tau - \tau t)
DR @V ¶ x_* = x - y ¶ x_*^T x_* = x^T x
P @V ¶ % define w_i = 2 x_i ¶ w^T x = 2 x^T x
DP > Let $w, x \in \mathbb{R}^n$. ¶ w_i = 2 x_i ¶ w^T x = 2 x^T x
U @S ¶ \log \frac{1}{a} \exp(-t) = -\log a - t
PGP @X ¶ \nabla_\beta \|y - X\beta\|^2 = 2 X^T (X\beta - y) ¶ X^T (X \beta_{\mathrm{ML}} - y) = 0 ¶ \beta_{\mathrm{ML}} = (X^T X)^{-1} X^T y
P @V ¶ \frac{\partial x_i}{\partial x_j} = \delta_{ij}
DDGP @V ¶ f(x) = x^T x ¶ g = \nabla f(y) ¶ \frac{d}{d\alpha} f(y - \alpha g) = 0 ¶ \alpha g^T g = y^T g
GP % let x_k \in \mathbb{R}^n ¶ x_{k+1} = x_k - 2 x_k ¶ \|x_{k+1}\|^2 = \|x_k\|^2
DP @X ¶ S_N^{-1} = I + X^T X ¶ S_N (\beta + X^T X \beta) = \beta
P % let \mathbf{X} \in \mathbb{R}^{n \times p}, \mathbf{b} \in \mathbb{R}^p ¶ \mathbf{b'X'Xb} = \|\mathbf{Xb}\|^2
P @V ¶ x^{\mkern-1.5mu\mathsf{T}} y = y^T x
DPP @V ¶ f(k, \lambda) = \frac{\lambda^k e^{-\lambda}}{k!} ¶ \log \prod_i f(x_i, \lambda) = \sum_i (x_i \log \lambda - \lambda - \log x_i!) ¶ \frac{d}{d\lambda} \sum_i \log f(x_i, \lambda) = \frac{n \bar x}{\lambda} - n
DR @S ¶ f(t) = t! ¶ f(a) = f(b)
R @S ¶ \frac{d}{dt} t! + t = t
DP @V ¶ E(w) = w^T w ¶ \nabla \nabla E(w) = 2 I
DRGP f(p) = p^2 ¶ f'(p) = 3p ¶ 2 \eta = 4p \iff p = \eta/2
P p (1 - p) = p - p^2
PP @A ¶ |A| |B| = |A||B| = |AB|
P @V ¶ \sum x_i \sum y_i = n^2 \bar x \bar y
P @V ¶ n \sum x_i^2 - (\sum x_i)^2 = n^2 (\overline{x^2} - \bar x^2)
P @V ¶ \sum_i (x_i - \bar x)(y_i - \bar y) = n (\overline{xy} - \bar x \bar y)
DU u = k^2 ¶ \sum_{k=1}^3 u = 14
PGR (a+b)^2 = a^2 \quad \text{when } b = 0 ¶ (a+b)^3 = a^3
U @A ¶ \sum_{ii} A_{ii} = \operatorname{tr} A
U @A ¶ % assume A is positive definite ¶ A > 0
DP?? y = x^2 ¶ \frac{dy}{dx} = 2x ¶ x = 3 ¶ y + 1 = 10
GGR @V ¶ y = a + b x + u, \; u_i \sim \mathcal{N}(0, 1) ¶ \sum_i (y_i - \bar y) = n \bar y
GG? @V ¶ % let u \in \mathbb{R}^n ¶ y = \Gamma(x) + u, \; u_i \sim \mathcal{N}(0, 1) ¶ y - u = x
GGP @S ¶ a = 1 \land b = 2 \implies a + b = 3
?GS @S ¶ |a| = a \quad \text{if } a > 0 \text{ or } a < -1
P @A ¶ % assume A is symmetric, B is symmetric and invertible ¶ (AB)^T = BA
GP @S ¶ % given ¶ \min_a a^2 \quad \text{subject to} \quad a + b = 1 ¶ 2a + 2b = 2
?S @S ¶ (a+b)^2 = a^2 + 2ab ¶ + b^2
U @S ¶ \underbrace{a + b}_{s} c = (a + b) c
? e^{i \pi} + 1 = 0
U @A ¶ A^2_{ij} = \sum_k A_{ik} A_{kj}
"""


@pytest.mark.parametrize("line", PAGES.strip().splitlines())
def test_a_page_is_not_misread(tmp_path, line):
    expected, page = line.split(" ", 1)
    lines = [DECLARATIONS.get(part, part) for part in page.split(" ¶ ")]
    assert_verdicts(tmp_path, "\n".join(lines), expected)
