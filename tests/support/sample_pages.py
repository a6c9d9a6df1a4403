"""Displays and pages, with the verdicts that their authors would expect. Model-labelled."""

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
? \|X\|^2 = \operatorname{tr}(X^T X)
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
P \sum_{i \ne j} x_i x_j = (\sum_i x_i)^2 - x^T x
U \sum_{i \ne j} (x_i x_j - x_j x_i + 1) = n^2 - n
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
? x - \bar x = y
P f(a) = f(a + 0)
? C D = D C
P x_1 + \dots + x_n = n \bar x
R \mathbb{E}[x] = \bar x \mathbf{1}
P n! = n (n-1)!
U a = 1,500
S a \approx b
G \hat\beta = \arg\min_\beta \|y - X\beta\|^2
G \theta := \theta - \lambda X^T X \theta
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
? |a| = a \quad \text{for positive numbers}
?S a b = b \quad \text{(since } a = 1 \text{)}
P a + a = 2a \qquad (3)
PP \begin{cases} a + a = 2a \\ b + b = 2b \end{cases}
P β'β − 2·a = ‖β‖² - 2a
P X^T X \succeq 0
""".strip().splitlines()

MATRICES = r"""
> Let $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$ and $\beta \in \mathbb{R}^p$.
L(\beta) = \|y - X\beta\|^2
"""
GRADIENT = MATRICES + r"\nabla L(\beta) = 2 X^T X \beta - 2 X^T y" + "\n"
LINE = r"S = \sum_{i=1}^n (y_i - a - b x_i)^2" + "\n"

PAGES = {
    "a where clause defines what stands before it": ("PD", r"""
        (a + b)^2 = s + 2ab \quad \text{where} \quad s = a^2 + b^2"""),
    "a later display defines what stands before it": ("PD", r"""
        \sum_{i=1}^n r_i = \sum_{i=1}^n y_i - n a
        r_i = y_i - a"""),
    "a special case does not reach back": ("?D", r"""
        (a + b)^2 = a^2
        b = 0"""),
    "a circular equation is a claim": ("R", r"a = a + b^2 + 1"),
    "a name that agrees with itself is proved": ("DP", r"""
        s = (a + b)^2
        s = a^2 + 2ab + b^2"""),
    "a display's definition is replaced": ("DDP", r"""
        s = a + b
        s = a - b
        s + b = a"""),
    "a directive's definition is not": ("R", r"""
        % define s = a + b
        s = a - b"""),
    "definitions are expanded before parameters are bound": ("DDP", r"""
        e_i = y_i - b x_i
        RSS(b) = \sum_{i=1}^n e_i^2
        RSS(0) = \sum_{i=1}^n y_i^2"""),
    "a function's parameter is not the page's sequence": ("DP", r"""
        h(x) = a + b x
        \sum_{i=1}^n h(x_i) = n a + b \sum_{i=1}^n x_i"""),
    "a prime on a function is its derivative": ("DP", r"""
        \sigma(z) = \frac{1}{1 + e^{-z}}
        \sigma'(z) = \sigma(z) (1 - \sigma(z))"""),
    "a function of a scalar acts on each entry": ("DP", r"""
        % let u \in \mathbb{R}^n
        g(t) = t^2
        \mathbf{1}^T g(u) = u^T u"""),
    "the chain rule through a defined name": ("DDPP", r"""
        z = w x + b
        L = (z - y)^2
        \frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} \frac{\partial z}{\partial w} = 2 (z - y) x"""),
    "a deviation is the root of its square": ("DP", r"""
        s_x^2 = \frac{1}{n} \sum_{i=1}^n (x_i - \bar x)^2
        n s_x s_x = \sum_{i=1}^n (x_i - \bar x)^2"""),
    "a correlation is not": ("D?", r"""
        r^2 = a^2
        r + 1 = |a| + 1"""),
    "stationarity is given, and has consequences": ("DPGPP", GRADIENT + r"""
        \nabla L(\beta) = 0
        X^T X \beta = X^T y
        \beta = (X^T X)^{-1} X^T y"""),
    "the variable may gain a hat": ("DPGP", GRADIENT + r"""
        X^T (y - X \hat\beta) = 0
        \hat\beta = (X^T X)^{-1} X^T y"""),
    "the hat may come late": ("DPGP", GRADIENT + r"""
        \nabla L(\beta) = 0
        \hat\beta = (X^T X)^{-1} X^T y"""),
    "the equation may come already rearranged": ("DPGR", GRADIENT + r"""
        X^T X \beta = X^T y
        \beta = X^T X X^T y"""),
    "a wrong gradient does not pass as 0 = 0": ("DGR", MATRICES + r"""
        \nabla L(\beta) = 0
        \nabla L(\beta) = 2 X^T (y - X \beta)"""),
    "nor in a chain that ends at zero": ("DRG", MATRICES + r"""
        \nabla L(\beta) = 2 X^T (y - X \beta) = 0"""),
    "nor in one that starts there": ("DGR", MATRICES + r"""
        0 = \nabla L(\beta) = 2 X^T (y - X \beta)"""),
    "a derivative that is always zero is proved": ("P", r"""
        % let a, b \in \mathbb{R}
        \frac{\partial}{\partial a} b^2 = 0"""),
    "a second loss takes the place of the first": ("DGDGRP", MATRICES + r"""
        \nabla L(\beta) = 0
        R(\beta) = L(\beta) + \|\beta\|^2
        \nabla R(\beta) = 0
        X^T X \beta = X^T y
        (X^T X + I) \beta = X^T y"""),
    "two conditions are solved together": ("DGGPP", LINE + r"""
        \frac{\partial S}{\partial a} = 0, \quad \frac{\partial S}{\partial b} = 0
        a = \bar y - b \bar x
        b = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2}"""),
    "a slip is not blamed on the equations that carry it": ("DGR?", LINE + r"""
        \frac{\partial S}{\partial a} = 0
        \begin{aligned} n a &= \sum_i y_i + b \sum_i x_i \\ a &= \bar y + b \bar x \end{aligned}"""),
    "a result may come before its proof": ("PDG", r"""
        \hat\mu = \bar x
        S(\mu) = \sum_{i=1}^n (x_i - \mu)^2
        \frac{dS(\hat\mu)}{d\mu} = 0"""),
    "a wrong one is refuted": ("RDG", r"""
        % let \hat\mu \in \mathbb{R}
        \hat\mu = 2 \bar x
        S(\mu) = \sum_{i=1}^n (x_i - \mu)^2
        \frac{dS(\hat\mu)}{d\mu} = 0"""),
    "an opaque condition withdraws a refutation": ("G?", r"""
        % let a, b \in \mathbb{R}
        \frac{\partial Q}{\partial a} = 0
        2 a = b"""),
    "arrows start from a given": ("GPP", r"""
        2a + 2 = 4b \iff a + 1 = 2b \implies a = 2b - 1"""),
    "a system stands before an arrow together": ("GGPP", r"""
        % let a, b \in \mathbb{R}
        a + b = 3, \quad a - b = 1 \iff a = 2 \quad \text{and} \quad b = 1"""),
    "a slip in a solved estimate is refuted where it stands": ("DPGR", GRADIENT + r"""
        X^T (y - X \beta^*) = 0
        \beta^* = X^T X X^T y"""),
    "a bar over a product is its mean": ("PP", r"""
        \overline{xy} = \frac{1}{n} \sum_{i=1}^n x_i y_i
        \frac{1}{n} \sum_i (x_i - \bar x)(y_i - \bar y) = \overline{xy} - \bar x \bar y"""),
    "which holds for that run only": ("GPR", r"""
        % let a, b \in \mathbb{R}
        2a = 4b \implies a = 2b
        3a = 6b"""),
    "iff must hold both ways": ("GR", r"""
        % let a, b \in \mathbb{R}
        a = b \iff a^2 = b^2"""),
    "no condition is invented": ("GR", r"""
        % let a, b, c \in \mathbb{R}
        a b = a c \implies b = c"""),
    "a model is never refuted": ("GGP", r"""
        % let y, x, \varepsilon \in \mathbb{R}^n
        y_i = b x_i + \varepsilon_i, \quad \varepsilon_i \sim N(0, 1)
        \bar y = b \bar x + \bar\varepsilon"""),
    "given, skip and reset": ("GPSR", r"""
        % let a, b \in \mathbb{R}
        % given
        a = b
        a^2 = a b
        % skip
        a = 7
        % reset
        a^2 = a b"""),
    "contradictory hypotheses prove nothing": ("E?", r"""
        % assume a > 0
        % assume a < 0
        a + 1 = a"""),
    "an iterate is declared beside its vector": ("PPR", r"""
        % let \theta, v \in \mathbb{R}^p
        % let \theta_{k+1}, \theta_k \in \mathbb{R}^p
        % assume \theta_{k+1} = \theta_k - v
        \theta_k + v = v + \theta_k
        \theta_{k+1} + v = \theta_k
        \theta_{k+1} - v = \theta_k"""),
    "a condition that can never hold": ("?", r"\frac{a}{a - a} + 0 = \frac{a}{a - a}"),
    "a malformed directive": ("EEEE", r"""
        % let x \in Q
        % define 2x = 3
        % assume A is nice
        % suppose a > 0"""),
    "a family of vectors from the prose": ("P", r"""
        > We have $x_i \in \mathbb{R}^d$, $y_i \in \mathbb{R}$ and $w \in \mathbb{R}^d$.
        \nabla_w \sum_{i=1}^n (w^T x_i - y_i)^2 = 2 \sum_{i=1}^n (w^T x_i - y_i) x_i"""),
    "a set of values is a hypothesis": ("P", r"""
        > Each $y \in \{0, 1\}$.
        y^2 + 1 = y + 1"""),
    "symmetry is never guessed": ("RP", r"""
        % let A \in \mathbb{R}^{n \times n}
        % let x \in \mathbb{R}^n
        \nabla_x x^T A x = 2 A x
        % assume A is symmetric
        \nabla_x x^T A x = 2 A x"""),
    "an undeclared symbol may depend on the variable": ("P", r"""
        \frac{d}{dt} u^2 = 2 u \frac{du}{dt}"""),
    "a display goes on from the one before": ("PR", r"""
        (a + b)^2 = (a + b)(a + b)
        = a^2 + b^2"""),
}  # fmt: skip
