"""True steps that the prover must reach. Model-labelled."""

import pytest

from derivations import verify

DECLARED = [
    r"let x, y, w, u, v \in \mathbb{R}^n",
    r"let \beta, \gamma, z \in \mathbb{R}^p",
    r"let X, Y \in \mathbb{R}^{n \times p}",
    r"let A, B, C, W \in \mathbb{R}^{n \times n}",
    r"let S \in \mathbb{R}^{p \times p}",
    r"let a, b, c, t, \lambda, \eta, \mu, \sigma \in \mathbb{R}",
    r"let k, l \in \{1, \dots, n\}",
    r"define H = X (X^T X)^{-1} X^T",
    r"define g(t) = \frac{1}{1 + e^{-t}}",
    r"define s_k = \frac{e^{x_k}}{\sum_j e^{x_j}}",
]

# Each line is a claim, then its hypotheses after "if", joined by ";".
STEPS = r"""
\sum_{i=1}^n x_i = \sum_{i=1}^{n-1} x_i + x_n
\sum_{i=1}^n x_i^2 = x_1^2 + \sum_{i=2}^n x_i^2
\sum_{j \ne k} x_j = n \bar{x} - x_k
\sum_i \sum_j (x_i - x_j)(y_i - y_j) = 2n \sum_i (x_i - \bar{x})(y_i - \bar{y})
\sum_i (x_i - \bar{x})^3 = \sum_i x_i^3 - 3 \bar{x} \sum_i x_i^2 + 2 n \bar{x}^3
\sum_i \left( \frac{x_i - \bar{x}}{\sqrt{\frac{1}{n} \sum_j (x_j - \bar{x})^2}} \right)^2 = n
\sum_i w_i (x_i - \sum_j w_j x_j)^2 = \sum_i w_i x_i^2 - (\sum_i w_i x_i)^2 if \sum_i w_i = 1
\sum_i \left( \frac{y_i}{x_i} - \frac{1 - y_i}{1 - x_i} \right) = \sum_i \frac{y_i - x_i}{x_i (1 - x_i)}
\sum_i \frac{x_i}{x_i + \lambda} = n - \lambda \sum_i \frac{1}{x_i + \lambda}
\sum_i \frac{a + b x_i}{a + b x_i + c} + \sum_i \frac{c}{a + b x_i + c} = n
(A B)^{-1} = B^{-1} A^{-1}
(A B C)^{-1} = C^{-1} B^{-1} A^{-1}
(A^T)^{-1} = (A^{-1})^T
(A^{-1} + B^{-1})^{-1} = A (A + B)^{-1} B
(A^{-1} + B^{-1})^{-1} = A - A (A + B)^{-1} A
(I + A B)^{-1} A = A (I + B A)^{-1}
(I + A B)^{-1} = I - A (I + B A)^{-1} B
(I + A)^{-1} = I - (I + A)^{-1} A
(A + B)^{-1} = A^{-1} - A^{-1} (A^{-1} + B^{-1})^{-1} A^{-1}
(S^{-1} + X^T W^{-1} X)^{-1} X^T W^{-1} = S X^T (X S X^T + W)^{-1}
(X^T X + z z^T)^{-1} z = \frac{(X^T X)^{-1} z}{1 + z^T (X^T X)^{-1} z}
(X^T X - z z^T)^{-1} = (X^T X)^{-1} + \frac{(X^T X)^{-1} z z^T (X^T X)^{-1}}{1 - z^T (X^T X)^{-1} z}
(X^T X + \lambda I)^{-1} X^T X = I - \lambda (X^T X + \lambda I)^{-1}
(X^T X + \lambda I)^{-1} X^T X = (I + \lambda (X^T X)^{-1})^{-1}
X S ((X S)^T X S)^{-1} (X S)^T = H if S is invertible
(I + a 1_n 1_n^T)^{-1} = I - \frac{a}{1 + a n} 1_n 1_n^T
\sum_j H_{kj}^2 = H_{kk}
\sum_i H_{ii} = p
(W A W^T)^{-1} = W A^{-1} W^T if W^T W = I
W W^T = I if W^T W = I
\| W x \|^2 = \| x \|^2 if W^T W = I
A^2 x = \lambda^2 x if A x = \lambda x
A^{-1} x = \frac{1}{\lambda} x if A x = \lambda x
x^T y = 0 if A is symmetric; A x = a x; A y = b y; a \ne b
(I - A)^2 = I - A if A^2 = A
y^T W W y = y^T A^{-1} y if W is positive definite; W A W^T = I
A^{1/2} A^{1/2} = A
A^{-1/2} A A^{-1/2} = I
\det(A B) = \det(A) \det(B)
\det(B^{-1} A B) = \det(A)
\det(A^T) = \det(A)
\det(c A) = c^n \det(A)
\det(I + u v^T) = 1 + v^T u
\det(A + u v^T) = (1 + v^T A^{-1} u) \det(A)
\det(I + X Y^T) = \det(I + Y^T X)
\det \begin{pmatrix} A & B \\ 0 & C \end{pmatrix} = \det(A) \det(C)
\det \begin{pmatrix} A & B \\ C & W \end{pmatrix} = \det(A) \det(W - C A^{-1} B)
\begin{pmatrix} A & 0 \\ 0 & S \end{pmatrix}^{-1} = \begin{pmatrix} A^{-1} & 0 \\ 0 & S^{-1} \end{pmatrix}
\begin{pmatrix} A & B \\ 0 & C \end{pmatrix}^{-1} = \begin{pmatrix} A^{-1} & -A^{-1} B C^{-1} \\ 0 & C^{-1} \end{pmatrix}
\log \det(\sigma^2 A) = n \log \sigma^2 + \log \det A
\log \det(A^{-1}) = -\log \det(A)
\log \det(\operatorname{diag}(w)) = \sum_i \log w_i
\operatorname{tr}(B^{-1} A B) = \operatorname{tr}(A)
\frac{\partial}{\partial A} x^T A^{-1} y = -A^{-T} x y^T A^{-T}
\frac{\partial}{\partial A} \det(A) = \det(A) A^{-T}
\frac{\partial}{\partial X} \log \det(X^T X) = 2 X (X^T X)^{-1}
\frac{\partial}{\partial S} \| Y - X S \|_F^2 = -2 X^T (Y - X S)
\frac{d}{dt} \log \det(A + t B) = \operatorname{tr}((A + t B)^{-1} B)
\frac{d}{dt} t^n = n t^{n-1}
\nabla_x \| x - y \| = \frac{x - y}{\| x - y \|}
\frac{\partial}{\partial x} \frac{x}{\| x \|} = \frac{1}{\| x \|} \left( I - \frac{x x^T}{\| x \|^2} \right)
\frac{\partial s_k}{\partial x_k} = s_k (1 - s_k)
\frac{\partial}{\partial x_k} \sum_i y_i \log s_i = y_k - s_k if \sum_i y_i = 1
\sum_i s_i = 1
\frac{d}{dt} \tanh(t) = 1 - \tanh(t)^2
\tanh(t) = 2 g(2t) - 1
\frac{d}{dt} |t| = \frac{t}{|t|}
\frac{d}{dt} t^a = a t^{a - 1}
\frac{d}{da} \sum_i \sqrt{1 + (x_i - a)^2} = -\sum_i \frac{x_i - a}{\sqrt{1 + (x_i - a)^2}}
\nabla_\beta \sum_i \log(1 + e^{-y_i X_{i,:} \beta}) = -\sum_i y_i g(-y_i X_{i,:} \beta) X_{i,:}^T
\prod_i t^{y_i} (1 - t)^{1 - y_i} = t^{\sum_i y_i} (1 - t)^{n - \sum_i y_i}
(\prod_i x_i)^{1/n} = \exp(\frac{1}{n} \sum_i \log x_i)
\prod_i \frac{1}{\sigma \sqrt{2 \pi}} e^{-x_i^2 / (2 \sigma^2)} = (2 \pi \sigma^2)^{-n/2} e^{-x^T x / (2 \sigma^2)} if \sigma > 0
e^{-(t - a)^2 / b} e^{-t^2 / c} = e^{-a^2 / (b + c)} e^{-\frac{b + c}{b c} (t - \frac{a c}{b + c})^2}
\sqrt{a b} = \sqrt{a} \sqrt{b}
\sqrt{a b}^2 = a b
\| c x \| = |c| \| x \|
\log \| (I - H) y \|^2 = \log(y^T y - y^T H y)
a = g(t) if \log \frac{a}{1 - a} = t
a = b if \log a = \log b
a = b if e^a = e^b
\sigma = \sqrt{\frac{1}{n} \sum_i x_i^2} if \sigma > 0; -\frac{n}{\sigma} + \frac{1}{\sigma^3} \sum_i x_i^2 = 0
t = \bar{y} if \frac{\sum_i y_i}{t} - \frac{n - \sum_i y_i}{1 - t} = 0
\lambda = \frac{1}{\bar{x}} if \frac{n}{\lambda} - \sum_i x_i = 0
w = \frac{A^{-1} 1_n}{1_n^T A^{-1} 1_n} if 2 A w = \lambda 1_n; 1_n^T w = 1
\beta = X^T (X X^T)^{-1} y if X \beta = y; 2 \beta + X^T u = 0
\beta = X^T (X X^T + \lambda I)^{-1} y if \lambda > 0; (X^T X + \lambda I) \beta = X^T y
\beta = \gamma if \lambda > 0; (X^T X + \lambda I) (\beta - \gamma) = 0
\beta = \gamma if \| X (\beta - \gamma) \|^2 = 0; X^T X is invertible
\sum_i (y_i - X_{i,:} \beta) = 0 if X^T X \beta = X^T y; X z = 1_n
a = 0 if a^2 + b^2 = 0
(x^T y)^2 \le (x^T x) (y^T y)
\| x + y \| \le \| x \| + \| y \|
(\sum_i w_i x_i)^2 \le \sum_i w_i \sum_i w_i x_i^2 if w_i > 0
\bar{x}^2 \le \frac{1}{n} \sum_i x_i^2
\sqrt{a b} \le \frac{a + b}{2} if a \ge 0; b \ge 0
a + \frac{1}{a} \ge 2 if a > 0
a b + b c + c a \le a^2 + b^2 + c^2
|a + b| \le |a| + |b|
g(t) (1 - g(t)) \le \frac{1}{4}
\log t \le t - 1
\log(1 + e^t) > t
\log(1 + e^t) > 0
\log \sum_j e^{x_j} \ge x_k
s_k \le 1
\log a < \log b if a < b
\sum_i x_i \log \frac{x_i}{y_i} \ge 0 if x_i > 0; y_i > 0; \sum_i x_i = 1; \sum_i y_i = 1
(t a + (1 - t) b)^2 \le t a^2 + (1 - t) b^2 if t \ge 0; t \le 1
\| t x + (1 - t) y \|^2 \le t \| x \|^2 + (1 - t) \| y \|^2 if t \ge 0; t \le 1
\| H y \|^2 \le \| y \|^2
y^T (I - H) y \ge 0
H_{kk} \le 1
H_{kk} \ge 0
\operatorname{tr}(A^T A) \ge 0
x^T A^{-1} x \ge 0 if A is positive definite
x^T A x > 0 if A is positive definite; x \ne 0
A_{kk} > 0 if A is positive definite
\frac{1}{2} x^T A x - y^T x \ge -\frac{1}{2} y^T A^{-1} y if A is positive definite
z^T (X^T X + \lambda I)^{-1} z \ge 0 if \lambda > 0
\sum_i g(x_i) (1 - g(x_i)) (X_{i,:} z)^2 \ge 0
\| y - X \gamma \|^2 + \lambda \| \gamma \|^2 \ge \| y - X \beta \|^2 + \lambda \| \beta \|^2 if \lambda > 0; (X^T X + \lambda I) \beta = X^T y
\frac{\sum_i x_i^2}{\sum_i x_i^2 + \lambda} < 1 if \lambda > 0
\frac{1}{n} \sum_i (x_i - \bar{x})^2 \le \frac{1}{n - 1} \sum_i (x_i - \bar{x})^2
\frac{|x^T y|}{\| x \| \| y \|} \le 1
|1 - \eta \lambda| < 1 if \lambda > 0; \eta > 0; \eta < 2 / \lambda
X^T X + \lambda I \text{ is invertible} if \lambda > 0
X^T X \text{ is positive definite} if X^T X is invertible
"""


@pytest.mark.parametrize("line", STEPS.strip().splitlines())
def test_a_true_step_is_proved(line):
    claim, _, hypotheses = line.partition(" if ")
    assumed = [f"assume {text}" for text in hypotheses.split("; ") if text]
    verdict = verify(claim, context=[*DECLARED, *assumed])
    assert verdict.status == "proved", verdict.message
