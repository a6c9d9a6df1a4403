"""A name is held constant only where the page or custom gives a reason.

A row is model-written: prose, `¶`, a display, and so on. Words in `⟦ ⟧` make its last step false
or unsure, and without them that step is proved. A directive stands in `« »`.
"""

import re

import pytest

from derivations import check

TWINS = r"""
⟦Take $p_i = e^{-b E_i}/z$.⟧ ¶ \frac{\partial}{\partial b} \log \frac{e^{-b E_i}}{z} = -E_i
⟦¶ q(x) = h(x) \exp(t x - a) ¶⟧ ¶ \frac{\partial}{\partial t} (t x - a) = x
⟦¶ \log p(x \mid t) = t x - \log a ¶⟧ ¶ \frac{\partial}{\partial t} (t x - \log a) = x
Let $c$ be a constant⟦, and $p(x) = c e^{-b x}$⟧. ¶ \frac{\partial}{\partial b} (c b) = c
⟦The density is $c e^{-b x}$.⟧ ¶ \frac{\partial}{\partial b} \log(c e^{-b x}) = -x
⟦A ladder slides down a wall.⟧ ¶ \frac{d}{dx} (x^2 + y^2) = 2 x
⟦By the chain rule,⟧ ¶ \frac{d}{dx} (x u) = u
⟦We profile out the variance.⟧ ¶ \frac{d}{d\mu} (\mu \sigma) = \sigma
⟦We use the sample mean.⟧ ¶ \frac{\partial}{\partial x_1} (x_1 - \mu) = 1
⟦We train by gradient flow.⟧ ¶ \frac{d}{dt} (t w) = w
⟦In polar coordinates,⟧ ¶ \frac{\partial}{\partial x} (x \theta) = \theta
⟦The area under the graph is⟧ ¶ \int_0^1 y \, dx = y
⟦The car speeds up.⟧ ¶ \int_0^1 v \, dt = v
⟦She keeps $x$ and the rest, $a$, is spent.⟧ ¶ \frac{d}{dx} (a x) = a
⟦Substitute $a$ for $x^2$.⟧ ¶ \int_0^1 a \, dx = a
⟦Replace $\sin x$ by $a$.⟧ ¶ \frac{d}{dx} (a x) = a
⟦Take $x^2 \to a$.⟧ ¶ \int_0^1 a \, dx = a
Let $X$ be a random variable⟦, and let $n$ be the number of storms⟧. ¶ E[n X] = n E[X]
Let $X$ be a random variable. ⟦Some units are off.⟧ ¶ E[m X] = m E[X]
Let $X$ be a random variable⟦, and let $a$ be its mean⟧. ¶ \frac{d}{da} E[a X] = E[X]
Let $X$ be a random variable⟦ with parameter $a$⟧. ¶ \frac{d}{da} E[a X] = E[X]
«let x, y \in \mathbb{R}» ⟦«assume x^2 + y^2 = 1»⟧ ¶ \frac{d}{dx} (x y) = y
«let x, y \in \mathbb{R}» ⟦«assume x y = 1»⟧ ¶ \int_1^2 y \, dx = y
«let x, y, z \in \mathbb{R}» «assume x + z = 1» ⟦«assume y z = 2»⟧ ¶ \frac{d}{dx} (x y) = y
«let x, s \in \mathbb{R}» ⟦¶ s = 1 + e^x ¶⟧ ¶ \frac{d}{dx} (x s) = s
""".strip().splitlines()

PROVED = r"""
The parabola has the slope ¶ \frac{d}{dx} (a x^2 + b x + c) = 2 a x + b
The saddle is a surface. ¶ \frac{\partial}{\partial x} (x^2 y) = 2 x y
Take $f(u, v)$ as a warm-up. ¶ \frac{\partial}{\partial u} (u v^2) = v^2
The car keeps a fixed speed $v$. ¶ \int_0^1 v \, dt = v
Our neuron learns. ¶ \frac{\partial}{\partial w} (w x + b - y)^2 = 2 x (w x + b - y)
A coin has the likelihood slope ¶ \frac{d}{dp} (k \log p) = \frac{k}{p}
The density is $p(x) = c e^{-b x}$. ¶ \frac{d}{dx} (c e^{-b x}) = -b c e^{-b x}
We estimate the mean, with known variance. ¶ \frac{d}{d\mu} (\mu \sigma) = \sigma
Multiply $x^2$ by $a$. ¶ \frac{d}{dx} (a x^2) = 2 a x
Let $X$ be a random variable and let $n$ be the number of observations. ¶ E[n X] = n E[X]
«let x, y \in \mathbb{R}» «assume x^2 + y^2 = 1» ¶ \frac{\partial}{\partial x} (x y) = y
«let a, b, x \in \mathbb{R}» «assume a x = b» ¶ \frac{d}{dx} (a x^2) = 2 b
«let a, b, x \in \mathbb{R}» ¶ a = b x ¶ ¶ \frac{\partial}{\partial b} (a b) = a
Let $y = x^2$ and $f = x y$. ¶ \frac{\partial f}{\partial x} = 3 x^2
""".strip().splitlines()


def last_step(tmp_path, row):
    row = row.replace("«", "\n<!-- derivations: ").replace("»", " -->\n")
    parts = enumerate(row.split("¶"))
    (page := tmp_path / "page.md").write_text(
        "\n".join(f"$${part}$$" if k % 2 else part.strip() for k, part in parts), "utf-8"
    )
    return check(page).steps[-1]


@pytest.mark.parametrize("row", TWINS)
def test_a_guess_needs_a_reason(tmp_path, row):
    assert last_step(tmp_path, re.sub("[⟦⟧]", "", row)).verdict != "proved"
    assert last_step(tmp_path, re.sub("⟦.*?⟧", "", row)).verdict == "proved"


@pytest.mark.parametrize("row", PROVED)
def test_custom_or_a_word_is_reason_enough(tmp_path, row):
    assert last_step(tmp_path, row).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\frac{\partial f}{\partial x} = y", "undecided"),
        (r"\frac{df}{dx} = y", "refuted"),
        (r"\frac{\partial f}{\partial x} = 2 y", "refuted"),
    ],
)
def test_a_partial_derivative_is_refuted_only_if_it_also_fails_with_a_name_held(
    tmp_path, claim, verdict
):
    assert last_step(tmp_path, f"Let $y = x^2$ and $f = x y$. ¶ {claim}").verdict == verdict


def test_a_zero_derivative_that_hides_its_variable_does_not_pass_unseen(tmp_path):
    start = r"«let a \in \mathbb{R}» «assume X \sim \mathcal{N}(a, 1)» ¶ \frac{d}{da} "
    assert last_step(tmp_path, start + "E[X^2] = 0").fails(strict=True)
    assert not last_step(tmp_path, start + "(a^2 - a) = 0").fails(strict=True)


def test_a_function_is_not_defined_by_its_own_derivative(tmp_path):
    start = r"«let f : \mathbb{R} \to \mathbb{R}» «let x \in \mathbb{R}» ¶ f(x) = "
    assert last_step(tmp_path, start + "x f'(0)").verdict == "refuted"
    assert last_step(tmp_path, start + "x^2").verdict == "defined"


def test_a_proof_lists_no_index_that_the_page_lacks(tmp_path):
    vec = r"\operatorname{vec}"
    found = last_step(tmp_path, rf"¶ {vec}(AXB) = (B^\top \otimes A) {vec}(X)")
    assert found.verdict == "proved"
    assert not any("depend" in each for each in found.hypotheses)
