"""Integrals, series and limits that reach the table only in another form. Model-labelled."""

import pytest

from derivations import check

# What the page supposes; the left side; its value; and a wrong one.
STEPS = {
    "kink": ("b > 0", r"\int_{-\infty}^\infty x e^{-|x - m|/b} dx", "2 b m", "b m"),
    "kink-inside": ("0 < c < 1", r"\int_0^1 |x - c| dx", r"c^2 - c + \frac12", r"\frac12 - c"),
    "minimum": ("d > 0", r"\int_0^\infty \min(x, d) e^{-x} dx", "1 - e^{-d}", "1"),
    "shift": ("a > 0", r"\int_m^\infty (x - m)^{a-1} e^{m-x} dx", r"\Gamma(a)", r"\Gamma(a + 1)"),
    "stretch": ("z > 0", r"\int_0^z \sqrt{x (z - x)} dx", r"\pi z^2 / 8", r"\pi z / 8"),
    "logarithm": ("", r"\int_0^\infty e^{-(\ln x)^2} dx", r"\sqrt\pi e^{1/4}", r"\sqrt\pi"),
    "exponential": (
        "t < 1",
        r"\int_{-\infty}^\infty e^{tx - x} e^{-e^{-x}} dx",
        r"\Gamma(1 - t)",
        r"\Gamma(2 - t)",
    ),
    "beta": ("a > 1", r"\int_0^\infty \frac{x}{(x + 1)^{a+1}} dx", r"\frac{1}{a^2 - a}", "1/a"),
    "even-beta": ("", r"\int_{-\infty}^\infty (1 + x^2)^{-3/2} dx", "2", "1"),
    "complement-logarithm": ("", r"\int_0^1 x \ln(1 - x) dx", "-3/4", "-1/4"),
    "density": (r"X \sim \mathcal{N}(0, 1)", r"\mathbb{E}[|X|]", r"\sqrt{2/\pi}", "1"),
    "shifted-series": ("r > 0", r"\sum_{k=1}^\infty \frac{r^k}{(k-1)!}", "r e^r", "e^r"),
    "shifted-binomial": (
        "0 < p < 1",
        r"\sum_{k=1}^n \binom{n-1}{k-1} p^k (1-p)^{n-k}",
        "p",
        "1",
    ),
    "fastest-rate": ("", r"\lim_{x \to \infty} \frac{e^x}{1 + 2 e^x}", "1/2", "1"),
    "compound": ("", r"\lim_{x \to \infty} (1 + a/x)^{x - b}", "e^a", "e^{a - b}"),
    "unknown-function": (
        "b > 0",
        r"\int_0^\infty f(x) e^{-bx} dx",
        r"\frac1b \int_0^\infty f(u/b) e^{-u} du",
        r"\int_0^\infty f(u/b) e^{-u} du",
    ),
    "like-arguments": (
        "y > 0",
        r"\int_0^y z^{-1/2} e^{-z/2} dz",
        r"2 \int_0^{\sqrt y} e^{-x^2/2} dx",
        r"2 \int_0^y e^{-x^2/2} dx",
    ),
    "peak-far-from-the-origin": (
        "s > 0",
        r"\int_{-\infty}^\infty (x - m)^2 \exp(-\frac12 (\frac{x - m}{s})^2) dx",
        r"\int_{-\infty}^\infty x^2 \exp(-\frac12 (\frac{x}{s})^2) dx",
        r"\int_{-\infty}^\infty x^2 \exp(-(\frac{x}{s})^2) dx",
    ),
}


@pytest.mark.parametrize("name", STEPS)
def test_only_the_true_value_is_proved(name, tmp_path):
    supposed, left, *values = STEPS[name]
    words = f"Let ${supposed}$. " * bool(supposed) + "Let $f$ be a function. " * ("f(" in left)
    verdicts = []
    for number, value in enumerate(values):
        page = tmp_path / f"{number}.md"
        page.write_text(f"{words}We have\n\n$$\n{left} = {value}\n$$\n")
        verdicts.append(check(page).steps[-1].verdict)
    assert verdicts[0] == "proved"
    assert verdicts[1] in ("refuted", "undecided")


def test_a_kink_that_may_lie_outside_the_range_is_not_cut_at(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(r"$$\int_0^1 |x - c| dx = c^2 - c + \frac12$$")
    assert check(page).steps[-1].verdict != "proved"
