"""The directives for random variables, laws, densities and functions."""

import pytest
from support.pages import checked

from derivations import DerivationsError, check, verify
from derivations.readers.latex.reader import Reader

VECTOR = r"let x \in \mathbb{R}^n"


def hypotheses(*directives):
    reader = Reader()
    reader.preview(directives)
    return [each for text in directives for each in reader.follow(text)]


@pytest.mark.parametrize(
    ("directives", "name", "count"),
    [
        (["random X, Y, Z", "assume X, Y, Z are independent"], "independent", 3),
        (["random X, Y", "assume X and Y are independent"], "independent", 2),
        ([VECTOR, "random x", "assume x_i are independent"], "independent members", 1),
        ([VECTOR, "random x", "assume x_i are i.i.d."], "iid", 1),
        ([r"assume X \sim \mathcal{N}(\mu, \sigma^2)"], "normal", 3),
        ([VECTOR, r"assume x \sim \mathcal{N}(0, I)"], "normal", 3),
        ([r"assume X \sim \mathrm{Bern}(p)"], "bernoulli", 2),
        ([r"let n \in \mathbb{N}", r"assume X \sim \mathrm{Bin}(n, p)"], "binomial", 3),
        ([r"assume X \sim \mathrm{Poisson}(\lambda)"], "poisson", 2),
        ([r"assume X \sim \mathcal{U}(a, b)"], "uniform", 3),
        ([r"assume X \sim \mathrm{Beta}(a, b)"], "beta", 3),
        ([r"assume X \sim \mathrm{Gamma}(a, b)"], "gamma", 3),
        ([r"assume X \sim \mathrm{Exp}(\lambda)"], "exponential", 2),
        ([r"let k \in \mathbb{N}", r"assume Q \sim \chi^2_k"], "chi-squared", 2),
    ],
)
def test_a_directive_gives_its_hypothesis(directives, name, count):
    (found,) = hypotheses(*directives)
    assert (found.name, len(found.terms), found.terms[0].random) == (name, count, True)


@pytest.mark.parametrize(
    ("directives", "cause"),
    [
        ([r"let a, b \in \mathbb{R}", "assume a, b are independent"], "random X"),
        (["random X, Y", "assume X, Y are iid"], "one family"),
        (["random X, Y", "assume X, Y are pairwise independent"], "no quality"),
        ([r"assume X \sim \mathrm{Cauchy}(0, 1)"], "no law"),
        ([r"assume X \mid Z \sim \mathcal{N}(Z, 1)"], "conditional"),
        (["random X + Y"], "no name"),
        ([r"let f : \mathbb{R} \to (0, 1)"], "values"),
    ],
)
def test_a_directive_that_cannot_be_followed_says_why(directives, cause):
    with pytest.raises(DerivationsError, match=cause):
        hypotheses(*directives)


def test_what_becomes_random_later_is_random_in_what_was_defined_from_it():
    context = [r"let X \in \mathbb{R}", "define Y = 2X", "random X"]
    assert verify("E[Y] = Y", context).status != "proved"
    assert verify("E[Y] = 2 E[X]", context).status == "proved"


def test_a_preamble_takes_the_directives(tmp_path):
    (tmp_path / "preamble").write_text("random X\nlet g : \\mathbb{R} \\to \\mathbb{R}\n")
    (tmp_path / "page.md").write_text("$$E[a g(X)] = a E[g(X)]$$\n\n$$E[g(X)] = g(E[X])$$\n")
    true, false = check(tmp_path / "page.md", preamble=tmp_path / "preamble").steps
    assert (true.verdict, false.verdict) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("words", "mean"),
    [("rate", "1/b"), ("scale", "b"), ("parameter", None), ("rate or scale", None)],
)
def test_the_words_of_a_page_choose_between_a_rate_and_a_scale(tmp_path, words, mean):
    for value in ("1/b", "b"):
        lines = f">Let $T \\sim \\mathrm{{Exp}}(b)$, with {words} $b$.\n2 E[T] = 2 \\cdot {value}"
        assert (checked(tmp_path, lines)[-1].verdict == "proved") == (value == mean)
