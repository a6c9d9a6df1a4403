"""How papers and manuals typeset their steps: old TeX, missing macros, and ranges. Model-labelled."""

import re

import pytest

from derivations import check

# In each, `«true¦false»` is the only difference. The parts of a page are joined by ¶, and one that
# starts with `>` is no display.
PAIRS = r"""
2\mbox{\boldmath{$x$}} = \mathbf{x} + «\mathbf{x}¦x»
2\mbox{\boldmath$x$\unboldmath} = \mathbf{x} + «\mathbf{x}¦x»
2\mbox{\bf x} = \mathbf{x} + «\mathbf{x}¦x»
2\mbox{\textbf{x}} = \mathbf{x} + «\mathbf{x}¦x»
2\mbox{\it x} = x + «x¦\mathbf{x}»
\mbox{\rm Var}(2X) = «4¦2» \mbox{{\sf Var}}(X)
2 \textsc{mse} = \emph{mse} + \mbox{\sc «mse¦rss»}
2 \text{mean error} = \text{mean error} + \text{«mean¦last» error}
{\rm I\!E}[2X] = «2¦4» \mathbb{E}[X]
(AB)^{^\top} = «B^T A^T¦A^T B^T»
2 max\_iter = \mathrm{max\_iter} + \text{«max¦min»\_iter}
\sum_{i=1}^n «x\_max¦x\_ijk» = n \, «x\_max¦x\_ijk»
\sum_{i=1 \atop i \ne j}^n x_i = \sum_{i=1}^n x_i «- x_j¦»
a + a \buildrel \rm (1) \over = «2¦3» \cdotp a \index{double} \leqno(3)
\pmatrix{a & b \cr c & d}^T = \pmatrix{a & «c \cr b¦b \cr c» & d}
|x| = \cases{x & if $x > 0$ \cr «-¦»x & otherwise}
|x| = \left\{\begin{array}{r@{\quad}l} x & x > 0 \\ «-¦»x & \mbox{(otherwise)} \end{array}\right.
|x| = \left\{\begin{array}{ll} x & x > 0 \\⏎⏎ «-¦»x & x \le 0 \end{array}\right.
\left.\begin{array}{rcl} a + a &=& 2a \\ b + b &=& «2¦3»b \end{array}\right\}
\begin{aligned} a + a &= 2a \\ &\vdots \\ b + b &= «2¦3»b \end{aligned}
x + 1 = a \mbox{ implies } 2x = 2a «-¦+» 2
\mbox{minimize} \quad t(w) = w^2 ¶ t(3) = «9¦6»
>\def\m2{b^2} ¶ \m2 + \m2 = 2b^«2¦3»
\VAR{X} = \E{X^2} «-¦+» \E{X}^2
\Var(aX) = a«^2¦» \Var(X)
\Cov(X, 2Y) = «2¦4» \COV{Y, X}
\E{X + Y} = \E X «+¦-» \E[Y]
\E_p{2X} = 2 \E_«p¦q»{X}
\Prob(A \cap B) = \Prob{A \mid B} \P(«B¦A»)
\abs{x}^«2¦3» = x^«2¦3»
\norm{\vect{x}}«^2¦» = \vect{x}^T \vect{x}
(\mat{A} \hat\mat{B})^T = «\hat{\mat{B}}^T \mat{A}^T¦\mat{A}^T \hat{\mat{B}}^T»
y_{ij} = a_j - b_i, \quad i = 1, \ldots, n, \quad j = 1, \ldots, m ¶ y_{ij} «+¦-» b_i = a_j
(\X \hat\bbeta)^T = «\hat{\bbeta}^T \X^T¦\X^T \hat{\bbeta}^T»
-\frac{d}{du} (u + a)^2 \Big|_{u=0} = «-¦»2a
\frac{d}{du}\Big|_{u=0} (u + a)^2 = 2 «a¦(u + a)»
«2 \widehat{Var(b)}¦\widehat{Var(2b)}» + 2 \widehat{\mbox{Var}}(b) = «4¦6» \widehat{Var(b)}
y_{ij} = a_i + b_{ij}, \quad i = 1, \ldots, m; \ j = «1¦2», \ldots, n_i ¶ \sum_{j=1}^{n_i} (y_{ij} - b_{ij}) = n_i a_i
m_{-i} = y_i - g_i ¶ m_{-«i¦j»} + g_i = y_i
\mathrm{logit}(p) = a + b x ¶ \frac{p}{1 - p} = e^{a «+¦-» b x}
y_i = a - b_i, \quad i = 1, 2 ¶ y_«i¦3» + b_«i¦3» = a
y_i = a - b_i, \quad i = «1, 2¦2, 3», \ldots ¶ \sum_{i=1}^n (y_i + b_i) = n a
f(x) = e^{-x}, \quad x > 0 ¶ f(«1¦-1»)^2 = f(«2¦-2»)
f(x) = e^{-x}, \quad x > 0 ¶ f(y) f(«¦-»y) = «f(2y)¦1»
f(x) = e^{-x} \text{ for } x \ge 0 ¶ \int_{«0¦-1»}^\infty f(x) \, dx = «1¦e»
f(x) = 2x, \quad 0 < x < 1 ¶ \int_0^«1¦2» f(x) \, dx = «1¦4»
f(x) = 2x, \quad x \in (0, 1] ¶ f(«1¦0») = «2¦0»
f(x) = 2x, \quad 0 < x < \infty ¶ f(«1¦-1») = «2¦-2»
f(x) = 2x, \quad -\infty < x < \infty ¶ f(-1) = «-¦»2
f(x) = 1/2, \quad 0 < x < 2 ¶ \int_0^«2¦4» f(x) \, dx = «1¦2»
\text{mean error} = a + b ¶ \text{mean error} - a = «b¦a»
g(t) = t \mathbf{x} + \mathbf{y}, \quad t \in [0, 1] ¶ g(«1¦2») = «¦2» \mathbf{x} + \mathbf{y}
f(x) = 2x, \quad x \ne 1 ¶ f(«2¦1») = «4¦2»
f(x) = 2x, \quad x = 0, 1, 2, \ldots, \quad a > 0 ¶ f(«3¦1.5») = «6¦3»
f(x) = 2x, \quad x = 0, 1, \ldots, 5 ¶ f(«3¦6») = «6¦12»
f(x) = 2^x, \quad x = 0, 1, \ldots, n ¶ \sum_{x=0}^n f(x) = \sum_{x=0}^n «2¦3»^x
f(x; a) = e^{-a} a^x / x!, \quad x = 0, 1, \ldots ¶ \frac{\partial}{\partial a} \log f(x; a) = x/a «-¦+» 1
"""

# Each would be proved if it were read in the nearest usual way.
NOT_PROVED = r"""
\E{p}{X} = X \E{p}
\E[p]{X} = X \E[p]
\E{(X - a)}^2 = (\E[X] - a)^2
\Cov{X}{Y} = Y \Var(X)
u \x v = v \x u
f(x) = x, \quad x > 0 ¶ f(x) = -x, \quad x < 0 ¶ f(y) = -y
f(x) = x, \quad x > 0 ¶ >and it is zero otherwise. Then for all $x$ ¶ f(x) = |x|
f(x) = 0, \quad x \in (a, \infty) ¶ \int_0^1 f(x) \, dx = 0
f(x) = 0, \quad x > a ¶ \int_0^1 f(x) \, dx = 0
f(x) = x \text{ if } x > 0 ¶ f(y) = |y|
f(x) = x, \quad x > 0 \text{ and zero otherwise, or } x = 2 ¶ f(-1) = -1
\begin{aligned} f(x) &= x, & x > 0 \\ f(x) &= -x, & x < 0 \end{aligned} ¶ f(y) = -y
f(x) = x, \quad x = 0, 2, \ldots ¶ f(1) = 1
\begin{aligned} a + a &= a \\ &\vdots \\ &+ a \end{aligned}
"""


def steps(folder, page):
    parts = [part.strip() for part in page.replace("⏎", "\n").split("¶")]
    text = "\n\n".join(part[1:] if part[0] == ">" else rf"\[ {part} \]" for part in parts)
    (folder / "page.tex").write_text(text, encoding="utf-8")
    return check(folder / "page.tex").steps


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_the_true_step_is_proved_and_the_false_one_is_not(tmp_path, line):
    true, false = (steps(tmp_path, re.sub("«(.*?)¦(.*?)»", k, line))[-1] for k in (r"\1", r"\2"))
    assert true.verdict == "proved", (true.message, true.read_as)
    assert false.verdict in ("refuted", "undecided", "unread"), false.read_as
    assert "internal" not in false.message


@pytest.mark.parametrize("page", NOT_PROVED.strip().splitlines())
def test_an_unusual_use_proves_nothing(tmp_path, page):
    assert steps(tmp_path, page)[-1].verdict != "proved"


@pytest.mark.parametrize("page", [r"\E{2X} = «»\E{X}", r"m = \E{X} ¶ \mathbb{E}[2X] = «»m"])
def test_a_guessed_command_is_listed_and_refutes_nothing(tmp_path, page):
    assert r"\E\text{ is the mean}" in steps(tmp_path, page.replace("«»", "2"))[-1].hypotheses
    assert steps(tmp_path, page.replace("«»", "3"))[-1].verdict in ("unread", "undecided")


def test_a_defined_command_is_no_guess(tmp_path):
    (step,) = steps(tmp_path, r">\newcommand{\E}[1]{e^{#1}} ¶ \E{a} \E{b} = \E{a + b}")
    assert step.verdict == "proved" and not step.hypotheses


def test_an_ordered_list_is_a_condition(tmp_path):
    found = steps(tmp_path, r"x_1 \le x_2 \le \ldots \le x_n")
    assert {step.verdict for step in found} == {"given"}


@pytest.mark.parametrize(
    ("page", "is_a_model"),
    [
        (r"\log \mu_{rc} = a_r + b_c", True),
        (r"\log e = a + b", False),
        (r"\log x = x - 1", False),
        (r"\mu^2 < a ¶ \log \mu = a + b", False),
        (r">Simplifying, we find ¶ \log \mu = a + b", False),
    ],
)
def test_a_link_function_of_a_new_name_states_a_model(tmp_path, page, is_a_model):
    assert (steps(tmp_path, page)[-1].code == "model") == is_a_model


def test_a_list_of_indices_may_be_that_of_a_sum(tmp_path):
    (step,) = steps(tmp_path, r"\sum_i x_i = x_1 + x_2, \quad i = 1, 2")
    assert step.verdict != "refuted"


def test_a_range_beside_an_expression_claims_nothing(tmp_path):
    (step,) = steps(tmp_path, r"\frac{i}{n + 1}, \qquad i = 1, \ldots, n.")
    assert step.verdict == "skipped"
