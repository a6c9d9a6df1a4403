"""Slips that a restatement or a convention must not prove, each beside a step that it does."""

import pytest
from support.pages import checked

SQUARES = r"\sum_{i=1}^n (u_i - \bar{u})^2 = (n - 1) s_u^2"

# The words before the step, and the step, with `#` for a gap. Then a true filling, and false ones.
PAGES = [
    ("", r"\arg\min_t # e^{-t^2} = \arg\min_t (\log |t| - t^2)", "|t|", "t"),
    (
        r"Let $\theta = (a, b)$.",
        r"\arg\min_\theta (g(\theta) + #^2) = \arg\min_\theta g(\theta)",
        "c",
        "b",
    ),
    ("", r"\arg\min_w (\|w\|^2 + #^2) = \arg\min_w \|w\|^2", "c", "w_1"),
    (r"Let $X \sim \mathrm{Bern}(#)$.", r"\arg\min_r (E[X] + r^2) = \arg\min_r r^2", "c", "r"),
    (r"Let $X \sim \mathrm{Bern}(#)$.", r"\arg\min_r (P(X = 0) + r) = \arg\min_r r", "c", "r"),
    ("", r"\int 2 t \, dt = t^2 + #", "1", r"\mathbb{1}[t > 0]", r"\operatorname{sign}(t)"),
    ("", r"\int 2 t \, dt = t^2 + #", "C", r"\frac{|t|}{t}"),
    ("", r"\arg\min_t (t + #) = \arg\min_t (1 + t + 2 \log t)", r"\log t^3 - \log t", r"\log t^2"),
    ("The sigmoid is common. Let $\\sigma$ be #.", r"\sigma(a) + \sigma(-a) = 1", "it", "the ReLU"),
    ("The sample variance $s_u^2$ has the divisor $#$.", SQUARES, "n - 1", "n"),
    ("Let $s_u^2$ be the # sample variance.", SQUARES, "unbiased", "biased"),
    (
        r"The $x_i$ are the # of the $n \times p$ matrix $X$.",
        r"X^\top X = \sum_{i=1}^n x_i x_i^\top",
        "rows",
        "columns",
    ),
    ("Let $F$ be the cdf of a # variable.", "2 F(F^{-1}(u)) = 2 u", "continuous", "discrete"),
    ("Let $X$ be drawn from $#$.", r"2 \mathbb{E}[g(X)] = 2 \int g(x) p(x) dx", "p", "q"),
    ("Take the entropy of $X$ under $#$.", r"2 H(X) = -2 \sum_x p(x) \log p(x)", "p", "q"),
    (r"Let $\tau = 1/#^2$.", r"\arg\min_\tau (g(\tau) + s) = \arg\min_\tau g(\tau)", "c", "s"),
    (r"Let $X \sim \mathcal{N}(#, 1)$.", r"\arg\min_m E[X^2 + m] = \arg\min_m m", "c", "m"),
    (r"Let $X \sim \mathrm{Poisson}(#)$.", r"\arg\min_r (P(X \le 1) + r) = \arg\min_r r", "c", "r"),
    ("Let $g$ be a #.", r"x + \int g(x) dx = x + \int g(x) dx + 5", "function", "density"),
    ("Let $g$ be # density.", r"2 \int g(x) dx = 2", "a", "an unnormalised", "an improper"),
    (
        "Let $F_X$ be the # distribution function of the random variable $X$.",
        r"\Pr(X > a) = 1 - F_X(a)",
        "cumulative",
        "empirical cumulative",
    ),
    ("Let $H$ be the # entropy.", r"2 H(X) = -2 \sum_x p(x) \log p(x)", "Shannon", "Renyi"),
    ("Let $s_u^2$ be the # sample variance.", SQUARES, "usual", "weighted", "maximum likelihood"),
]


@pytest.mark.parametrize("row", PAGES, ids=lambda row: row[1])
def test_only_the_true_step_is_proved(tmp_path, row):
    words, step, true, *false = row
    page = f">{words}\n{step}" if words else step
    found = checked(tmp_path, page.replace("#", true))[-1]
    assert found.verdict == "proved", found.message
    for each in false:
        assert checked(tmp_path, page.replace("#", each))[-1].verdict != "proved", each
