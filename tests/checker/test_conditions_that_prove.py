"""False steps that hold under their conditions, each with a true twin. Model-labelled."""

import pytest
from support.pages import checked

from derivations import verify

# In each, `«true¦false»` is the only difference. The lines of a page are joined by ¶.
PAIRS = r"""
>Let $k$ be an integer and $r «>¦\ne» 0$. ¶ r^k > 0
>Let $k$ be an integer. ¶ \max(x^{«2k¦k»}, 0) = x^{«2k¦k»}
\sqrt{\rho^{2h}} = «|\rho|¦\rho»^h
>Let $X \sim \mathrm{Poisson}(\lambda)$. ¶ \mathbb{E}[|s^X|] = \mathbb{E}[«|s|¦s»^X]
(x^{2/3})^{3/2} = «|x|¦x»
\left| \prod_{i \in S} x_i \right| = \prod_{i \in S} «|x_i|¦x_i»
\Gamma(x)«^2¦» > 0
% let a \in \mathbb{R} ¶ % assume a «>¦\ne» 0 ¶ |\Gamma(a)| = \Gamma(a)
\binom{\alpha}{2} «+ 1/8¦» \ge 0
\binom{m}{k}^2 «\ge¦>» 0
% let A \in \mathbb{R}^{n \times n} ¶ % assume A is positive «¦semi»definite ¶ \det(A^{1/2}) > 0
% let x \in \mathbb{R}^n ¶ (\frac{\partial}{\partial x_1} \prod_{i=1}^n x_i)^2 «\ge¦>» 0
P(A \mid B) «\ge¦>» 0
>Let $X \sim \mathcal{N}(0, 1)$. ¶ \mathbb{E}[\frac{2}{«1 + X^2¦X»}] = 2 \mathbb{E}[\frac{1}{«1 + X^2¦X»}]
% let x \in \mathbb{R} ¶ \frac{d}{dx} \max(x, 0)^2 = 2 \max(x, 0) «¦+ \mathbb{1}[x = 0]»
% let x \in \mathbb{R} ¶ \frac{d}{dx} (x |x|) «\ge¦>» 0
% let x \in \mathbb{R} ¶ «% assume x > 0¦» ¶ \mathrm{Exp}(x; 2) = 2 e^{-2 x}
% let a \in \mathbb{R} ¶ % assume a > 0 ¶ % assume a < «1¦2» ¶ \int_0^a \mathcal{U}(x; 0, 1) dx = a
% let t \in \mathbb{R} ¶ «% assume t > 0¦» ¶ \frac{d}{dt} \int_0^\infty t^3 e^{-t^2 x} dx = \int_0^\infty (3 t^2 - 2 t^4 x) e^{-t^2 x} dx
% let s \in \mathbb{R} ¶ % assume s «>¦\ge» 0 ¶ % assume X \sim \mathcal{N}(0, s) ¶ \mathbb{E}[X^2] > 0
«|x|¦\sqrt{x^2}» «\cdot \sqrt{x} / \sqrt{x}¦» = \sqrt{x} \sqrt{x} = x
% let x \in \mathbb{R} ¶ «% assume x > 0¦» ¶ \sqrt{x^2} = \sqrt{x} \sqrt{x} ¶ = x
% let a, b, c \in \mathbb{R} ¶ % assume a c = b c ¶ «% assume c > 0¦» ¶ a = \frac{a c}{c} = \frac{b c}{c} = b
«% assume x > 0¦» ¶ x^2 = 2 x \implies \frac{x^2}{x} = \frac{2 x}{x} \implies x = 2
x^2 = 3 x «+ 1¦» \iff \frac{x^2}{x} = 3 «+ \frac{1}{x}¦»
x = y \iff \log x = \log y \iff «2 \log x = 2 \log y¦|x| = |y|»
\sqrt{a - b} = \sqrt{«-b + a¦b - a»}
>Let $0 \le p \le 1$. ¶ \sqrt{p («1 - p¦p - 1»)} = \sqrt{p - p^2}
% let X \in \mathbb{R}^{n \times p} ¶ (X^\top X)^{-1} X^\top = «(X (X^\top X)^{-1})^\top¦X^\top (X X^\top)^{-1}»
% let X \in \mathbb{R}^{n \times p} ¶ % assume p «<¦>» n ¶ (X^\top X)^{-1} X^\top X = I
>Let $A$ be an $n \times n$ matrix with $\det A = «1¦0»$. ¶ A^{-1} A = I
>Suppose $x + y = «2¦»z$. ¶ \frac{2 (x + y - z)}{x + y - z} = 2
>Suppose $x$ is negative. ¶ \log(x^2) = 2 \log(«-¦»x)
>For each real number $t« > 2¦»$, ¶ \frac{t^2 - 4}{t - 2} = t + 2
>Let $d$ be a «positive¦negative» constant. ¶ \sqrt{d} \sqrt{d} = d
>For all $x «>¦\ne» 0$, ¶ \log(x^2) = 2 \log x
\log(e^{x}) «¦+ \log x - \log x» = x \quad \forall x \in \mathbb{R}
>Let $A$ be a «non-¦»singular $n \times n$ matrix. ¶ A^{-1} A = I
>Let $\sigma$ be «the standard deviation¦any real number». ¶ \sqrt{\sigma^2} = \sigma
>Let $\sigma$ be the «width of the kernel¦real part of the root». ¶ |\sigma| = \sigma
>An empty sum is zero. «Let $a \le b$.¦» ¶ \sum_{k=a}^b 1 = b - a + 1
\sum_{i \in A \cap B} e^{x_i} «\ge¦>» 0
>Let $a «<¦\le» b$. ¶ \int_a^b \frac{1}{x^2} dx > 0
>Let $\sigma «>¦\ne» 0$. ¶ |\sigma| = \sigma
>Let $n \in \mathbb{«N¦Z»}$. ¶ \sum_{i=1}^n 1 = n
>Let $x «>¦<» 0$. ¶ \int \frac{1}{x} dx = \log x + C
>Let $f$ «be smooth¦have a jump». ¶ \int_a^b f'(x) dx = f(b) - f(a)
% let A \in \mathbb{R}^{n \times n} ¶ «% assume A is symmetric¦» ¶ A = A^{1/2} A^{1/2} = A^\top
>Let $n \ge «1¦0»$ be an integer. ¶ \sum_{i=1}^n e^{x_i} > 0
>The series converge «absolutely¦by rows». ¶ \sum_{i=1}^\infty \sum_{j=1}^\infty a_{ij} = \sum_{j=1}^\infty \sum_{i=1}^\infty a_{ij}
>For every $x« \ne 0¦»$, ¶ \frac{d}{dx} \mathrm{ReLU}(x) = \mathbb{1}[x \ge 0]
"""
ORDINARY = r"""
\log(a^b) = b \log a
x^a x^b = x^{a + b}
(x^a)^b = x^{a b}
\Gamma(a + 1) = a \Gamma(a)
k \binom{m}{k} = m \binom{m - 1}{k - 1}
\sum_{k=a}^b 1 = b - a + 1
\log \prod_{i \in S} x_i = \sum_{i \in S} \log x_i
\frac{d}{dp} p^k = k p^{k - 1}
y = a b \implies \log y = \log a + \log b
a x = b \implies \frac{a x}{a} = \frac{b}{a} \implies x = \frac{b}{a}
"""


def last_verdict(folder, page):
    steps = checked(folder, page.replace("¶", "\n"))
    return [step for step in steps if step.verdict != "skipped"][-1].verdict


def one_of(pair, side):
    first, *others = pair.split("«")
    parts = (each.split("»") for each in others)
    return first + "".join(both.split("¦")[side] + rest for both, rest in parts)


@pytest.mark.parametrize("pair", PAIRS.strip().splitlines())
def test_only_the_true_twin_is_proved(tmp_path, pair):
    assert last_verdict(tmp_path, one_of(pair, 0)) == "proved"
    assert last_verdict(tmp_path, one_of(pair, 1)) == "undecided"


@pytest.mark.parametrize("page", ORDINARY.strip().splitlines())
def test_a_condition_that_only_gives_it_a_meaning_is_taken_for_granted(tmp_path, page):
    assert last_verdict(tmp_path, page) == "proved"


def test_verify_names_the_condition_to_assume():
    context = [r"let r, k \in \mathbb{R}"]
    verdict = verify("r^k > 0", context)
    assert verdict.status == "undecided" and "r > 0" in verdict.message
    assert verify("r^k > 0", [*context, "assume r > 0"])
