"""The prose helps a step only where it supposes or asserts something, and only as far as it reaches."""

import pytest

from derivations import check
from derivations.checker.reading.prose.relations import RelationReader
from derivations.checker.reading.prose.sentences import Outline
from derivations.checker.sources import read_file
from derivations.checker.sources.project import Project

ROOT = r"$$\sqrt{x^2} = x$$"
SWAP = r"$$\nabla_x x^\top A x = 2Ax$$"
SHAPES = r"Let $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. "
PRODUCT = r"$$\mathbb{E}[XY] = \mathbb{E}[X] \, \mathbb{E}[Y]$$"


def page_of(folder, text, suffix=".md"):
    path = folder / f"page{suffix}"
    path.write_text(text.replace(" // ", "\n\n"))
    return path


def last_step(folder, text, suffix=".md"):
    report = check(page_of(folder, text, suffix))
    assert not report.unreadable
    return report.steps[-1]


@pytest.mark.parametrize(
    "text",
    [
        f"Let $x > 0$. Then // {ROOT}",
        f"Suppose that $x \\in (0, 1]$. // Some words. // {ROOT}",
        f"If $x \\ge 0$, we have // {ROOT}",
        f"For $y > 1$ and $x > y$, // {ROOT}",
        f"Since $x > 0$, // {ROOT}",
        f"{ROOT} // where $x$ is non-negative.",
        f"{ROOT} // with $0 < x < 1$.",
        f"Let $x$ be a probability. // {ROOT}",
        f"The standard deviation $x$ satisfies // {ROOT}",
        f"# A // Let $x > 0$. // ## A part of it // {ROOT}",
        f"**Theorem:** If $x > 0$, it is a root. // **Proof:** We have // {ROOT}",
        f"## Lemma // Let $x > 0$. // ## Proof // {ROOT}",
        f"{SHAPES} Assume that $A$ is symmetric. // {SWAP}",
        f"Let $A$ be an $n \\times n$ covariance matrix and $x$ a vector. // {SWAP}",
        r"Write $\kappa = 1/s^2$ for the precision. // $$\kappa^2 s^2 = \kappa$$",
        r"$$a^2 - b^2 = 4 c d$$ // where $a = c + e$, $b = c - e$ and $e = 2d/2$.",
        r"Substituting $z = x/2$, it is shorter. // Next, // $$4 z^2 = x^2$$",
        r"$$(\sum_{i=1}^m w_i)^2 \ge \sum_{i=1}^m w_i \sum_{j=1}^m w_j - w_1$$ // "
        r"where $w_1, \ldots, w_m$ are non-negative.",
        r"There are $m = v - u + 1$ values, so // $$u + m - 1 = v$$",
        r"Let $y \in \{0, 1\}$. // $$(1 - y)^2 = 1 - y$$",
        f"Let $X$ and $Y$ be independent random variables. // {PRODUCT}",
        r"Let $X \sim N(\mu, \sigma^2)$. // $$2 E[X] + 1 = 2 \mu + 1$$",
        r"Assume the model // $$X \sim N(\mu, \sigma^2).$$ // Then // $$2 E[X] = 2 \mu$$",
        r"Let $X$ be a random variable, and let $m$ be the mean of $X$. // $$E[X - m] = 0$$",
        r"Suppose $x > 0$. // $$x + x = 2x$$ // Suppose also $x < 1$. // $$x^2 < x$$",
        f"If $x > 0$, // <!-- derivations: assume x > 0 --> // $$x + x = 2x.$$ // # B // {ROOT}",
    ],
)
def test_what_is_supposed_proves_a_step_and_is_listed(tmp_path, text):
    step = last_step(tmp_path, text)
    assert step.verdict == "proved", step.message
    assert step.hypotheses


@pytest.mark.parametrize(
    "text",
    [
        f"We do not assume $x > 0$. // {ROOT}",
        f"Unless $x > 0$, // {ROOT}",
        f"We ask whether $x > 0$. // {ROOT}",
        f"For example, let $x > 0$. // {ROOT}",
        f"Consider the case $x > 0$ later. // {ROOT}",
        f"Is it enough to let $x > 0$? // {ROOT}",
        f"**Exercise:** Let $x > 0$. // {ROOT}",
        f"If $x > 0$, it has a logarithm. We also have // {ROOT}",
        f"If $x > 0$ it is easy, but in general // {ROOT}",
        f"If $x > 0$, it is easy, and if $y > 0$, // {ROOT}",
        f"Let $x > 0$ or $y > 0$. // {ROOT}",
        f"$$y = 1$$ // if $x > 0$, and // {ROOT}",
        f"{ROOT} // Now let $x > 0$.",
        f"{ROOT} // Exercise: check $x \\in (0,1)$ by hand.",
        f"We will show that $x > 0$. // {ROOT}",
        f"Hence $x > 0$, and // {ROOT}",
        f"Let $y > 0$, so that $x > 0$. // {ROOT}",
        f"It has a logarithm if and only if $x > 0$. // {ROOT}",
        f"We drop the points where $x > 0$. // {ROOT}",
        f"The square of $x$ is positive. // {ROOT}",
        f"Here $x$ is usually positive. // {ROOT}",
        f"Here $x$ is positive or negative. // {ROOT}",
        f"Here $x$ and $y$ are the mean and standard deviation. // {ROOT}",
        f"# A // Let $x > 0$. // $$x + x = 2x$$ // # B // {ROOT}",
        f"Suppose $x > 0$. // $$x + x = 2x$$ // Otherwise, // {ROOT}",
        f"Suppose $x > 0$. // $$x + x = 2x$$ // Now suppose $x < 1$. // {ROOT}",
        f"Suppose $x > 0$. // $$x + x = 2x$$ // For any real $x$, // {ROOT}",
        f"Suppose $x > 0$. // $$x + x = 2x$$ // Let $x$ be a number. // {ROOT}",
        f"Suppose $x > 0$. It is easy. Now suppose $x < 1$. // {ROOT}",
        r"Let $x \in \mathbb{R}$. // $$x + 1 > x$$ // Suppose $X = x$. // $$E[X^2] = E[X]^2$$",
        r"We will show that // $$X \sim N(0, 1).$$ // We have // $$2 E[X] = 0$$",
        r"Let $X \sim N(0, \sigma)$. // $$2 \operatorname{Var}(X) = 2 \sigma$$",
        f"A common error is to assume $x > 0$. // {ROOT}",
        f"The assumption $x > 0$ is not needed. // {ROOT}",
        f"Let $S$ be the set of $x$ such that $x > 0$. // {ROOT}",
        f"Let $x > 0$. // $$x + x = 2x$$ // If $x$ is negative, // {ROOT}",
        f"Let $x > 0$. // $$x + x = 2x$$ // For $x \\in (-1, 1)$, // {ROOT}",
        f"**Case 1.** Suppose $x > 0$. // $$x + x = 2x$$ // **Case 2.** // {ROOT}",
        r"Using $(a+b)^2 - 2ab = a^2$, // $$(a+b)^2 = a^2 + 2ab$$",
        f"**Example:** Let $x > 0$. // $$x + x = 2x$$ // **Theorem:** // {ROOT}",
        f"**Theorem:** The number $x$ is positive. // **Proof:** // {ROOT}",
        f"{SHAPES} Assume that $A$ is skew symmetric. // {SWAP}",
        f"{SHAPES} Here $A$ is not necessarily symmetric. // {SWAP}",
        f"{SHAPES} Let $A$ be symmetric. // {SWAP} // Now let $A$ be any matrix. // {SWAP}",
        r"Since $(a+b)^2 = a^2 + b^2$, // $$(a+b)^2 - b^2 = a^2$$",
        r"The variance is $v = a^2$. // $$2 v = 2 a^2$$",
        r"Let $x = 2$. // $$y + y = 2y$$ // Squares differ. // $$x^2 = 2x$$",
        r"Let $u = 2x$. // $$\frac{d}{dx} (u x) = u$$",
        r"Let $a_i > 0$ for some $i$. // $$\sum_{i=1}^n |a_i| = \sum_{i=1}^n a_i$$",
        r"Let $a_i > 0$ for $i = 2, \dots, n$. // $$\sum_{i=1}^n |a_i| = \sum_{i=1}^n a_i$$",
        f"Let $X$ and $Y$ be random variables that are independent given $Z$. // {PRODUCT}",
        f"Let $X$ and $Y$ be conditionally independent random variables. // {PRODUCT}",
    ],
)
def test_what_is_only_mentioned_or_has_lapsed_proves_nothing(tmp_path, text):
    assert last_step(tmp_path, text).verdict != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Here $a$ and $b$ never occur together. // $$(a + b)^3 = a^3 + b^3 + a b$$",
        r"$$\sqrt{x^2} + x = 2x$$ // for $x > 0$.",
        r"$$\sqrt{x^2} + x = 2x$$ // This holds since $x$ is a length.",
    ],
)
def test_what_is_not_read_holds_back_a_refutation(tmp_path, text):
    assert last_step(tmp_path, text).verdict == "undecided"


def test_a_result_does_not_wait_for_later_prose(tmp_path):
    text = (
        r"Let $x, y \in \mathbb{R}$. // $$x + y = y + x$$ // $$x = |y|$$ // Suppose $x - |y| = 0$. "
    )
    steps = check(page_of(tmp_path, text + "// $$2x = 2|y|$$")).steps
    assert steps[1].verdict != "proved"


def test_a_fault_of_ours_in_the_prose_is_reported_and_costs_no_step(tmp_path, monkeypatch):
    monkeypatch.setattr(RelationReader, "read", lambda *_: 1 / 0)
    fault, step = check(page_of(tmp_path, "Let $x > 0$. // $$x + x = 2x$$")).steps
    assert "internal error" in fault.message
    assert step.verdict == "proved"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("is the input", "refuted"),
        ("is a unit vector", "undecided"),
        ("lies on a cone", "undecided"),
    ],
)
def test_only_plain_words_leave_a_declared_name_untied(tmp_path, words, verdict):
    text = rf"Let $x \in \mathbb{{R}}^n$. Here $x$ {words}. // $$x x^\top x + x = x + x$$"
    assert last_step(tmp_path, text).verdict == verdict


def test_words_that_are_read_leave_the_context_closed(tmp_path):
    text = r"Let $a$ and $b$ be positive real numbers. // $$(a + b)^2 = a^2 + b^2$$"
    assert last_step(tmp_path, text).verdict == "refuted"


@pytest.mark.parametrize(("after", "is_proved"), [("proof", True), ("lemma", False)])
def test_a_theorem_reaches_through_its_proof_and_no_further(tmp_path, after, is_proved):
    text = (
        r"\begin{theorem} Let $x > 0$. \end{theorem}"
        rf"\begin{{{after}}} \[ \sqrt{{x^2}} = x \] \end{{{after}}}"
    )
    assert (last_step(tmp_path, text, ".tex").verdict == "proved") == is_proved


@pytest.mark.parametrize(
    ("words", "cues"),
    [
        ("To find it we solve", {"solve"}),
        ("Suppose that", {"assume"}),
        ("If $x > 0$,", {"derived"}),
        ("We will show that", {"conclusion", "goal"}),
        ("It can be shown that", {"derived"}),
        ("It is defined as", {"define"}),
        ("For example, we get", {"example", "derived", "worked out"}),
        ("Setting the gradient to zero gives", {"set to zero", "derived", "worked out"}),
        ("**Theorem:** The mean is given by", {"conclusion"}),
    ],
)
def test_the_words_before_a_display_give_its_cues(tmp_path, words, cues):
    page = read_file(page_of(tmp_path, f"{words} // $$a = b$$"), Project(None))
    assert Outline(page.parts).blocks[-1].context.cues == cues


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        (r" with mean $\bar{x}$,", "refuted"),
        (r", let $\bar{x}$ be the sample mean.", "refuted"),
        (r" with weighted mean $\bar{x}$,", "undecided"),
        (r", let $\bar{x}$ be the mean of the first half.", "undecided"),
    ],
)
def test_calling_a_bar_the_mean_ties_nothing(tmp_path, words, verdict):
    slip = r"$$\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - \bar{x}^2$$"
    assert last_step(tmp_path, rf"For $x \in \mathbb{{R}}^n${words} // {slip}").verdict == verdict
