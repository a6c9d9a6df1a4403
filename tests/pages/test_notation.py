"""Each spelling is read as its author meant it. Model-labelled."""

import pytest
from support.pages import assert_verdicts

DECLARED = r"""
% let x, y, w \in \mathbb{R}^n
% let \beta, \theta \in \mathbb{R}^p
% let X \in \mathbb{R}^{n \times p}
% let A, B \in \mathbb{R}^{n \times n}
% let a, b, c, t, \lambda, \mu, \sigma \in \mathbb{R}
% let \mathbf{v} \in \mathbb{R}^n
"""

# A verdict for each relation sign, then the display.
DISPLAYS = r"""
PPPPP x^T y = x^\top y = x' y = x^\mathrm{T} y = x^{\intercal} y = x^{\mathsf T} y
PPP x \cdot y = \langle x, y \rangle = \sum_{i=1}^n x_i y_i = \sum x_i y_i
PPPP \|x\|^2 = \lVert x \rVert_2^2 = ||x||^2 = \left\| x \right\|^2_2 = x^T x
P \|x\|_1 = \sum_i |x_i|
PP \|X\|_F^2 = \operatorname{tr}(X^T X) = \sum_{i,j} X_{ij}^2
U \|X\|^2 = \operatorname{tr}(X^T X)
PPP \mathrm{tr}(AB) = \text{Tr}\left[ BA \right] = tr(A^T B^T) = \operatorname{trace}\{BA\}
PP |AB| = \det(A) \det B = \left| A \right| \left| B \right|
P \begin{vmatrix} a & b \\ c & t \end{vmatrix} = at - bc
P (AB)^{-\top} = A^{-T} B^{-T}
P (A x)_i = \sum_j A_{ij} x_j
P X_{i,:} \beta = \sum_{j=1}^p X_{i,j} \beta_j
P \mathbf{v}^T \boldsymbol{v} = \sum_i v_i^2
P \sum_i x^{(i)} = n \bar x
P \mathbf{1}^T x = n \overline{x}
P \mathbf{1}_n^T \mathbf{1}_n = n
P (I - \frac{1}{n} \mathbf{1}\mathbf{1}^T) x = x - \bar{x} \mathbf{1}
P (X^T X + \lambda I) \beta = X^T X \beta + \lambda \beta
U I I = I
P x - x = 0
P A - A = \mathbf{0}
P \begin{pmatrix} A & 0 \\ 0 & I \end{pmatrix} \begin{pmatrix} x \\ \beta \end{pmatrix} = \begin{pmatrix} Ax \\ \beta \end{pmatrix}
P \left[\begin{array}{cc} a & b \end{array}\right] \begin{bmatrix} c \\ t \end{bmatrix} = ac + bt
P (a, b) (a, b)^T = a^2 + b^2
P \operatorname{diag}(w) x = w \odot x
P \sum_i x_i - y_i = \sum_i x_i - \sum_i y_i
P \sum_i x_i - a = n \bar x - a
P \sum_i x_i \sum_i y_i = n^2 \bar x \bar y
P \sum_{i=1}^n \sum_{j=1}^n x_i y_j = n^2 \bar x \bar y
P \sum_{1 \le i \le n} x_i = n \bar x
P \sum_i \sum_{j \ne i} x_i x_j = (\sum_i x_i)^2 - x^T x
U \sum_{i \ne j} x_i x_j = (\sum_i x_i)^2 - x^T x
P \prod_i e^{x_i} \prod_i e^{y_i} = \exp\left\{ \sum_i (x_i + y_i) \right\}
P \log \prod_i e^{x_i} = \sum_i x_i
P \ln 2\pi\sigma^2 = \log 2\pi + \log \sigma^2
P \log_2 a = \frac{\ln a}{\ln 2}
U \log(a)^2 = 2 \log a
U a / b c = \frac{ac}{b}
P a / b \cdot c = \frac{ac}{b}
P (1/n) \sum_i x_i = \bar x
P \frac12 a = 0.5 a
P {a \over b} b = a
P \sqrt[3]{a^6} = a^2
P a \cdot {b - c} = ab - c
R a \cdot {b - c} = a (b - c)
P \underbrace{a + b}_{= c} - b = a
P a + b \overset{\eqref{one}}{=} b + a
PP \frac{\partial}{\partial \beta} \|y - X\beta\|^2 = \nabla_\beta (y - X\beta)^T (y - X\beta) = -2 X^T (y - X\beta)
P \frac{\mathrm{d}}{\mathrm{d}t} t^3 = 3t^2
P \frac{d^2}{dt^2} t^3 = 6t
P \partial_t t^3 = 3t^2
P \partial (t^3) / \partial t = 3t^2
P \frac{\partial^2}{\partial \beta \, \partial \beta^T} \|X\beta\|^2 = 2 X^T X
P \nabla^2_\beta \|X\beta\|^2 = 2 X^T X
P \frac{\partial X\beta}{\partial \beta^T} = X
P \frac{\partial}{\partial \beta_j} \|X\beta\|^2 = 2 \sum_i X_{ij} (X\beta)_i
P \frac{\partial}{\partial A} x^T A y = x y^T
P \frac{\partial}{\partial \sigma^2} \log \sigma^2 = \frac{1}{\sigma^2}
P \frac{\partial^2}{\partial (\sigma^2)^2} \log \sigma^2 = -\frac{1}{\sigma^4}
P \left. \frac{d}{dt} t^2 \right|_{t=a} = 2a
P \frac{d}{dt} t^2 \Big|_{t=a} = 2a
U \frac{\partial A x}{\partial x} = A
U \frac{d}{dt} t^2 + t = 2t + 1
R X^T X \beta = X y
R x y = y x
U x^2 = x^T x
U x - \bar x = y
U f(a) = f(a + 0)
U C D = D C
U x_1 + \dots + x_n = n \bar x
U \mathbb{E}[x] = \bar x \mathbf{1}
U n! = n (n-1)!
U a = 1,000
S a \approx b
S \hat\beta = \arg\min_\beta \|y - X\beta\|^2
S \theta := \theta - \lambda X^T X \theta
S a + b
PP a + a = 2a, \quad b + b = 2b.
PP a + a = 2a \quad \text{and} \quad b + b = 2b
PR a + a = 2a \qquad b + b = b
PP \begin{aligned} a + a &= 2a & b + b &= 2b \end{aligned}
P x_i + x_i = 2 x_i, \quad i = 1, \dots, n
P x_i + x_i = 2 x_i \quad \text{for all } i
P x_i + x_i = 2 x_i \quad \forall i \in \{1, \ldots, n\}
P x_i + x_i = 2 x_i \qquad (i = 1, 2, \ldots, n)
PP \begin{aligned} (a+b)^2 &= a^2 + 2ab \\ &\quad + b^2 && \text{(expand)} \\ &= b^2 + 2ab + a^2 \end{aligned}
PP \begin{aligned} (a+b)^2 = & \, a^2 + 2ab + \\ & + b^2 = \\ = & (b + a)^2 \end{aligned}
P \begin{aligned} 2(a+b) &= 2 \left( a \right. \\ &\quad \left. + b \right) \end{aligned}
UP \begin{aligned} (a + b &= b + a \\ a b &= b a \end{aligned}
PP \begin{aligned} a - b &= -(b - a) \\ -a + b &= b - a \end{aligned}
PG |a| = a \quad \text{if } a \ge 0
PG \sqrt{a^2} = a, \quad a > 0
U |a| = a \quad \text{for positive numbers}
US a b = b \quad \text{(since } a = 1 \text{)}
P a + a = 2a \qquad (3)
PP \begin{cases} a + a = 2a \\ b + b = 2b \end{cases}
P β'β − 2·a = ‖β‖² - 2a
P X^T X \succeq 0
"""


@pytest.mark.parametrize("line", DISPLAYS.strip().splitlines())
def test_a_display_gets_its_verdicts(tmp_path, line):
    expected, display = line.split(" ", 1)
    assert_verdicts(tmp_path, DECLARED + display, expected)
