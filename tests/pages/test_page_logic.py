"""Definitions, givens, arrows and results, as the manual has them. Model-labelled."""

import pytest
from support.pages import assert_verdicts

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
    "a special case does not reach back": ("UD", r"""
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
    "a correlation is not": ("DU", r"""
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
    "an unread condition withdraws a refutation": ("U?", r"""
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
    "a bar over a product may be defined": ("DP", r"""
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
    "a model is never refuted": ("GSP", r"""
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
    "contradictory hypotheses prove nothing": ("ER", r"""
        % assume a > 0
        % assume a < 0
        a + 1 = a"""),
    "a condition that can never hold": ("E", r"\frac{a}{a - a} + 0 = \frac{a}{a - a}"),
    "a malformed directive": ("EEEE", r"""
        % let x \in Q
        % define 2x = 3
        % assume A is nice
        % suppose a > 0"""),
    "a family of vectors from the prose": ("P", r"""
        > We have $x_i \in \mathbb{R}^d$, $y_i \in \mathbb{R}$ and $w \in \mathbb{R}^d$.
        \nabla_w \sum_{i=1}^n (w^T x_i - y_i)^2 = 2 \sum_{i=1}^n (w^T x_i - y_i) x_i"""),
    "a set that is not read leaves its member in doubt": ("U", r"""
        > Each $y \in \{0, 1\}$.
        y^2 + 1 = y + 1"""),
    "symmetry is never guessed": ("RP", r"""
        % let A \in \mathbb{R}^{n \times n}
        % let x \in \mathbb{R}^n
        \nabla_x x^T A x = 2 A x
        % assume A is symmetric
        \nabla_x x^T A x = 2 A x"""),
    "an undeclared symbol may depend on the variable": ("U", r"""
        \frac{d}{dt} u^2 = 2 u \frac{du}{dt}"""),
    "a display goes on from the one before": ("PR", r"""
        (a + b)^2 = (a + b)(a + b)
        = a^2 + b^2"""),
}  # fmt: skip


@pytest.mark.parametrize("name", PAGES)
def test_a_page_gets_its_verdicts(tmp_path, name):
    expected, page = PAGES[name]
    assert_verdicts(tmp_path, page, expected)
